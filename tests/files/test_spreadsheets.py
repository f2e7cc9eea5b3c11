"""Spreadsheets, read and written."""

import datetime

import numpy as np
import openpyxl
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from openpyxl.chart import BarChart

from nntoolbox.errors import DataError, FileError, TooBigError, ToolboxWarning
from nntoolbox.files import importdata, load, readmatrix, writematrix, xlsread, xlswrite
from nntoolbox.files.atomic import replacing


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.fixture
def workbook(path):
    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(path)
        return path

    return write


def test_the_three_outputs(workbook):
    path = workbook(Data=[["id", "x", "y"], ["a", 1, "none"], ["b", None, 4]])
    num, txt, raw = xlsread(path, nargout=3)
    assert_array_equal(num, [[1, nan], [nan, 4]])
    assert txt.elements.tolist() == [["id", "x", "y"], ["a", "", "none"], ["b", "", ""]]
    assert (raw[1, 0], raw[1, 1], np.isnan(raw[2, 1])) == ("a", 1.0, True)
    assert len(xlsread(path, nargout=2)) == 2


def test_sheets_and_ranges(workbook):
    path = workbook(Notes=[["See the next sheet"]], Data=[[], [None, 1, 2], [None, 3, 4]])
    assert_array_equal(xlsread(path.with_suffix(""), 2), [[1, 2], [3, 4]])
    assert_array_equal(xlsread(path, "data", "$c$1:Z99"), [[2], [4]])
    assert_array_equal(xlsread(path, 2.0, "B3"), [[3]])
    assert_array_equal(readmatrix(path, Sheet="Data", Range="B3"), [[3, 4]])
    assert_array_equal(readmatrix(path, Sheet=2), [[1, 2], [3, 4]])
    for sheet in (1, 0, 3, "Results"):
        with pytest.raises(FileError, match="Its sheets are 1 'Notes', 2 'Data'"):
            xlsread(path, sheet)
    assert_array_equal(importdata(path).data.Data, [[1, 2], [3, 4]])


@pytest.mark.parametrize("repeats", [1, 20])
def test_dates_are_text_and_times_are_fractions_of_a_day(workbook, repeats):
    path = workbook(Data=[[datetime.date(2020, 1, 2), datetime.time(6), True, 7]] * repeats)
    assert_array_equal(xlsread(path), [[0.25, 1, 7]] * repeats)


def test_numbers_stored_as_text(workbook):
    path = workbook(Data=[["01", 1, "2,5"], ["02", "1.500", 4]])
    assert_array_equal(readmatrix(path), [[1, 1, 2.5], [2, 1500, 4]])
    with pytest.warns(ToolboxWarning, match="stored as text, beginning at row 1, column 1"):
        assert_array_equal(xlsread(path), [[1, 1, 2.5], [2, 1500, 4]])
    assert_array_equal(xlsread(workbook(Data=[["x"], ["1.5"], ["2"]])), [[1.5], [2]])


def test_numbers_stored_as_text_suit_the_strict_readers_too(path):
    xlswrite(path, [["1.5", 2], [3, "4"]])
    assert load(path).tolist() == [[1.5, 2], [3, 4]]


def test_formulas_without_results_keep_their_column(workbook):
    path = workbook(Notes=[["x"]], Data=[[1, "=A1*2"], [3, "=A2*2"]])
    with pytest.warns(ToolboxWarning, match="2 formula.*row 1, column 2"):
        assert_array_equal(xlsread(path, 2), [[1, nan], [3, nan]])


def test_xlswrite_writes_text_for_the_name_of_a_text_file(tmp_path):
    xlswrite(tmp_path / "o.csv", [["a,b", "c"], [1, 2.5]])
    assert (tmp_path / "o.csv").read_text() == '"a,b",c\n1,2.5\n'


def test_a_row_of_totals_is_pointed_out(path):
    xlswrite(path, [["day", "x", "y"], ["Mon", 1, 2], ["Tue", 3, 4], ["Total:", 4, 6]])
    with pytest.warns(ToolboxWarning, match="'Total:'.*ends at row 3"):
        assert xlsread(path).shape == (3, 2)
    assert xlsread(path, "A1:C3").shape == (2, 2)


def test_an_empty_row_keeps_its_place_with_a_warning(workbook):
    with pytest.warns(ToolboxWarning, match="empty row.*row 2"):
        assert_array_equal(xlsread(workbook(Data=[[1], [], [3]])), [[1], [nan], [3]])


def test_a_stray_far_cell_is_refused(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(TooBigError, match=r"book\.xlsx"):
        xlsread(path)
    with pytest.raises(TooBigError, match=r"book\.xlsx"):
        xlswrite(path, 2)


def test_a_truncated_workbook_is_named(workbook):
    path = workbook(Data=[[1]])
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(FileError, match=r"book\.xlsx.*cut short"):
        xlsread(path)


def test_writing_keeps_other_cells_and_every_digit(path):
    A = np.random.default_rng(0).normal(size=(20, 3))
    xlswrite(path, A)
    xlswrite(path, [1, nan, 3], "More", "B2")
    xlswrite(path, [[5]], 3)
    writematrix(A, path, WriteMode="append")
    assert_array_equal(xlsread(path), np.vstack([A, A]))
    assert_array_equal(xlsread(path, "More", "B2:D2"), [[1, nan, 3]])
    assert_array_equal(xlsread(path, 3), [[5]])
    writematrix([7], path, WriteMode="overwritesheet")
    assert_array_equal(xlsread(path), [[7]])


def test_appended_rows_go_under_the_columns_that_are_there(path):
    writematrix([1, 2], path, Range="C3")
    writematrix([3, 4], path, WriteMode="append")
    assert_array_equal(xlsread(path), [[1, 2], [3, 4]])


def test_text_stays_text(path):
    xlswrite(path, [["=1+1", "#N/A", 2]])
    cells = next(openpyxl.load_workbook(path).active.rows)
    assert [(c.value, c.data_type) for c in cells] == [("=1+1", "s"), ("#N/A", "s"), (2, "n")]


def test_writing_refuses_to_lose_anything(workbook):
    path = workbook(Data=[[1, "=A1*2"]])
    before = path.read_bytes()
    with pytest.raises(FileError, match="formulas"):
        xlswrite(path, 1, 2)
    assert path.read_bytes() == before
    book = openpyxl.Workbook()
    book.active.add_chart(BarChart())
    book.save(path)
    with pytest.raises(FileError, match="charts"):
        xlswrite(path, 1)


def test_what_does_not_fit_is_refused(path):
    with pytest.raises(DataError, match="do not fit"):
        xlswrite(path, [1, 2, 3], "A1:A3")
    with pytest.raises(TooBigError, match="Transpose"):
        xlswrite(path, np.zeros(20_000))
    with pytest.raises(DataError, match="real numbers"):
        writematrix([1j], path)
    assert not path.exists()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "kept.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    with pytest.raises(FileError, match="folder does not exist"):
        writematrix([1], tmp_path / "nowhere" / "m.csv")


def test_xlsread_equals_matlabs_result(reference):
    res = load(reference / "matlab-files/v8_newff_trainlm_pso.mat", "res").res
    assert_array_equal(xlsread(reference / "data-files/header_row.xlsx")[:, :5], res)


@pytest.mark.filterwarnings("ignore:.*empty row")
@pytest.mark.parametrize(
    ("name", "arguments", "shape", "corner"),
    [
        ("chinese_header.xlsx", (), (134, 10), 3145.13),
        ("range_dates_two_tables", (1, "B4:G129"), (126, 6), 80780.38036130687),
        ("biff_text_header.xls", ("C2:AB36",), (35, 26), 1),
        ("xlsx_named_xls.xls", (), (1139, 8), 4690),
        ("load_predictors.xlsx", (), (6998, 10), 0.05),
        ("load_responses.xlsx", (), (6998, 1), 0.23350133329999997),
    ],
)
def test_coursework_spreadsheets(reference, name, arguments, shape, corner):
    numbers = xlsread(reference / "data-files" / name, *arguments)
    assert (numbers.shape, numbers[0, 0]) == (shape, corner)
