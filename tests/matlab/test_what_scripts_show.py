"""What a script prints and draws, where the numbers alone would not show a fault."""

import pytest

from nntoolbox.errors import ToolboxError


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        ("xlim", "ans = 0 5"),
        ("axis", "ans = 0 5 1 2"),
        ("ylim([3 4])", ""),
        ("axis tight", ""),
        ("xticks([1 2]), xticks", "ans = 1 2"),
    ],
)
def test_a_setting_is_shown_when_it_is_not_set(run, capsys, statement, shown):
    run(f"plot(1:2); axis([0 5 1 2])\n{statement}\nclose all")
    assert " ".join(capsys.readouterr().out.split()) == shown


@pytest.mark.parametrize(
    ("value", "digits"),
    [
        ("uint64(6364136223846793005)", "6364136223846793005"),
        ("uint64(18446744073709551613)", "18446744073709551613"),
        ("int64(-9007199254740993)", "-9007199254740993"),
        ("int64(9223372036854775809)", "9223372036854775807"),
        ("uint64(-9007199254740993)", "0"),
        ("0x5851F42D4C957F2D", "6364136223846793005"),
    ],
)
@pytest.mark.parametrize("form", ["disp({})", "disp(string({}))", "disp(num2str({}))"])
def test_long_integers_keep_their_digits(run, capsys, value, digits, form):
    for statement in (form.format(value), f"eval('{form.format(value)}')"):
        run(statement)
        assert capsys.readouterr().out.strip() == digits


def test_a_cell_has_its_braces_in_line(run, capsys):
    run('disp({\'a\', 1; \'long\', 100}); disp(["a", "b"; "long", "c"])')
    assert [line for line in capsys.readouterr().out.splitlines() if line] == [
        "    {'a'   }    {[  1]}",
        "    {'long'}    {[100]}",
        '    "a"       "b"',
        '    "long"    "c"',
    ]


def test_plotmatrix_has_y_down_and_x_across(run):
    found = run("""
        [h, ax] = plotmatrix([1 2; 3 4], [5 6 7; 8 9 0], 'r+');
        a = isequal(size(ax), [3 2]) && isequal(get(h(3, 2), 'XData'), [2 4]) ...
            && isequal(get(h(3, 2), 'YData'), [7 0]);
        h = plotmatrix([1 2; 3 4]); b = strcmp(get(h(2, 2), 'Type'), 'histogram');
        close all""")
    assert found["a"] and found["b"]


@pytest.mark.parametrize(
    "call",
    [
        "[a, b, c] = strread(s, '%f%f%f', 'delimiter', ',');",
        "textscan(strrep(s, ',', ' '), '%f%f%f');",
    ],
)
@pytest.mark.filterwarnings("always")
def test_a_format_that_runs_across_lines_is_reported(run, capsys, call):
    run(rf"s = sprintf('1,2\n3,4\n5,6\n'); {call}")
    assert "line 1 has too few fields" in "".join(capsys.readouterr())
    run(rf"s = sprintf('1,2\n3\n4,5\n6\n'); {call}")
    assert not "".join(capsys.readouterr())


def test_an_empty_last_field_is_not_taken_from_the_next_line(run):
    found = run(r"""
        [a, b] = strread(sprintf('1,\n3,4\n'), '%f%f', 'delimiter', ',', 'emptyvalue', -1);
        is_right = isequal([a b], [1 -1; 3 4]);""")
    assert found["is_right"]


def test_histcounts_counts_categories(run, capsys):
    run("[n, c] = histcounts(categorical({'b', 'a'; 'b', 'b'})); disp([mat2str(n) c{:}])")
    assert capsys.readouterr().out == "[1 3]ab\n"


def test_plotmatrix_does_not_wipe_out_subplots(run):
    with pytest.raises(ToolboxError, match="cannot go in a subplot"):
        run("plotmatrix(eye(2)); plotmatrix(eye(2)); clf; subplot(1, 2, 1); plotmatrix(eye(2))")
