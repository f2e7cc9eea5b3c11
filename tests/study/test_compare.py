import csv
import io
import itertools

import numpy as np
import pytest

from nntoolbox import *
from nntoolbox.errors import CallError, FileError, SettingError, ToolboxWarning

AWKWARD = ['=1+1, "a"', "a|b *c* <i>\n$x_1$", r"[50% & \bad{#}~^", "_x;@y", "-1"]


@pytest.fixture
def study(guide, guide_net):
    nets = {name: guide_net(name, lr=0.05) for name in ("traingda", "trainlm")}
    return compare(nets, *guide, runs=27)


@pytest.fixture
def awkward(guide, guide_net):
    return compare({name: guide_net() for name in AWKWARD}, *guide, runs=2)


def test_run_n_is_the_nth_network_after_start_up(study):
    assert f"{study.runs['traingda'][10].tr.perf[-1]:g}" == "7.47952e-06"  # the guide's logs
    assert f"{study.runs['trainlm'][26].tr.perf[-1]:g}" == "3.67935e-08"
    assert np.array_equal(study.values("traingda", "perf0"), study.values("trainlm", "perf0"))
    assert len(set(study.values("trainlm", "perf0"))) == 27


def test_one_network_gives_what_a_loop_gives(curve):
    study = compare(fitnet([3, 2]), *curve, runs=3, seed=7)
    rng(7)
    for run in study.runs["trainlm"]:
        net, tr = train(fitnet([3, 2]), *curve)
        np.testing.assert_array_equal(run.net(curve[0]), net(curve[0]))
        np.testing.assert_array_equal(run.tr.vperf, tr.vperf)


def test_sizes_share_their_splits_in_any_order(curve):
    study = compare({2: fitnet(2), 5: lambda: fitnet(5)}, *curve, runs=4)
    small, large = ([tuple(run.tr.testInd) for run in runs] for runs in study.runs.values())
    assert small == large
    assert len(set(small)) == 4
    assert "Test error" in str(study)

    reordered = compare({5: fitnet(5), 2: fitnet(2)}, *curve, runs=4)
    for size in (2, 5):
        np.testing.assert_array_equal(reordered.values(size, "perf"), study.values(size, "perf"))


def test_the_table_summarises_the_runs(study):
    epochs = [run.tr.num_epochs for run in study.runs["traingda"]]
    met = np.mean([run.tr.perf[-1] <= 1e-5 for run in study.runs["traingda"]])
    low, median, high = np.percentile(epochs, [25, 50, 75])
    heading, row, *_ = (" ".join(line.split()) for line in str(study).splitlines())
    assert heading == "Set-up Runs Goal met Epochs Training error Time (s)"
    assert row.startswith(f"traingda 27 {met:.0%} {median:.0f} ({low:.0f} to {high:.0f})")


def test_a_papers_figures_are_placed(study):
    placed = study.against({"trainlm": {"epochs": 4, "perf": "3.67935e-08"}})
    epochs, perf = study.values("trainlm", "epochs"), study.values("trainlm", "perf")
    lower = sum(perf < perf[26])
    rows = [line.split()[-3:] for line in str(placed).splitlines()[-2:]]
    assert np.array_equal(
        np.array(rows, int),
        [[sum(epochs < 4), sum(epochs == 4), sum(epochs > 4)], [lower, 1, 26 - lower]],
    )
    assert "Paper" not in str(study)
    assert "3.67935e-08" in placed.to_latex()
    assert list(csv.DictReader(io.StringIO(placed.to_csv())))[1]["perf_below"] == str(lower)
    with pytest.raises(SettingError, match="Did you mean 'trainlm'"):
        study.against({"trainml": {"epochs": 4}})
    with pytest.raises(CallError, match="figures by set-up"):
        study.against({"epochs": 4})


def test_the_best_run_is_chosen_without_the_test_set(study, curve):
    assert study.best().tr.best_perf == min(study.values(x, "best_perf").min() for x in study.runs)
    assert study.best("traingda").net.trainFcn == "traingda"

    sizes = compare({size: fitnet(size) for size in (1, 3, 12)}, *curve, runs=4)
    assert sizes.best().tr.best_vperf == min(min(sizes.values(x, "best_vperf")) for x in sizes.runs)


def test_errors_of_different_kinds_are_ranked_by_one(guide, guide_net):
    summed = guide_net()
    summed.performFcn = "sse"
    study = compare({"mse": guide_net(), "sse": summed}, *guide, runs=2)
    errors = [
        np.mean((run.net(guide[0]) - guide[1]) ** 2) for x in study.runs.values() for run in x
    ]
    assert np.mean((study.best().net(guide[0]) - guide[1]) ** 2) == min(errors)
    assert study.best("sse").net.performFcn == "sse"


def test_divergence_is_counted_and_kept_out_of_the_medians(guide, guide_net):
    nets = {rate: guide_net("traingd", lr=rate, epochs=60) for rate in (0.6, 100)}
    study = compare(nets, *guide, runs=20)
    mixed, hopeless = csv.DictReader(io.StringIO(study.to_csv()))
    assert 0 < int(mixed["diverged"]) == 20 - len(study.values(0.6, "epochs")) < 20
    assert (hopeless["diverged"], hopeless["epochs_median"]) == ("20", "")
    assert "Diverged" in str(study)
    assert "nan" not in str(study.against({100: {"epochs": 5}}))
    with pytest.raises(SettingError, match="Every run diverged"):
        study.best(100)
    study.plot().canvas.draw()


def test_a_warning_about_the_data_comes_once(guide, guide_net):
    with pytest.warns(ToolboxWarning, match="NaN") as caught:
        compare(guide_net(), guide[0], [-1, np.nan, 1, 1], runs=5)
    assert [warning.filename for warning in caught] == [__file__]


def test_nothing_is_printed_and_nothing_of_the_callers_changes(guide, guide_net, capsys):
    net = guide_net()
    weights, before = getwb(net), rng()
    run = compare(net, *guide, runs=2).best()
    assert rand() == before.uniform(1)[0]
    assert np.array_equal(getwb(net), weights)
    assert dict(run.net.trainParam) == dict(net.trainParam)
    assert capsys.readouterr() == ("", "")


def test_a_person_sees_a_progress_bar(guide, guide_net, capsys, monkeypatch):
    monkeypatch.setattr("nntoolbox.toolbox.progress.has_audience", lambda: True)
    compare(guide_net(), *guide, runs=3)
    assert "0/3" in capsys.readouterr().err


def test_ctrl_c_returns_the_finished_runs(guide, guide_net, interrupted_at):
    nets = {"lm": guide_net(), "own": guide_net(interrupted_at(3), epochs=5)}
    with pytest.warns(ToolboxWarning, match="after 5 of 20 runs"):
        study = compare(nets, *guide, runs=10)
    assert [len(runs) for runs in study.runs.values()] == [3, 2]
    with pytest.raises(KeyboardInterrupt):
        compare(guide_net(interrupted_at(1)), *guide)


@pytest.mark.parametrize(
    ("nets", "options", "message"),
    [
        ({}, {}, "Name each network"),
        ([1, 2], {}, "Name each network"),
        ({"a": "trainlm"}, {}, "Expected a network"),
        (None, {"runs": 0}, "runs must be"),
        (None, {"runs": 10**12}, "memory"),
        (None, {"seed": 2**32}, "seed"),
    ],
)
def test_bad_studies(nets, options, message, guide, guide_net):
    with pytest.raises((TypeError, ValueError), match=message):
        compare(guide_net() if nets is None else nets, *guide, **options)


def test_names_stay_text_in_markdown(awkward):
    rows = awkward.to_markdown().splitlines()
    assert len(rows) == 2 + len(AWKWARD)
    assert rows[3].startswith(r"| a\|b \*c\* \<i\> \$x\_1\$ ")
    assert {row.replace(r"\|", "").count("|") for row in rows} == {7}


def test_names_stay_text_in_latex(awkward):
    rows = awkward.to_latex().splitlines()
    assert (rows[0], rows[-1]) == (r"\begin{tabular}{lrrrrr}", r"\end{tabular}")
    assert rows[5].startswith(r"a\textbar{}b {*}c{*} \textless{}i\textgreater{} \$x\_1\$ ")
    assert rows[6].startswith(
        r"{[}50\% \& \textbackslash{}bad\{\#\}\textasciitilde{}\textasciicircum{} "
    )


@pytest.mark.parametrize("each_run", [False, True])
def test_names_stay_text_in_a_spreadsheet(awkward, each_run):
    rows = csv.DictReader(io.StringIO(awkward.to_csv(each_run=each_run)))
    assert list({row["setup"]: None for row in rows}) == [
        '\'=1+1, "a"',
        "a|b *c* <i> $x_1$",
        AWKWARD[2],
        "_x;'@y",
        "'-1",
    ]


def test_exports_are_written_whole_or_not_at_all(guide, guide_net, tmp_path, monkeypatch):
    study = compare({"模型": guide_net()}, *guide, runs=3)
    for export in (study.to_markdown, study.to_latex, study.to_csv):
        assert export(tmp_path / "table") == (tmp_path / "table").read_text("utf-8-sig")
    assert (tmp_path / "table").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(io.StringIO(study.to_csv(each_run=True)))
    assert [float(row["perf"]) for row in rows] == list(study.values("模型", "perf"))

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(FileError, match="No space"):
        study.to_latex(tmp_path / "table")
    assert [x.read_text("utf-8-sig") for x in tmp_path.iterdir()] == [study.to_csv()]


def test_the_plot_shows_each_run_and_the_paper(study):
    figure = study.against({"trainlm": {"epochs": 4, "perf": "3.67935e-08"}}).plot()
    _, curves, epochs, errors, _ = figure.axes
    np.testing.assert_array_equal(curves.lines[26].get_ydata(), study.runs["trainlm"][26].tr.perf)
    np.testing.assert_array_equal(epochs.lines[1].get_xdata(), study.values("trainlm", "epochs"))
    assert epochs.lines[2].get_xydata().tolist() == [[4, 1]]
    assert errors.lines[2].get_xydata().tolist() == [[3.67935e-08, 1]]


def test_the_ticks_of_the_plot_do_not_overlap(study):
    figure = study.plot()
    figure.canvas.draw()
    for ax in figure.axes:
        low, high = ax.get_xlim()
        shown = [text for text in ax.get_xticklabels() if low <= text.get_position()[0] <= high]
        boxes = [text.get_window_extent() for text in shown if not text.get_rotation()]
        assert all(left.x1 < right.x0 for left, right in itertools.pairwise(boxes))


def test_names_stay_text_in_the_plot(guide, guide_net):
    figure = compare({r"$\bad$": guide_net()}, *guide, runs=1).plot()
    figure.canvas.draw()
    assert figure.axes[1].get_yticklabels()[0].get_text() == r"$\bad$"
