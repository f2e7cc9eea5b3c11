"""Nothing is silently wrong: what cannot be done is named, with its line."""

import pytest

from nntoolbox.errors import TooBigError
from nntoolbox.porter import MatlabSyntaxError, ScriptError


def test_what_is_unsupported_is_listed_and_marked_and_raises_only_when_reached(ported):
    result = ported("x = 1;\nif x > 1\n  simset(x);\nend")
    assert result.unsupported == ["main.m:3: simset: Simulink is not supported"]
    assert "# UNSUPPORTED" in result.files["main.py"]
    assert result.run() == {"x": 1}
    with pytest.raises(ScriptError, match=r"Simulink is not supported.\n  at main.m:2"):
        ported("x = 1;\nsimset(x);").run()


@pytest.mark.parametrize(
    "source",
    [
        "system('touch made')",
        "!touch made",
        "feval('system', 'touch made')",
        "eval('system touch made')",
        "f = str2func('@(c) dos(c)'); f('touch made')",
        "try, unix('touch made'); catch, end",
    ],
)
def test_scripts_cannot_start_programs(run, tmp_path, source):
    with pytest.raises(ScriptError, match=r"cannot start programs|not supported|not run"):
        run(source)
    assert not (tmp_path / "made").exists()


def test_web_does_nothing(ported):
    result = ported("web browser page.html\nx = 1;")
    assert (result.unsupported, result.run()) == ([], {"x": 1})


@pytest.mark.parametrize(
    "source",
    [
        "x = 1:2; y = x.__class__;",
        "x = 1:2; y = x.('_data');",
        "__import__ = 1;",
        "if 0, exec = @sin; end; exec('1');",
    ],
)
def test_a_script_cannot_reach_into_python(run, source):
    with pytest.raises((ScriptError, MatlabSyntaxError)):
        run(source)


def test_an_error_gives_the_lines_that_led_to_it(run):
    with pytest.raises(ScriptError) as raised:
        run("a = 1:3;\n\ny = pick(a);", pick="function y = pick(x)\n% the fifth\ny = x(5);")
    assert str(raised.value).splitlines() == [
        "Index 5 exceeds the bounds of a 1×3 array.",
        "  at pick.m:3: y = x(5);",
        "  at main.m:3: y = pick(a);",
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = [1 2] * [3 4];", r"1×2 and 1×2 do not agree .* use \.\*"),
        ("if 0, y = 1; end\nx = y;", "Unrecognized function or variable 'y'"),
        ("x = Zeros(2);", "Did you mean 'zeros'"),
        ("s.rate = 1; x = s.rat;", "no field 'rat'. Did you mean 'rate'"),
        ("x = f();\nfunction y = f(a)\ny = a + 1;\nend", "Not enough input arguments"),
        ("x = f(1);\nfunction y = f(a)\ny = f(a);\nend", "too deeply"),
        ("error('went %s', 'wrong')", "went wrong"),
        ("x = zeros(1e6);", "too large"),
        ("x = 1:1e12;", "too large"),
        ("x = 1; x(1e6, 1e6) = 1;", "too large"),
        ("x = rand(1e5, 1) * rand(1, 1e5);", "too large"),
        ("x = rand(1e5, 1) - rand(1, 1e5);", "too large"),
    ],
)
def test_errors_name_their_cause(run, source, message):
    with pytest.raises(ScriptError, match=message):
        run(source)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1;\ny = (2 + ;", r"main.m:2: syntax error.*\n    y = \(2 \+ ;"),
        ("x = 1；", "'；' is allowed only in comments and text"),
        ("for k = 1:3\n x = k;", "main.m:1: .* has no end"),
    ],
)
def test_a_syntax_error_shows_the_line(ported, source, message):
    with pytest.raises(MatlabSyntaxError, match=message):
        ported(source)


@pytest.mark.parametrize(
    "source",
    [
        "x = " + "(" * 5000 + "1" + ")" * 5000,
        "x = " + "[" * 5000 + "1" + "]" * 5000,
        "if 1\n" * 3000 + "end\n" * 3000,
        "x = " + "+".join(["1"] * 20000),
        "x = " + "-" * 5000 + "1",
        "x = 1; y = x" + ".a" * 5000,
        "x = 1;\n" * 600_000,
    ],
    ids=["parentheses", "brackets", "blocks", "operators", "signs", "fields", "bytes"],
)
def test_absurd_scripts_are_refused(ported, source):
    with pytest.raises(TooBigError):
        ported(source)
