"""The weight table, the equation, importance and sensitivity."""

import re

import numpy as np
import pandas as pd
import pytest

from nntoolbox import *
from nntoolbox.errors import CallError, SettingError
from tests.export.specimens import specimens

STATIC = {name: case for name, case in specimens().items() if case.is_static}
del STATIC["silent_layer"]  # whose 0 / 0 is 0 in sim
FUNCTIONS = {"tanh": np.tanh, "exp": np.exp, "sqrt": np.sqrt, "nan": np.nan}


def evaluated(lines, sample):
    names = FUNCTIONS | {f"x{k}": x for k, x in enumerate(sample, start=1)}
    exec("\n".join(lines), names)
    return [value for name, value in names.items() if re.fullmatch(r"y\d+", name)]


def as_python(latex):
    """Read the LaTeX back, so that it too is checked against `sim`."""
    replacements = [
        *((r" \\times 10\^\{(-?\d+)\}", r"e\1"), (r"_\{(\d+)\}", r"\1"), (r"\\,|\\cdot", "*")),
        *((r"\^\{1/2\}", "**0.5"), (r"\^", "**"), (r"\\allowbreak|\\", "")),
        *((r"\[([^][]*) = ", r"[\1 == "), (r"\[", "("), (r"\]", ")"), (r"\|([^|]*)\|", r"abs(\1)")),
        (r"max\(", "max(-1e300, "),
    ]
    for pattern, replacement in replacements:
        latex = re.sub(pattern, replacement, latex)
    return re.findall(r"\$(.*)\$", latex)


@pytest.mark.parametrize("name", STATIC)
def test_the_equation_evaluates_to_sim(name):
    case = STATIC[name]
    x = [np.nan_to_num(signal[:, 0]) for signal in case.x]
    wanted = np.asarray(case.net(Cell([[signal] for signal in x])))
    equation = netequation(case.net)
    for lines in (equation.lines, as_python(equation.to_latex())):
        found = np.transpose([evaluated(lines, sample) for sample in np.vstack(x).T])
        known = ~np.isnan(wanted)
        np.testing.assert_allclose(found[known], wanted[known], 1e-10, 1e-10)


@pytest.fixture(scope="module")
def known_function():
    """y depends on x2 most, on x1 less and against it, and not on x3 or the constant x4."""
    x = np.random.default_rng(0).uniform(-1, 1, (4, 200)) * [[1], [1000], [0.01], [0]]
    t = 3 * np.tanh(x[1:2] / 1000) - np.tanh(x[:1])
    with release("R2024a"):
        net = fitnet(3, "trainbr")
        net.inputs[1].processFcns = ["removeconstantrows", "mapminmax"]
        net.trainParam.epochs = 60
        return train(net, x, t), x, t


def test_every_method_ranks_a_known_function(known_function):
    before = rng()
    table = inputimportance(*known_function)
    assert rand() == before.uniform(1)[0]
    for method in table.headings:
        assert np.argsort(-abs(table[method])).tolist() == [1, 0, 2, 3]
        assert table["x4", method] == 0
    assert table["Garson (%)"].sum() == pytest.approx(100)
    assert table["x1", "Olden"] < 0 < table["x2", "Olden"]
    assert table["x1", "Permutation"] == pytest.approx(
        2**0.5 * np.tanh(known_function[1][0]).std(), rel=0.1
    )
    labels = table.plot().axes[0].get_yticklabels()
    assert [text.get_text() for text in labels] == ["x2", "x1", "x3", "x4"]


def test_garson_and_olden_follow_their_formulas():
    net = configure(fitnet(4), rand(3, 9), rand(2, 9))
    W, V, table = net.IW[1, 1], net.LW[2, 1], inputimportance(net)
    parts = abs(V) @ (abs(W) / abs(W).sum(axis=1, keepdims=True))
    assert table["y2", "Garson (%)"] == pytest.approx(100 * parts[1] / parts[1].sum())
    assert table["Olden"] == pytest.approx((V @ W).ravel())


def test_methods_that_do_not_apply():
    x = rand(2, 9)
    radial = newrbe(x, x[:1])
    assert list(inputimportance(radial, x, x[:1]).headings) == ["Permutation"]
    with pytest.raises(SettingError, match="Use permutation"):
        inputimportance(radial, method="garson")
    with pytest.raises(CallError, match="needs both"):
        inputimportance(radial, x)
    for function in (weighttable, netequation, inputimportance):
        with pytest.raises(SettingError, match="that is trained"):
            function(fitnet(2))
    for function in (netequation, inputimportance):
        with pytest.raises(SettingError, match="without delays"):
            function(newlin([[0, 1]], 1, [0, 1]))


def test_sensitivity_follows_the_known_function(known_function):
    net, x, _ = known_function
    table = inputsensitivity(net, x, inputNames=["a", "b", "c", "d"])
    wanted = 3 * np.tanh(table["b", "Input value"] / 1000) - np.tanh(x[0].mean())
    assert table["b", "y1"] == pytest.approx(wanted, abs=0.01)
    assert table["d", "Input value"] == 0
    assert np.array_equal(table.plot().axes[1].lines[0].get_ydata(), table["b", "y1"])


def test_the_weight_table_names_what_each_weight_connects(known_function):
    net = known_function[0]
    table = weighttable(net, inputNames=["a", "b", "c", "d"], outputNames="depth")
    assert table.headings == ["a", "b", "c", "Bias", "To depth"]
    assert np.array_equal(table.values[:3], np.hstack([net.IW[1, 1], net.b[1], net.LW[2, 1].T]))
    assert table["Output bias", "To depth"] == net.b[2].item()
    assert np.array_equal(weighttable(net, 2).values, np.hstack([net.LW[2, 1], net.b[2]]))
    assert weighttable(newlin([[0, 1]], 1, [0, 2])).headings == ["x1", "x1 (t-2)", "Bias"]


@pytest.mark.parametrize("name", specimens())
def test_the_weight_table_holds_each_weight_once(name):
    net = specimens()[name].net
    values = weighttable(net).values
    assert np.array_equal(np.sort(values[~np.isnan(values)]), np.sort(net.flat))


@pytest.mark.parametrize("folds", [None, 2])
def test_tables_carry_the_names_of_labelled_data(folds):
    frame = pd.DataFrame(rand(30, 2), columns=["sand", "水"])
    P, T = frame.T, (frame["sand"] ** 2).rename("depth")
    study = compare(fitnet(2), P, T[::-1], runs=1, folds=folds)
    net = study.best().net
    assert study.measures()["Training", "depth", "R"] > 0.99
    assert weighttable(net).headings == ["sand", "水", "Bias", "To depth"]
    assert str(netequation(net)).startswith("% x1: sand\n% x2: 水\n% y1: depth\n")
    for table in (inputimportance, lambda net, P, T: inputsensitivity(net, P)):
        in_order, turned = table(net, P, T), table(net, P[::-1], T[::-1])
        assert in_order.labels[0][-1] == "sand"
        assert in_order.to_csv() == turned.to_csv()


def test_a_name_cannot_leave_its_comment(known_function):
    equation = netequation(known_function[0], digits=3, outputNames="a\ny1 = 0 $&")
    assert str(equation).startswith("% y1: a y1 = 0 $&\np1 = (x1 + 0.99")
    assert r"$y_{1}$: a y1 = 0 \$\&" in equation.to_latex()
