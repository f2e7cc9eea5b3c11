"""Cutting a level-5 MAT-file into its variables, and checking them before a library parses them.

The parsers recurse in C and allocate whatever a header asks for, so limits have to come first.
The file is a 128-byte header and then tagged elements: a type, a length and the padded data.
"""

import math
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from nntoolbox.errors import TooBigError
from nntoolbox.files import source as sources
from nntoolbox.files.source import Source

HEADER_BYTES = 128
MAX_DEPTH = 64

_MATRIX, COMPRESSED = 14, 15
_CELL, _STRUCT, _OBJECT, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 5, 16, 17
_LOGICAL, GLOBAL, _COMPLEX = 0x200, 0x400, 0x800


class Element(NamedTuple):
    """One variable, unpacked."""

    name: str
    data: bytes
    is_plain: bool  # free of classdef objects and sparse logical values, which scipy would spoil
    is_complex: bool  # in any part
    is_global: bool


def byte_order(source: Source) -> str:
    """Return ``<`` or ``>``."""
    return "<" if source.data[126:128] == b"IM" else ">"


def elements(source: Source) -> list[Element]:
    """Return the variables of the file. The block that holds classdef objects has no name."""
    order, view = byte_order(source), memoryview(source.data)
    found, unpacked = [], 0
    try:
        for kind, start, stop in _tags(view, HEADER_BYTES, len(view), order):
            if kind == COMPRESSED:
                tag = zlib.decompressobj().decompress(view[start : min(stop, start + 4096)], 8)
                size = 8 + struct.unpack(order + "II", tag)[1]
                unpacked += size
                sources.check_size(source.name, unpacked)
                inflater = zlib.decompressobj()
                data = inflater.decompress(view[start:stop], size + 8)
                if not inflater.eof and len(data) != size:  # MATLAB can leave the end unmarked
                    raise EOFError
            else:
                data = bytes(view[start - 8 : stop])
            found.append(_inspect(data, order, source.name))
    except (EOFError, StopIteration, struct.error, zlib.error, UnicodeError) as error:
        raise source.error("it is a MAT-file that is cut short or damaged.") from error
    return found


def _tags(data: memoryview, start: int, stop: int, order: str) -> Iterator[tuple[int, int, int]]:
    """Yield the type of each element, and where its data start and stop."""
    while start < stop:
        kind, size = struct.unpack_from(order + "II", data, start)
        if kind >> 16:  # a small element packs its type, length and data into eight bytes
            yield kind & 0xFFFF, start + 4, start + 4 + (kind >> 16)
            start += 8
        elif start + 8 + size > stop:
            raise EOFError
        else:
            yield kind, start + 8, start + 8 + size
            start += 8 + size + (0 if kind == COMPRESSED else -size % 8)


def _inspect(data: bytes, order: str, filename: str) -> Element:
    view, name, is_plain, all_flags = memoryview(data), "", True, 0
    pending = [(8, len(data), 0)]
    while pending:
        start, stop, depth = pending.pop()
        check_depth(depth, f"Cannot read '{filename}'")
        flags = struct.unpack_from(order + "I", view, start + 8)[0]
        array_class = flags & 0xFF
        if array_class == _OPAQUE or (array_class == _SPARSE and flags & _LOGICAL):
            is_plain = False
        all_flags |= flags
        if depth and array_class not in (_CELL, _STRUCT, _OBJECT, _FUNCTION, _OPAQUE):
            continue
        parts = _tags(view, start + 16, stop, order)
        if array_class != _OPAQUE:  # which alone has no dimensions
            _, first, last = next(parts)
            dimensions = struct.unpack_from(f"{order}{(last - first) // 4}i", view, first)
            if array_class in (_CELL, _STRUCT, _OBJECT):
                sources.check_size(filename, 8 * math.prod(dimensions))
        _, first, last = next(parts)
        if not depth:
            name = data[first:last].decode("ascii")
        pending += [(a, b, depth + 1) for kind, a, b in parts if kind == _MATRIX and b > a]
    return Element(name, data, is_plain, bool(all_flags & _COMPLEX), bool(all_flags & GLOBAL))


def check_depth(depth: int, failure: str) -> None:
    """Refuse cells and structs that are nested more than `MAX_DEPTH` deep."""
    if depth > MAX_DEPTH:
        raise TooBigError(f"{failure}: cells or structs are nested more than {MAX_DEPTH} deep.")
