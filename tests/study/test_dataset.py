"""`readdataset` on tables as people keep them."""

import warnings

import numpy as np
import pytest

from nntoolbox import readdataset, xlswrite
from nntoolbox.errors import DataError, ToolboxWarning

HEADINGS = ["sand", "Cure", "strength (MPa)"]
ROWS = [[k * k / 2, ["air", "steam", "water", "water"][k % 4], 20.5 + k] for k in range(24)]


@pytest.fixture
def read(tmp_path):
    def read(rows, target="strength (MPa)", **options):
        path = tmp_path / "mix.csv"
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
        with warnings.catch_warnings(record=True, action="always") as caught:
            data = readdataset(path, target, **options)
        assert [str(x.message) for x in caught] == data.notes
        return data

    return read


def with_column(name, values):
    return [[name, *HEADINGS], *([value, *row] for value, row in zip(values, ROWS))]


def test_text_inputs_get_a_row_for_each_category_but_the_commonest(read):
    data = read([HEADINGS, *ROWS], "STRENGTH (mpa)")
    assert data.inputNames == ["sand", "Cure = air", "Cure = steam"]
    assert data.P[:, :3].tolist() == [[0, 0.5, 2], [1, 0, 0], [0, 1, 0]]
    assert (data.T.tolist(), data.notes) == ([[row[2] for row in ROWS]], [])


def test_a_text_target_holds_classes(read):
    data = read([HEADINGS, *ROWS], 2)
    assert (data.kind, data.outputNames) == ("classes", ["air", "steam", "water"])
    assert data.T[:, :4].argmax(axis=0).tolist() == [0, 1, 2, 2]
    sets = data.divide(5)
    assert sorted(np.concatenate(sets)) == list(range(24))
    assert all(data.T[:, positions].any(axis=1).all() for positions in sets)


def test_spellings_of_a_category_are_one_unless_it_is_a_code(read):
    data = read(with_column("colour", ["red", "blue"] * 10 + ["Red", "ｒｅｄ", "blue.", "red"]), 1)
    assert (data.outputNames, data.T.sum(axis=1).tolist()) == (["blue", "red"], [11, 13])
    assert "'blue' and 'blue.' count as one" in data.notes[1]
    assert read(with_column("gene", ["AA", "Aa", "aa"] * 8), 1).outputNames == ["AA", "Aa", "aa"]


def test_numbers_are_classes_only_if_asked(read):
    rows = with_column("grade", [2, 10] * 12)
    assert "use the option 'classes'" in read(rows, "grade").notes[0]
    assert read(rows, "grade", classes=True).outputNames == ["2", "10"]
    assert read(with_column("fails", [1, 0] * 12), "fails").outputNames == ["0", "1"]


@pytest.mark.parametrize("target", [["sand", "strength (MPa)"], "sand, strength (MPa)", [1, 3]])
def test_several_targets(read, target):
    assert read([HEADINGS, *ROWS], target).outputNames == ["sand", "strength (MPa)"]


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("No.", range(101, 125), "numbers the rows"),
        ("", range(24), "numbers the rows"),
        ("specimen", [f"S{k}" for k in range(24)], "24 different values"),
        ("batch", [7] * 24, "same in every row"),
        ("remark", ["ok", "late"] * 2 + [""] * 20, "more than half"),
    ],
)
def test_columns_that_are_no_inputs_are_left_out(read, name, values, why):
    data = read(with_column(name, values))
    assert data.P.shape == (3, 24)
    assert [why in note for note in data.notes] == [True]


def test_a_count_with_a_meaning_is_an_input(read):
    assert read(with_column("day", range(24))).inputNames[0] == "day"
    assert read(with_column("run", range(24)), inputs="run").inputNames == ["run"]


def test_rows_with_gaps_are_counted_and_left_out(read):
    gaps = [["", "air", 1], [1, "NA", 1], [1, "air", "?"], ["Inf", "air", 1], ["", "", ""]]
    data = read([HEADINGS, *ROWS[:9], *gaps, *ROWS[9:]])
    assert np.array_equal(data.P, read([HEADINGS, *ROWS]).P)
    assert data.notes[0].startswith("4 of the 28 rows")


@pytest.mark.parametrize(
    ("first", "label"),
    [(range(24), "Max"), ([f"S{k}" for k in range(24)], "Mean"), ([1.5] * 24, "合计")],
)
def test_a_summary_is_no_sample(read, first, label):
    data = read([*with_column("id", first), [label, 9, "air", 30], ["SD", 2, "air", 7]])
    assert data.T.shape == (1, 24)
    assert "summary" in data.notes[0]


def test_a_total_is_not_also_said_to_be_read(read):
    data = read([*with_column("id", range(24)), ["Total", 9, "air", 30]])
    assert data.T.shape == (1, 24)


@pytest.mark.parametrize(
    ("rows", "target", "message"),
    [
        ([HEADINGS, *ROWS], "strenght (MPa)", r"Did you mean 'strength \(MPa\)'"),
        ([HEADINGS, *ROWS], "strength", r"Did you mean 'strength \(MPa\)'"),
        ([HEADINGS, *ROWS[:9]], 3, "at least 10 complete rows, but the table has 9"),
        ([HEADINGS], 3, "no rows of data"),
        ([HEADINGS, *ROWS], [2, 3], "must be the only target"),
        ([HEADINGS, *ROWS], [1, 2, 3], "No column is left"),
        (with_column("a", [1] * 24), "a", "nothing to learn"),
        (with_column("a", [f"{k} kN" for k in range(24)]), "a", "without units"),
    ],
)
def test_tables_that_cannot_be_fitted(read, rows, target, message):
    with pytest.raises(DataError, match=message):
        read(rows, target)


def test_a_heading_that_stands_twice_is_pointed_out(tmp_path):
    xlswrite(tmp_path / "a.xlsx", with_column("sand", range(24)))
    with pytest.warns(ToolboxWarning, match=r"later one is called 'sand \(column 2\)'"):
        assert readdataset(tmp_path / "a.xlsx", "sand").T.tolist() == [list(range(24))]


def test_new_inputs_are_read_by_name(read, tmp_path):
    data, path = read([HEADINGS, *ROWS]), tmp_path / "new.xlsx"
    xlswrite(path, [["cure", "sand"], ["steam", 3], ["water", 4], ["", 5]])
    wanted = [[3, 4, 5], [0, 0, np.nan], [1, 0, np.nan]]
    np.testing.assert_array_equal(data.inputs_from(path), wanted)
    xlswrite(path, [["cure"], ["oven"]])
    with pytest.raises(DataError, match="new category 'oven'"):
        data.inputs_from(path)
