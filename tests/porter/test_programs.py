"""Language features that take more than a line: functions, other files and workspaces."""

import numpy as np
import pytest


def row(value):
    return np.asarray(value).ravel("F").tolist()


def test_arguments_are_copies(run):
    found = run(
        "a = [1 2]; s.w = a; b = change(a, s);",
        change="function x = change(x, s)\nx(1) = 9; s.w(1) = 9;",
    )
    assert (row(found["a"]), row(found["s"].w), row(found["b"])) == ([1, 2], [1, 2], [9, 2])


def test_nargin_nargout_varargin_and_varargout(run):
    found = run("""
        a = count();
        [b, c] = count(1, 2, 3);
        [d, e] = spread(4, 5);
        function [n, m] = count(x, varargin)
            if nargin < 1, x = 7; end
            n = 100 * nargout + 10 * numel(varargin) + x; m = nargin;
        end
        function varargout = spread(varargin)
            for k = 1:nargout, varargout{k} = -varargin{k}; end
        end
    """)
    assert [found[name] for name in "abcde"] == [107, 221, 3, -4, -5]


def test_globals_and_persistents_start_afresh_in_each_run(ported):
    result = ported(
        "global total\ntotal = 0; add; add(); x = total + 0;",
        add="""function add
            global total
            persistent n
            if isempty(n), n = 0; end
            n = n + 1; total = total + n;""",
    )
    assert result.run()["x"] == result.run()["x"] == 3


def test_a_function_goes_by_its_file_name(run):
    assert run("y = double_it(2);", double_it="function [y z] = other(x)\ny = 2 * x;")["y"] == 4


def test_a_function_file_takes_the_place_of_a_built_in(run):
    assert run("y = mean(2);", mean="function y = mean(x)\ny = -x;")["y"] == -2


def test_functions_may_call_each_other(run):
    even = "function y = even(n)\nif n == 0, y = 1; else y = odd(n - 1); end"
    odd = "function y = odd(n)\nif n == 0, y = 0; else y = even(n - 1); end"
    assert run("y = even(7);", even=even, odd=odd)["y"] == 0


def test_a_function_named_in_text_is_found(run):
    assert run("f = 'twice'; y = feval(f, 4);", twice="function y = twice(x)\ny = 2 * x;")["y"] == 8


def test_a_script_that_another_runs_shares_its_workspace(run):
    assert run("a = 1; setup; c = b + 1;", setup="b = a + 1;")["c"] == 3


def test_a_function_file_runs_as_the_script(run, capsys):
    run("function main\ndisp(helper(2))\nfunction y = helper(x)\ny = x + 1;")
    assert capsys.readouterr().out.split() == ["3"]


def test_return_ends_a_script(run):
    assert run("x = 1; if x, return, end; x = 2;")["x"] == 1


def test_variables_come_back_from_a_file_that_the_script_saves(run):
    found = run("""
        P = [1 2; 3 4]; s.name = 'abc'; c = {1, 'two'};
        save('kept.mat', 'P', 's', 'c'); clear
        load kept
        name = ['ke' 'pt']; y = total(name);
        function y = total(name)
            load(name);
            y = sum(P(:)) + numel(s.name) + numel(c{2});
        end
    """)
    assert row(found["P"]) == [1, 3, 2, 4]
    assert found["y"] == 16


def test_load_with_a_computed_name(run):
    assert run("P = 1:3; f = 'a.mat'; save(f, 'P'); clear P; load(f); y = P(2);")["y"] == 2


@pytest.mark.parametrize(
    "source",
    [
        "x = [1 2 ... words\n 3];",
        "x = [1 2...\n3];",
        "x = [1 % first\n\n % more\n 2\n 3]';",
        "%{\nx = 0; (\n%}\nx = 1:3;",
        ">> x = 1:3;",
        "for k = (1:3), x(k) = k; end;",
        "s.a {1, 1} = 1:3; x = s.a { 1 };",
        "x = [1 2... words\n3];",
        "a = [1; 2; 3]; x = a '; y = a(:) ';",
        "a = [1 2 3] '; x = abs(a ') * numel([a(1) ' ']) / 2;",
        "f = @(k) 'abc'; switch f(1), case 'abc', x = f(1) - 96; end",
        "%{\n[ it's\n%}\nx = [1; 2; 3] ';",
        "\xa0%{\n\xa0%}\n\u3000x =\xa01:3;",
        "for i = 1:3 for j = 1:i x(i) = j; end end",
        "x = []; while 1 x(end + 1) = numel(x) + 1; if x(end) == 3 break end end",
        "if 0 disp(1) else x = 1:3; end",
        "switch 2 case 1 x = 0; case 2 x = 1:3; end",
        "x = f(3);\nfunction y = f(n) y = 1:n;\nend",
        "try, error('abc'), catch e% why\nx = e.message - 96; end",
        "y = 1; clear ; x = (1:3) + exist('y');",
        "x = 1:3; try, error('a'), catch % why\nx;\nend",
        "figure ; hold ; x = (1:3) * ishold;",
    ],
)
def test_ways_of_typing(run, source):
    assert row(run(source)["x"]) == [1, 2, 3]


def test_the_words_of_a_command_stay_as_typed(run, capsys):
    run("if 1 disp 'a  b', end\ndisp end\nfprintf '%s|' f(x) end 'c d'")
    assert capsys.readouterr().out == "a  b\nend\nf(x)|end|c d|"


def test_a_run_leaves_the_callers_random_stream_alone(run):
    from nntoolbox.streams import rand, rng

    rng(3)
    expected = rand(1, 2)
    rng(3)
    first = rand()
    assert run("x = rand;")["x"] == pytest.approx(0.8147, abs=1e-4)
    assert [first, rand()] == row(expected)


def test_a_main_function_may_leave_varargout_empty(run, capsys):
    run("function varargout = main(varargin)\ndisp('ran')")
    assert capsys.readouterr().out == "ran\n"
