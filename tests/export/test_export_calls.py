"""The call forms of the exporters and of what they write, and what they refuse."""

import ast
import re
import subprocess
import sys

import numpy as np
import pytest

from nntoolbox import *
from nntoolbox.errors import CallError, FileError, MissingExtraError, SettingError
from tests.export.checks import octave, onnx_session, python_function
from tests.export.specimens import assert_equal, specimens

X = np.array([[0.0, 1, 2, 3, 4], [5, 3, 8, 1, 2]])
ODD_TEXT = "it's \"\"\"\\N{ %d {x}\nraise SystemExit\rerror('run')\u2028%{\0 coding: utf-7 网络\\"


@pytest.fixture
def net():
    return configure(fitnet(3), X, X[0] * X[1])


@pytest.fixture
def remembering(net):
    net = net.copy()
    net.inputWeights[1, 1].delays = [0, 2]
    net.layerConnect[1, 2] = True
    net.layerWeights[1, 2].delays = 1
    return init(net)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_default_names_and_the_printed_line(net, tmp_path, capsys):
    genFunction(net)
    assert capsys.readouterr().out == "Function generated: neural_function.py\n"
    genFunction(net, "MatrixOnly", "yes", "showlinks", "NO")
    assert "def neural_function(x1):" in (tmp_path / "neural_function.py").read_text()
    genFunction(net, "dryer", ShowLinks=False)
    assert capsys.readouterr().out == ""
    assert sorted(x.name for x in tmp_path.iterdir()) == ["dryer.py", "neural_function.py"]


def test_the_module_imports_only_numpy(remembering, tmp_path):
    genFunction(remembering, "model")
    nodes = ast.walk(ast.parse((tmp_path / "model.py").read_text()))
    imports = [ast.unparse(x) for x in nodes if isinstance(x, ast.Import | ast.ImportFrom)]
    assert imports == ["import numpy as np"]


def test_matlab_code_keeps_to_matlabs_syntax(tmp_path):
    """Octave, which runs it in the other tests, would accept its own extensions too."""
    for case in specimens().values():
        genFunction(case.net, "model.m", ShowLinks="no")
        code = re.sub(r"%.*", "", (tmp_path / "model.m").read_text())
        assert not re.search(r'["#!]|[-+*/]=|\+\+|\)[({]|\][({]|\bend\w+|\b_', code)


def test_vectors_and_lists_are_read_as_sim_reads_them(net, tmp_path):
    function = python_function(net, tmp_path)
    for given in ([1, 2], [[1, 2, 3], [4, 5, 6]], X.astype(np.uint8), X.astype(np.float32)):
        assert_equal(function(given), net(given))
    one_input = configure(fitnet(2), X[0], X[1])
    assert_equal(python_function(one_input, tmp_path)(X[0]), one_input(X[0]))


def test_a_series_goes_on_from_its_final_states(remembering, tmp_path):
    function, series = python_function(remembering, tmp_path), con2seq(X)
    first, Xf, Af = function(series[:3], nargout=3)
    assert_equal(np.hstack([first, function(series[3:], Xf, Af)]), remembering(series))
    assert function(series.elements).dtype == object  # no Cell is needed


def test_python_function_refuses_wrong_shapes(net, remembering, tmp_path):
    for matrix_only in (False, True):
        with pytest.raises(ValueError, match=r"shape \(2, 5\), not \(1, 5\)"):
            python_function(net, tmp_path, MatrixOnly=matrix_only)(X[:1])  # it would broadcast
    with pytest.raises(ValueError, match=r"Xi must have shape \(2, 2\)"):
        python_function(remembering, tmp_path)(con2seq(X), con2seq(X))


def test_matlab_function_checks_shapes_and_takes_integers(net, remembering, tmp_path):
    net.name = net.layers[1].name = ODD_TEXT
    genFunction(net, "plain.m")
    genFunction(remembering, "series.m")
    printed = octave(
        "try, plain(1:5); catch e, disp(e.message); end;"
        "try, series({[1; 2]}, {[1; 2]}); catch e, disp(e.message); end;"
        "printf('%.17g', plain(uint8([1; 2])))",
        tmp_path,
    ).splitlines()
    assert printed[0].startswith("X must be 2 x 5, not 1 x 5.")
    assert printed[1].startswith("Xi must be 2 x 2, not 2 x 1.")
    assert_equal([float(printed[2])], net([1, 2]))


def test_names_stay_text(net, tmp_path):
    def code():
        assert_equal(python_function(net, tmp_path)(X), net(X))
        return ast.dump(ast.parse((tmp_path / "exported.py").read_bytes()))

    plain = code()
    net.name = net.layers[1].name = ODD_TEXT + "\udc80"
    assert code() == plain
    assert_equal(onnx_session(net, tmp_path).run(None, {"x1": X.T})[0].T, net(X))


@pytest.mark.parametrize(
    "name",
    [
        *("my net.py", "2nd.py", "f():pass#.py", "class.py", "sum.py", "numpy.py", "_step.py"),
        *("a-b.m", "网络.m", "end.m", "tanh.m", "one_step.m", "n" * 64 + ".m", "net.txt"),
    ],
)
def test_unusable_file_names_are_refused(net, name, tmp_path):
    with pytest.raises(FileError, match=re.escape(name)):
        genFunction(net, name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["net", "model", "predict", "network", "simulate", "myFcn_2"])
def test_likely_file_names_are_free(net, name, tmp_path):
    genFunction(net, f"{name}.py")
    genFunction(net, f"{name}.m")
    assert f"def {name}(X):" in (tmp_path / f"{name}.py").read_text()
    assert (tmp_path / f"{name}.m").read_text().startswith(f"function [Y, Xf, Af] = {name}(X, ~")


@pytest.mark.parametrize(
    ("export", "name"), [(genFunction, "f.py"), (genFunction, "f.m"), (exportONNXNetwork, "f.onnx")]
)
def test_refusals_leave_an_earlier_file_alone(net, export, name, tmp_path):
    def tansig(n):  # not to be taken for the built-in one
        return np.sin(n)

    (tmp_path / name).write_text("earlier")
    with pytest.raises(SettingError, match="configure"):
        export(fitnet(3), name)
    with pytest.raises(CallError, match="takes a network first"):
        export(name, net)
    with pytest.raises(CallError, match="no option 'Colour'"):
        export(net, name, "Colour", "red")
    with pytest.raises(FileError, match="folder does not exist"):
        export(net, f"nowhere/{name}")
    net.layers[1].transferFcn = TransferFunction(tansig, lambda n, a: np.cos(n))
    with pytest.raises(SettingError, match="transfer function 'tansig' cannot be exported"):
        export(net, name)
    assert [x.read_text() for x in tmp_path.iterdir()] == ["earlier"]


def test_bad_option_values(net):
    with pytest.raises(SettingError, match="MatrixOnly must be one of 'yes', 'no'"):
        genFunction(net, "f", "MatrixOnly", "maybe")
    with pytest.raises(SettingError, match="from 13 to 21"):
        exportONNXNetwork(net, "f", OpsetVersion=9)


def test_onnx_refuses_delays(remembering):
    with pytest.raises(SettingError, match=r"2 time steps of its inputs and 1 of .* genFunction"):
        exportONNXNetwork(remembering, "f")


def test_onnx_declares_its_inputs_and_outputs(net, tmp_path):
    def declared(session):
        return [(x.name, x.type, x.shape) for x in session.get_inputs() + session.get_outputs()]

    double = "tensor(double)"
    free = onnx_session(net, tmp_path)
    assert declared(free) == [("x1", double, ["batch", 2]), ("y1", double, ["batch", 1])]
    fixed = onnx_session(net, tmp_path, BatchSize=5, NetworkName="dryer")
    assert declared(fixed) == [("x1", double, [5, 2]), ("y1", double, [5, 1])]
    assert fixed.get_modelmeta().graph_name == "dryer"


def test_onnx_is_an_extra(net, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(MissingExtraError, match=r"\[onnx\]"):
        exportONNXNetwork(net, "f")


def test_importing_the_toolbox_imports_no_extra(request):
    code = "import sys, nntoolbox; print({'onnx', 'sklearn'} & set(sys.modules))"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=request.config.rootpath)
    assert printed.strip() == b"set()"
