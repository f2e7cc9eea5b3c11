"""Subscripts, fields and the contents of cells."""

from dataclasses import replace
from typing import NamedTuple

from nntoolbox import fields
from nntoolbox.matlab.emit.code import ATOM, Code, call
from nntoolbox.matlab.kinds import SCALAR
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.model.net import Network
from nntoolbox.porter.checking.positions import RECORD_POSITIONS
from nntoolbox.porter.plain.context import BORROWED, Context
from nntoolbox.porter.plain.terms import (
    COLUMN,
    MATRIX,
    ROW,
    Refused,
    Term,
    as_count,
    as_index,
    count_of,
    flattened,
    length_of,
    moved,
    with_ndim,
)

_MANY = 20  # a fixed count below this is taken to be of inputs, and not of samples
_NETWORK_FIELDS = (*dir(Network), "transferFcn", "initFcn", "processFcns", "showWindow")


class Subscript(NamedTuple):
    """One subscript in Python. It has 0 dimensions if it picks one element."""

    code: str
    ndim: int
    term: Term | None = None  # counted from 1; a slice has its last position
    is_slice: bool = False

    @property
    def is_mask(self) -> bool:
        return self.term is not None and self.term.type == "bool"


def subscripts(w: Context, base: Term, nodes: list[Node]) -> list[Subscript]:
    found = []
    for axis, node in enumerate(nodes):
        w.ends.append(
            lambda axis=axis: count_of(base) if len(nodes) == 1 else length_of(base, axis)
        )
        try:
            found.append(_subscript(w, node))
            _guard_length(w, node, found[-1])
        finally:
            w.ends.pop()
    return found


def _guard_length(w: Context, node: Node, subscript: Subscript) -> None:
    """A slice stops at the end in silence, so a fixed count of a file's samples is asserted."""
    last = subscript.term
    if not (last and isinstance(node, tree.Range) and last.ndim == 0 and w.program.reads_files):
        return
    variable = w.program.variable.get(node.last)
    values = [w.program.value_set(x)[0] for x in variable.sets] if variable else [node.last]
    is_fixed = len(values) == 1 and isinstance(values[0], tree.Number)
    if is_fixed and int(float(values[0].text)) >= _MANY and w.before is not None:  # type: ignore[union-attr]
        w.guard(f"{w.ends[-1]().value} >= {last.value}", "at least this many samples")


def _position(term: Term) -> str:
    """Write one position from 0, or from the end."""
    return str(term.shift - 1) if term.is_end and term.shift <= 0 else as_index(term).value


def _subscript(w: Context, node: Node) -> Subscript:
    if isinstance(node, tree.Colon):
        return Subscript(":", 1, is_slice=True)
    term = w.term(node)
    name, found = tree.as_call(node) or ("", [])
    if name == "find" and len(found) == 1:  # the mask itself will do
        mask = w.term(found[0]) if w.is_pure(term.code) else term
        term = mask if (mask.type, mask.ndim) == ("bool", 1) and not term.is_one else term
    if term.span and isinstance(node, tree.Range):
        first, step, last = term.span
        stride = "" if step.constant == 1 else f":{step.value}"
        if (step.constant or 1) > 0:
            start = "" if first.constant == 1 else _position(first)
            stop = str(last.shift or "") if last.is_end and last.shift <= 0 else last.value
            return Subscript(f"{start}:{stop}{stride}", 1, last, is_slice=True)
        if last.constant == 1:
            start = "" if first.is_end and not first.shift else _position(first)
            return Subscript(f"{start}:{stride}", 1, first, is_slice=True)
    if term.type == "bool":
        mask = with_ndim(term, max(term.ndim, 1))
        return Subscript(mask.value, mask.ndim, mask)
    return Subscript(as_index(term).listed if term.ndim else _position(term), term.ndim, term)


def along_vector(base: Term, found: list[Subscript]) -> list[Subscript]:
    """Leave out the subscript for the dimension that a 1-D array or a list does not have."""
    if len(found) != 2 or base.ndim > 1 or base.type == "cell":
        return found
    is_column = base.shape[1] == 1 != base.shape[0]
    if base.shape == SCALAR:
        is_column = found[1].code in ("0", ":")
    along, across = found if is_column else found[::-1]
    return [along] if across.is_slice or not across.ndim else found


def key_of(found: list[Subscript], as_rows: bool = True) -> str:
    """Write subscripts that pick every combination of their positions, as MATLAB's do."""
    arrays = [s for s in found if s.ndim and not s.is_slice]
    if any(s.ndim > 1 for s in found) or (
        len(found) > 2 and arrays and not all(s.ndim for s in found)
    ):
        raise Refused("these subscripts")
    if len(arrays) < 2:
        is_row = len(found) == 2 and found[1].code == ":" != found[0].code
        return found[0].code if is_row and as_rows else ", ".join(s.code for s in found)
    if len(arrays) < len(found):
        raise Refused("these subscripts")
    return call("np.ix_", *(s.code for s in found))


def picked(w: Context, base: Term, nodes: list[Node]) -> Term:
    """Return ``base(nodes...)`` for an array."""
    if len(nodes) == 1 and isinstance(nodes[0], tree.Colon):
        return flattened(base)
    found = subscripts(w, base, nodes)
    if not base.ndim and all(s.is_slice or not s.ndim for s in found):
        return base
    base = with_ndim(base, max(base.ndim, 1))
    is_view = all(s.is_slice or not s.ndim for s in found)
    shares = base.shares if is_view else frozenset()
    if len(along := along_vector(base, found)) == 1:
        return replace(_by_one(base, along[0]), shares=shares)
    if len(found) < base.ndim:
        raise Refused("fewer subscripts than dimensions")
    base = with_ndim(base, len(found))
    kept = [axis for axis, s in enumerate(found) if s.ndim]
    if kept and kept[-1] > 1:  # MATLAB keeps the lengths of 1 that come before a longer one
        key = ", ".join(
            s.code + ", None" * (not s.ndim and k < kept[-1]) for k, s in enumerate(found)
        )
        return base.then(
            f"[{key}]", ndim=kept[-1] + 1, shape=(None,) * (kept[-1] + 1), shares=shares
        )
    shape = MATRIX if len(kept) > 1 else (COLUMN, ROW)[kept[0]] if kept else SCALAR
    return base.then(f"[{key_of(found)}]", ndim=len(kept), shape=shape, shares=shares)


def _by_one(base: Term, subscript: Subscript) -> Term:
    index = subscript.term
    if index and subscript.is_mask and index.ndim > 1:
        if index.ndim != base.ndim:
            raise Refused("a mask of another shape")
        unordered = base.then(f"[{index.value}]", ndim=1, shape=COLUMN)
        return base.then(f".T[{index.atom}.T]", ndim=1, shape=COLUMN, unordered=unordered)
    shape = (SCALAR, base.shape, MATRIX)[min(subscript.ndim, 2)]
    if base.ndim > 1 and subscript.ndim == 1:
        shape = COLUMN if index and index.is_column else ROW
    elif subscript.ndim == 1:
        shape = COLUMN if base.is_column else ROW
    source = flattened(base)
    if base.bare and not subscript.ndim and base.code.startswith("np.array("):
        source = base.but(base.bare)
    return source.then(f"[{subscript.code}]", ndim=subscript.ndim, shape=shape)


def place_in(w: Context, base: Term, nodes: list[Node]) -> Subscript:
    """Return the subscript into a list, a cell or text."""
    found = along_vector(base, subscripts(w, base, nodes))
    if len(found) == 1 and (base.type == "cell" or "matrix" not in base.seen.forms):
        return found[0]
    if base.type != "cell":
        raise Refused("these subscripts")
    return Subscript(key_of(found, as_rows=False), max(s.ndim for s in found), is_slice=True)


def part_of_sequence(w: Context, base: Term, node: tree.Index) -> Term:
    """Return ``base(...)`` or ``base{...}`` for a list, a cell or text."""
    place = place_in(w, base, node.arguments)
    code = f"{base.atom}[{place.code}]"
    if node.braces:
        if place.ndim:
            raise Refused("a list of values")
        return content(w, code, node, base)
    if not place.ndim and base.type == "structs":
        return base.but(code, type="struct", shape=SCALAR)
    if not place.ndim and base.type != "text":
        return base.but(f"[{code}]", type="list", shape=SCALAR)
    if place.is_slice or not place.ndim or base.type == "cell":
        return base.but(code)
    if place.is_mask or base.type == "text":
        raise Refused("these subscripts")
    return base.but(f"[{base.atom}[k] for k in {place.code}]")


def content(w: Context, code: str, node: Node, base: Term, shift: int = 0) -> Term:
    """Return what a struct or a cell holds."""
    node = w.program.like(node)
    if w.trace.seen[node].is_list:
        raise Refused("a list of values")
    if base.seen.holds_text and w.trace.seen[node].kind is None:
        return Term(Code(code), "text", shape=ROW)
    term = w.received(code, (node, 0), w.trace.seen[node], shift)
    return replace(term, shares=base.shares | {BORROWED})


def field_code(w: Context, base: Term, node: tree.Field) -> str:
    if isinstance(node.name, Node):
        return f"{base.atom}[{w.term(node.name).code}]"
    return f"{base.atom}.{to_attribute(node.name)}"


def field(w: Context, node: tree.Field) -> Term:
    base = w.term(node.base)
    if base.type == "error" and node.name == "message":
        return Term(call("str", base.code), "text", shape=ROW)
    if base.type != "struct":
        raise Refused("a field of this class of value")
    is_position = base.seen.is_record and str(node.name).lower() in RECORD_POSITIONS
    return content(w, field_code(w, base, node), node, base, int(is_position))


def network_path(w: Context, node: Node) -> tuple[Code, bool] | None:
    """Write a part of a network, if this is one, and say whether it holds positions in data."""
    if not isinstance(node, tree.Field) and not (isinstance(node, tree.Index) and node.braces):
        return None
    if inner := network_path(w, node.base):
        code = inner[0]
    elif isinstance(node, tree.Field) and _is_network(w, node.base):
        code = w.term(node.base).code.at(ATOM)
    else:
        return None
    if isinstance(node, tree.Index):  # layers count from 1 in Python too
        w.ends.append(lambda: Term(call("len", code), "int"))
        numbers = [as_count(w.term(x)).value for x in node.arguments]
        w.ends.pop()
        return Code(f"{code}[{', '.join(numbers)}]"), False
    if not isinstance(node.name, str):
        raise Refused("a computed field of a network")
    name = fields.spelling(node.name, _NETWORK_FIELDS) or node.name
    return Code(f"{code}.{to_attribute(name)}"), name.lower() in RECORD_POSITIONS


def _is_network(w: Context, node: Node) -> bool:
    variable = w.program.variable.get(node)
    kind = variable.seen.kind if variable else w.trace.seen[node].kind
    return (variable and variable.type == "network") or bool(kind and kind.class_name == "network")


def is_appending(found: Subscript) -> bool:
    """Whether a subscript is ``end + 1``."""
    term = found.term
    return term is not None and term.is_end and not found.ndim and not moved(term, -1).shift
