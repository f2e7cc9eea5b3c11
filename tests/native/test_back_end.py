"""The builder of machine code."""

import math

import numpy as np
import pytest

from nntoolbox import native

pytest.importorskip("llvmlite")


@pytest.mark.parametrize("level", [0, 1, 2])
def test_arithmetic_is_never_reordered_or_fused(level):
    x, y, out = *np.random.default_rng(0).normal(size=(2, 100)), np.zeros(1)
    code = native.Function(parameters=2)
    a, b = code.parameters
    total = code.variable(0.0)
    with code.loop(100) as i, code.when(a[i] > -1):
        total.value += a[i] * b[i] + code.math("exp", -a[i]) / (i + 1)
    code.pointer_to(out)[0] = total.value
    assert native.load(code, level)(x.ctypes.data, y.ctypes.data) == 0
    expected = 0.0
    for i in np.flatnonzero(x > -1):
        expected += x[i] * y[i] + math.exp(-x[i]) / (i + 1)
    assert out[0] == expected


def test_an_exception_in_a_callback_ends_the_function():
    answers, out = iter([5, 7]), np.zeros(4, int)
    code = native.Function()
    with code.loop(4) as i:
        code.pointer_to(out)[i] = code.call_python(lambda: next(answers))
    with pytest.raises(StopIteration):
        native.load(code, 0)()
    assert out.tolist() == [5, 7, 0, 0]


def test_a_failed_requirement_gives_its_status():
    code = native.Function()
    with code.loop(10) as i:
        code.require(code.is_below(i - 1, 3) | code.equal(i, 0), 42)
    assert native.load(code, 0)() == 42


def test_the_environment_switches_it_off(monkeypatch):
    monkeypatch.setenv("NNTOOLBOX_FAST", "0")
    assert not native.is_enabled()
