"""Telling rounding that grows along a chaotic run from a fault.

The script runs again with the last bit of some results changed, as another library might round
them. What then differs from the script itself cannot be asked of a port.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.emit.code import Code, call
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.values.array import Matrix, held
from nntoolbox.matlab.values.dtypes import nd
from nntoolbox.porter.checking.differences import Difference, counterpart, differences
from nntoolbox.porter.checking.running import Outcome, Script, run_script
from nntoolbox.porter.checking.values import TOLERANCE, as_numbers, errors
from nntoolbox.porter.checking.watched import WatchedSession
from nntoolbox.script_values import native

_ROUNDED = {"exp", "log", "sin", "cos", "tanh", "sum", "mean", "std", "var", "norm", "inv", "pinv"}
_ROUNDED |= {"dot", "linspace", "*", "\\", "^", ".^"}
_RERUNS = 3
_LEEWAY = 1000  # how much further than the script's own reruns a port may stray


class _Nudging(Expressions):
    def value(self, node: tree.Node) -> Code:
        code, name = super().value(node), (tree.as_call(node) or [getattr(node, "operator", "")])[0]
        is_rounded = name in _ROUNDED or isinstance(node, tree.Range)
        return call("__watcher__", code) if is_rounded else code


def _nudged(choose: Callable[..., Any], value: Any) -> Any:
    if isinstance(value, float) and not value.is_integer():
        return type(value)(value * (1 + 2.0**-52 * choose(-1, 2)))
    if type(value) is Matrix:
        data = nd(value)
        return held(np.where(data % 1, data * (1 + 2.0**-52 * choose(-1, 2, data.shape)), data))
    return value


def _reruns(script: Script) -> Iterator[Outcome]:
    for seed in range(_RERUNS):
        nudge = functools.partial(_nudged, np.random.default_rng(seed).integers)
        try:
            yield run_script(script, functools.partial(WatchedSession, nudge, _Nudging))
        except ToolboxError:
            continue


def _agreeing_start(expected: Any, actual: Any) -> int:
    """Count the leading elements in which two vectors agree."""
    a, b = as_numbers(expected), as_numbers(native(actual))
    if a is None or b is None or a.squeeze().ndim != 1 or b.squeeze().ndim != 1:
        return 0
    count = min(a.size, b.size)
    wrong = errors(a.ravel()[:count], b.ravel()[:count]) > TOLERANCE
    return int(wrong.argmax()) if wrong.any() else count


def beyond_rounding(
    found: list[Difference], script: Script, expected: Outcome, port: Outcome
) -> list[Difference]:
    """Return the differences that rounding does not explain."""
    for rerun in () if port.failure else _reruns(script):
        own = {(d.subject, d.name): d for d in differences(expected, rerun, ())}
        if not own:
            break
        left = [d for d in found if not _is_explained(d, own, expected, rerun, port)]
        if not (found := left):
            break
    return found


def _is_explained(
    difference: Difference,
    own: dict[tuple[str, str], Difference],
    expected: Outcome,
    rerun: Outcome,
    port: Outcome,
) -> bool:
    name, like = difference.name, own.get((difference.subject, difference.name))
    if like is None or difference.subject != "variable":
        return like is not None and like.place == difference.place
    value, actual = expected.variables[name], port.variables[counterpart(name, port) or name]
    # A record of the run, such as the error of each epoch, must start as the script's does.
    start = _agreeing_start(value, rerun.variables[name])
    is_near = min(difference.size, 1) <= _LEEWAY * like.size
    return is_near and _agreeing_start(value, actual) >= start // 2
