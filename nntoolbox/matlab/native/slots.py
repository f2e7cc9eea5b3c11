"""Where compiled code keeps each variable, and how a value moves between there and a workspace."""

import math
from sys import getrefcount
from typing import Any

import numpy as np

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import EMPTY, SCALAR, Kind, Shape
from nntoolbox.matlab.native import paths
from nntoolbox.matlab.native.paths import Path
from nntoolbox.matlab.native.terms import (
    MOST_STEPS,
    TOO_LARGE,
    Term,
    Writer,
    offset_of,
    stored,
    strides_of,
)
from nntoolbox.matlab.values.array import Scalar, held, writable
from nntoolbox.matlab.values.dtypes import DOUBLE, MAX_ELEMENTS, Data, nd, padded, trimmed
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.native import INTEGER, Number, Pointer

# A slot's states. In the first two, the variable has a value that the slot does not hold.
FOREIGN = 0  # the workspace has it
EMPTIED = 1  # it is [], after a loop of no passes
UNDEFINED = 2
LOADED = 3
NEW_DOUBLE = 4  # the workspace has not yet been given it
NEW_LOGICAL = 5

_MOST_IN_FRAME = 2048  # a larger array is used where it lies, and not copied
_FIRST_ROOM = 128  # elements, for an array that starts to grow


class Frame:
    """The memory of a compiled function, as doubles and as integers."""

    def __init__(self, size: int) -> None:
        self.array = np.zeros(size)
        self.address = self.array.ctypes.data
        self.doubles: Any = self.array.data
        self.integers: Any = self.array.view(np.int64).data


def slot_for(code: Writer, path: Path, kind: Kind, is_indexed: bool) -> "Slot":
    """Return the place for a variable that takes values of this kind."""
    if kind.or_empty or not kinds.is_known(kind.shape):
        return Strided(code, path, kind, is_indexed)
    is_small = 0 < kinds.count_of(kind.shape) <= _MOST_IN_FRAME
    return Fixed(code, path, kind) if is_small else Strided(code, path, kind, is_indexed)


class Slot:
    """One variable. Logicals are kept as the doubles 0 and 1."""

    is_written_in_place = False

    def __init__(self, code: Writer, path: Path, kind: Kind) -> None:
        self.code, self.path, self.kind = code, path, kind
        self.state = code.allocate(1, INTEGER)
        self.is_variable = len(path) == 1 and not paths.is_local(path)  # and not a part of one
        self._attribute = to_attribute(path[0]) if self.is_variable else None

    # Writing code

    def layout(self, shape: Shape) -> tuple[Pointer, Shape, list[Number]]:
        """Return the address, the shape and the strides, given what is known of the shape."""
        raise NotImplementedError

    def read(self, shape: Shape, class_name: str) -> Term:
        raise NotImplementedError

    def assign(self, value: Term) -> None:
        """Take a value that is a scalar, or that has been copied."""
        raise NotImplementedError

    def mark(self, class_name: str) -> None:
        self.state[0] = NEW_LOGICAL if class_name == "logical" else NEW_DOUBLE

    def clear(self) -> None:
        self.state[0] = UNDEFINED

    # Running

    def attach(self, frame: Frame) -> None:
        self.frame = frame

    def found_in(self, ws: Any) -> Any:
        return (
            ws.__dict__.get(self._attribute) if self._attribute else paths.value_at(ws, self.path)
        )

    def _put(self, ws: Any, value: Any) -> None:
        if self._attribute:
            setattr(ws, self._attribute, value)
        else:
            paths.put(ws, self.path, value)

    def load(self, ws: Any) -> None:
        """Take the workspace's value, which fits."""
        raise NotImplementedError

    def load_nothing(self, state: int) -> None:
        self.frame.integers[self.state.offset] = state

    def store(self, ws: Any) -> None:
        """Give the workspace the value, if it is new."""
        integers = self.frame.integers
        if (state := integers[self.state.offset]) > LOADED:
            if (value := self.value(state == NEW_LOGICAL)) is not None:
                self._put(ws, value)
            integers[self.state.offset] = LOADED
        elif state == EMPTIED:
            self._put(ws, held(np.zeros((0, 0))))
            self.load_nothing(FOREIGN)

    def value(self, is_logical: bool) -> Any:
        """Return the value for a script, or None if the workspace's own was changed in place."""
        raise NotImplementedError

    def release(self) -> None:
        """Let go of the workspace's array, so that a write to it needs no copy."""


class Fixed(Slot):
    """A small array of one shape, kept in the frame."""

    def __init__(self, code: Writer, path: Path, kind: Kind) -> None:
        super().__init__(code, path, kind)
        self._count = kinds.count_of(kind.shape)
        self._data = code.allocate(self._count)

    def layout(self, shape: Shape) -> tuple[Pointer, Shape, list[Number]]:
        return self._data, self.kind.shape, strides_of(self.kind.shape)

    def read(self, shape: Shape, class_name: str) -> Term:
        return stored(self._data, self.kind.shape, class_name)

    def assign(self, value: Term) -> None:
        if value.dense is None:
            self._data[0] = value.at((0, 0))
        else:
            self.code.copy(self._data, value.dense, self._count)
        self.mark(value.class_name)

    def attach(self, frame: Frame) -> None:
        super().attach(frame)
        elements = frame.array[self._data.offset :][: self._count]
        self._view = elements.reshape(self.kind.shape, order="F")

    def load(self, ws: Any) -> None:
        if isinstance(value := self.found_in(ws), float):
            self.frame.doubles[self._data.offset] = value
        else:
            self._view[...] = nd(value)
        self.frame.integers[self.state.offset] = LOADED

    def value(self, is_logical: bool) -> Any:
        if self._count == 1 and not is_logical:
            return Scalar(self.frame.doubles[self._data.offset])
        return held(self._view.astype(bool if is_logical else DOUBLE))


class Strided(Slot):
    """An array that is large or changes size. The frame has its address, lengths and strides.

    Its elements are in the workspace's own array, or after a whole assignment in the frame, or
    after growth in a buffer that has room to spare, filled with zeros.
    """

    def __init__(self, code: Writer, path: Path, kind: Kind, is_indexed: bool) -> None:
        super().__init__(code, path, kind)
        self.is_written_in_place = is_indexed
        self._rank = rank = len(kind.shape)
        self._address = code.allocate(1, INTEGER)
        self._lengths, self._strides, self._room, self._wanted = (
            code.allocate(rank, INTEGER) for _ in range(4)
        )
        self._in_frame = code.allocate(MOST_STEPS)
        self._memory: Any = None  # the array at that address, unless it is in the frame
        self._is_workspaces = False
        self._lent: Data | None = None  # the view of the buffer that the workspace was given
        self._owners: tuple[int, int] | None = None  # how many had the two, just after that

    def layout(self, shape: Shape) -> tuple[Pointer, Shape, list[Number]]:
        lengths = tuple(self._lengths[k] if n is None else n for k, n in enumerate(shape))
        strides = [0 if n == 1 else self._strides[k] for k, n in enumerate(shape)]
        return self._address.pointer_at(0), lengths, strides

    def read(self, shape: Shape, class_name: str) -> Term:
        data, lengths, strides = self.layout(shape)
        return self.code.lazy(lengths, lambda i: data[offset_of(i, strides)], class_name, True)

    def assign(self, value: Term) -> None:
        if value.shape == EMPTY:
            self._empty()
        else:
            if value.dense is None:
                self._in_frame[0] = value.at((0, 0))
            else:
                self.code.copy(self._in_frame, value.dense, value.size)
            self._place_in_frame(value.shape, value.shape)
        self.mark(value.class_name)

    def clear(self) -> None:
        super().clear()
        self._empty()

    def _empty(self) -> None:
        """Make it [], with room to grow a little, since a loop may do both in each pass."""
        shape = self.kind.shape
        spare = _FIRST_ROOM // (math.prod(n for n in shape if n) or 1)
        room = tuple(int(spare ** (1 / shape.count(None))) if n is None else n for n in shape)
        room = room if 0 < math.prod(room) <= _FIRST_ROOM else EMPTY
        self.code.copy(self._in_frame, self.code.pointer_to(np.zeros(_FIRST_ROOM)), math.prod(room))
        self._place_in_frame(EMPTY, room)

    def _place_in_frame(self, shape: Shape, room: Shape) -> None:
        shape, room = kinds.padded(shape, self._rank), kinds.padded(room, self._rank)
        self._address.of("ptr")[0] = self._in_frame
        for k, stride in enumerate(strides_of(room)):
            self._lengths[k], self._strides[k], self._room[k] = shape[k], stride, room[k]

    def grow(self, shape: Shape, reaches: Shape) -> None:
        """Lengthen the array, which has this shape now, until it has these reaches."""
        code = self.code
        short = [k for k, (n, reach) in enumerate(zip(shape, reaches)) if n is not reach]
        is_short: Number = False
        for k in short:
            is_short = is_short | (reaches[k] > shape[k])
        with code.when(is_short):
            lengths = [*kinds.padded(shape, self._rank)]
            lacks_room: Number = False
            for k in short:
                lengths[k] = code.larger(reaches[k], shape[k])
                lacks_room = lacks_room | (self._room[k] < lengths[k])
            with code.when(lacks_room):
                for k, length in enumerate(lengths):
                    self._wanted[k] = length
                code.guard(code.call_python(self._make_room) > 0, TOO_LARGE)
            for k in short:
                self._lengths[k] = lengths[k]

    def _cells(self, first: Pointer) -> list[int]:
        return self.frame.integers[first.offset : first.offset + self._rank].tolist()

    def _is_in_frame(self) -> bool:
        address = self.frame.address + 8 * self._in_frame.offset
        return self.frame.integers[self._address.offset] == address

    def _view(self) -> Data:
        shape = self._cells(self._lengths)
        if 0 in shape:
            return np.zeros(shape)
        memory = self._memory
        if self._is_in_frame():
            room = self._cells(self._room)
            memory = self.frame.array[self._in_frame.offset :][: math.prod(room)]
            memory = memory.reshape(room, order="F")
        return memory[tuple(map(slice, shape))]

    def _point_at(self, memory: Data, shape: Shape) -> None:
        integers, self._memory = self.frame.integers, memory
        integers[self._address.offset] = memory.ctypes.data
        for k in range(self._rank):
            integers[self._lengths.offset + k] = shape[k]
            integers[self._strides.offset + k] = memory.strides[k] // 8
            integers[self._room.offset + k] = memory.shape[k]

    def _make_room(self) -> int:
        wanted, old = self._cells(self._wanted), self._view()
        if math.prod(wanted) > MAX_ELEMENTS:
            return 0
        room = self._cells(self._room)
        for k, length in enumerate(wanted):
            if length > room[k]:  # doubling makes growth linear in time
                is_vector = length > 1 and length == math.prod(wanted)
                room[k] = max(length, 2 * room[k], _FIRST_ROOM if is_vector else 0)
        buffer = np.zeros(room, order="F")
        buffer[tuple(map(slice, old.shape))] = old
        self._point_at(buffer, old.shape)
        self._is_workspaces, self._lent = False, None
        return 1

    def _count_owners(self) -> tuple[int, int]:
        return getrefcount(self._lent), getrefcount(self._memory)

    def load(self, ws: Any) -> None:
        value = self.found_in(ws)
        self.frame.integers[self.state.offset] = LOADED
        self._is_workspaces = not isinstance(value, float) and nd(value).dtype == DOUBLE
        if self._is_workspaces and self.is_written_in_place:
            del value  # which would count as an owner
            handle = self.found_in(ws) if self._attribute else paths.own_at(ws, self.path)
            if handle._data is self._lent and self._count_owners() == self._owners:
                self._is_workspaces = False
                return self._point_at(self._memory, kinds.padded(nd(handle).shape, self._rank))
            data = writable(handle)
        else:
            data = nd(value).astype(DOUBLE, copy=False)
        self._lent = None
        data = padded(data, self._rank)
        return self._point_at(data, data.shape)

    def load_nothing(self, state: int) -> None:
        super().load_nothing(state)
        self._is_workspaces, self._lent = False, None
        integers = self.frame.integers
        for k in range(self._rank):
            integers[self._lengths.offset + k] = integers[self._room.offset + k] = int(k > 1)

    def value(self, is_logical: bool) -> Any:
        is_in_frame = self._is_in_frame()
        if self._is_workspaces and not is_in_frame:
            return None
        data = trimmed(self._view())
        if data.shape == SCALAR and not is_logical:
            return Scalar(data.item())
        if is_in_frame or is_logical or not data.size:
            return held(data.astype(bool if is_logical else DOUBLE))
        self._lent, self._owners = data, None
        return held(data)

    def store(self, ws: Any) -> None:
        super().store(ws)
        self._owners = self._owners or self._count_owners()

    def release(self) -> None:
        if self._is_workspaces:
            self._memory = None
