"""Functions that Octave lacks, or does otherwise than MATLAB documents."""

import numpy as np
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


def test_textread_takes_a_count_and_textscan_collects_columns(run, tmp_path):
    (tmp_path / "d.txt").write_text("1 2 a\n3 4 b\n5 6 c\n")
    found = run("""
        [a, b, s] = textread('d.txt', '%f%f%s', 2);
        c = textscan(fileread('d.txt'), '%f%f%s', 'CollectOutput', 1); c = c{1};
    """)
    assert np.asarray(found["b"]).tolist() == [[2], [4]]
    assert np.asarray(found["c"]).tolist() == [[1, 2], [3, 4], [5, 6]]


def test_load_takes_its_flag_before_the_name(run, tmp_path):
    (tmp_path / "d.txt").write_text("7\n")
    assert run("load -ascii d.txt")["d"] == 7


def test_a_table_is_made_from_structs_assigned_and_sorted(run):
    found = run("""
        t = struct2table(struct('name', {'b', 'a', 'c'}, 'e', {2, 3, 1}));
        t{1, 'e'} = 9; t(3, :) = t(2, :);
        up = sortrows(t, 'name'); down = sortrows(t, -2); x = [up.e, down.e];
    """)
    assert np.asarray(found["x"]).tolist() == [[3, 9], [3, 3], [9, 3]]


def test_counting_by_group(run):
    found = run("t = tabulate([3 1 3 3]); n = countcats(categorical({'b', 'a', 'b'}));")
    assert np.asarray(found["t"]).tolist() == [[1, 1, 25], [2, 0, 0], [3, 3, 75]]
    assert np.asarray(found["n"]).tolist() == [[1, 2]]


@pytest.mark.parametrize("method", ["nearest", "bilinear", "bicubic"])
@pytest.mark.parametrize("size", [(60, 72), (10, 12)])
def test_imresize_agrees_with_pillow_away_from_the_edges(run, method, size):
    from PIL import Image

    found = run(f"a = sin((1:30)' * (1:36)); b = imresize(a, {list(size)}, '{method}');")
    picture = Image.fromarray(np.asarray(found["a"], np.float32))
    expected = np.asarray(picture.resize(size[::-1], Image.Resampling[method.upper()]))
    assert np.asarray(found["b"])[3:-3, 3:-3] == pytest.approx(expected[3:-3, 3:-3], abs=1e-6)


def test_a_picture_is_written_and_read(run):
    found = run("imwrite([0 0.2 1], 'a.png'); a = imread('a.png'); b = im2bw(a, 0.1);")
    assert np.asarray(found["a"]).tolist() == [[0, 51, 255]]
    assert np.asarray(found["b"]).tolist() == [[False, True, True]]
