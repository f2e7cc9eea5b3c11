"""The user's functions and scripts, whose variables are in a workspace, and handles to them."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

from nntoolbox.matlab.emit.spelling import matlab_name
from nntoolbox.matlab.runtime.lookup import handle_from
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import (
    Frame,
    Scope,
    Shared,
    Workspace,
    innermost,
    share,
    unshare,
)
from nntoolbox.matlab.values.array import (
    REAL,
    Array,
    Matrix,
    Scalar,
    Struct,
    cell_of,
    contents,
    own,
    spread,
)
from nntoolbox.matlab.values.bases import MatlabError, Unassigned
from nntoolbox.matlab.values.dtypes import kind_of
from nntoolbox.matlab.values.handles import Function, UserFunction, handle, outputs_of
from nntoolbox.matlab.values.names import from_attribute, to_attribute

_PLAIN = REAL | {Matrix, Array, Struct}
MAX_DEPTH = 500  # as in MATLAB

Body = Callable[..., Any]


def _attributes(names: str) -> tuple[str, ...]:
    return tuple(map(to_attribute, names.split()))


def scope_of(body: Body) -> Scope:
    return body.__globals__.get("__scope__") or current().scope_of(body.__globals__)


def owned_arguments(arguments: Sequence[Any]) -> list[Any]:
    """Return a call's own copies of its arguments."""
    given = []
    for value in arguments:
        if type(value) is Scalar:
            given.append(value)
        elif type(value) in _PLAIN:
            given.append(own(value))
        else:
            return [*map(own, spread(arguments))]
    return given


def _entered(scope: Scope, name: str, inputs: Sequence[str], arguments: Sequence[Any]) -> Workspace:
    """Return the workspace of a new call, with copies of its arguments."""
    given = owned_arguments(arguments)
    frame = Frame(name, innermost.get())
    if frame.depth >= MAX_DEPTH:
        raise MatlabError(f"Functions call each other too deeply: the limit is {MAX_DEPTH} calls.")
    frame.inputs, frame.nargin = inputs, len(given)
    ws = scope.workspace(frame)
    variables = frame.variables
    if len(given) < len(inputs):
        scope.never_note(inputs)
    if inputs and inputs[-1] == "varargin":
        count = len(inputs) - 1
        rest = cell_of(given[count:], None if len(given) > count else (0, 0))
        variables.update(zip(inputs[:count], given), varargin=rest)
    elif len(given) > len(inputs):
        raise MatlabError(f"Too many inputs: {name} takes {len(inputs)}, not {len(given)}.")
    else:
        for position, value in enumerate(given):
            variables[inputs[position]] = value
    if "~" in variables:
        del variables["~"]
    return ws


class WorkspaceFunction(UserFunction):
    """A function whose body finds its inputs in a workspace, and leaves its outputs there."""

    outputs: tuple[str, ...]

    def __init__(self, body: Body, inputs: str, outputs: str) -> None:
        super().__init__(body, matlab_name(body.__name__))
        self.inputs, self.outputs = _attributes(inputs), _attributes(outputs)
        self._first = "".join(self.outputs[:1]) if self.outputs[:1] != ("varargout",) else ""

    def enter(self, arguments: Sequence[Any]) -> Workspace:
        return _entered(scope_of(self.body), self.name, self.inputs, arguments)

    def __call__(self, *arguments: Any, nargout: int = 1, constructing: Any = None) -> Any:
        """Call it. The output of a constructor begins as the object that it is `constructing`."""
        if nargout > max(len(self.outputs), 1) and "varargout" not in self.outputs:
            raise MatlabError(
                f"Too many outputs: {self.name} gives {len(self.outputs)}, not {nargout}."
            )
        ws = self.enter(arguments)
        frame = ws._frame
        variables, frame.nargout = frame.variables, nargout
        if constructing is not None:
            variables[self.outputs[0]] = constructing
        outer = innermost.set(ws)
        try:
            self.body(ws)
        finally:
            innermost.reset(outer)
            if frame.shared and not frame.nested:  # a handle may keep a nested function alive
                for attribute in list(frame.shared):
                    unshare(ws, attribute)
        if nargout == 1 and (first := variables.get(self._first)) is not None:
            return first if type(first) is Scalar else own(first)
        return outputs_of(self.name, tuple(self._results(variables)) or None, nargout, own)

    def _results(self, variables: dict[str, Any]) -> list[Any]:
        results = []
        for output in self.outputs:
            if output != "varargout":
                results.append(
                    variables[output]
                    if output in variables
                    else unassigned(from_attribute(output), self.name)
                )
            elif output in variables:
                if kind_of(variables[output]) != "O":
                    raise MatlabError("varargout must be a cell array.")
                results += contents(variables[output])
        return results


def unassigned(output: str, function: str = "") -> Unassigned:
    """Stand for an output until it is assigned."""
    return Unassigned(f"The output {output!r} of {function or 'the function'} was not assigned.")


def workspace_function(inputs: str = "", outputs: str = "") -> Callable[[Body], Function]:
    """Make ``def f(ws)`` a MATLAB function with these inputs and outputs."""
    return lambda body: WorkspaceFunction(body, inputs, outputs)


class _NestedFunction(WorkspaceFunction):
    def __init__(
        self, body: Body, inputs: str, outputs: str, parent: Workspace, shares: str
    ) -> None:
        super().__init__(body, inputs, outputs)
        self._parent, self._shares = parent, _attributes(shares)
        for attribute in set(self._shares) - parent._frame.shared.keys():
            share(parent, Shared(attribute, vars(parent).get(attribute)))
        parent._frame.nested = {**parent._frame.nested}
        parent._scope.never_note([to_attribute(self.name), *self._shares])
        parent._frame.nested[self.name] = self

    def enter(self, arguments: Sequence[Any]) -> Workspace:
        ws, outer = super().enter(arguments), self._parent._frame
        ws._frame.nested = outer.nested
        for attribute in outer.shared.keys() & self._shares:
            share(ws, outer.shared[attribute])
        return ws


def nested_function(
    ws: Workspace, inputs: str = "", outputs: str = "", shares: str = ""
) -> Callable[[Body], Function]:
    """As `workspace_function`, for a function within that of `ws`, whose variables it `shares`."""
    return lambda body: _NestedFunction(body, inputs, outputs, ws, shares)


class script_file(UserFunction):
    """Make ``def name(ws)`` a script, which runs in the workspace of whatever calls it."""

    is_script = True

    def __init__(self, body: Body) -> None:
        super().__init__(body, matlab_name(body.__name__))

    def __call__(self, *arguments: Any, nargout: int = 0) -> None:
        scope, ws = scope_of(self.body), current().workspace
        if arguments or nargout:
            name = scope.file.stem if scope.file else self.name
            raise MatlabError(f"{name} is a script, so it takes no inputs and gives no outputs.")
        callers_class = type(ws)
        object.__setattr__(ws, "__class__", scope.workspace_class)  # to see its local functions
        try:
            self.body(ws)
        finally:
            object.__setattr__(ws, "__class__", callers_class)


@functools.lru_cache(1024)
def _names_in(source: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """Return an anonymous function's parameters, and the other names that it may use."""
    head, _, body = source.partition(")")
    inputs = tuple(map(to_attribute, re.findall(r"\w+|~", head)))
    names = map(to_attribute, re.findall(r"(?<![\w.])[A-Za-z]\w*", body))
    return inputs, frozenset(names).difference(inputs)


class _PicklableHandle(handle):
    def __reduce__(self) -> tuple[Any, ...]:
        return handle_from, (self._source, self._captured())


class anonymous(_PicklableHandle):
    """MATLAB's ``@(x) ...``, which keeps copies of the variables of `ws` that its `source` names.

    `body` takes a workspace, and the count of outputs too if it is a call.
    """

    def __init__(self, ws: Workspace, source: str, body: Body) -> None:
        super().__init__(body, source)
        self._inputs, names = _names_in(source)
        self._scope, self._nested = ws._scope, ws._frame.nested
        variables = vars(ws)
        self._kept = {name: own(variables[name]) for name in sorted(variables.keys() & names)}

    def _captured(self) -> dict[str, Any]:
        return {from_attribute(name): own(value) for name, value in self._kept.items()}

    def _equals(self, other: handle) -> bool:
        return self is other

    def __call__(self, *arguments: Any, nargout: int = 1, **_: Any) -> Any:
        ws = _entered(self._scope, self._source, self._inputs, arguments)
        frame = ws._frame
        frame.variables |= self._kept
        frame.nested, frame.nargout = self._nested, nargout
        outer = innermost.set(ws)
        try:
            result = self._target(ws, nargout) if self._takes_count else self._target(ws)
            return outputs_of(self._source, result, nargout)
        finally:
            innermost.reset(outer)


def handle_to(ws: Workspace, name: str) -> handle:
    """MATLAB's ``@name``."""
    return _PicklableHandle(ws._scope.function(name, ws), name)
