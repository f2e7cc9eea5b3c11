"""Display and formatting, where MATLAB's documented forms differ from Octave's."""

import pytest


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 5", "\nx =\n\n     5\n\n"),
        ("pi", "\nans =\n\n    3.1416\n\n"),
        ("x = [1.5 -2; 0 4]", "\nx =\n\n    1.5000   -2.0000\n         0    4.0000\n\n"),
        ("x = [1000.5 2]", "\nx =\n\n   1.0e+03 *\n\n    1.0005    0.0020\n\n"),
        ("x = 1e-5", "\nx =\n\n   1.0000e-05\n\n"),
        ("x = 'abc'", "\nx =\n\n    'abc'\n\n"),
        ("x = []", "\nx =\n\n     []\n\n"),
        ("x = 1 > 0", "\nx =\n\n  logical\n\n   1\n\n"),
        ("x.a = 1", "\nx =\n\n  struct with fields:\n\n    a: 1\n\n"),
        ("x = 1; x(2) = 3", "\nx =\n\n     1     3\n\n"),
        ("f = @(a) a + 1", "\nf =\n\n@(a) a + 1\n\n"),
        ("format compact; format long; pi", "ans =\n   3.141592653589793\n"),
        ("x = 1; y = 2;", ""),
        ("x = 5; display(x);", "\nx =\n\n     5\n\n"),
        ("disp('text')", "text\n"),
        ('disp("n = " + 2.5)', "n = 2.5\n"),
        ('for s = ["a" "b"], fprintf(\'%s;\', s), end', "a;b;"),
        ("fprintf('%d %s\\n', 1.5, 'a')", "1.500000e+00 a\n"),
        ("fprintf('%5.1f%%', 99.25 + 0.1)", " 99.3%"),
        ("fprintf('误差 %g', 0.5)", "误差 0.5"),
    ],
)
def test_what_is_printed(run, capsys, source, expected):
    run(source)
    assert capsys.readouterr().out == expected


def test_warning_off_silences_the_scripts_own_warnings(run, capsys):
    run("warning('one %d', 1); warning('off', 'all'); warning('two')")
    assert capsys.readouterr().err == "Warning: one 1\n"


@pytest.mark.filterwarnings("default")
def test_a_fractional_range_in_a_subscript_is_rounded_with_a_warning(run, capsys):
    assert run("v = 1:10; x = sum(v(0.75 * 10 + 1:end));")["x"] == 9 + 10
    assert "whole numbers" in capsys.readouterr().err


def test_input_reads_numbers_and_text(run, monkeypatch):
    answers = iter(["[1 2]", "abc"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    found = run("a = sum(input('a?')); b = numel(input('b?', 's'));")
    assert (found["a"], found["b"]) == (3, 3)
