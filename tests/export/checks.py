"""Running exported networks in each of the three places, and comparing them with `sim`."""

import runpy
import shutil
import subprocess

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from nntoolbox import exportONNXNetwork, genFunction
from tests.export.specimens import assert_equal


def python_function(net, folder, **options):
    genFunction(net, folder / "exported.py", ShowLinks="no", **options)
    return runpy.run_path(folder / "exported.py")["exported"]


def check_python(case, folder):
    function, expected = python_function(case.net, folder), case.expected_cells()
    found = [function(case.cells[0])] if case.is_static else function(*case.cells, nargout=3)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.shape == theirs.shape or not len(theirs)
        assert_equal(ours, theirs)
    if case.x:
        assert_equal(function(*case.concurrent()), case.net(*case.concurrent()))

    function, expected = (
        python_function(case.net, folder, MatrixOnly="yes"),
        case.expected_matrices(),
    )
    found = function(*case.matrices(), **({} if case.is_static else {"nargout": len(expected)}))
    for ours, theirs in zip(found if len(expected) > 1 else [found], expected, strict=True):
        assert_equal(ours, theirs)


def onnx_session(net, folder, **options):
    onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    exportONNXNetwork(net, folder / "exported.onnx", **options)
    onnx.checker.check_model(folder / "exported.onnx", full_check=True)
    return runtime.InferenceSession(folder / "exported.onnx")


def check_onnx(case, folder, **options):
    feeds = {f"x{j}": x.reshape(len(x), -1).T for j, x in enumerate(case.x, start=1)}
    found = onnx_session(case.net, folder, **options).run(None, feeds)
    assert_equal(np.hstack(found).T, case.net(np.asarray(case.cells[0])))


def octave(script, folder):
    """Run a script, and return what it prints."""
    if not shutil.which("octave-cli"):
        pytest.skip("GNU Octave is not installed")
    command = ["octave-cli", "--norc", "--no-history", "--quiet", "--eval", script]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


_RUN_ALL = """
load calls.mat
for k = 1:numel(names)
    results{k} = cell(1, counts(k));
    try
        [results{k}{:}] = feval(names{k}, given{k}{:});
    catch failure
        results{k} = failure.message;
    end
end
save -v6 results.mat results
"""


def _row(items):
    return np.fromiter(items, object, len(items))[np.newaxis]


def run_in_octave(cases, folder):
    """Return, for each case, pairs of what its exported functions gave and what `sim` gives."""
    calls = []
    for k, (name, case) in enumerate(cases.items()):
        genFunction(case.net, folder / f"cells{k}.m", ShowLinks="no")
        genFunction(case.net, folder / f"matrices{k}.m", "MatrixOnly", "yes", "ShowLinks", "no")
        cells = [cell.elements for cell in case.cells]
        calls.append((name, f"cells{k}", cells, case.expected_cells()))
        matrices = [np.asarray(x, float) for x in case.matrices()]
        calls.append((name, f"matrices{k}", matrices, case.expected_matrices()))
        if case.x:
            calls.append((name, f"cells{k}", case.concurrent(), [case.net(*case.concurrent())]))
    owners, names, given, expected = zip(*calls)
    variables = {"names": _row(names), "given": _row([_row(x) for x in given])}
    savemat(folder / "calls.mat", variables | {"counts": [len(x) for x in expected]})
    octave(_RUN_ALL, folder)
    pairs = {name: [] for name in cases}
    for name, *pair in zip(owners, loadmat(folder / "results.mat")["results"][0], expected):
        pairs[name].append(pair)
    return pairs


def check_octave(pairs):
    for found, expected in pairs:
        assert found.dtype == object, f"Octave said: {found}"
        for ours, theirs in zip(found[0], expected, strict=True):
            if ours.dtype == object and ours.size:
                assert ours.shape == theirs.shape
                ours = np.block(ours.tolist())
            assert_equal(ours, theirs)
