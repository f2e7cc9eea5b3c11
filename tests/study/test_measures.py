"""`perftable` against scikit-learn, and what every table of results can do."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, SettingError


@pytest.mark.parametrize("seed", range(5))
def test_measures_of_values_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    t = random.normal(1, 3, (2, 30))
    y = t * random.uniform(-1, 2) + random.normal(size=t.shape)
    table = perftable(t, y)
    for name, pair in zip(["y1", "y2"], zip(t, y)):
        assert [table[name, heading] for heading in table.headings] == pytest.approx(
            [
                *(30, np.corrcoef(*pair)[0, 1], metrics.r2_score(*pair)),
                *(metrics.root_mean_squared_error(*pair), metrics.mean_absolute_error(*pair)),
                100 * metrics.mean_absolute_percentage_error(*pair),
            ]
        )


@pytest.mark.parametrize("seed", range(5))
def test_measures_of_classes_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    wanted = np.arange(40) % 4
    t = np.eye(4)[:, wanted]
    y = (t + random.normal(0, 0.8, t.shape)).round(1)  # with ties, and beyond 0 to 1
    y[seed % 4] -= 9 * (seed > 2)  # a class that is never said
    said, table = y.argmax(axis=0), perftable(t, y)
    for average, rows in [(None, table.values[:4]), ("macro", table.values[4])]:
        rates = metrics.precision_recall_fscore_support(
            wanted, said, average=average, zero_division=0
        )
        area = metrics.roc_auc_score(t.T, y.T, average=average)
        np.testing.assert_allclose(rows[..., 2:].T, [*rates[:3], area])
    assert table["All classes", "Accuracy"] == metrics.accuracy_score(wanted, said)
    assert table["Class 2", "Accuracy"] == pytest.approx(np.mean((wanted == 1) == (said == 1)))

    scores = metrics.accuracy_score, metrics.precision_score, metrics.recall_score, metrics.f1_score
    one_row = [40, *(f(t[1], y[1] >= 0.5) for f in scores), metrics.roc_auc_score(t[1], y[1])]
    np.testing.assert_allclose(perftable(t[1], y[1]).values, [one_row])


def test_sets_come_from_the_record(curve):
    x, t = curve
    net, tr = train(fitnet(3), x, t)
    errors = [tr.best_perf, tr.best_vperf, tr.best_tperf, perform(net, t, net(x))]
    only_positions = {name: tr[name] for name in ("trainInd", "valInd", "testInd")}
    for record in (tr, only_positions):
        table = perftable(t, net(x), record)
        assert table["Samples"].tolist() == [28, 6, 6, 40]
        assert table["RMSE"] ** 2 == pytest.approx(errors)
        with pytest.raises(DataError, match="all the samples that train was given"):
            perftable(t[:, :9], net(x)[:, :9], record)
    with pytest.raises(CallError, match="tr must be the record"):
        perftable(t, net(x), net)


def test_a_time_series_is_divided_by_time(curve):
    net = timedelaynet([1, 2], 2)
    net.trainParam.epochs = 3
    X, Xi, Ai, T = preparets(net, *map(con2seq, curve))
    net, tr = train(net, X, T, Xi, Ai)
    assert perftable(T, net(X, Xi, Ai), tr)["Test", "RMSE"] ** 2 == pytest.approx(tr.best_tperf)


def test_what_is_undefined_is_a_dash():
    table = perftable([[0, 2, np.nan, 4], [3, 3, 3, 3]], [[1, 2, 3, 4], [1, 2, 3, 4]])
    assert np.argwhere(np.isnan(table.values)).tolist() == [[0, 5], [1, 1], [1, 2]]
    assert table["Samples"].tolist() == [3, 4]
    assert "nan" not in str(table)
    assert "no MAPE where a target is 0" in str(table)


def test_a_near_fit_is_not_shown_as_perfect():
    assert perftable([1, 2, 3], [1, 2, 3.01]).cells()[1][3:5] == ["0.999996", "0.99995"]


def test_the_kind_can_be_given():
    assert perftable([0, 1, 1], [0.2, 0.7, 0.9], kind="values").headings[1] == "R"
    with pytest.raises(DataError, match="ind2vec"):
        perftable([1, 2, 3], [1, 2, 2], kind="classes")
    with pytest.raises(CallError, match="values, classes"):
        perftable([1, 2, 3], [1, 2, 2], kind="other")
    with pytest.raises(DataError, match="Samples are columns"):
        perftable([[1], [2], [3]], [[1], [2], [2]])


def test_names_stay_text_in_every_export(tmp_path):
    table = perftable(pd.Series([1.0, 2, 4], name="=强度_$<b>"), [1, 2, 3])
    assert r"All & =强度\_\$\textless{}b\textgreater{} &" in table.to_latex()
    assert "R$^2$" in table.to_latex()
    assert r"=强度\_\$\<b\>" in table._repr_markdown_()
    assert "0.58 " in table.to_markdown(digits=2)
    table.to_csv(tmp_path / "t.csv")
    saved = pd.read_csv(tmp_path / "t.csv", dtype=str)
    assert saved.iloc[0].tolist() == ["All", "'=强度_$<b>", *map(str, table.values[0])]


def test_wrong_names_are_refused():
    table = perftable([1, 2, 4], [1, 2, 3])
    with pytest.raises(SettingError, match="Did you mean 'RMSE'"):
        table["RSME"]
    with pytest.raises(SettingError, match="no row 'Test'"):
        table["Test", "RMSE"]
    with pytest.raises(DataError, match="must hold 1 name"):
        perftable([1, 2, 4], [1, 2, 3], outputNames=["a", "b"])
