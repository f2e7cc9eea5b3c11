"""Assignment deep inside a value, as in ``runs(k).loss(n) = x``, which creates what is missing."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.values import subscripts
from nntoolbox.matlab.values.array import (
    EMPTY,
    Scalar,
    Struct,
    array,
    blank,
    field_data,
    held,
    hold,
    next_place,
    own,
    wrap,
    writable,
)
from nntoolbox.matlab.values.bases import DELETE, Assignable, MatlabError, Opaque, Step, Value
from nntoolbox.matlab.values.blocks import element_of, reaching
from nntoolbox.matlab.values.dtypes import (
    CELL,
    DOUBLE,
    Data,
    class_of,
    flat,
    kind_of,
    nd,
    record,
    shape_of,
    text,
)
from nntoolbox.matlab.values.names import from_attribute

UPDATE = "="  # as a last step, its key is a function that changes the part, given the value


class into:
    """Assign deep inside a value: ``into(s).runs[k].loss = x`` is ``s.runs(k).loss = x``.

    Every attribute is a step of the path, so the path itself is reached only by `_path_of`.
    """

    __slots__ = ("_path",)

    def __init__(self, root: Any, steps: tuple[Step, ...] = (), bracket: str = "(") -> None:
        _set_path(self, (root, steps, bracket))

    def __getattribute__(self, name: str) -> Any:
        if name[0] == "_":
            return object.__getattribute__(self, name)
        root, steps, _ = _path_of(self)
        if name in _BRACKETS:
            return into(root, steps, _BRACKETS[name])
        return into(root, (*steps, (".", from_attribute(name))))

    def __getitem__(self, key: Any) -> "into":
        return into(*_extended(self, key))

    def __setattr__(self, name: str, value: Any) -> None:
        root, steps, _ = _path_of(self)
        assign(root, (*steps, (".", from_attribute(name))), own(value))

    def __setitem__(self, key: Any, value: Any) -> None:
        assign(*_extended(self, key), own(value))

    def __delitem__(self, key: Any) -> None:
        assign(*_extended(self, key), DELETE)


_BRACKETS = {"at": "{", "field_": "."}
_path_of, _set_path = vars(into)["_path"].__get__, vars(into)["_path"].__set__


def _extended(path: into, key: Any) -> tuple[Any, tuple[Step, ...]]:
    root, steps, bracket = _path_of(path)
    return root, (*steps, step_of(bracket, key))


def step_of(bracket: str, key: Any) -> Step:
    is_named = bracket == "." and kind_of(key) != "f"  # a table's variables have numbers
    return bracket, text(key) if is_named else key


def assign(target: Any, steps: Sequence[Step], value: Any) -> None:
    """Change `target` in place, at the end of a path."""
    if isinstance(target, Assignable):
        return target._assign(steps, value)
    (bracket, key), rest = steps[0], steps[1:]
    if type(target) is Struct:
        if bracket == "." and target._data.shape == (1, 1):
            return _assign_element(field_data(target, key), (0, 0), rest, value)
        if bracket == "(" and rest and rest[0][0] == ".":
            place = _slot(target, key)
            return _assign_element(field_data(target, rest[0][1]), place, rest[1:], value)
    if bracket == UPDATE:
        return key(target, value)
    if bracket == "(" and not rest:
        return target.__delitem__(key) if value is DELETE else target.__setitem__(key, value)
    if bracket == "{":
        if not rest:
            return target.at.__setitem__(key, value)
        _become(target, CELL)
        place = _slot(target, key)
        return _assign_element(writable(target), place, rest, value)
    if bracket == ".":
        key, rest = None, steps
    if rest[0][0] != ".":
        raise MatlabError("In an assignment, only a field can follow ( ).")
    if nd(target).dtype == DOUBLE and nd(target).size:
        return Scalar.write_field(nd(target if key is None else target[key]), rest, value)
    _become(target, record([]))
    if key is None and nd(target).size > 1:
        raise MatlabError("A field of a struct array is assigned one element at a time.")
    place = _slot(target, 1 if key is None else key)
    return _assign_element(field_data(target, rest[0][1]), place, rest[1:], value)


def receiver(target: Any, steps: Sequence[Step], value: Any) -> Any:
    """Return what to `assign` into: `target`, unless that is ``[]`` and must hold objects."""
    if isinstance(value, Opaque) and len(steps) == 1 and steps[0][0] == "(":
        is_null = kind_of(target) == "f" and nd(target).shape == (0, 0)
        return value._emptied() if is_null else target
    return target


def assign_each(places: into, outputs: Callable[[int], Any]) -> None:
    """MATLAB's ``[c{:}] = f(x)`` and ``[s.a] = f(x)``, where ``outputs(n)`` asks `f` for n."""
    target, whole_path, _ = _path_of(places)
    (bracket, key), *rest = whole_path
    paths: list[Sequence[Step]] = [whole_path]
    if bracket == "." and (kind_of(target) == "V" or hasattr(type(target), "_elements")):
        bracket, key, rest = "(", subscripts.ALL, [(bracket, key)]
    if bracket != ".":
        marks = _marked(target, key)
        numbers = np.arange(marks.size).reshape(marks.shape, order="F")
        chosen = np.unravel_index(flat(subscripts.read(numbers, key)), marks.shape, order="F")
        paths = [[(bracket, tuple(k)), *rest] for k in (np.transpose(chosen) + 1).tolist()]
    values = outputs(len(paths))
    if not paths and bracket == "{" and values is not None:  # [c{1:0}] = f() keeps an output too
        paths = [[(bracket, 1), *rest]]
    values = values if isinstance(values, tuple | list) else [values]
    if len(values) < len(paths):
        raise MatlabError(f"The left side needs {len(paths)} values, but got {len(values)}.")
    for steps, value in zip(paths, values):
        assign(target, steps, own(value))


def _marked(target: Any, key: Any) -> Data:
    """Return where subscripts point, in an array that has grown to reach them."""
    return subscripts.write(np.zeros(shape_of(target), bool), key, np.ones((1, 1), bool), blank)


def _become(target: Any, dtype: np.dtype[Any]) -> None:
    """Turn ``[]`` into an empty cell or struct."""
    if nd(target).dtype.kind != dtype.kind:
        if nd(target).size:
            wanted = class_of(np.zeros(0, dtype))
            raise MatlabError(f"This assignment needs a {wanted}, but got a {class_of(target)}.")
        hold(target, np.zeros((0, 0), dtype))


def _slot(target: Any, key: Any) -> tuple[int, ...]:
    """Return NumPy's subscripts for one element, growing the array to reach it."""
    if usual := element_of(key, nd(target).shape) or next_place(target, key):
        return usual
    block = reaching(key, nd(target).shape)
    if block and all(span.stop - span.start == 1 for span in block):
        place, needed = tuple(span.start for span in block), tuple(span.stop for span in block)
    else:
        marks = _marked(target, key)
        if marks.sum() != 1:
            raise MatlabError("This assignment needs subscripts that name one element.")
        place, needed = tuple(np.argwhere(marks)[0]), marks.shape
    shape = nd(target).shape
    if len(needed) > len(shape) or any(map(operator.gt, needed, shape)):
        target[needed] = blank((1, 1), nd(target).dtype)
    return place


def _assign_element(slots: Data, place: tuple[int, ...], steps: Sequence[Step], value: Any) -> None:
    if not steps:
        slots[place] = value
        return
    # With the old handle out of the slot, data that nothing else shares are not copied.
    part = slots[place]
    part = held(part._data) if isinstance(part, Value) else array(part)
    part, slots[place] = receiver(part, steps, value), EMPTY
    try:
        assign(part, steps, value)
    finally:
        slots[place] = wrap(part)
