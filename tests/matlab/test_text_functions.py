"""Text, cells and random streams, where Octave lacks a form or differs from MATLAB's pages."""

import random

import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.library import formatting


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("sprintf('%2$s %1$s', 'a', 'b')", "'b a'"),
        ("sprintf('%1$*3$.*2$f|%1$g', 2.5, 2, 6)", "'  2.50|2.5'"),
        ("sprintf('%x|%s', -1, 1.5)", "'-1.000000e+00|1.500000e+00'"),
        ('sprintf("%s=%d", "a", 1)', '"a=1"'),
        ("mat2str(zeros(0, 3))", "'zeros(0,3)'"),
        ('mat2str(["a" "b"])', """'["a" "b"]'"""),
        ("sscanf('1.2345', '%3f')", "[1.2; 345]"),
        ("{str2mat('a'), setstr(97), isstr('a'), boolean(2)}", "{'a', 'a', true, true}"),
        ("fields(struct('a', 1))", "{'a'}"),
        ("char(@sin)", "'sin'"),
        ("string({1, 'a'})", '["1" "a"]'),
        ("strings(1, 2)", '["" ""]'),
        ("strlength({'ab'; ''})", "[2; 0]"),
        ("convertCharsToStrings({'a', 'b'})", '["a" "b"]'),
        ("convertCharsToStrings({1})", "{1}"),
        ('convertStringsToChars(["a" "b"])', "{'a', 'b'}"),
        ("isspace([32 9])", "[false false]"),
        ("strip('  a ', 'left')", "'a '"),
        ("strip({'00120'}, '0')", "{'12'}"),
        ('strip("00120", "right", "0")', '"0012"'),
        ("append([\"a\" \"b\"], ' ', {'c'})", '["a c" "b c"]'),
        ("strcat(\"a \", 'b ')", '"a b "'),
        ('join(["a" "b"; "c" "d"])', '["a b"; "c d"]'),
        ('join(["a" "b"; "c" "d"], "-", 1)', '["a-c" "b-d"]'),
        ('join(["a" "b"; "c" "d"], 1)', '["a c" "b d"]'),
        ('join(["x" "y" "z"], ["+" "="])', '"x+y=z"'),
        ("split('a b  c')", "{'a'; 'b'; ''; 'c'}"),
        ('split(["a,b"; "c,d"], ",")', '["a" "b"; "c" "d"]'),
        ('split(["a,b" "c,d"], ",")', 'cat(3, ["a" "c"], ["b" "d"])'),
        ('split("a,b", ",", 2)', '["a" "b"]'),
        ("replace('aaa', 'aa', 'b')", "'ba'"),
        ("replace('ab', {'a', 'b'}, {'b', 'c'})", "'bc'"),
        ("strrep({'ab', 'ab'}, {'a', 'b'}, '-')", "{'-b', 'a-'}"),
        ('erase(["a.m" "b.mat"], [".mat" ".m"])', '["a" "b"]'),
        ("contains({'Ab', 'c'}, 'a', 'ignorec', true)", "[true false]"),
        ("strfind([1 -1 0.5 1 -1], [1 -1])", "[1 4]"),
        ("regexp('a=1', '(\\w)=(\\d)', 'tokens', 'once')", "{'a', '1'}"),
        ("regexp('andrew', '(and(y|rew))', 'tokens')", "{{'andrew'}}"),
        ("regexp('b', '(a)?(b)', 'tokens', 'once')", "{'', 'b'}"),
        ("regexp('a1 b2', '(?<n>\\d)', 'names')", "struct('n', {'1', '2'})"),
        ("regexp('a1', '\\d', 'forceCellOutput')", "{2}"),
        ('regexp("a1 b2", "\\d", "match")', '["1" "2"]'),
        ('regexp(["a1" "b2"], "\\d", "match", "once")', '["1" "2"]'),
        ("regexprep('5', '(\\d)', '\\$$1')", "'$5'"),
        ("regexprep('a a a', 'a', 'b', 2)", "'a b a'"),
        ("regexprep('ab', '(?<x>a)', '[$<x>$0]')", "'[aa]b'"),
        ("regexprep('ab', '^', '>', 'emptymatch')", "'>ab'"),
        ("getfield(optimset('maxiter', 50), 'MaxIter')", "50"),
        ("sprintf('%d', int64(2^63))", "'9223372036854775807'"),
        ("cellfun(@isempty, {})", "false(0, 0)"),
        ('cellfun(@numel, ["ab" "c"])', "[2 1]"),
        ("structfun(@(a) a(2), struct('a', 1), 'ErrorHandler', @(e, a) e.index)", "1"),
        ("[istable(table(1)) iscategorical(categorical(1)) isobject(table(1))]", "true(1, 3)"),
        ("isequal(categorical([1 1]), categorical([1; 1]))", "false"),
    ],
)
def test_result(run, expression, expected):
    found = run(f"x = {expression}; y = {expected}; ok = isequal(x, y) && isa(x, class(y));")
    assert found["ok"], found["x"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("sprintf('%2$s %s', 'a', 'b')", "all must"),
        ("sprintf('%3$s', 'a')", "beyond the 1"),
        ("sprintf('%bx', 1)", "%bx.* not supported"),
        ("num2str(1, 'nonsense')", "needs a format"),
        ("cellstr(5)", "needs text"),
        ("strip('a', 'middle')", "no option 'middle'"),
        ("split({'a b', 'c'})", "same count"),
        ("regexprep('a', 'a', 'b', 'preservecase')", "preservecase.* not supported"),
        ("regexprep('a', 'a', '${upper($0)}')", "commands.* not supported"),
        ("bin2dec('12')", "base 2"),
        ("struct('a b', 1)", "not a valid name"),
        (
            "cellfun(@(x) sprintf('%bx', x), {1}, 'ErrorHandler', @(e, x) 0)",
            "%bx.* not supported",
        ),
        ("randi(300, 1, 'uint8')", "do not fit"),
        ("rng(1, 'philox')", "philox.* not supported"),
        ("rng('default', 'v4')", "only after a number"),
        ("s = rng; s.State = 1; rng(s)", "not a state"),
        ("s = rng; s.State(end) = 9999; rng(s)", "damaged"),
        ("cell(2, 'x')", "expects a number"),
        ("rand(2, 'state', 1)", "one seed"),
    ],
)
def test_refusal(run, source, message):
    with pytest.raises(ToolboxError, match=message):
        run(source)


def test_formatting_in_one_step_gives_what_the_general_way_gives(monkeypatch):
    pick = random.Random(0).choice
    pieces = ["%d", "%5d", "%-8.3f", "%+e", "%g", "%010.2f", "%s", "%4.1s", "%.3d", "%%", "a\\n"]
    values = [0.0, 3.0, -7.0, 2.5, 1e-7, 1e15, 1e19, float("inf"), float("nan"), "", "ab", 4]
    cases = [
        ("".join(pick(pieces) for _ in range(2)), [pick(values) for _ in range(pick([1, 2, 4]))])
        for _ in range(2000)
    ]
    quick = [formatting.formatted(*case) for case in cases]
    assert sum(formatting._plainly_formatted(*case) is not None for case in cases) > 200
    monkeypatch.setattr(formatting, "_plainly_formatted", lambda *_: None)
    assert [formatting.formatted(*case) for case in cases] == quick


def test_celldisp_names_each_element_by_its_place(run, capsys):
    run("c = {1, 2; 3, {4}}; celldisp(c)")
    labels = [line for line in capsys.readouterr().out.splitlines() if "=" in line]
    assert labels == ["c{1,1} =", "c{2,1} =", "c{1,2} =", "c{2,2}{1} ="]


@pytest.mark.parametrize(
    "seeding",
    [
        "rng(3)",
        "rng(3, 'v4')",
        "rng(3, 'v5normal')",
        "rand('state', 3)",
        "rand('twister', 3); randn('seed', 4)",
        "rng(3); randn('state', 4)",
    ],
)
def test_the_settings_of_rng_survive_a_struct_array_and_a_file(run, seeding):
    found = run(f"""
        {seeding};
        for k = 1:3, before(k) = rng; drawn(k, :) = [rand(1, 400), randn(1, 3)]; end
        save states.mat before
        rng default
        kept = load('states.mat'); rng(kept.before(2));
        ok = isequal([rand(1, 400), randn(1, 3)], drawn(2, :)) && isequal(rng, before(3));
    """)
    assert found["ok"]


def test_rng_gives_the_fields_of_matlab_and_the_settings_before_the_call(run):
    found = run("""
        rng(7); s = rng(8); t = rng;
        ok = isequal(fieldnames(s), {'Type'; 'Seed'; 'State'}) && strcmp(s.Type, 'twister') ...
            && isequal([s.Seed t.Seed], [7 8]) && isa(s.State, 'uint32') ...
            && isequal(size(s.State), [625 1]) && isequal(s.State([1 625]), [7; 624]);
    """)
    assert found["ok"]


def test_rng_prints_its_settings_only_when_it_is_given_nothing(run, capsys):
    run("rng(1)\nrng default")
    assert not capsys.readouterr().out
    run("rng")
    assert "Type: 'twister'" in capsys.readouterr().out


def test_a_stream_of_its_own_leaves_the_global_one_alone(run):
    found = run("""
        rng(1); s = RandStream('mt19937ar', 'Seed', 5);
        own = [rand(s, 1, 2), randn(s), randi(s, 9), randperm(s, 3), datasample(s, 1:9, 2)];
        a = rand; rng(5); same = [rand(1, 2), randn, randi(9), randperm(3), datasample(1:9, 2)];
        rng(1); ok = isequal(own, same) && a == rand;
    """)
    assert found["ok"]
