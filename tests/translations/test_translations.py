import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from joblib import parallel_config

from nntoolbox import release, train
from nntoolbox.errors import ToolboxWarning

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "translations"


@pytest.fixture(autouse=True)
def beside_the_scripts(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setattr("common.figures.FOLDER", tmp_path)


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """A function that runs a script, and returns its variables and what it printed."""

    def run(script, *arguments, figures=1):
        monkeypatch.setattr(sys, "argv", [script, *arguments])
        with parallel_config("sequential"):
            variables = runpy.run_path(str(FOLDER / script), run_name="__main__")
        assert len(list(tmp_path.glob("*.png"))) == figures
        return variables, capsys.readouterr().out

    return run


def run_alone(script, tmp_path, *options):
    """Run a copy of a script in a new Python, from another folder and without a screen."""
    shutil.copytree(FOLDER, tmp_path / "copy", ignore=shutil.ignore_patterns("figures"))
    screens = "DISPLAY", "WAYLAND_DISPLAY", *["MPLBACKEND"] * (sys.platform == "linux")
    environment = {name: x for name, x in os.environ.items() if name not in screens}
    return subprocess.run(
        [sys.executable, *options, tmp_path / "copy" / script],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=True,
    )


def test_every_script_is_run_here():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [x.name for x in FOLDER.glob("*.py") if f'"{x.name}"' not in source] == []


def test_table_1_to_every_digit_with_no_extras(tmp_path):
    done = run_alone("xiong_nie_table1.py", tmp_path, "-X", "importtime")
    assert [line.split() for line in done.stdout.splitlines()[3:]] == [
        ["traingd", "7", "6842", "6842", "0.0999982", "0.0999982", "yes"],
        ["traingda", "15", "130", "130", "0.0971766", "0.0971766", "yes"],
        ["traingdm", "9", "18373", "18373", "0.0999995", "0.0999995", "yes"],
        ["traingdx", "14", "156", "156", "0.0957755", "0.0957755", "yes"],
        ["trainlm", "13", "7", "7", "0.0994116", "0.0994116", "yes"],
    ]
    assert all(line.startswith("import time:") for line in done.stderr.splitlines())
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert not imported & {"matplotlib", "joblib", "tqdm", "matio", "openpyxl", "sklearn", "onnx"}


def test_the_digits_listing_is_the_trainlm_row(run):
    from common import xiong_nie

    with pytest.warns(ToolboxWarning, match=r"trainParam\.(mm|er) is not a parameter"):
        variables, printed = run("xiong_nie_digits.py")
    assert "Epoch 7/5000, MSE 0.0994116/0.1" in printed
    assert "reads wrongly: 2 6 8 9" in printed
    np.testing.assert_array_equal(variables["P"], xiong_nie.P)
    np.testing.assert_array_equal(variables["T"], xiong_nie.T)


def test_table_1_needs_the_default_momentum_and_owes_its_order_to_luck():
    from common.xiong_nie import P, T, listing

    release("R14")
    ninth = [listing("traingdm", 20000) for _ in range(9)][-1]
    for mc, epochs in [(0.95, 18396), (0, 18351)]:  # without momentum it is traingd
        ninth.trainParam.mc = mc
        assert train(ninth, P, T).record.num_epochs == epochs


def test_table_1_is_recovered_from_its_figures(run):
    variables, printed = run("xiong_nie_spread.py", "--runs", "1")
    assert dict(re.findall(r"(\w+): Network (\d+) after R14", printed)) == {
        "traingd": "7",
        "traingdm": "9",
        "trainlm": "13",
        "traingdx": "14",
        "traingda": "15",
    }
    assert str(variables["study"]) in printed


def test_a_tight_goal_recognises_clean_digits_and_noise_spoils_that(run):
    _, printed = run("xiong_nie_noise.py", "--runs", "4")
    rates = np.array([re.findall(r"(\d+)%", line) for line in printed.splitlines()[3:7]], int)
    assert rates[0, 0] < 100
    assert all(rates[1:, 0] == 100)
    assert all(rates[:, -1] < 50)


def listing_and_general_loop(run, script, experiment):
    from common.zhang import EXPERIMENTS, learn

    variables, printed = run(script)
    T, E = variables["T"], variables["E"]
    assert printed.startswith(f"T = {T}\ne = {E[-1]:.12g}\n")
    return variables, learn(EXPERIMENTS[experiment], seeds=[1, 0], limit=T)[1]


# The figures below are from the listings run in GNU Octave on MATLAB's start-up stream.


def test_zhangs_rosenbrock_listing_and_the_general_loop(run):
    variables, general = listing_and_general_loop(
        run, "zhang_rosenbrock.py", "Rosenbrock, 2 layers"
    )
    E = variables["E"]
    assert variables["T"] == 539
    found = [E[1], E[100], variables["e"], np.abs(variables["error"]).max()]
    figures = [0.0579827622742, 0.0092728039368, 9.99496113043e-05, 4043.42997148]
    np.testing.assert_allclose(found, figures, rtol=1e-8)
    np.testing.assert_allclose(general.E, E[1:], rtol=1e-8)
    np.testing.assert_allclose(np.abs(general.test_error()).max(), figures[-1], rtol=1e-8)


def test_zhangs_sine_listing_and_the_general_loop_until_they_turn_chaotic(run):
    variables, general = listing_and_general_loop(run, "zhang_sine.py", "sin, 5 neurons")
    E = np.asarray(variables["E"])
    early = [1.72815457689, 1.25145572525, 0.37636282006, 0.395053914161]
    np.testing.assert_allclose(E[[1, 100, 500, 1000]], early, rtol=1e-10)
    np.testing.assert_allclose(general.E[:1000], E[1:1001], rtol=1e-10)
    # The last bit of exp moves the ending: Octave stops at 3284, and AVX-512 NumPy at 3279.
    assert 3200 < variables["T"] < 3400
    assert variables["e"] < 0.01
    assert np.abs(variables["error_bp"]).max() < 0.1
    assert np.abs(general.test_error()).max() < 0.1


def test_without_a_screen_the_figure_is_saved(tmp_path):
    done = run_alone("zhang_abs_sine.py", tmp_path)
    assert float(re.search(r"^e = (.*)", done.stdout, re.MULTILINE)[1]) <= 0.01
    assert done.stderr == ""
    assert (tmp_path / "copy/figures/zhang_abs_sine.png").read_bytes().startswith(b"\x89PNG")


def test_zhangs_figures_at_a_small_size(run):
    variables, printed = run("zhang_figures.py", "--limit", "3", figures=9)
    assert printed.count("(goal not met)") == 9
    numbers = re.findall(r"\d+", " ".join(variables["figures"]).replace("rate_1", ""))
    assert sorted(map(int, numbers)) == list(range(2, 18))


def test_zhangs_claims_at_a_small_size(run):
    _, printed = run("zhang_claims.py", "--seeds", "2", "--limit", "5")
    assert re.search(r"Rate 1 does not converge +2 of 2 +holds", printed)
    assert re.search(r"by the kink +0 of 0 +not tested", printed)
