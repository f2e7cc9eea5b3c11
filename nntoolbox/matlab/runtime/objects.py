"""Objects of the user's classes, and arrays of them."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import suggestion
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.storable import identity_of
from nntoolbox.matlab.values.array import (
    EMPTY,
    array,
    cell_of,
    contents,
    fields_of,
    held,
    own,
    struct_of,
)
from nntoolbox.matlab.values.bases import DELETE, CommaList, MatlabError, Opaque, PendingCall, Step
from nntoolbox.matlab.values.display import described
from nntoolbox.matlab.values.dtypes import class_of, flat, nd, shape_of, text
from nntoolbox.matlab.values.handles import Function
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.names import from_attribute
from nntoolbox.matlab.values.nested_assignment import assign, receiver


class Instance:
    """The values of one object's properties. All copies of a handle have the same instance."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values, self.is_deleted = values, False

    def copy(self) -> "Instance":
        return Instance(self.values.copy())


class UserObject(Opaque):
    """An array of objects of one `UserClass`, which most often has a single element."""

    __slots__ = ("_instances", "_kind", "_shape")

    def __init__(
        self, kind: Any, instances: list[Instance], shape: tuple[int, ...] = (1, 1)
    ) -> None:
        self._kind, self._instances, self._shape = kind, instances, shape

    @property
    def _class(self) -> str:  # type: ignore[override]
        return self._kind.name

    @property
    def _is_handle(self) -> bool:  # type: ignore[override]
        return self._kind.is_handle

    def _size(self) -> tuple[int, ...]:
        return self._shape

    def _copy(self) -> "UserObject":
        kind, instances = self._kind, self._instances
        copies = instances if kind.is_handle else [instance.copy() for instance in instances]
        return UserObject(kind, copies, self._shape)

    def _emptied(self) -> "UserObject":
        return UserObject(self._kind, [], (0, 0))

    def _method(self, name: str) -> Function | None:
        method = self._kind.methods.get(name)
        return method if method and not method.Static else self._methods.get(name)

    def _names(self) -> list[str]:
        return [name for name, found in self._kind.properties.items() if found.is_listed]

    def _content(self) -> Any:
        """Return what ``isequal`` compares."""
        return cell_of([struct_of(instance.values) for instance in self._instances], self._shape)

    def _stored(self) -> dict[str, Any]:
        if self._shape != (1, 1):
            return {"name": self._class, "elements": cell_of(self._elements(), self._shape)}
        known = self._kind.properties
        kept = {name: x for name, x in self._values().items() if not known[name].rules.Transient}
        identity = {"identity": identity_of(self._instances[0])} if self._is_handle else {}
        return {"name": self._class, "properties": struct_of(kept)} | identity

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> Any:
        """A file only names the class, which must be on the path. No constructor is run."""
        if not (kind := current().workspace._scope.class_named(text(fields["name"]))):
            raise MatlabError(f"the class file {text(fields['name'])}.m is not on the path.")
        if "elements" in fields:
            none = kind.linked().empty()
            instances = [none._alike(x)._instances[0] for x in contents(fields["elements"])]
            return cls(kind, instances, shape_of(fields["elements"]))
        restored, saved = kind.linked().default_object(), nd(fields["properties"])
        for name in restored._values().keys() & fields_of(saved):
            restored._values()[name] = saved[name].item()
        return restored

    # As an array

    @property
    def _codes(self) -> Any:
        """The elements' numbers, which ordinary subscripts and functions can rearrange."""
        return held(np.arange(1.0, len(self._instances) + 1).reshape(self._shape, order="F"))

    def _with(self, codes: Any, more: Sequence[Instance] = ()) -> "UserObject":
        """Return the elements of these numbers. A 0 is a gap, which a default object fills."""
        pool, numbers = [*self._instances, *more], flat(nd(codes)).astype(int).tolist()
        filler = self._filler() if 0 in numbers else Instance({})
        chosen = [pool[k - 1] if k else filler.copy() for k in numbers]
        return UserObject(self._kind, chosen, nd(codes).shape)

    def _filler(self) -> Instance:
        try:
            return self._kind()._instances[0]
        except MatlabError as error:
            raise MatlabError(
                f"To fill the gaps in the array, {self._class} is called with no inputs. {error}"
            ) from error

    def _alike(self, other: Any) -> "UserObject":
        if class_of(other) != self._class:
            raise MatlabError(
                f"An array of {self._class} objects cannot hold a {class_of(other)}. "
                "Use a cell, with { }."
            )
        return other._copy()

    def _joined(self, values: Sequence[Any], axis: int) -> "UserObject":
        instances: list[Instance] = []
        codes = []
        for part in map(self._alike, values):
            codes.append(part._codes + len(instances))
            instances += part._instances
        return self._emptied()._with(joined(codes, axis), instances)

    def _elements(self) -> list["UserObject"]:
        return [UserObject(self._kind, [instance]) for instance in self._instances]

    def __getitem__(self, key: Any) -> "UserObject":
        if isinstance(key, int | float) and key % 1 == 0 and 1 <= key <= len(self._instances):
            return UserObject(self._kind, [self._instances[int(key) - 1]])
        return self._with(self._codes[key])

    def _put(self, key: Any, value: Any) -> None:
        codes, more = self._codes, []
        if value is DELETE:
            del codes[key]
        else:
            more = self._alike(value)._instances
            codes[key] = value._codes + len(self._instances)
        changed = self._with(codes, more)._copy()
        self._instances, self._shape = changed._instances, changed._shape

    # Properties

    def __getattr__(self, attribute: str) -> Any:
        if attribute[0] == "_":
            raise AttributeError(attribute)
        name = from_attribute(attribute) if attribute[-1] == "_" else attribute
        if found := self._kind.properties.get(name):
            if len(self._instances) == 1:
                return found.read(self)
            return CommaList([found.read(element) for element in self._elements()])
        if method := self._method(name):
            return PendingCall(functools.partial(method, self))
        if method := self._kind.methods.get(name):  # a static one
            return PendingCall(method)
        if name == "at":
            raise MatlabError(f"Braces need a cell, but got a {self._class}.")
        hint = suggestion(name, [*self._kind.properties, *self._kind.methods])
        raise MatlabError(
            f"The class {self._class} has no property or method {name!r}.{hint}",
            "MATLAB:noSuchMethodOrField",
        )

    def _values(self) -> dict[str, Any]:
        """Return what this one object stores."""
        if self._instances[0].is_deleted:
            raise MatlabError("Invalid or deleted object.", "MATLAB:class:InvalidHandle")
        return self._instances[0].values

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, key), rest = steps[0], steps[1:]
        if bracket == "{":
            raise MatlabError(f"Braces need a cell, but got a {self._class}.")
        if bracket == "(" and rest:
            return self._element_to_change(key)._assign(rest, value)
        if bracket == "(":
            return self._put(key, value)
        if len(self._instances) != 1:
            raise MatlabError("A property of an array of objects is assigned one object at a time.")
        if not (found := self._kind.properties.get(key)):
            hint = suggestion(key, self._kind.properties)
            raise MatlabError(
                f"The class {self._class} has no property {key!r}.{hint}",
                "MATLAB:noPublicFieldForClass",
            )
        if rest:
            return self._assign_part(found, rest, value)
        return found.write(self, value)

    def _element_to_change(self, key: Any) -> "UserObject":
        try:
            return self[key]
        except MatlabError:  # it lies past the end
            self._put(key, UserObject(self._kind, [self._filler()]))
            return self[key]

    def _assign_part(self, found: Any, steps: Sequence[Step], value: Any) -> None:
        part = receiver(array(found.read(self)), steps, value)
        is_through_handle = isinstance(part, Opaque) and part._is_handle
        if is_through_handle and (type(part) is not UserObject or "." in dict(steps)):
            assign(part, steps, value)  # the property still holds the same handle
        elif found.is_plain and found.may_write():
            # With the old value out of the way, data that nothing else shares are not copied.
            values = self._values()
            values[found.name] = EMPTY
            try:
                assign(part, steps, value)
            finally:
                values[found.name] = own(part)
        else:
            assign(part, steps, value)
            found.write(self, own(part))

    def __bool__(self) -> bool:
        if not (as_logical := self._method("logical")):
            raise MatlabError(f"A {self._class} is neither true nor false.")
        return bool(as_logical(self))

    def __repr__(self) -> str:
        is_one, names = math.prod(self._shape) == 1, self._names()
        title = self._class if is_one else f"{shape_text(self._shape)} {self._class} array"
        if is_one and self._instances[0].is_deleted:
            return f"  handle to deleted {title}"
        if not names:
            return f"  {title} with no properties."
        if not is_one:
            return "\n    ".join([f"  {title} with properties:\n", *names])
        values = {name: self._kind.properties[name].read(self) for name in names}
        return f"  {title} with properties:\n\n{described(struct_of(values))}"
