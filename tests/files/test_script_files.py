"""The file functions, as scripts call them."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.porter import port

FILES = {
    "Data/Runs.csv": "name,err,n\nlm,0.5,3\ngd,-999,4\n",
    "lines.txt": "\ufeff温度 1\r\nsecond\r\n\r\n7 8",
    "gap.txt": "1,a\n?,b\n",
}


def cases(name):
    return Path(__file__).with_name(name).read_text("utf-8").split("\n\n")[1:]


LIKE_OCTAVE, FROM_MANUAL = cases("cases_like_octave.m"), cases("cases_from_manual.m")
CHECK = """
same = isequaln(x, y) && strcmp(class(x), class(y));
if same && iscell(x)
    for k = 1:numel(x), same = same && strcmp(class(x{k}), class(y{k})); end
end
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "Data").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode())

    def run(source):
        (tmp_path / "main.m").write_text(source, encoding="utf-8")
        return port(tmp_path / "main.m", "utf-8").run(tmp_path / "figures")

    return run


@pytest.mark.filterwarnings("ignore:.*takes some from the next line")  # one case means to
@pytest.mark.parametrize("source", LIKE_OCTAVE + FROM_MANUAL, ids=lambda source: source[:40])
def test_result(run, source):
    found = run(source + CHECK)
    assert found["same"], found["x"]


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_agrees(tmp_path):
    script = "".join(case + CHECK + "disp(same); fclose('all');\n" for case in LIKE_OCTAVE)
    (tmp_path / "cases.m").write_text(script)
    done = subprocess.run(["octave-cli", "cases.m"], cwd=tmp_path, capture_output=True, text=True)
    answers = zip(LIKE_OCTAVE, done.stdout.split(), strict=True)
    assert [source for source, same in answers if same != "1"] == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("[a, b] = textread('gap.txt', '%f%s', 'delimiter', ',')", r"'\?,b' on line 2"),
        ("a = textread('gap.txt', '%s%s')", "2 fields"),
        ("textscan('1 x', '%f', 'ReturnOnError', false)", "'x' on line 1"),
        ("textscan('1', '%y')", "'%y'"),
        ("fopen('o.txt', 'write')", "no permission"),
        ("fprintf(fopen('gap.txt'), 'a')", "reading only"),
        ("fgetl(fopen('o.txt', 'w'))", "writing only"),
        ("fgetl(-1)", "Invalid file identifier"),
        ("dlmwrite('o.txt', 1, '-apend')", "no option '-apend'"),
        ("dlmwrite('o.txt', 1, 'digits', 3)", "no option 'digits'"),
        ("writetable(table(1), 'o.csv', 'Sheet', 2)", "need an .xlsx"),
        ("writecell({1}, 'o.xlsx', 'Delimiter', ';')", "for text files"),
        ("writecell({struct()}, 'o.csv')", "struct"),
        ("readtable('gap.txt', 'Format', '%s')", "'Format' is not supported"),
        ("copyfile('gap.txt', 'gap.txt')", "is the source"),
        ("xlswrite('o.xlsx', 1); importdata('o.xlsx', ',')", "no delimiter"),
        ("diary none/log.txt", "Cannot write the diary"),
    ],
)
def test_mistakes_are_named(run, source, message):
    with pytest.raises(ToolboxError, match=message):
        run(source)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("textscan('1 2 x 4', '%f%f')", "'x 4' on line 1"),
        (r"textscan(sprintf('a,1\nb;2\n'), '%s%f', 'Delimiter', ',')", "line 2 has too few"),
        ("strread('1,,3', '', 'delimiter', ',')", "read as 0"),
    ],
)
def test_what_matlab_passes_in_silence_gets_a_warning(run, source, message):
    with pytest.raises(ToolboxError, match=message):  # tests make a warning an error
        run(source)


def test_the_diary_copies_output_and_gives_the_stream_back(run, tmp_path, capsys):
    before = sys.stdout
    run("diary log.txt\ndisp(1); diary off\ndisp(2); diary\nfprintf(2, '3'); type gap.txt")
    assert (tmp_path / "log.txt").read_text().split() == ["1", "31,a", "?,b"]
    assert capsys.readouterr().out.split() == ["1", "2", "1,a", "?,b"]
    assert sys.stdout is before


def test_no_file_is_overwritten_or_deleted_under_another_letter_case(run, tmp_path):
    with pytest.raises(ToolboxError, match="not found"):
        run(r"csvwrite('data\runs.csv', 1); delete('GAP.txt');")
    assert (tmp_path / "Data" / "Runs.csv").read_text() == FILES["Data/Runs.csv"]
    assert (tmp_path / "Data" / "runs.csv").exists() and (tmp_path / "gap.txt").exists()


def test_dlmwrite_appends_in_any_letter_case(run):
    found = run("dlmwrite('o.txt', [1 2]); dlmwrite('o.txt', [3 4], '-Append'); x = load('o.txt');")
    assert np.asarray(found["x"]).tolist() == [[1, 2], [3, 4]]
