import numpy as np
import pytest

import nntoolbox
from nntoolbox import *
from nntoolbox.errors import CallError, DataError, SettingError, ToolboxWarning

# As toolbox 4.0 printed them: n, mse and gradient at epoch 0, then the last epoch and its mse.
LOGS = {
    "traingd": (6, "1.59423", "2.76799", 211, "9.64816e-006"),
    "traingdm": (9, "3.6913", "4.54729", 114, "9.06235e-006"),
    "traingda": (11, "1.71149", "2.6397", 44, "7.47952e-006"),
    "trainrp": (12, "0.469151", "1.4258", 20, "7.13065e-006"),
    "traincgf": (13, "2.15911", "3.17681", 17, "1.33611e-006"),
    "traincgp": (15, "1.21966", "1.77008", 26, "9.10561e-006"),
    "traincgb": (17, "2.5245", "3.66882", 5, "4.86255e-007"),
    "trainscg": (19, "4.17697", "5.32455", 11, "9.38923e-006"),
    "trainbfg": (21, "0.492231", "2.16307", 8, "7.69867e-006"),
    "trainoss": (25, "0.665136", "1.61966", 7, "7.85697e-006"),
    "trainlm": (27, "2.7808", "7.77931", 4, "3.67935e-008"),
}


def last_line(tr):
    return {"epochs": tr.num_epochs, "perf": f"{tr.perf[-1]:g}"}


def assert_code_reproduces(match, **names):
    names |= vars(nntoolbox)
    exec(match.code, names)
    np.testing.assert_array_equal(names["tr"].perf, match.tr.perf)
    np.testing.assert_array_equal(getwb(names["net"]), getwb(match.net))


@pytest.mark.parametrize("trainFcn", LOGS)
def test_each_published_log_is_found_from_either_end(trainFcn, guide, guide_net, capsys):
    n, perf0, gradient0, epochs, perf = LOGS[trainFcn]
    net = guide_net(trainFcn, lr=0.05)
    by_last_line = findrun(net, *guide, epochs=epochs, perf=perf, within=30)
    by_first_line = findrun(net, *guide, perf0=perf0, gradient0=gradient0, within=30)
    assert (by_last_line.n, by_first_line.n) == (n, n)
    assert by_last_line.position == 10 * (n - 1)
    assert by_last_line.chance < 0.01
    assert by_first_line.tr.num_epochs == epochs
    assert capsys.readouterr() == ("", "")


def test_the_match_is_what_its_lines_give(guide, guide_net):
    net = guide_net()
    match = findrun(net, *guide, epochs=4, perf="3.67935e-08")
    assert dict(match.net.trainParam) == dict(match.tr.trainParam) == dict(net.trainParam)
    assert "Network 27 after R14 starts" in str(match)
    assert "by luck is about 1 in" in str(match)
    assert_code_reproduces(match, net=net, P=guide[0], T=guide[1])


def two_layers():
    return feedforwardnet([3, 2])


def classifier():
    net = patternnet(3)
    net.trainParam.epochs = 8
    return net


def own_weights():
    net = fitnet(3)
    net = configure(net, [[-1, 1]], [[-1, 1]])
    net.IW[1, 1] = randn(3, 1)
    return net


def in_random_order():
    net = newff([[-1, 1]], [2, 1], ["tansig", "purelin"], "trainr")
    net.trainParam.epochs = 2
    return net


@pytest.mark.parametrize(
    ("listing", "as_network"),
    [
        *((x, form) for x in (two_layers, classifier, in_random_order) for form in (True, False)),
        (own_weights, False),
    ],
)
def test_a_script_that_was_run_again_and_again(listing, as_network, curve):
    P, T = curve
    T = np.vstack([T > 0, T <= 0]) if listing is classifier else T
    for _ in range(4):
        _, tr = train(listing(), P, T)
    net = listing()
    match = findrun(net if as_network else listing, P, T, **last_line(tr), within=6)
    assert match.n == 4
    np.testing.assert_array_equal(match.tr.testInd, tr.testInd)
    assert_code_reproduces(match, net=net, P=P, T=T, **{listing.__name__: listing})


def test_the_title_of_a_performance_plot_is_enough(curve):
    for _ in range(3):
        _, tr = train(fitnet(3), *curve)
    figures = {"best_vperf": f"{tr.best_vperf:.5g}", "best_epoch": tr.best_epoch}
    assert findrun(fitnet(3), *curve, **figures, within=12).n == 3


def test_held_out_sets_replace_the_division(curve):
    P, T = curve
    VV = {"P": P[:, ::3] + 0.01, "T": T[:, ::3]}
    for _ in range(3):
        _, tr = train(fitnet(3), P, T, VV=VV)
    match = findrun(fitnet(3), P, T, VV=VV, **last_line(tr), within=4)
    assert match.n == 3
    assert_code_reproduces(match, net=fitnet(3), P=P, T=T, VV=VV)


@pytest.mark.parametrize("trainFcn", ["trainlm", "trainbr"])
@pytest.mark.filterwarnings("ignore:trainbr took the data for noise")
def test_a_first_line_is_found_between_whole_runs(trainFcn, guide, guide_net):
    net = guide_net(trainFcn, epochs=5, show=np.nan)
    release("R14")
    rand(1, 1234)
    _, tr = train(init(net), *guide)
    match = findrun(net, *guide, perf0=f"{tr.perf[0]:g}", **last_line(tr), within=130)
    assert (bool(match), match.n, match.position) == (True, None, 1234)
    assert "made 1234 numbers after R14 starts" in str(match)
    assert_code_reproduces(match, net=net, P=guide[0], T=guide[1])


def test_a_first_line_is_found_with_a_random_division(curve):
    rand(1, 77)
    _, tr = train(fitnet([2, 2]), *curve)
    match = findrun(fitnet([2, 2]), *curve, perf0=f"{tr.perf[0]:.8g}", within=3)
    assert match.position == 77
    np.testing.assert_array_equal(match.tr.perf, tr.perf)


def test_a_last_line_is_found_between_whole_runs(guide, guide_net):
    net = guide_net(show=np.nan)
    release("R14")
    rand(1, 73)
    _, tr = train(init(net), *guide)
    match = findrun(net, *guide, **last_line(tr), within=10)
    assert (match.n, match.position) == (None, 73)
    assert_code_reproduces(match, net=net, P=guide[0], T=guide[1])
    assert not findrun(net, *guide, **last_line(tr), within=10, positions=73)
    assert findrun(net, *guide, **last_line(tr), within=1, positions=74).position == 73


def test_the_titles_of_a_regression_plot_are_enough(curve):
    P, T = curve
    for _ in range(3):
        net, tr = train(fitnet(1), P, T)
    sets = {"R": slice(None), "R_train": tr.trainInd, "R_val": tr.valInd, "R_test": tr.testInd}
    figures = {name: f"{np.corrcoef(T[:, k], net(P)[:, k])[0, 1]:.5g}" for name, k in sets.items()}
    assert findrun(fitnet(1), P, T, **figures, within=5).n == 3
    assert not findrun(fitnet(1), P, T, R="-" + figures["R"], within=5, positions=0)


def test_other_releases_are_tried(guide, guide_net):
    net = guide_net(under="R2024a")
    assert not findrun(net, *guide, epochs=4, perf="3.67935e-08", within=30)
    for releases in (["R2012b", "r14"], "all"):
        match = findrun(net, *guide, epochs=4, perf="3.67935e-08", within=30, releases=releases)
        assert (match.n, match.release, match.net.trainParam.min_grad) == (27, "R14", 1e-10)
    assert_code_reproduces(match, net=guide_net(), P=guide[0], T=guide[1])
    assert str(release()) != "R2012b"


def test_releases_that_lack_the_network(curve):
    match = findrun(fitnet(2), *curve, epochs=1, perf="7.00000", within=2, releases="all")
    assert [text.split()[5] for text in match.searched] == ["R2011b", str(release())]
    with pytest.raises(CallError, match="came with R2007b"):
        findrun(fitnet(2), *curve, epochs=1, releases="R14")


def test_without_a_match_the_nearest_runs_are_shown(guide, guide_net):
    match = findrun(guide_net(), *guide, epochs=4, perf="3.67953e-08", within=40)
    assert (bool(match), match.n, match.nearest[0].n) == (False, None, 27)
    assert "the first 40 runs after R14 starts" in str(match)
    assert "3.67935e-08" in str(match)
    with pytest.raises(SettingError, match="no run was found"):
        sim(match.net, guide[0])

    match = findrun(guide_net(), *guide, perf0="2.780900", within=30)
    assert match.nearest[0].n == 27
    assert "30 runs after R14 starts, and the first 300 positions" in str(match)


def test_a_run_that_is_cut_short_is_no_match(guide, guide_net):
    net = guide_net("traingd", lr=0.05)
    assert not findrun(net, *guide, epochs=50, perf="0.00236382", within=8)  # run 6, on its way


def test_the_chance_of_luck_is_the_share_of_wrong_figures_that_match(guide, guide_net):
    net = guide_net()
    vague = findrun(net, *guide, epochs=4)
    assert vague.chance > 0.2
    assert "may well be luck" in str(vague)

    # Of the figures 0.50 to 2.99, this share is met by one of the first 40 runs.
    runs = compare(guide_net(epochs=0), *guide, runs=40).values("trainlm", "perf0").round(2)
    met = np.unique(runs[(runs >= 0.5) & (runs < 3)])
    matches = [findrun(net, *guide, perf0=f"{x:.2f}", within=40) for x in met[::2]]
    per_run = np.median([match.chance / match.n for match in matches])
    assert 0.4 < per_run / (len(met) / 250 / 40) < 2.5


@pytest.mark.parametrize(
    "perf", [3.67935e-08, np.float64(3.679e-8), " 3.67935E-008 ", "3.68×10^−8", "０.000000037"]
)
def test_figures_as_people_type_them(perf, guide, guide_net):
    assert findrun(guide_net(), *guide, epochs="4", perf=perf, perf0=2.7808, within=27).n == 27


def test_a_trailing_zero_counts(guide, guide_net):
    assert not findrun(guide_net(), *guide, epochs=4, perf="3.680e-08", within=27)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, CallError, "Give some of the printed figures"),
        ({"epoch": 4}, CallError, "Did you mean 'epochs'"),
        ({"epochs": 4.5}, SettingError, "whole number"),
        ({"epochs": "6,842"}, SettingError, "6842 epochs, since net.trainParam.epochs is 300"),
        ({"perf": "0.09/0.1"}, SettingError, "after the slash"),
        ({"perf": "0,095"}, SettingError, "decimal mark"),
        ({"perf": np.nan}, SettingError, "must be a number"),
        ({"perf": "1e-999"}, SettingError, "must be a number"),
        ({"best_vperf": 0.1}, SettingError, "needs a validation set"),
        ({"R_test": 0.9}, SettingError, "needs a test set"),
        ({"epochs": 4, "positions": -1}, DataError, "positions"),
        ({"epochs": 4, "within": 0}, DataError, "within"),
        ({"epochs": 4, "within": 10**12}, ValueError, "memory"),
        ({"epochs": 4, "releases": "R99"}, SettingError, "not a MATLAB release"),
        ({"epochs": 4, "n_jobs": 0}, SettingError, "n_jobs"),
    ],
)
def test_bad_requests(options, error, message, guide, guide_net):
    with pytest.raises(error, match=message):
        findrun(guide_net(), *guide, **options)


def test_bad_listings(guide, guide_net):
    def seeded():
        rng(1)
        return feedforwardnet(2)

    for listing, message in [
        (seeded, "restarts the random stream"),
        (lambda: train(guide_net(show=np.nan), *guide), "a trained one"),
        (lambda: None, "It returned None"),
        ("trainlm", "Expected a network"),
    ]:
        with pytest.raises((CallError, SettingError), match=message):
            findrun(listing, *guide, epochs=4)
    with pytest.raises(DataError, match="Samples are columns"):
        findrun(guide_net(), guide[0].T, guide[1], epochs=4)


def test_a_network_without_randomness_has_one_run(guide):
    net = newlin(minmax(guide[0]), 1)
    net.trainParam.epochs = 3
    assert "the first run after" in str(findrun(net, *guide, perf="123.0"))


def test_the_callers_stream_and_network_are_untouched(guide, guide_net):
    net = guide_net()
    weights = getwb(net)
    rng(5)
    findrun(net, *guide, perf0="77.7777", within=3, releases="all")
    drawn = rand(1, 3)
    rng(5)
    np.testing.assert_array_equal(drawn, rand(1, 3))
    np.testing.assert_array_equal(getwb(net), weights)


def test_ctrl_c_reports_what_was_searched(guide, guide_net, interrupted_at):
    with pytest.warns(ToolboxWarning, match="Ctrl-C stopped the search"):
        match = findrun(guide_net(interrupted_at(6), epochs=3), *guide, perf="77.7777")
    assert "the first 5 runs" in str(match)
