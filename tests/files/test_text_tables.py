"""Text files, as people save and type them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy import nan
from numpy.testing import assert_array_equal

from nntoolbox.errors import CallError, FileError, SettingError, TooBigError, ToolboxWarning
from nntoolbox.files import csvread, dlmread, importdata, load, readmatrix, writematrix, xlsread
from nntoolbox.files.tables import bulk, delimited, grid
from nntoolbox.files.tables.readers import read_cells, read_columns
from nntoolbox.files.tables.settings import Reading, TableReading
from nntoolbox.files.text import read_text

NUMBERS = [[1.5, -2, 3], [4, 5.25, 6000]]
READERS = [readmatrix, csvread, dlmread, load, xlsread, importdata]
SPELLINGS = {
    "commas": "1.5,-2,3\n4,5.25,6000\n",
    "no last newline": "1.5,-2,3\n4,5.25,6000",
    "old Mac line ends": "1.5,-2,3\r4,5.25,6000\r",
    "padded": "   1.5  -2   3\r\n  4 5.25\t6e3  \r\n",
    "tabs": "1.5\t-2\t3\n4\t5.25\t6000\n",
    "spaces after commas": "1.5, -2, 3\n4, 5.25, 6000\n",
    "decimal commas": "1,5;-2;3\n4;5,25;6000\n",
    "decimal commas and spaces": "1,5 -2 3\n4 5,25 6000\n",
    "thousands points": "1,5;-2;3\n4;5,25;6.000\n",
    "thousands commas": '1.5,-2,3\n4,5.25,"6,000"\n',
    "quoted": '"1.5","-2","3"\n"4","5.25","6000"\n',
    "trailing delimiter": "1.5,-2,3,\n4,5.25,6000,\n",
    "MATLAB rows": "1.5 -2 3;\n4 5.25 6000;\n",
    "Fortran and Unicode": "0.15D+01 −2 3\n4 ５．２５ 6000\n",
    "empty rows": "\n1.5,-2,3\n\n,,\n4,5.25,6000\n\n",
    "title and header": "Run 3 of 2024\n\na,b,c\n-,-,-\n1.5,-2,3\n4,5.25,6000\n",
    "stray quote": '"Kiln data\na,b,c\n1.5,-2,3\n4,5.25,6000\n',
    "footer": "1.5,-2,3\n4,5.25,6000\nSource: the lab\n",
    "comments": "% 2 runs\n1.5 -2 3 % first\n% 7 8 9\n4 5.25 6000\n",
}


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8", name="data.txt"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def numbers_of(result):
    return result if isinstance(result, np.ndarray) else result.data


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_reader_reads_every_spelling(written, spelling):
    path = written(SPELLINGS[spelling])
    for reader in READERS:
        assert_array_equal(numbers_of(reader(path)), NUMBERS, err_msg=reader.__name__)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings_are_detected(written, encoding):
    text = "温度的测量数据,压力的测量数据,流量的测量数据\n1.5,-2,3\n4,5.25,6000\n"
    path = written(text, encoding)
    assert read_text(path) == text
    assert_array_equal(readmatrix(path), NUMBERS)


def test_an_encoding_can_be_named(written):
    path = written("ş\n1\n", "cp1254")
    assert read_columns(path, TableReading(Encoding="cp1254")).names == ["ş"]
    with pytest.raises(FileError, match="as utf-8"):
        readmatrix(path, "Encoding", "utf-8")


@pytest.mark.parametrize("repeats", [1, 40])
@pytest.mark.parametrize("comment", ["", "% a remark\n"])
def test_gaps_and_text_are_nan_in_short_and_long_files(written, repeats, comment):
    rows = 'a,1,,3\n"b, c",NA,5,6\n1_2,7,#N/A,9\n' * repeats
    expected = [[nan, 1, nan, 3], [nan, nan, 5, 6], [nan, 7, nan, 9]] * repeats
    assert_array_equal(readmatrix(written("id,x,y,z\n" + rows + comment)), expected)


@pytest.mark.parametrize("first", ["about 1,2,3", "NA,NA,NA", "?,2,3"])
def test_a_spoilt_first_sample_is_not_taken_for_a_header(written, first):
    assert readmatrix(written(f"a,b,c\n{first}\n4,5,6\n7,8,9\n")).shape == (3, 3)


def test_an_empty_last_column_with_a_header_is_kept(written):
    assert_array_equal(readmatrix(written("a,b\n1,\n2,\n")), [[1, nan], [2, nan]])


def test_an_ambiguous_comma_is_not_guessed(written):
    path = written("1,234\t5\n6\t7\n")
    with pytest.raises(FileError, match=r"'1,234' on line 1.*DecimalSeparator"):
        readmatrix(path)
    assert readmatrix(path, DecimalSeparator=",")[0, 0] == 1.234
    assert readmatrix(path, "decimalseparator", ".")[0, 0] == 1234


def test_text_that_looks_like_a_number_is_pointed_out(written):
    with pytest.warns(ToolboxWarning, match="'12%' at row 2, column 2"):
        assert_array_equal(readmatrix(written("1,2\n3,12%\n5,6\n")), [[1, 2], [3, nan], [5, 6]])


def test_offsets_and_ranges(written):
    path = written("a,b,c\n1,2,3\n4,5,6\n7,8,9\n")
    assert_array_equal(csvread(path, 2, 1), [[5, 6], [8, 9]])
    assert_array_equal(csvread(path, 1, 0, [1, 0, 2, 1]), [[1, 2], [4, 5]])
    assert_array_equal(dlmread(path, ",", "B2..C3"), [[2, 3], [5, 6]])
    assert_array_equal(readmatrix(path, NumHeaderLines=3.0), [[7, 8, 9]])
    assert_array_equal(readmatrix(path, Range="B:B"), [[2], [5], [8]])
    assert_array_equal(readmatrix(path, Range=[3, 2]), [[5, 6], [8, 9]])


def test_csvread_fills_gaps_with_zeros_and_says_so(written):
    with pytest.warns(ToolboxWarning, match="2 empty.*row 1, column 2"):
        assert_array_equal(csvread(written("1,,3\n4,5\n")), [[1, 0, 3], [4, 5, 0]])


def test_load_takes_any_run_of_tabs_as_one(written):
    assert_array_equal(load(written("1\t\t2\n3\t4\n")), [[1, 2], [3, 4]])


def test_importdata_keeps_the_text(written):
    headed = importdata(written("My title\nx y\n1 2\n3 4\n"))
    assert headed.textdata.elements.tolist() == [["My title", ""], ["x", "y"]]
    assert list(headed.colheaders) == ["x", "y"]
    labelled = importdata(written("a,1,2\nb,3,4\n"))
    assert list(labelled.rowheaders) == ["a", "b"]
    assert_array_equal(labelled.data, [[1, 2], [3, 4]])
    assert_array_equal(importdata(written("9 9\n1 2\n"), " ", 1).data, [[1, 2]])
    assert list(importdata(written("one line\nanother\n"))) == ["one line", "another"]


def test_columns_come_with_their_headers(written):
    path = written('Flowers\nlength,kind\n1.5,rose\n,"blue\niris"\n2,rose\n')
    table = read_columns(path, TableReading())
    assert (table.names, table.texts(1)) == (["length", "kind"], ["rose", "blue\niris", "rose"])
    assert_array_equal(table.numbers(0), [1.5, nan, 2])


def test_importdata_loses_no_column_of_text(written):
    assert list(importdata(written("0.5,1,N\n-1,0,O\n"))) == ["0.5,1,N", "-1,0,O"]
    found = importdata(written("7,a,1\n8,b,2\n"))
    assert found.textdata.elements.tolist() == [["7", "a"], ["8", "b"]]
    assert_array_equal(found.data, [[1], [2]])


def test_missing_values_and_comments_can_be_named(written):
    path = written("a,b\n1,-999 ! sensor off\n! 5,6\n3,4\n")
    found = readmatrix(path, "TreatAsMissing", -999, "Comment", "!")
    assert_array_equal(found, [[1, nan], [3, 4]])


@pytest.mark.parametrize("parser", ["numpy", "pandas"])
@pytest.mark.parametrize("delimiter", [",", ";", " ", "\t"])
@pytest.mark.parametrize("odd", ["7", "", "NaN", "-Inf", "true", "NA", "2020-01-02", '"8"', "1_0"])
def test_long_files_are_read_as_short_ones_are(written, monkeypatch, parser, delimiter, odd):
    numbers = np.random.default_rng(0).normal(size=(50, 3))
    rows = [["x", "y", "z"], *([*map(repr, row)] for row in numbers.tolist())]
    rows[45][2] = odd
    text = "".join(delimiter.join(row) + "\r\n" for row in rows)
    path = written(text.replace(".", ",") if delimiter == ";" else text)
    expected = read_cells(path, Reading())
    monkeypatch.setattr(delimited, "_SHORT_FILE", 0)
    for limit in ("_WORTH_A_CALL", "_WORTH_AN_IMPORT"):
        monkeypatch.setattr(bulk, limit, 0 if parser == "pandas" else np.inf)
    found = read_cells(path, Reading())
    assert_array_equal(found.numbers, expected.numbers)
    assert_array_equal(found.kinds, expected.kinds)
    assert_array_equal(found.numbers[1:45], numbers[:44])


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"1,2,3\n4,5,6\n7,8", "cut short"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        (b"<!DOCTYPE html><p>404</p>", "web page"),
        (b"PK\x03\x04 and no more", "cut short"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, reader, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(FileError, match=f"bad.csv.*{cause}"):
        reader(tmp_path / "bad.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2\n3 x\n5 6\n", "'x' at row 2, column 2"),
        ("1 2\n3\n5 6\n", "line 2 has 1 values"),
        ("a b\n", "no numbers"),
    ],
)
def test_load_says_where_a_table_goes_wrong(written, text, cause):
    with pytest.raises(FileError, match=cause):
        load(written(text))


def test_files_are_found_as_on_windows(written, tmp_path):
    written("1\n", name="Data.CSV")
    assert readmatrix(tmp_path / "data").tolist() == [[1]]
    with pytest.raises(FileError, match=r"no such file.*Did you mean 'Data\.CSV'"):
        readmatrix(tmp_path / "date.csv")
    with pytest.raises(FileError, match="folder"):
        readmatrix(tmp_path)


def test_bad_arguments(written):
    path = written("1,2\n")
    with pytest.raises(CallError, match="Did you mean 'Range'"):
        readmatrix(path, Ragne="A1")
    with pytest.raises(CallError, match="name of a file"):
        readmatrix([[1, 2]])
    with pytest.raises(SettingError, match="B4:G129"):
        readmatrix(path, Range="top left")
    with pytest.raises(SettingError, match="whole numbers"):
        csvread(path, -1)


def test_too_many_cells_are_refused(written, monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 5)
    with pytest.raises(TooBigError, match="2 rows and 3 columns"):
        readmatrix(written(SPELLINGS["commas"]))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=5)),
    st.sampled_from([",", "tab", "semi", "space", "bar"]),
)
def test_written_numbers_read_back_exactly(tmp_path_factory, A, delimiter):
    path = tmp_path_factory.getbasetemp() / "round_trip.txt"
    writematrix(A, path, Delimiter=delimiter)
    assert_array_equal(readmatrix(path), A)


def test_writematrix_spells_and_appends_as_matlab_does(tmp_path):
    writematrix([1, nan, -np.inf], tmp_path / "m")
    writematrix([0.1, 10, 1e-7], tmp_path / "m", "WriteMode", "append")
    assert (tmp_path / "m.txt").read_text() == "1,NaN,-Inf\n0.1,10,1e-07\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_rows_are_appended_in_the_encoding_of_the_file(written, encoding):
    path = written("温度的测量数据,压力的测量数据\n1,2", encoding)
    writematrix([3, 4], path, WriteMode="app")
    assert path.read_bytes() == "温度的测量数据,压力的测量数据\n1,2\n3,4\n".encode(encoding)


def test_coursework_text_files(reference):
    folder = reference / "data-files"
    lines = (folder / "cr_line_ends.csv").read_text().split("\n")
    assert_array_equal(csvread(folder / "cr_line_ends.csv"), np.loadtxt(lines, delimiter=","))
    padded = folder / "space_padded.txt"  # it ends with a pasted prompt
    assert_array_equal(importdata(padded), np.loadtxt(padded, comments=">>"))
    table = read_columns(folder / "gbk_header.csv", TableReading())
    assert table.names[:2] == ["地区", "2019年"]
    assert (table.texts(0)[0], table.numbers(1)[0]) == ("北京市", 35371.28)
    assert xlsread(folder / "gbk_header.csv").shape == (31, 27)
