"""Every kind of export gives what `sim` gives, to 1e-12."""

import numpy as np
import pytest

from nntoolbox import Network, load
from tests.export.checks import check_octave, check_onnx, check_python, run_in_octave
from tests.export.specimens import specimen, specimens

CASES = specimens()
STATIC = [name for name, case in CASES.items() if case.is_static]


@pytest.mark.parametrize("name", CASES)
def test_numpy(name, tmp_path):
    check_python(CASES[name], tmp_path)


@pytest.mark.parametrize("name", STATIC)
def test_onnx(name, tmp_path):
    check_onnx(CASES[name], tmp_path)


@pytest.mark.parametrize("opset", [13, 17, 18, 21])
@pytest.mark.parametrize("name", ["softmax", "compet", "dist", "fixunknowns", "no_row_left"])
def test_other_onnx_opsets(name, opset, tmp_path):
    check_onnx(CASES[name], tmp_path, OpsetVersion=opset)


@pytest.fixture(scope="module")
def octave_results(tmp_path_factory):
    return run_in_octave(CASES, tmp_path_factory.mktemp("octave"))


@pytest.mark.parametrize("name", CASES)
def test_octave(name, octave_results):
    check_octave(octave_results[name])


def _saved_specimen(net, random):
    """A radial layer gives only zeros far from its centres, so its inputs are drawn near them."""
    case = specimen(net, random)
    if net.layers[1].transferFcn in ("radbas", "radbasn"):
        x, centres = case.x[0], net.IW[1, 1].T
        near = centres[:, random.integers(centres.shape[1], size=x.shape[1:])]
        spread = 1 / (net.b[1].max() * np.sqrt(len(x)))
        x[...] = np.where(np.isnan(x), np.nan, random.normal(near, spread))
    return case


def test_networks_that_matlab_saved(reference, tmp_path):
    files, random = sorted((reference / "matlab-files").glob("*.mat")), np.random.default_rng(0)
    cases = {
        f"{file.name}: {name}": _saved_specimen(value, random)
        for file in files
        for name, value in dict(load(file)).items()
        if isinstance(value, Network)
    }
    assert len(cases) >= len(files) - 1  # one file holds only data
    for name, pairs in run_in_octave(cases, tmp_path).items():
        print(name)  # shown on failure
        check_octave(pairs)
        check_python(cases[name], tmp_path)
        if cases[name].is_static:
            check_onnx(cases[name], tmp_path)
