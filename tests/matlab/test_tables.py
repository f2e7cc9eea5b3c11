"""Tables and categorical arrays. Octave has neither, so the results follow MATLAB's manual."""

import pytest

from nntoolbox.errors import ToolboxError

SETUP = """
e = [3; 1; 2]; kind = {'b'; 'a'; 'b'};
t = table(e, kind, 'RowNames', {'lm', 'gd', 'rp'});
c = categorical({'hi', 'lo', '', 'hi'});
"""


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = t{'gd', 'e'};", "1"),
        ("u = t({'rp', 'lm'}, :); x = u.Properties.RowNames;", "{'rp'; 'lm'}"),
        ("u = sortrows(t, 'e'); x = u.Row;", "{'gd'; 'rp'; 'lm'}"),
        ("u = sortrows(t, {'kind', 'e'}, {'desc', 'ascend'}); x = u.e;", "[2; 3; 1]"),
        ("[~, x] = sortrows(t, 'RowNames');", "[2; 1; 3]"),
        ("t('gd', :) = []; x = t.Row;", "{'lm'; 'rp'}"),
        ("t(2, :) = {7, 'z'}; x = table2cell(t(2, :));", "{7, 'z'}"),
        ("t.Properties.VariableNames{'e'} = 'err'; x = t.err;", "e"),
        (
            "t.Properties.VariableUnits{2} = 'm'; u = t(:, 2); x = u.Properties.VariableUnits;",
            "{'m'}",
        ),
        ("t.Properties.RowNames = {}; x = t;", "table(e, kind)"),
        ("u = [t; table(9, {'q'}, 'VariableNames', {'e', 'kind'})]; x = u.Row{4};", "'Row4'"),
        ("t.('e (m)') = -e; t.(1)(2) = 0; x = [t.(1), t.('e (m)')];", "[[3; 0; 2], -e]"),
        ("u = [table(); table(1, {'a'}); {2, 'b'}]; x = u.Var2;", "{'a'; 'b'}"),
        ("t.e(1) = NaN; x = [isequal(t, t(:, :)), isequaln(t, t(:, :))];", "[0 1]"),
        ("u = t; u.e(1) = 0; x = t.e;", "e"),
        (
            "u = array2table(eye(2), 'RowNames', {'a', 'b'}); u{:, :} = [1 2; 3 4]; x = u{'b', 2};",
            "4",
        ),
        ("u = table('Size', [2 2], 'VariableTypes', {'double', 'cell'}); x = u.Var1;", "[0; 0]"),
        ("u = cell2table({1, 'a'; 2, 'b'}, 'VariableNames', {'n', 's'}); x = u.n;", "[1; 2]"),
        ("x = struct2table(table2struct(t));", "table(e, kind)"),
        ("x = table2struct(t, 'ToScalar', true);", "struct('e', e, 'kind', {kind})"),
        ("u = addvars(t, -e, 'Before', 'kind', 'NewVariableNames', 'n'); x = u{:, 2};", "-e"),
        ("x = movevars(t, 'e', 'After', 'kind');", "t(:, [2 1])"),
        (
            "u = renamevars(removevars(t, 'kind'), 'e', 'f'); x = u.Properties.VariableNames;",
            "{'f'}",
        ),
        ("x = [tail(t, 1); head(t, 1)];", "flipud(t([1 3], :))"),
        ("u = unique(t(:, 'kind')); x = u.kind;", "{'a'; 'b'}"),
        ("t.e(2) = NaN; t.kind{3} = ''; x = ismissing(t);", "[0 0; 1 0; 0 1]"),
        ("t.e(2) = NaN; u = rmmissing(t); x = u.Row;", "{'lm'; 'rp'}"),
        ("x = rmmissing([1 NaN; 2 3], 2);", "[1; 2]"),
        ("x = ismissing([1 -99 NaN], -99);", "[0 1 0]"),
        ("x = [isundefined(c); c == 'hi'; c ~= c];", "[0 0 1 0; 1 0 0 1; 0 0 1 0]"),
        (
            "d = c; d(6) = 'new'; x = {countcats(d), isundefined(d(5)), numel(c)};",
            "{[2 1 1], true, 4}",
        ),
        ("x = double(categorical([5 7 5], [7 5], {'a', 'b'}));", "[2 1 2]"),
        (
            "d = categorical([2 1], 1:2, {'s', 'l'}, 'Ordinal', true); x = [d>'s', isordinal(d)];",
            "[1 0 1]",
        ),
        ("x = categories(reordercats(addcats(c, 'a')));", "{'a'; 'hi'; 'lo'}"),
        ("x = categories(removecats(renamecats(c(1), 'hi', 'up')));", "{'up'}"),
        ("x = iscategory(c, {'lo', 'no'});", "[1 0]"),
        ("x = cellstr(reshape(sort(c), 2, 2));", "{'hi', 'lo'; 'hi', '<undefined>'}"),
        ("x = {char(mode(c)), string(c(2)), ismember(c, {'lo'})};", "{'hi', \"lo\", [0 1 0 0]}"),
        ("x = cellstr(setdiff(c(1:2), 'hi'));", "{'lo'}"),
        ("[g, n, v] = grp2idx([7 5 7]); x = {g, n, v};", "{[2; 1; 2], {'5'; '7'}, [5; 7]}"),
        ("x = dummyvar([1 2; 2 1]);", "[1 0 0 1; 0 1 1 0]"),
        ("x = tabulate({'b', 'a', 'b', 'b'});", "{'b', 3, 75; 'a', 1, 25}"),
    ],
)
def test_result(run, source, expected):
    found = run(f"{SETUP}{source}\nsame = isequal(x, {expected});")
    assert found["same"], found["x"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("table(e, 'Nonsense', 1)", "no option 'Nonsense'"),
        ("table(e, 'RowNames', {'a', 'b'})", "3 rows, but 2 row names"),
        ("table(e, e, 'VariableNames', {'a', 'a'})", "two variables named 'a'"),
        ("[t, t]", "two variables named 'e'"),
        ("[t; t(:, 1)]", "same variables"),
        ("t('lx', :)", "no row 'lx'"),
        ("t.Properties.RowName = {}", "no property 'RowName'"),
        ("sortrows(t, 'e', 'down')", "no option 'down'"),
        ("c < 'hi'", "ordinal"),
    ],
)
def test_mistakes_are_named(run, source, message):
    with pytest.raises(ToolboxError, match=message):
        run(f"{SETUP}{source};")


def test_display_and_summary(run, capsys):
    run(f"{SETUP}t.c = c(1:3)'; disp(t), summary(t)")
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[0] == ["e", "kind", "c"]
    assert lines[5] == ["rp", "2", "{'b'}", "<undefined>"]
    assert ["Min", "1,", "median", "2,", "max", "3"] in lines
    assert ["hi", "1"] in lines
