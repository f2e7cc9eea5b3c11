"""``nntoolbox fit``: its choice, its page and its script."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from nntoolbox import getwb, load, rand, rng, xlswrite
from nntoolbox.cli import main
from nntoolbox.errors import FileError, ToolboxWarning
from nntoolbox.reports.fitting import Request, fit, fitted
from nntoolbox.study.result_table import number_text

SCRIPT, STRENGTH = "<script>alert('x')</script>", "强度 \"'{0}\\"
QUICK = {"hidden": [1, 4], "restarts": 2}


def table():
    random = np.random.default_rng(0)
    a, b = random.uniform(-2, 2, (2, 80))
    cure = random.choice(["<b>air", "水"], 80).tolist()
    strength = 30 + 10 * a**2 + b + 5 * (np.array(cure) == "水") + random.normal(0, 0.3, 80)
    rows = map(list, zip(range(1, 81), a, b, cure, strength))
    return [["id", SCRIPT, "水灰比", "cure", STRENGTH], *rows]


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    xlswrite(folder / "数据.xlsx", table())
    request = Request(folder / "数据.xlsx", [STRENGTH], seed=3, **QUICK)
    return request, fit(request, folder / "out")[0], folder / "out"


def test_the_page_has_everything_and_names_stay_text(done, parsed):
    _, result, out = done
    page = parsed(out / "report.html")
    assert page.is_inert
    assert page.of("h1") == [f"A network for {STRENGTH}"]
    assert {SCRIPT, "水灰比", "Linear", "Pooled test"} <= set(page.of("td.label"))
    assert {"R²", "MAPE (%)", "Garson (%)", "Olden", "Permutation", "Bias"} <= set(page.of("th"))
    assert page.tags.count("img") == 5
    assert any("'id' is left out" in item for item in page.of("li"))

    saved = load(out / "network.mat")
    assert saved.net.inputs[1].names == result.data.inputNames
    errors = (saved.T - saved.net(saved.P))[:, saved.tr.testInd]
    assert page.of("td")[3] == number_text(np.sqrt(np.mean(errors**2)), 4)

    names = {"tanh": np.tanh} | {f"x{k}": row for k, row in enumerate(saved.P, start=1)}
    exec(page.of("pre.code")[0].replace("% ", "# "), names)
    np.testing.assert_allclose(names["y1"], saved.net(saved.P)[0], rtol=1e-6)


def test_the_network_beats_a_baseline_that_is_scikit_learns(done):
    result = done[1]
    P, T, trainInd = result.data.P.T, result.data.T.T, result.best.tr.trainInd
    wanted = LinearRegression().fit(P[trainInd], T[trainInd]).predict(P)
    np.testing.assert_allclose(result.linear_outputs.T, wanted)
    assert result.best.name == 4
    assert (
        result.against_linear["Linear", "R²"] < 0.5 < 0.99 < result.against_linear["Network", "R²"]
    )


def test_the_script_repeats_the_run_from_a_moved_folder(done, tmp_path, capsys):
    for path in done[2].iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    rng(99)
    with pytest.warns(ToolboxWarning, match="numbers the rows"):
        names = runpy.run_path(tmp_path / "repeat.py", run_name="__main__")
    assert np.array_equal(getwb(names["net"]), getwb(load(tmp_path / "network.mat").net))
    assert capsys.readouterr().out == f"{done[1].measures(done[1].outputs)}\n"


def test_the_test_rows_have_no_say(done, tmp_path):
    request, result, _ = done
    rows = table()
    for k in result.best.tr.testInd:
        rows[k + 1][1], rows[k + 1][4] = 50.0 + k, -1000.0 * k
    xlswrite(tmp_path / "spoilt.xlsx", rows)
    before = rng()
    spoilt = fitted(replace(request, filename=tmp_path / "spoilt.xlsx"))
    assert rand() == before.uniform(1)[0]
    assert np.array_equal(getwb(spoilt.best.net), getwb(result.best.net))
    assert np.array_equal(spoilt.folds.measures().values, result.folds.measures().values)
    assert not np.array_equal(
        getwb(fitted(replace(request, seed=4)).best.net), getwb(result.best.net)
    )


def test_a_text_target_gives_a_classifier(done, parsed, tmp_path):
    result, _ = fit(Request(done[0].filename, ["CURE"], inputs=["2", "3", "5"], **QUICK), tmp_path)
    page = parsed(tmp_path / "report.html")
    assert page.is_inert
    assert {"<b>air", "水", "All classes"} <= set(page.of("td.label"))
    assert "AUC" in page.of("th")
    repeated = runpy.run_path(tmp_path / "repeat.py", run_name="__main__")["net"]
    assert np.array_equal(getwb(repeated), getwb(result.best.net))


@pytest.mark.parametrize("target", ["y", "label"])
@pytest.mark.parametrize("trainer", ["trainlm", "trainbr", "trainscg"])
def test_the_fewest_rows_serve(tmp_path, target, trainer):
    rows = [[k % 3, k * k, "ab"[k > 4]] for k in range(10)]
    xlswrite(tmp_path / "few.xlsx", [["x", "y", "label"], *rows])
    result = fitted(Request(tmp_path / "few.xlsx", [target], trainer=trainer, restarts=1))
    assert list(result.study.runs) == [1, 2, 3]
    assert all(map(len, result.sets.values()))
    assert np.isfinite(result.outputs).all()


def test_earlier_files_are_kept(done):
    with pytest.raises(FileError, match="add --force"):
        fit(done[0], done[2])


def test_the_command(done, tmp_path, capsys):
    command = ["fit", str(done[0].filename), "-o", str(tmp_path / "out"), "--seed", "3", "--target"]
    assert main([*command, "水灰"]) == 1
    assert "Did you mean '水灰比'" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

    assert main([*command, STRENGTH, "--hidden", "4", "1", "--restarts", "2", "--sheet", "1"]) == 0
    printed = capsys.readouterr()
    assert str(done[1].against_linear) in printed.out
    assert "Warning: The column 'id' is left out" in printed.err
    assert np.array_equal(getwb(load(tmp_path / "out/network.mat").net), getwb(done[1].best.net))
