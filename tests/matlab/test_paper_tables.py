"""`compare` and the tables of a paper, called from scripts."""

import re
from pathlib import Path

import numpy as np
import pytest

import nntoolbox as nn
from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.runtime.session import Session

MANUAL = Path(__file__).parents[2] / "docs" / "applied-paper.md"
TRAINED = "x = rand(2, 30); t = x(1, :) .^ 2; [net, tr] = train(fitnet(2), x, t);"


@pytest.fixture
def session(tmp_path):
    with Session(tmp_path) as session:
        yield session


def test_the_manuals_script_gives_what_python_gives(run, tmp_path, capsys):
    found = run(re.search(r"```matlab\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1])
    x, t = nn.simplefit_dataset()
    best = nn.compare({size: nn.fitnet(size) for size in (2, 4, 8)}, x, t, runs=5).best()
    wanted = nn.perftable(t, best.net(x), best.tr, outputNames="depth")
    assert found["rmse"] == wanted["Test", "RMSE"]
    assert (tmp_path / "measures.tex").read_text("utf-8") == wanted.to_latex()
    assert np.array_equal(nn.xlsread(tmp_path / "measures.xlsx"), wanted.values, equal_nan=True)
    printed = capsys.readouterr().out
    assert all(line in printed for line in nn.netequation(best.net, digits=5).lines)
    assert "tabular" not in printed
    assert len(list((tmp_path / "figures").iterdir())) == 2


def test_the_equation_is_matlab(session):
    session.execute(f"""{TRAINED} e = netequation(net); x1 = x(1, 3); x2 = x(2, 3);
        eval([strjoin(e.lines, '; ') ';']); gap = y1 - net(x(:, 3)); written = e.to_text;""")
    assert abs(session["gap"]) < 1e-12
    assert "tanh" in str(session["written"])


def test_columns_have_names_that_can_follow_a_dot(session):
    session.execute(f"""{TRAINED} r = perftable(t, net(x), tr); as_table = table(r);
        assert(isequal(r.R2, as_table.R2, r.values(:, 3)) && r('All', 'MAPE') == r.MAPE(4))
        assert(strcmp(r.Set{{3}}, 'Test'))
        w = table(weighttable(net, 1, 'inputNames', ["Bias", "水 (kg)"]));
        assert(isequal([w.Bias, w{{:, 3}}, w.Bias_], [net.IW{{1}}, net.b{{1}}]))
        i = inputimportance(net, x, t, 'method', 'perm', 'repeats', 2); plot(i)
        ratio = i('x2', 'Permutation') / i('x1', 'Permutation');""")
    assert abs(session["ratio"]) < 0.05


def test_setups_may_be_a_struct_of_networks_and_functions(session):
    session.execute(f"""{TRAINED} blank = fitnet(2, 'trainscg');
        nets = struct('a', blank, 'b', blank, 'made', @() fitnet(2));
        study = compare(nets, x, t, 'folds', 3); plot(study)
        [winner, record, name] = best(study); m = measures(study);
        assert(isequal(values(study, 'a', 'epochs'), study.values('b', 'epochs')))
        assert(strcmp(name, 'made') && m('made', 'Pooled test', 'Samples') == 30)
        error = mse(t(record.valInd) - winner(x(:, record.valInd))) / record.best_vperf;
        rows = numel(strfind(to_csv(study, 'each_run', true), newline));
        both = compare({{fitnet(2), fitnet(2, 'trainbr')}}, x, t, 'runs', 1);
        assert(contains(to_markdown(both), 'trainbr'))""")
    assert (session["error"], session["rows"]) == (pytest.approx(1), 10)


def test_a_dataset_is_a_struct(session, tmp_path):
    (tmp_path / "a.csv").write_text(
        "a,b,c\n" + "".join(f"{k},{k % 3},{k * k}\n" for k in range(12))
    )
    session.execute("""d = readdataset('a.csv', 'c', 'inputs', {'b', 'a'});
        assert(isequal(d.inputNames, {'b', 'a'})); total = sum(d.T - d.P(2, :) .^ 2);""")
    assert session["total"] == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("perftable(t, t, 'sets', 1)", "no option 'sets'"),
        ("r = perftable(t, t); r('RSME')", "Did you mean 'RMSE'"),
        ("r = perftable(t, t); r.RSME", "no property or method 'RSME'"),
        ("plot(weighttable(net))", "has no plot"),
        ("to_latex(netequation(net), 'a.tex', 'digits', 3)", "no option 'digits'"),
        ("compare(1, x, t)", "Expected a network"),
    ],
)
def test_mistakes(session, command, message):
    with pytest.raises(ToolboxError, match=message):
        session.execute(TRAINED + command)
