"""The user's classes: their properties and methods, who may use them, and construction."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError, suggestion
from nntoolbox.matlab.emit.spelling import matlab_name
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.arguments import CONVERSIONS, declared
from nntoolbox.matlab.runtime.functions import WorkspaceFunction, scope_of
from nntoolbox.matlab.runtime.objects import Instance, UserObject
from nntoolbox.matlab.runtime.workspace import Frame, Scope, Workspace, innermost, set_variable
from nntoolbox.matlab.values.array import blank, held, own
from nntoolbox.matlab.values.bases import MatlabError, PendingCall
from nntoolbox.matlab.values.dtypes import CELL, STRING, class_of, record, sizes
from nntoolbox.matlab.values.handles import UserFunction
from nntoolbox.matlab.values.names import from_attribute, to_attribute

COPYABLE = "matlab.mixin.Copyable"
_OUR_ANCESTORS = {"": [], "handle": ["handle"], COPYABLE: [COPYABLE, "handle"]}
_DTYPES: dict[str, Any] = {"cell": CELL, "string": STRING, "struct": record([])}


def _is_running(name: str) -> bool:
    ws = innermost.get()
    return ws is not None and ws._frame.name == name


@dataclass(eq=False)
class Method:
    """A function of a class, with the attributes of its block."""

    function: WorkspaceFunction
    Access: str = "public"
    Static: bool = False
    Abstract: bool = False
    Hidden: bool = False
    Sealed: bool = False
    calls_parent: bool = False  # a constructor that calls its superclass's by itself
    owner: Any = None

    def __call__(self, *arguments: Any, nargout: int = 1, **more: Any) -> Any:
        if self.Access != "public" and not self.owner.admits(self.Access):
            raise MatlabError(
                f"The method {self.function.name} is {self.Access}.",
                "MATLAB:class:MethodRestricted",
            )
        if self.Abstract:
            raise MatlabError(f"The method {self.function.name} is abstract.")
        return self.function(*arguments, nargout=nargout, **more)


def class_method(**attributes: Any) -> Callable[[Any], Method]:
    """Make a function a method of the `classdef` that it is in."""
    return lambda function: Method(function, **attributes)


class Property:
    """Reads and writes one property, with its access rules, validators and accessor methods."""

    def __init__(self, owner: "UserClass", rules: declared, accessors: dict[str, Method]) -> None:
        self.owner, self.rules, self.name = owner, rules, rules.name
        self._getter, self._setter = (accessors.get(f"{x}.{self.name}") for x in ("get", "set"))
        self._read_access = rules.GetAccess or rules.Access
        self._write_access = rules.SetAccess or rules.Access
        self.is_stored = not (rules.Dependent or rules.Constant)
        self.is_listed = self._read_access == "public" and not rules.Hidden
        self.is_plain = self.is_stored and not (self._getter or self._setter or rules.restricts)
        self._title = f"the property {self.name!r} of {owner.name}"

    @functools.cached_property
    def default(self) -> Any:
        """As in MATLAB, it is worked out once, so all objects share a default that is a handle."""
        with self.owner.own_workspace() as ws:
            return self._admitted(self.rules.default(ws)) if self.rules.default else self._blank()

    def _blank(self) -> Any:
        """The default that a size and a class imply."""
        kind, shape = self.rules.kind, tuple(self.rules.least_size)
        if found := class_named(kind, self.owner.scope):
            return found.empty()._with(np.zeros(shape))
        data = held(blank(shape, _DTYPES.get(kind, np.dtype(float))))
        return FUNCTIONS[kind].call(data) if kind in CONVERSIONS - {"datetime"} else own(data)

    def _admitted(self, value: Any) -> Any:
        if not self.rules.restricts:
            return own(value)
        with self.owner.own_workspace() as ws:
            self.rules.admit(value, ws, self._title)
            return vars(ws)[to_attribute(self.name)]

    def read(self, one: UserObject | None) -> Any:
        if self._read_access != "public" and not self.owner.admits(self._read_access):
            raise MatlabError(
                f"You cannot read {self._title}, which is {self._read_access}.",
                "MATLAB:class:GetProhibited",
            )
        if one is None or self.rules.Constant:
            return self.default
        if self._getter and not _is_running(self._getter.function.name):
            return self._getter.function(one)
        if self.rules.Dependent:
            raise MatlabError(f"There is no get method to work out {self._title}.")
        return one._values()[self.name]

    def may_write(self) -> bool:
        if self._write_access == "immutable":
            return _is_running(self.owner.name)
        return not self.rules.Constant and self.owner.admits(self._write_access)

    def write(self, one: UserObject, value: Any) -> None:
        has_setter = self._setter and not _is_running(self._setter.function.name)
        if not self.may_write() or (self.rules.Dependent and not has_setter):
            raise MatlabError(
                f"You cannot set {self._title}, which is read-only.", "MATLAB:class:SetProhibited"
            )
        value = self._admitted(value)
        if not (self._setter and has_setter):
            one._values()[self.name] = value
        elif one._is_handle:
            self._setter.function(one, value, nargout=0)
        elif self._setter.function.outputs:
            one._instances[0].values = one._alike(self._setter.function(one, value))._values()
        else:
            raise MatlabError(f"{self._setter.function.name} must return the changed object.")


class UserClass(UserFunction):
    """A class, which is called to make an object. Its superclass is found when first needed."""

    is_class = True

    def __init__(
        self,
        body: type,
        namespace: dict[str, Any],
        parent: str = "",
        refusal: str = "",
        Abstract: bool = False,
        Sealed: bool = False,
    ) -> None:
        self.body, self.name, self.__doc__ = body, matlab_name(body.__name__), body.__doc__
        self.__name__, self.__globals__ = self.name, namespace
        self._parent_name, self._refusal = parent, refusal
        self._is_abstract, self._is_sealed = Abstract, Sealed
        self._own_methods: dict[str, Method] = {}
        for method in (x for x in vars(body).values() if isinstance(x, Method)):
            name = method.function.name
            name = name[1:].replace("_", ".", 1) if name[0] == "_" else name  # _get_x is get.x
            method.owner, self._own_methods[name] = self, method
            method.function.name = name if name == self.name else f"{self.name}.{name}"
        self._constructor = self._own_methods.pop(self.name, None)
        self.inputs = self._constructor.function.inputs if self._constructor else ()
        self.parent: UserClass | None = None
        self.ancestry: list[str] = []  # its own name, and then those of its superclasses
        self.properties: dict[str, Property] = {}
        self.methods: dict[str, Method] = {}
        self._inherited: object = None

    @functools.cached_property
    def scope(self) -> Scope:
        return scope_of(self)

    def linked(self, descendants: tuple[str, ...] = ()) -> "UserClass":
        """Gather the members, with those inherited, and again if a superclass has been edited."""
        if self._refusal:
            raise UnsupportedError(self._refusal)
        if self.name in descendants:
            raise MatlabError(f"The class {self.name} inherits from itself.")
        parent = self._find_parent((*descendants, self.name))
        inherited = parent.methods if parent else None
        if self.ancestry and inherited is self._inherited:
            return self
        own_methods = {name: m for name, m in self._own_methods.items() if "." not in name}
        if sealed := [n for n, m in (inherited or {}).items() if m.Sealed and n in own_methods]:
            raise MatlabError(f"{self.name} cannot redefine the sealed method {sealed[0]!r}.")
        rules = (x for x in vars(self.body).values() if isinstance(x, declared))
        self.properties = {x.name: Property(self, x, self._own_methods) for x in rules}
        for name, found in parent.properties.items() if parent else ():
            self.properties.setdefault(name, found)
        self.methods = {**(inherited or {}), **own_methods}
        self.parent, self._inherited, self.scope.defined_class = parent, inherited, self
        self.ancestry = [
            self.name,
            *(parent.ancestry if parent else _OUR_ANCESTORS[self._parent_name]),
        ]
        self.is_handle = "handle" in self.ancestry
        return self

    def _find_parent(self, descendants: tuple[str, ...]) -> "UserClass | None":
        if (name := self._parent_name) in _OUR_ANCESTORS:
            return None
        if name in FUNCTIONS and not class_named(name, self.scope, descendants):
            raise UnsupportedError(f"A class cannot inherit from {name}.")
        if not (parent := class_named(name, self.scope, descendants)):
            raise MatlabError(f"There is no class {name!r} for {self.name} to inherit from.")
        if parent._is_sealed:
            raise MatlabError(f"{self.name} cannot inherit from {name}, which is sealed.")
        return parent

    def admits(self, access: str) -> bool:
        """Whether the running code may use a member of this class that has this access."""
        if access == "public":
            return True
        ws = innermost.get()
        if not (caller := ws and ws._scope.defined_class):
            return False
        is_related = self.name in caller.ancestry or caller.name in self.ancestry
        return is_related if access == "protected" else caller.name == self.name

    @contextlib.contextmanager
    def own_workspace(self) -> Iterator[Workspace]:
        """Run defaults and validators as code of this class."""
        ws = self.scope.workspace(Frame(f"{self.name}.properties", innermost.get()))
        outer = innermost.set(ws)
        try:
            yield ws
        finally:
            innermost.reset(outer)

    def default_object(self) -> UserObject:
        """Return an object on which no constructor has run."""
        values = {name: p.default for name, p in self.properties.items() if p.is_stored}
        return UserObject(self, [Instance(values)])

    def empty(self, *lengths: Any, nargout: int = 1) -> UserObject:
        """MATLAB's ``Layer.empty``."""
        if all(shape := sizes(lengths or [0])):
            raise MatlabError(f"{self.name}.empty needs a size with a 0 in it.")
        return UserObject(self, [], shape)

    def __call__(self, *arguments: Any, nargout: int = 1) -> Any:
        self.linked()
        lacking = [name for name, method in self.methods.items() if method.Abstract]
        lacking += [name for name, found in self.properties.items() if found.rules.Abstract]
        if lacking or self._is_abstract:
            why = f" It does not define: {', '.join(lacking)}." if lacking else ""
            raise MatlabError(
                f"The class {self.name} is abstract, so it has no objects.{why}",
                "MATLAB:class:abstract",
            )
        if nargout > 1:
            raise MatlabError(f"Too many outputs: {self.name} gives 1, not {nargout}.")
        return self.construct(self.default_object(), arguments)

    def construct(self, new: UserObject, arguments: tuple[Any, ...]) -> UserObject:
        """Run the constructors of this class and its superclasses on a new object."""
        constructor = self._constructor
        if not constructor:
            if arguments and not self.parent:
                raise MatlabError(f"Too many inputs: the class {self.name} has no constructor.")
            return self.parent.construct(new, arguments) if self.parent else new
        if len(constructor.function.outputs) != 1:
            raise MatlabError(f"The constructor of {self.name} must have one output, the object.")
        if self.parent and not constructor.calls_parent:
            with self.own_workspace():
                new = self.parent.construct(new, ())
        made = constructor(*arguments, constructing=new)
        if class_of(made) != new._class:
            raise MatlabError(f"The constructor of {self.name} gave a {class_of(made)}.")
        return made

    def static_member(self, attribute: str) -> Any:
        """MATLAB's ``Layer.name``."""
        name = from_attribute(attribute)
        found, method = self.linked().properties.get(name), self.methods.get(name)
        if found and found.rules.Constant:
            return found.read(None)
        if method and method.Static:
            return PendingCall(method)
        if name == "empty":
            return PendingCall(self.empty)
        hint = suggestion(name, {*self.properties, *self.methods} - {name})
        raise MatlabError(
            f"The class {self.name} has no Constant property or Static method {name!r}.{hint}"
        )


def classdef(**settings: Any) -> Callable[[type], UserClass]:
    """Make a Python class, of `declared` properties and of methods, one of MATLAB's."""
    FUNCTIONS.load("properties")  # its module has the methods that all objects share
    namespace = sys._getframe(1).f_globals
    return lambda body: UserClass(body, namespace, **settings)


def class_named(name: str, scope: Scope, descendants: tuple[str, ...] = ()) -> UserClass | None:
    """Return the user's class of this name, if there is one, ready for use."""
    found = scope.class_named(name)
    return found and found.linked(descendants)


def inherited(ws: Workspace, name: str, parent_name: str) -> PendingCall:
    """MATLAB's ``name@Parent``: a superclass's method, or its constructor."""
    kind = ws._scope.defined_class
    if not kind or parent_name not in kind.ancestry[1:]:
        raise MatlabError(f"{name}@{parent_name} is allowed only in a subclass of {parent_name}.")
    parent = class_named(parent_name, ws._scope)

    def construct(*arguments: Any, nargout: int) -> Any:
        new = vars(ws)[to_attribute(name)]
        set_variable(ws, name, new := parent.construct(new, arguments) if parent else new)
        return new if nargout else None

    if ws._frame.name == kind.name and to_attribute(name) in vars(ws):
        return PendingCall(construct)
    if parent and name in parent.methods:
        return PendingCall(parent.methods[name])
    if name in FUNCTIONS:
        return PendingCall(functools.partial(FUNCTIONS["builtin"].call, name))
    raise MatlabError(f"The class {parent_name} has no method {name!r}.")
