"""What can be asked of an object, and what functions mean for objects of the user's classes."""

from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library import containers
from nntoolbox.matlab.library.coded_arrays import MOVING, works_on_codes
from nntoolbox.matlab.registry import Gives, builtin, method
from nntoolbox.matlab.runtime.classes import COPYABLE, UserClass, class_named
from nntoolbox.matlab.runtime.objects import UserObject
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.values.array import cell_of, held, struct_of
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.dtypes import Data, class_of, is_text, shape_of, text
from nntoolbox.options import Text


def _class_of(x: Any) -> UserClass | None:
    """Return the user's class that an object has, or that text names."""
    if isinstance(x, UserObject):
        return x._kind
    return class_named(text(x), current().workspace._scope) if is_text(x) else None


def _property_names(x: Any) -> list[str]:
    if kind := _class_of(x):
        return [name for name, found in kind.properties.items() if found.is_listed]
    return list(x._names()) if hasattr(type(x), "_names") else []


def _method_names(x: Any) -> list[str]:
    if not (kind := _class_of(x)):
        return sorted(x._methods) if isinstance(x, Opaque) else []
    listed = (name for name, m in kind.methods.items() if m.Access == "public" and not m.Hidden)
    return sorted([kind.name, *listed])


def _listed(what: str, x: Any, names: list[str], nargout: int) -> Any:
    if nargout:
        return cell_of(names, (len(names), 1))
    title = f"{what} for class {text(x) if is_text(x) else class_of(x)}"
    print("\n    ".join([f"\n{title}:\n", *names]) + "\n" if names else f"No {title.lower()}.")
    return None


@builtin()
def properties(x: Text, *, nargout: int) -> Any:
    """List the public properties of an object, or of a class that is given by its name."""
    return _listed("Properties", x, _property_names(x), nargout)


@builtin(refuses="-full")
def methods(x: Text, *, nargout: int) -> Any:
    """List the public methods of an object, or of a class that is given by its name."""
    return _listed("Methods", x, _method_names(x), nargout)


@builtin()
def isprop(x: Any, name: str) -> Any:
    """Tell whether an object has a property."""
    if isinstance(x, UserObject):
        return np.full(shape_of(x), name in x._kind.properties)
    if isinstance(x, Opaque):
        return name in _property_names(x)
    try:  # a graphics object
        return isinstance(x, float) and x.read_field(x, name) is not None  # type: ignore[attr-defined]
    except MatlabError:
        return False


@builtin(Gives.BOOL)
def ismethod(x: Any, name: str) -> bool:
    """Tell whether an object has a public method."""
    return name in _method_names(x)


@builtin(Gives.ARRAY)
def superclasses(x: Text) -> Any:
    """List the classes that an object's class inherits from."""
    names = kind.ancestry[1:] if (kind := _class_of(x)) else []
    return cell_of(names, (len(names), 1))


works_on_codes(UserObject, MOVING)
storable("object")(UserObject)


@method(UserObject)
def isa(x: UserObject, name: str) -> bool:
    return name in x._kind.ancestry


@method(UserObject)
def isfield(x: UserObject, name: Any) -> bool:
    return False


@method(UserObject)
def struct(*arguments: Any) -> Any:
    if len(arguments) > 1:
        return containers.struct(*arguments)
    first = arguments[0][1]
    with first._kind.own_workspace():
        return struct_of({name: p.read(first) for name, p in first._kind.properties.items()})


def _handles(x: Any, function: str) -> UserObject:
    if not (isinstance(x, UserObject) and x._is_handle):
        raise MatlabError(f"{function} is not defined for a {class_of(x)}, which is no handle.")
    return x


@method(UserObject)
def eq(a: Any, b: Any) -> Any:
    """Two handles are equal if they are the same object."""
    if not all(isinstance(x, UserObject) for x in (a, b)):
        _handles(a if isinstance(a, UserObject) else b, "==")
        return np.zeros(np.broadcast_shapes(shape_of(a), shape_of(b)), bool)
    left, right = (
        np.array([*map(id, _handles(x, "==")._instances)], float).reshape(x._shape, order="F")
        for x in (a, b)
    )
    return held(left) == held(right)


@method(UserObject)
def ne(a: Any, b: Any) -> Data:
    return ~np.asarray(eq(a, b))


@method(UserObject)
def delete(x: Any) -> None:
    for instance in _handles(x, "delete")._instances:
        instance.is_deleted = True


@method(UserObject, "isvalid")
def is_valid(x: Any) -> Data:
    alive = [not instance.is_deleted for instance in _handles(x, "isvalid")._instances]
    return np.array(alive, bool).reshape(x._shape, order="F")


@method(UserObject)
def copy(x: UserObject) -> UserObject:
    if COPYABLE not in x._kind.ancestry:
        raise MatlabError(f"copy needs a class that inherits from {COPYABLE}.")
    if "copyElement" in x._kind.methods:
        raise UnsupportedError("A method named copyElement is not supported in a class.")
    return UserObject(x._kind, [instance.copy() for instance in x._instances], x._shape)
