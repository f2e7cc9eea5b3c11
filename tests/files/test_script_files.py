"""The file functions, as scripts call them."""

import shutil
import subprocess
import sys

import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.porter import port

FILES = {
    "Data/Runs.csv": "name,err,n\nlm,0.5,3\ngd,-999,4\n",
    "lines.txt": "\ufeff温度 1\r\nsecond\r\n\r\n7 8",
    "gap.txt": "1,a\n?,b\n",
}
PUT = "f = fopen('o.txt', 'w'); fprintf(f, {}); fclose(f); f = fopen('o.txt');"

# Octave gives each of these results too, which a test checks.
LIKE_OCTAVE = [
    ("x = textscan('202103', '%4d%2d');", "{int32(2021), int32(3)}"),
    (
        r"x = textscan(sprintf('1,2,5\n3,4,7\n'), '%f%f%*[^\n]', 'Delimiter', ',');",
        "{[1; 3], [2; 4]}",
    ),
    ("x = textscan('1,,3', '%f%f%f', 'Delimiter', ',', 'EmptyValue', -1);", "{1, -1, 3}"),
    ("x = textscan('1;;2', '%f%f', 'Delimiter', ';', 'MultipleDelimsAsOne', 1);", "{1, 2}"),
    ("x = textscan('NA,2', '%f%f', 'Delimiter', ',', 'TreatAsEmpty', 'NA');", "{NaN, 2}"),
    ("x = textscan('\"a, b\",c d', '%q%s', 'Delimiter', ',');", "{{'a, b'}, {'c d'}}"),
    (
        "x = textscan('Level1 2.5 Level2 1d2', 'Level%u8 %f32');",
        "{uint8([1; 2]), single([2.5; 100])}",
    ),
    ("x = textscan('ab12cd3', '%[a-z]%f');", "{{'ab'; 'cd'}, [12; 3]}"),
    ("x = textscan('1 2 3', '%f%f');", "{[1; 3], 2}"),
    (r"x = textscan(sprintf('1 2\n3\n'), '%f%f');", "{[1; 3], [2; NaN]}"),
    (r"x = textscan(sprintf('1\n2 3\n4'), '%f%f');", "{[1; 3], [2; 4]}"),
    (
        r"x = textscan(sprintf('h\n1 2 # a\n# b\n3 4'), '', 'HeaderLines', 1, 'CommentStyle', '#');",
        "{[1; 3], [2; 4]}",
    ),
    (r"x = textscan(sprintf('a b\nc'), '%s', 'Delimiter', '\n');", "{{'a b'; 'c'}}"),
    ("x = textscan('1 2 a', '%f%f%s', 'CollectOutput', true);", "{[1 2], {'a'}}"),
    ("x = textscan('1,2 3,4', '%f,%f');", "{[1; 3], [2; 4]}"),
    (PUT.format(r"'%d\n', 1:4") + "textscan(f, '%f', 2); x = textscan(f, '%f');", "{[3; 4]}"),
    (
        PUT.format(r"'%d %d\n', 1:4")
        + "x = {fscanf(f, '%d', 1), fgetl(f), ftell(f), feof(f), fscanf(f, '%f', [1 2])};",
        "{1, ' 2', 4, false, [3 4]}",
    ),
    (
        PUT.format(r"'abc\n'")
        + "fseek(f, -3, 'eof'); x = {fgets(f, 1), fgets(f), fgetl(f)}; frewind(f); x{4} = fread(f, [1 2], '*char');",
        "{'b', ['c' 10], -1, 'ab'}",
    ),
    (
        "f = fopen('o.bin', 'w+', 'b'); fwrite(f, [1 258], 'uint16'); frewind(f); x = fread(f, 'uint8=>uint8');",
        "uint8([0; 1; 1; 2])",
    ),
    (
        "f = fopen('o.txt', 'w'); fprintf(f, 'a'); fclose(f); f = fopen('o.txt', 'a'); fprintf(f, 'b'); fclose('all'); x = fileread('o.txt');",
        "'ab'",
    ),
    (
        "dlmwrite('o.txt', [1.5 pi], 'precision', '%.3f'); x = fileread('o.txt');",
        r"sprintf('1.500,3.142\n')",
    ),
    (r"dlmwrite('o.txt', 1:2, '\t', 1, 1); x = fileread('o.txt');", r"sprintf('\t\t\n\t1\t2\n')"),
    (
        "dlmwrite('o', 1); dlmwrite('o', [3.1416 2], '-append', 'delimiter', ';', 'newline', 'pc'); x = fileread('o');",
        r"sprintf('1\n3.1416;2\r\n')",
    ),
    ("csvwrite('o.csv', [1 2; 3 4], 1, 1); x = csvread('o.csv', 1, 1);", "[1 2; 3 4]"),
    (
        "[a, b, c] = fileparts('p/q.r.s'); x = {a, b, c, fullfile('a/', 'b'), filesep, pathsep};",
        "{'p', 'q.r', '.s', 'a/b', '/', ':'}",
    ),
]
# These follow MATLAB's manual.
OTHERS = [
    ("x = textscan('Z47', '%c%c%d');", "{'Z', '4', int32(7)}"),
    ("x = textscan('3.14159', '%4.2f%f');", "{3.14, 159}"),
    (
        r"x = textscan(sprintf('1,2\n3,4,5\n'), '%f%f%f', 'Delimiter', ',');",
        "{[1; 3], [2; 4], [NaN; 5]}",
    ),
    (
        "x = textscan('ff 101 a', '%xu8 %bu8 %s', 'TextType', 'string');",
        '{uint8(255), uint8(5), "a"}',
    ),
    ("c = textscan('b a b', '%C'); x = categories(c{1});", "{'a'; 'b'}"),
    ("[a, b] = strread('1 a 2 b', '%d%s'); x = {a, b};", "{[1; 2], {'a'; 'b'}}"),
    (PUT.format(r"'1,2\n3\n'") + "x = textread('o.txt', '', 'delimiter', ',');", "[1 2; 3 0]"),
    (
        "f = fopen('lines.txt'); x = {fgetl(f), ftell(f), fgetl(f), fgetl(f), fscanf(f, '%d')};",
        "{'温度 1', 13, 'second', '', [7; 8]}",
    ),
    ("x = readlines('lines.txt', 'EmptyLineRule', 'skip');", '["温度 1"; "second"; "7 8"]'),
    (
        "f = fopen('o.txt', 'w'); fprintf(f, 'now'); x = {fileread('o.txt'), fopen('all')};",
        "{'now', f}",
    ),
    (
        "f = fopen('o.txt', 'w', 'n', 'GBK'); fprintf(f, '温'); x = fileread('o.txt', 'Encoding', 'GBK');",
        "'温'",
    ),
    (
        r"d = dir('data\*.CSV'); x = {d.name, d.bytes, isfile('data\runs.csv'), isfolder('DATA'), exist('data/RUNS.csv', 'file')};",
        "{'Runs.csv', 30, true, true, 2}",
    ),
    (
        "d = dir('**/*.csv'); x = {d.name, ls('g*'), size(dir('none'))};",
        "{'Runs.csv', 'gap.txt', [0 1]}",
    ),
    (
        "mkdir('a', 'b'); copyfile('gap.txt', 'a/b'); movefile('a/b/*', 'c'); rmdir('a', 's'); x = isfile({'c/gap.txt', 'a/b/gap.txt'});",
        "[true false]",
    ),
    (
        "x = [copyfile('none', 'b'), rmdir('Data'), isfile(tempname), isfolder(tempdir), isfolder(pwd)];",
        "logical([0 0 0 1 1])",
    ),
    (
        "t = readtable('data/runs', 'ReadRowNames', true, 'TreatAsMissing', '-999'); x = t{'gd', :};",
        "[NaN 4]",
    ),
    (
        "t = readtable('Data/Runs.csv', 'ReadVariableNames', false, 'TextType', 'string'); x = t.Var1;",
        '["lm"; "gd"]',
    ),
    (
        "o = detectImportOptions('Data/Runs.csv'); o = setvartype(o, 'n', 'char'); o.DataLines = [3 Inf]; o.VariableNames{3} = 'k'; t = readtable('Data/Runs.csv', o); x = t.k;",
        "{'4'}",
    ),
    ("x = readcell('Data/Runs.csv', 'Range', 'A1:B2');", "{'name', 'err'; 'lm', 0.5}"),
    ("x = dlmread('Data/Runs.csv', ',', 1, 2);", "[3; 4]"),
    (
        "t = table([1 2], {'a,b'}, 1 > 0, 'RowNames', {'lm'}); writetable(t, 'o.csv', 'WriteRowNames', true); writetable(t, 'o.csv', 'WriteMode', 'append'); x = fileread('o.csv');",
        r"""sprintf('Row,Var1_1,Var1_2,Var2,Var3\nlm,1,2,"a,b",1\n1,2,"a,b",1\n')""",
    ),
    (
        "t = readtable('Data/Runs.csv'); for k = 1:2, writetable(t, 'o.xlsx', 'Sheet', 'S', 'WriteMode', 'append'); end, x = readtable('o.xlsx', 'Sheet', 'S');",
        "[t; t]",
    ),
    (
        "writecell({'a', 0.1, []; [1 2], \"b\", NaN}, 'o.txt', 'Delimiter', 'tab', 'QuoteStrings', true); x = fileread('o.txt');",
        r"""sprintf('"a"\t\t0.1\t\n1\t2\t"b"\tNaN\n')""",
    ),
    ("writematrix(single([0.1 2]), 'o.csv'); x = readmatrix('o.csv');", "[0.1 2]"),
    (
        "xlswrite('o.xlsx', {'a', 1}, 'S'); [~, s] = xlsfinfo('o.xlsx'); [n, t] = xlsread('o.xlsx', 'S', '', 'basic'); x = {s, sheetnames('o.xlsx'), n, t};",
        "{{'Sheet1', 'S'}, [\"Sheet1\"; \"S\"], 1, {'a'}}",
    ),
    ("b = uint8(7); save o.mat b\nx = importdata('o.mat');", "b"),
]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "Data").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode())

    def run(source):
        (tmp_path / "main.m").write_text(source, encoding="utf-8")
        return port(tmp_path / "main.m", "utf-8").run(tmp_path / "figures")

    return run


def check(source, expected):
    """Code that sets `same`, if x has the expected value and class, also within a cell."""
    return f"""{source}
        y = {expected}; same = isequaln(x, y) && strcmp(class(x), class(y));
        if same && iscell(x)
            for k = 1:numel(x), same = same && strcmp(class(x{{k}}), class(y{{k}})); end
        end
    """


@pytest.mark.parametrize(("source", "expected"), LIKE_OCTAVE + OTHERS)
def test_result(run, source, expected):
    found = run(check(source, expected))
    assert found["same"], found["x"]


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_agrees(tmp_path):
    script = "".join(check(*case) + "disp(same); fclose('all');\n" for case in LIKE_OCTAVE)
    (tmp_path / "cases.m").write_text(script)
    done = subprocess.run(["octave-cli", "cases.m"], cwd=tmp_path, capture_output=True, text=True)
    answers = zip(LIKE_OCTAVE, done.stdout.split(), strict=True)
    assert [source for (source, _), same in answers if same != "1"] == []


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
        ("dlmwrite('o.txt', 1, 'digits', 3)", "no option 'digits'"),
        ("writetable(table(1), 'o.csv', 'Sheet', 2)", "need an .xlsx"),
        ("writecell({1}, 'o.xlsx', 'Delimiter', ';')", "for text files"),
        ("writecell({struct()}, 'o.csv')", "struct"),
        ("readtable('gap.txt', 'Format', '%s')", "'Format' is not supported"),
        ("copyfile('gap.txt', 'gap.txt')", "is the source"),
        ("diary none/log.txt", "Cannot write the diary"),
    ],
)
def test_mistakes_are_named(run, source, message):
    with pytest.raises(ToolboxError, match=message):
        run(source)


def test_textscan_says_when_it_stops_within_a_row(run):
    with pytest.raises(ToolboxError, match="'x 5 6' on line 1"):  # tests make a warning an error
        run("c = textscan('1 2 3 x 5 6', '%f%f');")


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
