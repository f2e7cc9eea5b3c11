"""Coursework-style scripts with known results, and the two listings of Zhang's paper."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from nntoolbox.porter import port

pytestmark = pytest.mark.filterwarnings("ignore::nntoolbox.errors.ToolboxWarning")

SCRIPTS = Path(__file__).with_name("scripts")


def each_script(pattern):
    return pytest.mark.parametrize("name", sorted(path.name for path in SCRIPTS.glob(pattern)))


def results(tmp_path, name):
    folder = shutil.copytree(SCRIPTS / name, tmp_path / name)
    expected = json.loads((folder / f"{name}.expected.json").read_text())
    found = port(folder / f"{name}.m").run()
    return [(key, np.atleast_2d(np.asarray(found[key], float)), expected[key]) for key in expected]


@each_script("a_*")
def test_scripts_give_octaves_numbers(tmp_path, name):
    for key, value, expected in results(tmp_path, name):
        assert list(value.shape) == expected["size"], key
        np.testing.assert_allclose(value.ravel("F"), expected["values"], 1e-8, 1e-10, err_msg=key)


@each_script("b_*")
def test_toolbox_scripts_meet_their_bounds(tmp_path, name):
    for key, value, bounds in results(tmp_path, name):
        assert bounds.get("above", -np.inf) < value.item() < bounds.get("below", np.inf), key


def listing(reference, name):
    found = port(reference / "papers" / f"zhang_{name}.m").run()
    return found, np.asarray(found["E"]).ravel()


def test_the_rosenbrock_listing_gives_octaves_numbers(reference):
    found, E = listing(reference, "rosenbrock")
    got = [found["T"], E[1], E[100], found["e"], abs(np.asarray(found["error"])).max()]
    expected = [539, 0.0579827622742, 0.0092728039368, 9.99496113043e-05, 4043.42997148]
    np.testing.assert_allclose(got, expected, rtol=1e-10)


def test_the_sine_listing_gives_octaves_numbers_until_it_turns_chaotic(reference):
    found, E = listing(reference, "sine")
    early = [1.72815457689, 1.25145572525, 0.37636282006, 0.395053914161]
    np.testing.assert_allclose(E[[1, 100, 500, 1000]], early, rtol=1e-10)
    # The last bit of exp moves the ending: Octave stops at 3284, and AVX-512 NumPy at 3279.
    assert 3200 < found["T"] < 3400
    assert found["e"] < 0.01
    assert abs(np.asarray(found["error_bp"])).max() < 0.1
