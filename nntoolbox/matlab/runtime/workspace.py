"""Variables, and the order in which a name that is none of them is looked for."""

import functools
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ClassVar

from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.values.array import Array, Matrix, Scalar, Struct, array, own
from nntoolbox.matlab.values.bases import OMITTED, Assignable, MatlabError, PendingCall, Step
from nntoolbox.matlab.values.handles import Function
from nntoolbox.matlab.values.names import from_attribute, is_name, to_attribute
from nntoolbox.matlab.values.nested_assignment import assign, into, receiver


class Shared:
    """One variable that several workspaces see: a global, a persistent, or a nested function's.

    Each keeps it among its own variables, so reading it costs nothing extra.
    """

    def __init__(self, attribute: str, value: Any = None, is_global: bool = False) -> None:
        self.attribute, self.value, self.is_global = attribute, value, is_global
        self.members: list[Workspace] = []

    def set(self, value: Any) -> None:
        self.value = value
        for member in self.members:
            vars(member)[self.attribute] = value

    def remove(self) -> None:
        for member in self.members:
            vars(member).pop(self.attribute, None)
        self.value = None


class Frame:
    """What a workspace knows of itself: the call that made it, and what it shares."""

    __slots__ = (
        "caller", "depth", "inputs", "name", "nargin", "nargout", "nested", "shared", "variables",
    )  # fmt: skip
    variables: dict[str, Any]  # the workspace's own dictionary, which is quicker to reach here

    def __init__(self, name: str = "", caller: "Workspace | None" = None) -> None:
        self.name, self.caller = name, caller  # the base workspace has neither
        self.depth: int = caller._frame.depth + 1 if caller else 0
        self.inputs: Sequence[str] = ()
        self.nargin = self.nargout = 0
        self.shared: dict[str, Shared] = {}
        self.nested: dict[str, Function] = {}


class Workspace(Assignable):
    """The variables of the base workspace, or of one call of a function, as attributes.

    ``ws.x`` is the variable x if there is one, and otherwise whatever function has that name.
    ``ws.x = value`` keeps a copy, and ``ws["x"][k] = value`` changes a part in place.
    Everything else here is private, since a variable may have any public name.
    """

    __slots__ = ("__dict__", "_frame")
    _frame: Frame
    _scope: ClassVar["Scope"]

    def __getattr__(self, attribute: str) -> Any:
        if attribute[0] == "_":
            raise AttributeError(attribute)
        return self._scope.meaning(attribute, self)

    def __setattr__(self, attribute: str, value: Any) -> None:
        kind = type(value)
        if kind is float:
            value = Scalar(value)
        elif kind is Matrix:
            data = value._data
            if data.size == 1:
                value = Scalar(data.item())
            else:
                value = Matrix()
                value._data = data
        elif kind is not Scalar:
            value = Scalar(value) if kind is int else own(value)
        frame = self._frame
        if attribute in frame.shared:
            frame.shared[attribute].set(value)
        else:
            frame.variables[attribute] = value

    def __getitem__(self, name: str) -> Any:
        """Return a variable to assign subscripts of. If that fails, no new variable is left."""
        value = self.__dict__.get(name)
        is_array = type(value) is Matrix or type(value) is Array or type(value) is Struct
        return value if is_array else into(self, ((".", name),))

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        attribute, rest = to_attribute(steps[0][1]), steps[1:]
        before = self.__dict__.get(attribute)
        target = array() if before is None else array(before) if type(before) is Scalar else before
        assign(target := receiver(target, rest, value), rest, value)
        if target is not before:
            setattr(self, attribute, target)


_set_frame = vars(Workspace)["_frame"].__set__


def variables_of(ws: Workspace) -> dict[str, Any]:
    """Return a workspace's variables under their MATLAB names."""
    return {from_attribute(attribute): value for attribute, value in vars(ws).items()}


def set_variable(ws: Workspace, name: str, value: Any) -> None:
    if not is_name(name):
        raise MatlabError(f"{name!r} is not a valid name for a variable.")
    setattr(ws, to_attribute(name), value)


def share(ws: Workspace, variable: Shared) -> None:
    """Make a shared variable one of a workspace's own."""
    unshare(ws, variable.attribute)
    ws._frame.shared[variable.attribute] = variable
    variable.members.append(ws)
    if variable.value is not None:
        vars(ws)[variable.attribute] = variable.value


def unshare(ws: Workspace, attribute: str) -> None:
    if variable := ws._frame.shared.pop(attribute, None):
        variable.members.remove(ws)


def remove_variable(ws: Workspace, name: str) -> None:
    """MATLAB's ``clear name``. A global lives on for other workspaces."""
    attribute = to_attribute(name)
    variable = ws._frame.shared.get(attribute)
    if variable and not variable.is_global:
        variable.remove()
    else:
        unshare(ws, attribute)
        vars(ws).pop(attribute, None)


class Scope:
    """The functions that the code of one file can call.

    Python looks for an attribute in an object and then in its class, as MATLAB looks for a name
    among variables and then among functions. So each scope has a class of workspaces, in which
    it notes the built-in functions that it has found.
    """

    def __init__(
        self,
        file: Path | None,
        find: Callable[[str, "Scope"], Function | None],
        undefined: Callable[..., Any],
    ) -> None:
        self.file = file
        self.defined_class: Any = None  # whose private members its code may use
        self.functions: dict[str, Function] = {}  # those that the file defines
        self.workspace_class: Any = type(
            "Workspace", (Workspace,), {"__slots__": (), "_scope": self}
        )
        self._find, self._undefined = find, undefined
        self._noted: set[str] = set()
        self._never_noted: set[str] = set()

    def workspace(self, frame: Frame) -> Workspace:
        ws = self.workspace_class()
        _set_frame(ws, frame)
        frame.variables = ws.__dict__
        return ws

    def own_function(self, name: str, ws: Workspace) -> Function | None:
        """Return the user's function of this name: nested, local, private, or on the path."""
        return ws._frame.nested.get(name) or self.functions.get(name) or self._find(name, self)

    def class_named(self, name: str) -> Any:
        """Return the user's class of this name, if there is one."""
        found = self.functions.get(name) or self._find(name, self)
        entry = getattr(found, "entry", found)
        return entry if getattr(entry, "is_class", False) else None

    def function(self, name: str, ws: Workspace) -> Function:
        """Return the function of this name, or one that says that there is none."""
        if found := self.own_function(name, ws):
            return found
        return (
            FUNCTIONS[name].call
            if name in FUNCTIONS
            else functools.partial(self._undefined, name, ws)
        )

    def meaning(self, attribute: str, ws: Workspace) -> Any:
        """Return what a name stands for, given that it is not a variable."""
        if attribute in ws._frame.inputs[ws._frame.nargin :]:
            return OMITTED
        name = from_attribute(attribute)
        found = self.function(name, ws)
        entry = FUNCTIONS.declared.get(name)
        if not entry or entry.call is not found or attribute in self._never_noted:
            return PendingCall(found)
        self._noted.add(attribute)
        setattr(self.workspace_class, attribute, staticmethod(found))
        return found

    def forget(self) -> None:
        """Look for every function afresh."""
        while self._noted:
            delattr(self.workspace_class, self._noted.pop())

    def never_note(self, attributes: Iterable[str]) -> None:
        """Say that these names mean something else in some of the file's workspaces."""
        if not self._never_noted.issuperset(attributes):
            self._never_noted.update(attributes)
            self.forget()


# The workspace of the function that this thread is in, or None outside any.
innermost: ContextVar[Workspace | None] = ContextVar("innermost", default=None)
