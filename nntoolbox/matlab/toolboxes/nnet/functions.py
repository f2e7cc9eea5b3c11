"""Every function that `nntoolbox` exports, entered in the table for scripts."""

import functools
import inspect
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nntoolbox
from nntoolbox import exports
from nntoolbox.dialect import as_in_script, in_script
from nntoolbox.matlab.bridge import from_python
from nntoolbox.matlab.registry import Gives, adapter
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.toolboxes.nnet import networks, plotting  # noqa: F401 - they enter their adapters
from nntoolbox.matlab.toolboxes.nnet.positions import moved, to_argument
from nntoolbox.matlab.values.handles import Function
from nntoolbox.model.net import Network
from nntoolbox.options import require_count
from nntoolbox.toolbox import derivatives
from nntoolbox.toolbox.families.dimensions import Positions

_GIVES = {Network: Gives.NETWORK, None: Gives.NOTHING}
_ALSO_GIVE_NETWORKS = ("train", "adapt", "newrb", "closeloop", "openloop")


@functools.cache
def signature(name: str) -> inspect.Signature:
    return inspect.signature(getattr(nntoolbox, name))


@functools.cache
def _counts(name: str) -> tuple[int, float]:
    """Return the fewest and the most arguments that a toolbox function takes."""
    outermost = inspect.signature(getattr(nntoolbox, name).__wrapped__, follow_wrapped=False)
    kinds = [(p.kind, p.default is p.empty) for p in outermost.parameters.values()]
    needed = [is_needed for kind, is_needed in kinds if kind < inspect.Parameter.VAR_POSITIONAL]
    is_open = any(kind is inspect.Parameter.VAR_POSITIONAL for kind, _ in kinds)
    return sum(needed), math.inf if is_open else len(needed)


@functools.cache
def _counted(name: str, nargout: int) -> dict[str, int]:
    """Return the keyword for so many outputs. It is left out where it can be, which is quicker."""
    parameter, count = signature(name).parameters.get("nargout"), max(nargout, 1)
    return {"nargout": count} if parameter and parameter.default != count else {}


def called(name: str, arguments: Sequence[Any], nargout: int) -> tuple[Any, ...]:
    """Return a toolbox function's outputs, given arguments that are already the toolbox's."""
    require_count(name, len(arguments), *_counts(name))
    result = getattr(nntoolbox, name).__wrapped__(*arguments, **_counted(name, nargout))
    return tuple(result) if isinstance(result, tuple) else (result,)


def _divide(name: str, arguments: list[Any], nargout: int) -> tuple[Any, ...]:
    """Given a count, these give three sets of positions. Given data, three parts come first."""
    if arguments and isinstance(arguments[0], str):  # a query
        return called(name, arguments, nargout)
    if name == "divideind":
        arguments[1:] = [moved(positions, -1) for positions in arguments[1:]]
    outputs = called(name, arguments, nargout)
    first = 0 if isinstance(arguments[0], int) or name == "dividevec" else 3
    return *outputs[:first], *(moved(positions, 1) for positions in outputs[first:])


def _confusion(name: str, arguments: list[Any], nargout: int) -> tuple[Any, ...]:
    outputs = called(name, arguments, nargout)
    return tuple(moved(x, 1) if k == 2 else x for k, x in enumerate(outputs))


def _with_positions(name: str, arguments: list[Any], nargout: int) -> tuple[Any, ...]:
    """Count from 0 in the arguments that a function declares as positions."""
    for k, parameter in enumerate([*signature(name).parameters.values()][: len(arguments)]):
        if parameter.annotation is Positions:
            arguments[k] = moved(arguments[k], -1)
    return called(name, arguments, nargout)


def _column(name: str, arguments: list[Any], nargout: int) -> tuple[Any, ...]:
    [result] = called(name, arguments, nargout)
    return (result.reshape(-1, 1) if result.ndim == 1 else result,)


def _removerows(name: str, arguments: list[Any], nargout: int) -> tuple[Any, ...]:
    if len(arguments) > 1 and not isinstance(arguments[0], str):
        arguments[-1] = moved(arguments[-1], -1)
    return called(name, arguments, nargout)


def _gen_function(name: str, arguments: list[Any], nargout: int) -> tuple[Any, ...]:
    """A script gets a .m file, which it can call on its next line."""
    file, *options = arguments[1:] or ["neural_function"]
    current().path.rehash()
    return called(
        name, [arguments[0], file if Path(file).suffix else file + ".m", *options], nargout
    )


_SPECIAL: dict[str, Function] = {
    "genFunction": _gen_function,
    "confusion": _confusion,
    "removerows": _removerows,
}
_SPECIAL |= dict.fromkeys(["getwb", "getx", "formwb"], _column)
_SPECIAL |= dict.fromkeys([x for x in derivatives.__all__ if x.endswith("deriv")], _column)


def _enter(name: str) -> None:
    has_positions = any(x.annotation is Positions for x in signature(name).parameters.values())
    usual = _divide if name.startswith("divide") else _with_positions if has_positions else called
    call = _SPECIAL.get(name, usual)

    def body(*arguments: Any, nargout: int = 1) -> tuple[Any, ...]:
        if not in_script():  # a ported program, which Python runs
            with as_in_script():
                return body(*arguments, nargout=nargout)
        outputs = call(name, [*map(to_argument, arguments)], nargout)[: max(nargout, 1)]
        return tuple(map(from_python, outputs))

    body.__doc__ = getattr(nntoolbox, name).__doc__
    returned = signature(name).return_annotation
    gives = _GIVES.get(Network if name in _ALSO_GIVE_NETWORKS else returned, Gives.VALUE)
    adapter(name, body, gives)


_NOT_ENTERED = {*nntoolbox.study.__all__, *nntoolbox.optimisers.__all__, "release"}

for _name in sorted({*vars(exports)["__all__"]} - _NOT_ENTERED):
    if not _name[0].isupper():
        _enter(_name)
