"""Names are settled when their line runs, and Python's semantics never show.

Each case asserts in MATLAB. It is run in a session, and again as the Python that `port` writes.
"""

import textwrap

import pytest

from nntoolbox.matlab import Session
from nntoolbox.porter import port
from tests.matlab.test_random_programs import importable

FILES = {
    "counted": "function r = counted()\npersistent n\nif isempty(n), n = 0; end\nn = n + 1; r = n;",
    "maybe": "function r = maybe(a)\nif a, r = 1; end",
    "flagged": "function r = flagged(a, flag)\nr = 0;\nif flag, r = 1; end",
    "one": "function r = one()\nr = feval('h');\nend\nfunction r = h()\nr = 1;\nend",
    "two": "function r = two()\nr = cellfun('h', {1});\nend\nfunction r = h(x)\nr = 2;\nend",
    "setup": "b = a + 1;\nif b > 1, return, end\nb = 0;",
    "give": "function give(name, value)\nassignin('caller', name, value);",
    "power": "function y = power(a, b)\ny = -1;",
    "stepper": """
        function step = stepper(n)
        step = @advance;
            function r = advance(by)
                if nargin < 1, by = 1; end
                grow(); r = n;
                function grow(), n = n + by; end
            end
        end""",
    "hiding/numel": "function y = numel(x)\ny = 9;",
    "lib/plus_one": "function y = plus_one(x)\ny = x + secret;",
    "lib/private/secret": "function y = secret\ny = 1;",
}

CASES = {
    "load replaces": "for k = 1:3, w = 10*k; end; save c; w = 0; load c; assert(w == 30)",
    "load hides a constant": "s.i = 7; s.max = [4 5]; save('c', '-struct', 's'); load c; assert(i + max(2) == 12)",
    "load hides an operator's name": "times = 2; colon = 3; save c; clear; load c; assert(isequal((1:2) .* [times colon], [2 6]))",
    "a later assignment": "for e = 1:3, if e > 1, p = mse(e-1); end; mse(e) = 10*e; end; assert(p == 20)",
    "an untaken path": "if false, max = 3; end; assert(max([1 5 2]) == 5)",
    "clear uncovers": "sum = 1; clear sum; assert(sum([1 2]) == 3)",
    "clear in a loop": "pi = 3; for k = 1:2, x(k) = pi; clear pi; end; assert(x(2) > x(1))",
    "clear by pattern": "a1 = 1; a2 = 2; b = 3; clear a*; assert(isequal(who, {'b'}))",
    "clear by expression": "a1 = 1; b1 = 2; clear -regexp ^a; assert(isequal(who, {'b1'}))",
    "clearvars": "a = 1; b = 2; c = 3; clearvars -except a c; assert(isequal(who, {'a'; 'c'}))",
    "clear a function": "counted; counted; clear counted; assert(counted == 1)",
    "clear spares globals": "global g; g = 5; clear; global g; assert(g == 5)",
    "clear all": "global g; g = 5; counted; clear all; global g; assert(isempty(g) && counted == 1)",
    "exist": "assert(isequal([exist('x') exist('one') exist('sin') exist('lib')], [0 2 5 7])); x = 1; assert(exist('x') == 1)",
    "a failed assignment": "try, x(0) = 1; catch, end; assert(~exist('x', 'var'))",
    "whos": "global g; w = int8([1 2]); s = whos('w'); assert(s.bytes == 2 && strcmp(s.class, 'int8') && ~s.global)",
    "local functions": "assert(one + two == 3)",
    "a script": "a = 1; setup; assert(b == 2); a = 5; run('setup.m'); assert(b == 6)",
    "addpath": "addpath lib; assert(plus_one(1) == 2)",
    "path": "path(path, 'lib'); assert(plus_one(1) == 2); assert(contains(path, 'lib'))",
    "genpath": "addpath(genpath(pwd)); assert(exist('secret') == 0 && exist('lib') == 7)",
    "a new file": """
        for k = 1:2
            f = fopen('made.m', 'w'); fprintf(f, 'function y = made\\ny = %d;', k); fclose(f);
            assert(2 * made == 2 * k)
        end""",
    "eval": "for k = 1:2, eval(['n' num2str(k) ' = 10*k;']); end; [m, at] = eval('max([n1 n2])'); assert(m + at == 22)",
    "eval falls back": "eval('error(''a:b'', ''no'')', 'x = lasterr;'); assert(strcmp(x, 'no'))",
    "a difference, not a command": "a = 3; eval('a -1;'); assert(ans == 2)",
    "evalc": "[said, y] = evalc('1 + 1'); assert(y == 2 && strcmp(evalc('disp(''a'')'), sprintf('a\\n')))",
    "assignin": "give('pi', 3); assert(pi == 3); assert(evalin('base', 'pi') == 3)",
    "inline": "f = inline('a*x + sin(0)'); g = inline('x - y', 'y', 'x'); assert(f(2, 3) + g(1, 5) == 10)",
    "text to handles": "f = str2func('@(x) x + 1'); g = fcnchk('sqrt'); assert(f(g(9)) == 4 && strcmp(func2str(g), 'sqrt'))",
    "str2num": "assert(isequal(str2num('1:3'), 1:3)); [x, ok] = str2num('1 +'); assert(isempty(x) && ~ok)",
    "builtin": "assert(power(2, 3) == -1 && builtin('power', 2, 3) == 8 && isequal([2 3] .^ 2, [4 9]))",
    "nested functions": "a = stepper(0); b = stepper(10); a(); a(5); assert(a() == 7 && b() == 11)",
    "captured values": "k = 2; f = @(x) @(y) k*x + y; k = 0; g = f(3); s = functions(g); assert(g(1) == 7 && s.workspace{1}.x == 3)",
    "counts": "assert(nargin('flagged') == 2 && nargout(@(x) 1) == -1 && nargin(@(varargin) 1) == -1)",
    "ans": "1 + 1; ans * 2; x = 7; x; assert(ans == 4)",
    "an empty loop": "k = 5; for k = 1:0, end; assert(isequal(size(k), [0 0]))",
    "doubles overflow": "s = 1; t = true; for k = 1:1100, s = s + s; t = t + t; end; assert(isinf(s) && isinf(t))",
    "doubles round": "k = 300000; assert(k*k*k + 1 == k*k*k); a = 1; b = 1; for j = 1:90, c = a + b; a = b; b = c; end; assert(c + 1 == c)",
    "negative zero": "assert(1 / -0 == -Inf)",
    "a missing output": "try, x = maybe(0); x = 1; catch, x = 2; end; maybe(0); assert(x == 2)",
    "a missing input": "try, flagged(1); x = 1; catch e, x = e.message; end; assert(contains(x, 'Not enough'))",
    "a list is no value": "s = struct('a', {1, 1}); try, if s.a == 1, end; x = 1; catch, x = 2; end; assert(x == 2)",
    "the first of a list": "s = struct('a', {1, 2}); x = s.a; c = {3, 4}; y = c{:}; assert(isequal([x y], [1 3]))",
    "a list as subscripts": "A = magic(3); c = {2, 3}; A(c{:}) = 0; assert(A(2, 3) == 0 && A(c{:}) == 0)",
    "keywords": "lambda = 1; lambda_ = 2; s.in = 3; s.in_ = 4; assert(lambda + s.in == 4 && s.('in_') == 4)",
    "fields named like ours": "s.T = 1; s.at = 2; assert(isstruct(s') && s.at == 2)",
    "complex numbers": "z = 3 + 4i; assert(z > 2 && isreal(z * (3 - 4i)))",
    "integer ranges": "for k = int8(126):127, end; assert(isa(k, 'int8') && isequal((1:int32(3)) / 2, [1 1 2]))",
    "int64": "x = [int64(7) 1]; assert(isa(x', 'int64') && x(1) / 2 == 4); big = int64(2)^53; assert(big + 1 - big == 1)",
    "int64 saturates": "assert(int64(1e19) == intmax('int64') && intmax('uint64') + 1 == intmax('uint64'))",
    "int64 is shown whole": "assert(contains(evalc('disp(intmax(''int64'') - 1)'), '9223372036854775806'))",
    "based literals": "assert(0xF0 + 100 == 255 && isa(0x100, 'uint16') && 0xFFs8 == -1 && 0b11 == 3)",
    "NaN is no test": "n = 0; x = [1 NaN]; try, if x(2), end, catch, n = 1; end; try, while x, end, catch, n = n + 1; end; assert(n == 2)",
    "numbers have no fields": "x = 1:3; y = 5; n = 0; try, x.T; catch, n = 1; end; try, y.real; catch, n = n + 1; end; assert(n == 2)",
    "Python's names": "if false, len = 1; end; try, if len, end; n = 0; catch, n = 1; end; assert(n == 1)",
    "a file that hides for a while": "a = numel(1); addpath hiding; b = numel(1); rmpath hiding; assert(isequal([a b numel(1)], [1 9 1]))",
    "ill-posed divisions warn": """
        evalc('[1 2; 2 4+1e-15] \\ [1; 3]'); [~, near] = lastwarn; evalc('[1 2; 2 4; 3 6] \\ [1; 2; 4]');
        assert(strcmp(near, 'MATLAB:nearlySingularMatrix') && contains(lastwarn, 'rank = 1'))
        assert(isempty(evalc('[2 1; 1 3] \\ [1; 2];'))); warning off; assert(isempty(evalc('ones(2) \\ [1; 2];')))""",
    "powers of a defective matrix": "A = [1 1; 0 1]; assert(norm(A^0.5 - [1 .5; 0 1]) + norm(2^A - 2 * [1 log(2); 0 1]) < 1e-12)",
    "singles stay single": "A = single([2 1; 1 3]); assert(isa(A * eye(2), 'single') && isa(A \\ [1; 2], 'single') && isa(A + 2i, 'single'))",
    "zero times NaN": "a = zeros(1, 1); assert(all(isnan(a(:, :) * [NaN Inf])))",
    "growth leaves copies alone": """
        x = 1:100; y = x; x(end + 1) = 0; x = [x, 5]; c = {x}; x = [x 6];
        assert(numel(y) == 100 && numel(c{1}) == 102 && isequal(x(100:end), [100 0 5 6]))
        for k = 1:70, A(:, k) = [k; -k]; B(k, :) = [k -k]; d{k} = k; end
        A = [A [0; 1]]; B = [B; 0 1]; d{72} = 1; assert(isequal(A', B) && isempty(d{71}))""",
    "exceptions": """
        try, throw(MException('a:b', 'n = %d', 2)); catch e, end
        try, rethrow(e); catch again, end
        assert(isa(e, 'MException') && strcmp(again.identifier, 'a:b') && strcmp(getReport(e), 'n = 2'))
        last = lasterror; assert(strcmp(last.message, 'n = 2'))""",
    "warnings": """
        before = warning('off', 'a:b'); assert(isempty(evalc('warning(''a:b'', ''x'')'))); warning(before);
        assert(contains(evalc('warning(''a:b'', ''y'')'), 'y') && strcmp(lastwarn, 'y'))""",
    "comments": "x = 1; %{\nx = 2;\n%}\n%{\n%{\n%}\nx = 3;\n%}\ny = x + ...\n%{\nwords\n%}\n1; assert(y == 3)",
    "spare separators": "assert(isequal([, ; 8 9], [8 9]))",
}  # fmt: skip


@pytest.fixture
def script(request, tmp_path):
    for name, text in (FILES | {"main": CASES[request.param]}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.m").write_text(textwrap.dedent(text).strip())
    return tmp_path / "main.m"


@pytest.mark.parametrize("script", CASES, indirect=True)
def test_in_a_session(script):
    with Session(script.parent) as session:
        session.run(script)


@pytest.mark.parametrize("script", CASES, indirect=True)
def test_as_ported(script):
    result, folder = port(script), script.parent / "python"
    result.write(folder)
    with Session(script.parent) as session, session.active(), importable(folder):
        exec(result.files["main.py"], {"__name__": "__main__"})
