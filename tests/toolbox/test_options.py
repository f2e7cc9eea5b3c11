"""The one parser of options, and the Python interface's use of its rule."""

from typing import Any, Literal

import numpy as np
import pytest

from nntoolbox import *
from nntoolbox.errors import CallError, UnsupportedError
from nntoolbox.options import Declaration, Numbers, Readers, Text, Word, choose

READERS = Readers(
    lambda x: isinstance(x, str),
    {kind: kind for kind in (str, int, float, bool)},
    lambda x: x == [],
)


def arrange(
    x: Any,
    count: int = 3,
    label: Text = None,
    *,
    direction: Word[Literal["ascend", "descend"]] = "ascend",
    all_: Word[bool] = False,
    Placement: Literal["first", "last"] = "last",
    Width: float = 1.0,
    Verbose: bool = False,
    nargout: int = 1,
): ...


def shift(x: Any, by: Numbers = None, *more: Numbers): ...


def read(body, *arguments):
    return Declaration(body.__name__, body, "Weights").read(arguments, {}, READERS)


@pytest.mark.parametrize(
    ("arguments", "given", "options"),
    [
        (["text"], ("text",), {}),
        ([1, 2.0, "name"], (1, 2, "name"), {}),
        ([1, []], (1, 3), {}),
        ([1, "DESC"], (1,), {"direction": "descend"}),
        ([1, 2, "all"], (1, 2), {"all_": True}),
        ([1, "pl", "F", "wi", 2], (1,), {"Placement": "first", "Width": 2.0}),
        ([1, "Width", 2, "Width", 3], (1,), {"Width": 3.0}),
        ([1, "Verbose", "off"], (1,), {"Verbose": False}),
        ([1, "Verbose", 1], (1,), {"Verbose": True}),
    ],
)
def test_a_signature_declares_the_options(arguments, given, options):
    assert read(arrange, *arguments) == (given, options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Not enough inputs"),
        ([1, 2, 3, 4], "Too many inputs"),
        ([1, "decend"], "Did you mean 'descend'.*It takes: ascend, descend, all, Placement"),
        ([1, "a"], "could be any of ascend, all"),
        ([1, ""], "no option ''"),
        ([1, "nargout", 2], "no option 'nargout'"),
        ([1, "ascend", "descend"], "not both"),
        ([1, "Width"], "needs a value"),
        ([1, "all", 2], "expects the name of an option"),
        ([1, "Placement", "middle"], "It takes: first, last"),
        ([1, "Width", "5"], "expects a number"),
        ([1, "Verbose", "maybe"], "It takes: on, off"),
    ],
)
def test_anything_else_is_an_error(arguments, message):
    with pytest.raises(CallError, match=message):
        read(arrange, *arguments)


def test_what_matlab_has_and_we_lack_is_refused_by_name():
    with pytest.raises(UnsupportedError, match="'Weights' is not supported"):
        read(arrange, 1, "weig", 2)


@pytest.mark.parametrize("arguments", [(1, "a"), (1, 2, 3, "a")])
def test_a_word_is_not_taken_for_numbers(arguments):
    declaration = Declaration("shift", shift)
    assert declaration.unchecked == 1
    with pytest.raises(CallError, match="expects a number"):
        declaration.read(arguments, {}, READERS)


def test_a_whole_name_wins_over_a_longer_one():
    assert choose("f", "p", ["Pi", "P"]) == "P"


def test_python_calls_follow_the_same_rule():
    x = np.array([[1.0, 2, 3]])
    assert mapminmax(x, "YMI", 0)[1].ymin == mapminmax(x, ymi=0)[1].ymin == 0
    assert newff(x, x, 2, btf="trainrp").trainFcn == "trainrp"
    assert len(ploterrhist(x, "BI", np.int64(4)).axes[0].patches) == 4
    for call, message in [
        (lambda: mapminmax(x, "ym", 0), "could be any of ymin, ymax"),
        (lambda: mapminmax("apply", x, mapminmax(x)[1], ymin=0), "Expected mapminmax"),
        (lambda: newff(x, x, 2, trainer="trainrp"), "It takes: P, T, S"),
        (lambda: ploterrhist(x, "bars", 4), "It takes: bins"),
    ]:
        with pytest.raises(CallError, match=message):
            call()
