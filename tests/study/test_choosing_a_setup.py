"""`compare` as a search over set-ups."""

import numpy as np
import pytest
from sklearn.metrics import r2_score

from nntoolbox import *
from nntoolbox.errors import CallError, SettingError


def brief(size, performFcn="mse", trainFcn="trainlm"):
    net = fitnet(size, trainFcn)
    net.performFcn, net.trainParam.epochs = performFcn, 10
    return net


def test_one_network_under_two_names_is_refused():
    net = brief(2)
    with pytest.raises(CallError, match=r"net\.copy\(\)"):
        compare({"a": net, "b": net}, *simplefit_dataset(), runs=1)


def test_the_winner_has_its_name_and_the_table_the_validation_error():
    study = compare({1: brief(1), 8: brief(8)}, *simplefit_dataset(), runs=3)
    assert study.best().name == 8
    assert " of set-up 8: " in repr(study.best())
    assert "Validation error" in repr(study)


def test_unlike_errors_are_labelled():
    table = repr(compare({"a": brief(2), "b": brief(2, "sse")}, *simplefit_dataset(), runs=1))
    assert "a (mse)" in table
    assert "b (sse)" in table


@pytest.mark.parametrize("under", ["R2012b", "R2024a"])
def test_three_trainers_are_ranked_on_samples_that_none_learnt_from(curve, under):
    x, t = curve
    with release(under):
        nets = {name: brief(4, trainFcn=name) for name in ("trainlm", "trainbr", "trainscg")}
        study = compare(nets, x, t, runs=3)
    for together in zip(*study.runs.values()):
        assert len({(*run.tr.trainInd, -1, *run.tr.valInd) for run in together}) == 1
        assert len(together[1].tr.valInd) == 6
    runs = [run for runs in study.runs.values() for run in runs]
    errors = [np.mean((t - run.net(x))[:, run.tr.valInd] ** 2) for run in runs]
    assert study.best() is runs[np.argmin(errors)]


def test_trainbr_alone_trains_as_in_matlab(curve):
    run = compare(brief(3, trainFcn="trainbr"), *curve, runs=1).best()
    rng(0)
    assert np.array_equal(getwb(run.net), getwb(train(brief(3, trainFcn="trainbr"), *curve)))


def test_a_training_error_is_not_ranked_against_a_validation_error(curve):
    whole = brief(3)
    whole.divideFcn = ""
    with pytest.raises(SettingError, match="only some have a validation set"):
        compare({"divided": brief(3), "whole": whole}, *curve, runs=1).best()


def test_measures_are_the_means_of_each_runs_own(curve):
    x, t = (data.copy() for data in curve)
    study = compare({2: brief(2), 4: brief(4)}, x, t, runs=3)
    own = [perftable(t, run.net(x), run.tr)["Test", "RMSE"] for run in study.runs[4]]
    x[:] = 0
    table = study.measures()
    assert table["4", "Test", "RMSE"] == pytest.approx(np.mean(own))
    assert f"{np.mean(own):.4g} ± {np.std(own, ddof=1):.2g}" in str(table)
    assert "RMSE SD" in table.to_csv()
    assert study.measures(each_run=True).values[-7::3, 3] == pytest.approx(own)


def test_sets_given_apart_are_measured(curve):
    x, t = curve
    apart = {"P": x[:, ::2], "T": t[:, ::2]}
    study = compare(brief(3), x[:, 1::2], t[:, 1::2], TV=apart, runs=1)
    assert study.measures()["Test", "RMSE"] ** 2 == pytest.approx(study.best().tr.best_tperf)


@pytest.mark.parametrize("form", ["blank", "configured", "function", "old"])
def test_each_fold_is_scaled_without_its_test_samples(curve, form):
    x, t = curve
    old = newff(minmax(x), [3, 1], ["tansig", "purelin"])
    old.trainParam.epochs = 10
    listings = {"blank": brief(3), "function": lambda: brief(3), "old": old}
    study = compare(listings.get(form) or configure(brief(3), x, t), x, t, folds=4)
    runs, pooled = study.runs["trainlm"], np.empty(40)
    assert sorted(np.concatenate([run.tr.testInd for run in runs])) == list(range(40))
    for run in runs:
        rest = np.union1d(run.tr.trainInd, run.tr.valInd)
        assert (len(rest), len(run.tr.testInd)) == (30, 10)
        assert np.array_equal(run.net.inputs[1].range, minmax(x[:, rest]))
        assert np.array_equal(run.net.output.range, minmax(t[:, rest]))
        pooled[run.tr.testInd] = run.net(x)[0, run.tr.testInd]
    assert study.measures()["Pooled test", "R²"] == pytest.approx(r2_score(t[0], pooled))


def test_folds_share_classes_evenly_and_are_common_to_the_setups():
    x, t = iris_dataset()
    nets = {size: patternnet(size) for size in (2, 3)}
    for net in nets.values():
        net.trainParam.epochs = 3
    study = compare(nets, x, t, folds=5, runs=2)
    small, large = ([tuple(run.tr.testInd) for run in runs] for runs in study.runs.values())
    assert small == large
    assert len(set(small)) == 10
    assert {tuple(t[:, test].sum(axis=1)) for test in small} == {(10, 10, 10)}
    assert [(run.n, run.fold) for run in study.runs[2]][4:6] == [(1, 5), (2, 1)]
    assert study.measures()["2", "Pooled test", "All classes", "Samples"] == 150


def test_what_cannot_be_cross_validated(curve):
    with pytest.raises(SettingError, match="too few for 41 folds"):
        compare(brief(2), *curve, folds=41)
    with pytest.raises(SettingError, match="no VV, TV"):
        compare(brief(2), *curve, folds=2, TV=dict(zip("PT", curve)))
    with pytest.raises(SettingError, match="time series"):
        compare(timedelaynet([1], 2), *map(con2seq, curve), folds=2)


def test_the_curve_of_error_against_size(curve):
    study = compare({size: brief(size) for size in (4, 1, 2)}, *curve, runs=3)
    validation = study.plot_sizes().axes[0].lines[1]
    wanted = [[size, np.median(study.values(size, "best_vperf"))] for size in (1, 2, 4)]
    assert validation.get_xydata().tolist() == wanted
    with pytest.raises(SettingError, match="same trainer and 2 hidden"):
        compare({"a": brief(2), "b": brief(2)}, *curve, runs=1).plot_sizes()
