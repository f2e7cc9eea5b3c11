"""Functions that Octave lacks, or does otherwise than MATLAB documents."""

import pytest

TABLE = "width,leaf height,kind\n1,2,oak\n4,5,ash\n7,8,oak\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("t = readtable('t.csv'); x = t{:, 1:2};", "[1 2; 4 5; 7 8]"),
        ("t = readtable('t.csv'); x = table2array(t(2:end, 2));", "[5; 8]"),
        (
            "t = readtable('t.csv'); x = t.Properties.VariableNames;",
            "{'width', 'leafHeight', 'kind'}",
        ),
        (
            "t = readtable('t.csv', detectImportOptions('t.csv')); x = size(t(t.width > 1, :));",
            "[2 3]",
        ),
        ("t = readtable('t.csv'); x = dummyvar(categorical(t.kind));", "[0 1; 1 0; 0 1]"),
        ("t = readtable('t.csv'); x = grp2idx(t.kind);", "[1; 2; 1]"),
        (
            "t = readtable('t.csv'); t.kind = []; t.sum = t.width + 1; x = table2cell(t(1, :));",
            "{1, 2, 2}",
        ),
        ("a = [1; 2]; b = [3; 4]; t = table(a, b); x = t.b;", "[3; 4]"),
        (
            "a = 1; b = 2; writetable(table(a, b), 'o.csv'); x = fileread('o.csv');",
            "sprintf('a,b\\n1,2\\n')",
        ),
        (
            "o = detectImportOptions('t.csv'); o.SelectedVariableNames = {'width'};"
            "x = table2array(readtable('t.csv', o));",
            "[1; 4; 7]",
        ),
        ("x = categories(categorical({'b', 'a'}));", "{'a'; 'b'}"),
        (
            "c = textscan(fopen('t.csv'), '%f%f%s', 'Delimiter', ',', 'HeaderLines', 1); x = c{2};",
            "[2; 5; 8]",
        ),
        ("f = fopen('t.csv'); x = 0; while ~feof(f), fgetl(f); x = x + 1; end", "4"),
        (
            "f = fopen('o.txt', 'w'); fprintf(f, '%d %d\\n', 1:4); fclose(f); x = load('o.txt');",
            "[1 2; 3 4]",
        ),
        ("x = fopen('missing.txt');", "-1"),
        ("xlswrite('o.xlsx', magic(3), 'S', 'B2'); x = xlsread('o.xlsx', 'S', 'B2:C2');", "[8 1]"),
        ("csvwrite('o.csv', [1 2; 3 4]); x = csvread('o.csv', 1, 0);", "[3 4]"),
        ("a = [1 2]; save o.txt a -ascii\nx = importdata('o.txt');", "[1 2]"),
        ("x = [exist('t.csv', 'file') exist('none.csv', 'file')];", "[2 0]"),
        ("x = normalize([1 2 3], 'range');", "[0 0.5 1]"),
        ("x = normalize([1; 2; 3]);", "[-1; 0; 1]"),
        ("x = immse([1 2], [2 5]);", "5"),
        ("x = confusionmat([1 1 2 2], [1 2 2 2]);", "[1 1; 0 2]"),
        ("x = sort(crossvalind('Kfold', 6, 3))';", "[1 1 2 2 3 3]"),
        ("rng(0); x = normrnd(2, 3, 1, 2); rng(0);", "randn(1, 2) * 3 + 2"),
        ("rng(0); x = unidrnd(10, 1, 3);", "[9 10 2]"),
        ("rng('default'); x = randperm(8, 4);", "[6 4 7 3]"),
        ("s = rng; x = rand; rng(s);", "rand"),
        (
            "RandStream.setGlobalStream(RandStream('mt19937ar', 'Seed', 4)); x = rand; rng(4);",
            "rand",
        ),
        ("x = [sum([1 2; 3 4], 'all') mean([1 NaN], 'omitnan') round(pi, 2)];", "[10 1 3.14]"),
    ],
)
def test_result(run, tmp_path, source, expected):
    (tmp_path / "t.csv").write_text(TABLE)
    found = run(f"{source}\nsame = isequal(x, {expected});")
    assert found["same"], found["x"]
