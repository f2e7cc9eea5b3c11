"""How MATLAB displays a value, with ``disp`` or when a semicolon is left out."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.fields import listing
from nntoolbox.matlab.values.array import Indexed, fields_of, spread
from nntoolbox.matlab.values.bases import Opaque, Unassigned, method_for
from nntoolbox.matlab.values.dtypes import Data, class_of, nd, number_text, rows_of, shape_of
from nntoolbox.state import owned

WIDTH = 80


class Format:
    """What the ``format`` command has chosen."""

    long: bool = False
    style: str = ""  # "g" or "e"
    compact: bool = False


def _entry(x: float, pattern: str) -> str:
    return number_text(x) if x == 0 or not math.isfinite(x) else format(x, pattern)


def _number_layout(data: Data) -> tuple[str, int, int]:
    """Return the format of each number, the width of a column, and a common power of ten."""
    chosen = owned(Format)
    finite = np.abs(data[np.isfinite(data)].astype(float))
    largest = finite.max(initial=0)
    decimals = 4 if not chosen.long else 7 if data.dtype == np.float32 else 15
    if data.dtype.kind != "f" or (largest < 1e9 and not (finite % 1).any()):
        digits = len(f"{largest:.0f}")
        if data.dtype.kind != "f":
            return "d", digits + 3 - (data.dtype.kind != "b" and digits > 2), 0
        return ".0f", 6 if digits < 4 else 12, 0
    if chosen.style == "g":
        return (".15g", 26, 0) if chosen.long else (".5g", 13, 0)
    is_plain = 0.001 <= largest < (100 if chosen.long else 1000)
    if chosen.style == "e" or (data.size == 1 and not is_plain):
        return f".{decimals}e", decimals + 9 + 2 * chosen.long, 0
    exponent = 0 if is_plain else math.floor(math.log10(largest)) + (largest < 1)
    return f".{decimals}f", decimals + 6 - chosen.long, exponent


def _number_lines(data: Data) -> list[str]:
    if data.dtype.kind == "c":
        return _columns(
            [
                [f"{z.real:.4f} {'+-'[z.imag < 0]} {abs(z.imag):.4f}i" for z in row]
                for row in data.tolist()
            ],
            19,
        )
    pattern, width, exponent = _number_layout(data)
    scaled = (data * 1 if pattern == "d" else data / 10.0**exponent).tolist()
    heading = [f"   1.0e{exponent:+03d} *", ""] if exponent else []
    return heading + _columns([[_entry(x, pattern) for x in row] for row in scaled], width)


def _columns(entries: Sequence[Sequence[str]], width: int | list[int]) -> list[str]:
    """Lay out a table, in as many blocks of columns as the window needs."""
    count, lines, first = len(entries[0]), [], 0
    widths = [width] * count if isinstance(width, int) else width
    while first < count:
        ends = itertools.accumulate(widths[first : first + WIDTH])
        last = first + max(sum(end <= WIDTH for end in ends), 1)
        if last - first < count:
            title = f"Columns {first + 1} through {last}" if last > first + 1 else f"Column {last}"
            lines += [""] * bool(first) + ["  " + title, ""]
        block = range(first, last)
        lines += ["".join(f" {row[k]}".rjust(widths[k]) for k in block) for row in entries]
        first = last
    return lines


def _summary(value: Any) -> str:
    """Describe a field or a cell's element on one line."""
    shape, name = shape_of(value), class_of(value)
    if name == "function_handle":
        return repr(value)
    if name == "char" and shape[0] <= 1:
        return "'" + "".join(rows_of(nd(value))) + "'"
    if name == "string" and shape == (1, 1):
        return f'"{nd(value).item()}"'
    if name in ("double", "logical") and shape == (0, 0):
        return "[]"
    if name in ("double", "logical") and len(shape) == 2 and shape[0] == 1 and 0 < shape[1] <= 10:
        entries = [_number_lines(x.reshape(1, 1))[0].strip() for x in nd(value)[0]]
        return entries[0] if len(entries) == 1 else f"[{' '.join(entries)}]"
    return f"{{{shape_text(shape)} cell}}" if name == "cell" else f"[{shape_text(shape)} {name}]"


def _element(value: Any) -> str:
    summary = _summary(value)
    if summary[0] in "[{" and "×" in summary:
        return "{" + summary[1:-1] + "}"
    return "{" + (summary if summary[0] in "['@" else f"[{summary}]") + "}"


def aligned(entries: Sequence[str]) -> list[str]:
    """Make a column of strings or of a cell's elements equally wide, with braces at its edges."""
    width = max(map(len, entries))

    def widened(entry: str) -> str:
        gap = " " * (width - len(entry))
        if entry.startswith("{["):
            return "{[" + gap + entry[2:]
        return entry[:-1] + gap + "}" if entry.startswith("{") else entry + gap

    return [*map(widened, entries)]


def _lines(data: Data) -> list[str]:
    kind = data.dtype.kind
    if kind == "V":
        if data.size == 1:
            return [listing({name: _summary(data[name].item()) for name in fields_of(data)})]
        title = f"  {shape_text(data.shape)} struct array with fields:"
        return [title, "", *(f"    {name}" for name in fields_of(data))]
    if not data.size:
        return []
    if data.ndim > 2:
        lines = []
        for page in np.ndindex(data.shape[:1:-1]):
            label = ",".join(str(k + 1) for k in page[::-1])
            lines += [f"(:,:,{label}) =", "", *_lines(data[:, :, *page[::-1]]), ""]
        return lines[:-1]
    if kind == "U":
        return rows_of(data)
    if kind in "OT":
        columns = [[_element(x) if kind == "O" else f'"{x}"' for x in column] for column in data.T]
        rows = [*zip(*map(aligned, columns))]
        return _columns(rows, [4 + len(entry) for entry in rows[0]])
    return _number_lines(data)


def described(value: Any) -> str:
    """Return the text that ``disp`` prints."""
    if isinstance(value, Opaque):
        return repr(value)
    data = nd(value)
    return data.item() if data.dtype.kind == "T" and data.size == 1 else "\n".join(_lines(data))


def _body(value: Any) -> str:
    shape, name = shape_of(value), class_of(value)
    if isinstance(value, Opaque):
        is_table = name == "table" and all(shape)
        return f"  {shape_text(shape)} table\n\n" * is_table + repr(value)
    if name in ("char", "string") and shape[0] == 1 and (name == "char" or shape == (1, 1)):
        return "    " + _summary(value)
    if not math.prod(shape):
        is_null = shape == (0, 0) and name == "double"
        return "     []" if is_null else f"  {shape_text(shape)} empty {name} array"
    if name in ("double", "single") or (name == "struct" and shape != (1, 1)):
        return described(value)
    if name == "struct":
        return "  struct with fields:\n\n" + described(value)
    title = name if shape == (1, 1) and name != "cell" else f"{shape_text(shape)} {name} array"
    return f"  {title}\n\n{described(value)}"


def show(name: str, value: Any) -> None:
    """Display a value as MATLAB does when a statement has no semicolon."""
    for item in () if value is None or type(value) is Unassigned else spread([value]):
        if method := method_for("display", [item]):
            method(item, nargout=0)
            continue
        if method := method_for("disp", [item]):
            print(f"{name} =" if owned(Format).compact else f"\n{name} =\n")
            method(item, nargout=0)
            continue
        shown = f"\n{name} =\n\n{_body(item)}\n"
        print(shown.replace("\n\n", "\n").strip("\n") if owned(Format).compact else shown)


Indexed._describe = staticmethod(described)
