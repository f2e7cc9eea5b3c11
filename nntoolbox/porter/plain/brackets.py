"""Ranges, and what is joined in brackets or braces."""

from dataclasses import replace

from nntoolbox.matlab import kinds
from nntoolbox.matlab.emit.code import Code, call
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node
from nntoolbox.porter.plain import texts
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.operators import infix
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import (
    COLUMN,
    MATRIX,
    ROW,
    Refused,
    Term,
    as_count,
    counting,
    joined_type,
    numeric,
    vector,
    whole,
    with_ndim,
)

EMPTY = Term(Code("np.array([])"), "float", 1, kinds.EMPTY, items=(), bare=Code("[]"))


def range_of(w: Context, node: tree.Range) -> Term:
    first, last = (with_ndim(w.term(x), 0) for x in (node.first, node.last))
    step = with_ndim(w.term(node.step), 0) if node.step else whole(1)
    is_falling = step.code.startswith("-") or step.seen.least < 0
    if step.seen.least < 0 < step.seen.most or last.code == "np.inf":
        raise Refused("this range")
    if all(map(_is_whole, (first, step))) and (step.constant or not is_falling):
        for term in (first, step) if not isinstance(w.program.parent[node], tree.Index) else ():
            if term.type in ("float", "number") and w.before is not None:
                w.guard(f"{term.atom} % 1 == 0", "a range of whole numbers")
        return counting(as_count(first), as_count(step), as_count(last))
    seen, names = w.trace.seen[node], (n for n in tree.walk(node) if isinstance(n, tree.Name))
    if seen.kind and seen.kind.shape[1] and all(name.id == "pi" for name in names):
        final = seen.least if is_falling else seen.most
        given = float(last.code) if isinstance(node.last, tree.Number) else last.seen.most
        if abs(final - given) < 1e-12:
            count = str(seen.kind.shape[1])
            return Term(call("np.linspace", first.value, last.value, count), "float", 1, ROW)
    # Rounding must not cost the last point.
    margin = Code("1e-9") if abs(step.seen.most) > 1e-6 else infix(Code("1e-6"), "*", step.value)
    stop = infix(last.value, "-" if is_falling and margin == "1e-9" else "+", margin)
    return Term(call("np.arange", first.value, stop, step.value), "float", 1, ROW)


def _is_whole(term: Term) -> bool:
    return term.type in ("int", "bool") or bool(term.seen.kind and term.seen.is_whole)


def brackets(w: Context, node: tree.Brackets) -> Term:
    if node.braces:
        return _cell(w, node)
    if len(node.rows) == len(node.rows[0] if node.rows else ()) == 1:
        return _spread(w, node.rows[0][0], w.trace.seen[node]) or w.term(node.rows[0][0])
    rows = [[term for term in map(w.term, row) if term.items != ()] for row in node.rows]
    rows, items = [*filter(None, rows)], [term for row in rows for term in row]
    if not items:
        return EMPTY
    if all(term.type == "graphic" for term in items):
        return Term(Code(f"[{', '.join(term.code for term in items)}]"), "graphic")
    if any(term.type == "list" for term in items):
        return _lists_joined(rows)
    if any(term.type == "text" for term in items):
        kind = w.trace.seen[node].kind
        if len(rows) > 1 or (kind and kind.class_name == "string"):
            raise Refused("an array of several texts")
        return texts.concatenated(items)
    if len(rows) > 1 and len(rows[0]) > 1 and not any(numeric(term).ndim for term in items):
        bare = Code(f"[{', '.join(vector(row, ROW).listed for row in rows)}{',' * node.tall}]")
        return Term(call("np.array", bare), joined_type(*items), 2, MATRIX, bare=bare)
    return joined([joined(row, 1) for row in rows], 0)


def joined(terms: list[Term], axis: int) -> Term:
    """Return ``[a; b]`` for axis 0, and ``[a, b]`` for axis 1."""
    if len(terms) == 1:
        return terms[0]
    kind, shape = joined_type(*map(numeric, terms)), (COLUMN, ROW)[axis]
    if not any(term.ndim for term in terms):
        return vector(terms, shape)
    many = [term for term in terms if not term.is_one and term.shape != kinds.EMPTY]
    if all(t.ndim < 2 for t in terms) and all(t.is_column == (axis == 0) for t in many):
        if len(terms) == 2 and not terms[1].ndim:
            return Term(call("np.append", terms[0].listed, terms[1].value), kind, 1, shape)
        function = "np.concatenate" if all(term.ndim for term in terms) else "np.hstack"
        return Term(call(function, _sequence(terms)), kind, 1, shape)
    if any(term.ndim > 2 for term in terms):
        raise Refused("joining arrays of more than two dimensions")
    # A 1-D array is a row to vstack, and a column to column_stack.
    terms = [with_ndim(t, 2) if t.ndim == 1 and t.is_column == (axis == 0) else t for t in terms]
    return Term(call(("np.vstack", "np.column_stack")[axis], _sequence(terms)), kind, 2, MATRIX)


def _sequence(terms: list[Term]) -> str:
    return f"[{', '.join(term.value if term.span else term.listed for term in terms)}]"


def _spread(w: Context, node: Node, result: Seen) -> Term | None:
    """Return ``[c{:}]`` or ``[s.name]``, if this is one."""
    if not w.trace.seen[node].is_list:
        return None
    base = w.term(node.base)  # type: ignore[attr-defined]
    if isinstance(node, tree.Field) and isinstance(node.name, str) and base.type == "structs":
        code = f"[each.{node.name} for each in {base.code}]"
    elif isinstance(node, tree.Index) and isinstance(node.arguments[0], tree.Colon):
        code = base.code
    else:
        raise Refused("a list of values")
    return blocks_joined(w, node, code, base.type == "cell", result)


def blocks_joined(w: Context, node: Node, code: str, is_cell: bool, result: Seen) -> Term:
    """Return the elements of a list or a cell, side by side."""
    if not (result.kind and result.kind.is_real):
        raise Refused("a list of values")
    is_flat = kinds.is_vector(result.kind.shape)
    function = "cell2mat" if is_cell else "np.hstack" if is_flat else "np.column_stack"
    return w.received(call(function, code), (node, "joined"), result)


def _cell(w: Context, node: tree.Brackets) -> Term:
    rows = [[w.term(item) for item in row] for row in node.rows]
    items = tuple(term for row in rows for term in row)
    if len(rows) > 1 and len(rows[0]) > 1:
        lines = (", ".join(_in_cell(term) for term in row) for row in rows)
        return Term(
            Code(f"Cell([{', '.join(f'[{line}]' for line in lines)}])"), "cell", shape=MATRIX
        )
    term = Term(Code(f"[{', '.join(map(w.element, items))}]"), "list", items=items)
    return replace(term, shape=COLUMN if len(rows) > 1 else ROW)


def _in_cell(term: Term) -> str:
    return with_ndim(term, 2).value if term.ndim else term.value


def _lists_joined(rows: list[list[Term]]) -> Term:
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        raise Refused("a cell of several rows and columns")
    parts = []
    for term in (term for row in rows for term in row):
        is_written = term.type == "list" and term.items
        parts.append(term.code[1:-1] if is_written else "*" * (term.type == "list") + term.value)
    return Term(Code(f"[{', '.join(parts)}]"), "list", shape=COLUMN if len(rows) > 1 else ROW)
