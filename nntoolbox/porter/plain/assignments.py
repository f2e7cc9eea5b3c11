"""Assignments: to whole variables, to parts, and of several outputs."""

import re

from nntoolbox.matlab.emit.code import ATOM, Code, call
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.porter.plain import calls, growth, subscripts, toolbox
from nntoolbox.porter.plain.brackets import joined
from nntoolbox.porter.plain.context import copied, is_null
from nntoolbox.porter.plain.expressions import Expressions
from nntoolbox.porter.plain.program import Variable
from nntoolbox.porter.plain.subscripts import Subscript, along_vector, is_appending
from nntoolbox.porter.plain.terms import (
    NUMERIC,
    ROW,
    Refused,
    Term,
    as_index,
    as_type,
    flattened,
    layout_of,
    moved,
    numeric,
    with_ndim,
)


def assignment(w: Expressions, statement: tree.Assign) -> list[str]:
    [target, *others], value = statement.targets, statement.value
    if statement.spreads and not isinstance(target, Name):
        raise Refused("assignment to a list of values")
    if others:
        return _several(w, statement)
    variable = w.program.variable[tree.root(target)]
    if (plan := w.lists.get(variable)) and (lines := _to_list(w, plan, statement)):
        return lines
    if isinstance(target, tree.Index) and is_null(value) and not target.braces:
        return _deletion(w, target)
    if isinstance(target, Name) and isinstance(value, tree.Lambda) and variable.type == "function":
        parameters, body = w.anonymous(value)
        return [f"def {w.name(variable)}({', '.join(parameters)}):\n    return {body.value}"]
    lines = put(w, target, w.term(value))
    return [*lines[:-1], _augmented(w, lines[-1], target, value)]


def _augmented(w: Expressions, line: str, target: Node, value: Node) -> str:
    """Write ``x = x + a`` as ``x += a`` for one number. An array's other names would change."""
    left, _, right = line.partition(" = ")
    seen = w.trace.seen[value]
    is_single = not w.program.variable[target].ndim if isinstance(target, Name) else seen.is_scalar
    if not (isinstance(value, tree.Binary) and is_single and w.is_pure(left)):
        return line
    found = re.fullmatch(rf"{re.escape(left)} ([-+*/]) (.+)", right)
    is_outermost = not isinstance(value.left, tree.Binary) and value.operator[-1] in "+-*/"
    return (
        f"{left} {found[1]}= {found[2]}"
        if found and is_outermost and layout_of(seen)[0] != "text"
        else line
    )


def _several(w: Expressions, statement: tree.Assign) -> list[str]:
    targets = statement.targets
    names = [
        w.name(w.program.variable[target])
        if isinstance(target, Name)
        else "_"
        if isinstance(target, tree.Skipped)
        else w.fresh(f"output{k}")
        for k, target in enumerate(targets, 1)
    ]
    terms, code = calls.outputs(w, statement.value, names)
    if len(terms) < len(targets):
        raise Refused("this count of outputs")
    pairs = [(t, term) for t, term in zip(targets, terms) if not isinstance(t, tree.Skipped)]
    if code:
        own = [(t, term.but(term.code, shares=frozenset(), wide=term.wide)) for t, term in pairs]
        fixes = [line for target, term in own for line in put(w, target, term)]
        needed = [line for line in fixes if len(set(line.split(" = "))) > 1]
        return [f"{', '.join(names)} = {code}", *needed]
    lines = [put(w, target, term) for target, term in pairs]
    if any(len(x) > 1 or " = " not in x[0] or ".append(" in x[0] for x in lines):
        return [line for each in lines for line in each]
    lefts, rights = zip(*(line.split(" = ", 1) for [line] in lines))
    common = rights[0].removesuffix("[0]")
    if len(rights) == len(targets) and rights == tuple(
        f"{common}[{k}]" for k in range(len(rights))
    ):
        rights = (common,)
    return [f"{', '.join(lefts)} = {', '.join(rights)}"]


def put(w: Expressions, target: Node, term: Term) -> list[str]:
    """Write the assignment of a value."""
    if isinstance(target, Name):
        variable = w.program.variable[target]
        return [f"{w.name(variable)} = {w.stored(term, variable)}"]
    if path := subscripts.network_path(w, target):
        term = as_index(term) if path[1] else term
        is_vector = term.ndim == 1 and re.search(r"\.b\[[^]]*]$", path[0])
        return [f"{path[0]} = {term.listed if is_vector else toolbox.argument('', term)}"]
    if isinstance(target, tree.Field):
        lines, owner = _owner(w, target.base)
        if owner.type != "struct":
            raise Refused("a field of this class of value")
        return [
            *lines,
            f"{subscripts.field_code(w, owner, target)} = {_contained(w, target, term)}",
        ]
    assert isinstance(target, tree.Index)
    lines, base = _owner(w, target.base, is_struct=False)
    if base.type in ("list", "cell", "structs"):
        return [*lines, *_into_sequence(w, base, target, term)]
    return [*lines, *_into_array(w, numeric(base), target, numeric(term))]


def _contained(w: Expressions, target: Node, term: Term) -> Code:
    """A part of what a struct or a cell holds may be set later, so it must be apart, and floats."""
    variable = w.program.variable[tree.root(target)]
    parents = [w.program.parent[w.program.parent[name]] for name in variable.changes]
    goes_deeper = any(isinstance(x, tree.Index) and not x.braces for x in parents)
    if goes_deeper and term.ndim and term.is_numeric:
        term = term if term.type == "bool" else as_type(term, "float")
        term = copied(term) if term.shares else term
    return w.element(term)


def _owner(w: Expressions, node: Node, is_struct: bool = True) -> tuple[list[str], Term]:
    """Return what an assignment changes a part of, after the lines that make it if it is new."""
    if isinstance(node, Name):
        return [], w.variable(w.program.variable[node])
    if node not in w.trace.growth or not w.trace.growth[node].created:
        if isinstance(node, tree.Index) and not node.braces and is_struct:
            base = w.term(node.base)
            place = subscripts.place_in(w, base, node.arguments)
            if is_appending(place):
                return [f"{base.atom}.append(Struct())"], Term(Code(f"{base.atom}[-1]"), "struct")
        return [], w.term(node)
    if isinstance(node, tree.Field) and isinstance(node.name, str):
        lines, owner = _owner(w, node.base)
        code, (kind, ndim) = (
            f"{owner.atom}.{to_attribute(node.name)}",
            layout_of(w.trace.seen[node]),
        )
        empty = f"np.zeros({(0,) * ndim if ndim > 1 else 0})" if kind in NUMERIC else "[]"
        made = f"{code} = {'Struct()' if kind == 'struct' else empty}"
        if not w.program.loops_around(node):
            lines.append(made)
        elif isinstance(node.base, Name) and not w.program.variable[node.base].sets:
            w.learn(("starts with", w.program.variable[node.base], made))
        else:
            lines.append(f'if "{node.name}" not in {owner.code}:\n    {made}')
        shape = getattr(w.trace.seen[node].kind, "shape", (1, 1))
        kind, ndim = ("float", max(ndim, 1)) if kind in NUMERIC else (kind, 0)
        return lines, Term(Code(code), kind, ndim, shape if shape != (1, 1) else (1, None))
    if isinstance(node, tree.Index) and is_struct and not node.braces:
        lines, base = _owner(w, node.base, is_struct=False)
        place = subscripts.place_in(w, base, node.arguments)
        if place.code.isdigit() and not w.program.loops_around(node):
            lines.append(f"{base.atom}.append(Struct())")
        elif not _is_allocated(w, node.base):
            lines.append(f"if len({base.code}) <= {place.code}:\n    {base.atom}.append(Struct())")
        return lines, Term(Code(f"{base.atom}[{place.code}]"), "struct")
    raise Refused("assignment to a part of something new")


def _is_allocated(w: Expressions, whole: Node) -> bool:
    return ("allocated", w.program.variable.get(whole)) in w.facts


def _grows(w: Expressions, whole: Node) -> bool:
    return whole in w.trace.growth and w.trace.growth[whole].grew and not _is_allocated(w, whole)


def _into_sequence(w: Expressions, base: Term, target: tree.Index, term: Term) -> list[str]:
    place = subscripts.place_in(w, base, target.arguments)
    if not target.braces and term.type != "struct":
        if len(term.items or ()) != 1 or term.type != "list":
            raise Refused("assignment to several cells")
        term = (term.items or ())[0]
    code: str = _contained(w, target, term)
    code = toolbox.argument("dist", term) if base.type == "cell" and term.ndim else code
    if place.ndim or (base.type == "cell" and _grows(w, target.base)):
        raise Refused("this assignment to a cell")
    assignment = f"{base.atom}[{place.code}] = {code}"
    if not (is_appending(place) or _grows(w, target.base)):
        return [assignment]
    if is_appending(place) or _adds_next(w, target):
        return [f"{base.atom}.append({code})"]
    length = place.term.value if place.term else 0
    return [f"{base.atom}.extend([None] * ({length} - len({base.code})))", assignment]


def _adds_next(w: Expressions, target: tree.Index) -> bool:
    if w.trace.growth[target.base].added != {1}:
        return False
    is_once = not w.program.loops_around(target)
    return is_once or growth.is_next(w.program, w.statement, target.arguments[-1])


def _into_array(w: Expressions, base: Term, target: tree.Index, term: Term) -> list[str]:
    variable = w.program.variable.get(target.base)
    if variable:
        w.holds(variable, term)
        term = moved(as_type(term, "int"), -1) if variable.is_position else term
    elif base.type in ("int", "bool") and term.type not in (base.type, "bool"):
        raise Refused("fractions in an array of whole numbers")
    name: str = base.wide or base.code
    if not base.ndim:
        raise Refused("assignment to a part of one number")
    found = along_vector(base, subscripts.subscripts(w, base, target.arguments))
    lines = []
    if _grows(w, target.base) or any(map(is_appending, found)):
        if not re.fullmatch(r"[\w.\[\]]+", name) and "__watcher__" not in name:
            raise Refused("growth of this part")
        name = _assignable(w, target.base, name)
        if any(map(is_appending, found)) and (line := _appending(name, base, found, term)):
            return [line]
        term = w.reusable(term) if any(s.term is None for s in found) else term
        found = [_before_growth(w, s) for s in found]
        lines = [f"{name} = {call('grown', base.code, *_reach(base, found, term))}"]
    if len(found) == 1 and base.ndim > 1:
        return [*lines, _by_position(base, found[0], term)]
    if len(found) != base.ndim or any(s.ndim > 1 for s in found):
        raise Refused("these subscripts")
    ndim = sum(s.ndim for s in found)
    value = with_ndim(term, ndim) if term.ndim > ndim or (term.is_column and ndim > 1) else term
    if term.ndim == 2 and ndim == 1 and not term.seen.forms <= {"row", "column", "scalar"}:
        value = flattened(term)
    code = value.value if value.span else value.listed
    return [*lines, f"{base.code.at(ATOM)}[{subscripts.key_of(found)}] = {code}"]


def _assignable(w: Expressions, whole: Node, name: str) -> str:
    """Return the code for a place itself, without what a trial has put around it."""
    if isinstance(whole, tree.Field) and "__watcher__" in name:
        return subscripts.field_code(w, w.term(whole.base), whole)
    if isinstance(whole, tree.Index) and "__watcher__" in name:
        base = w.term(whole.base)
        return f"{base.atom}[{subscripts.place_in(w, base, whole.arguments).code}]"
    return name


def _appending(name: str, base: Term, found: list[Subscript], term: Term) -> str | None:
    if base.ndim == 1:
        return f"{name} = {call('np.append', base.code, term.value)}"
    axis = [*map(is_appending, found)].index(True)
    if base.ndim > 2 or len(found) != 2 or found[1 - axis].code != ":" or base.seen.was_empty:
        return None
    edge = (
        with_ndim(term, 1).listed
        if term.ndim
        else f"np.full({base.atom}.shape[{1 - axis}], {term.value})"
    )
    return f"{name} = {('np.vstack', 'np.column_stack')[axis]}([{base.code}, {edge}])"


def _before_growth(w: Expressions, subscript: Subscript) -> Subscript:
    """Work out an ``end`` before the array grows."""
    if not (subscript.term and subscript.term.is_end):
        return subscript
    if subscript.ndim:
        raise Refused("growth by a range from the end")
    w.above(f"{(name := w.fresh('last'))} = {as_index(subscript.term).value}")
    return Subscript(name, 0, Term(Code(name), "int", shift=1))


def _reach(base: Term, found: list[Subscript], term: Term) -> list[str]:
    """Return the lengths that an array needs for these subscripts."""
    if len(found) != base.ndim or any(s.is_mask for s in found):
        raise Refused("growth by these subscripts")
    lengths, spanned = [], 0
    for s in found:
        if s.term is None:
            whole = f"len({term.code})" if term.ndim == 1 else f"{term.atom}.shape[{spanned}]"
            lengths.append(whole if term.ndim else "1")
        else:
            lengths.append(
                call("max", s.term.value) if s.term.ndim else as_type(s.term, "int").value
            )
        spanned += s.ndim
    return lengths


def _by_position(base: Term, subscript: Subscript, term: Term) -> str:
    """Write ``x(k) = ...`` for a matrix, whose positions run down its columns."""
    value = (flattened(term) if subscript.ndim else with_ndim(term, 0)).value
    if subscript.is_mask and subscript.term and subscript.ndim == base.ndim:
        if term.ndim:
            return f"{base.atom}.T[{subscript.term.atom}.T] = {value}"
        return f"{base.atom}[{subscript.code}] = {value}"
    if subscript.ndim > 1:
        raise Refused("these subscripts")
    return f"{base.atom}.T.flat[{subscript.code}] = {value}"


def _deletion(w: Expressions, target: tree.Index) -> list[str]:
    base = w.variable(w.program.variable[target.base]) if isinstance(target.base, Name) else None
    if base is None:
        raise Refused("deletion from a part")
    found = along_vector(base, subscripts.subscripts(w, base, target.arguments))
    chosen = [(axis, s) for axis, s in enumerate(found) if s.code != ":"]
    if base.ndim > 1 and len(found) == 1:
        base = flattened(base)
        if (mask := found[0].term) and found[0].is_mask:
            chosen = [(0, found[0]._replace(code=flattened(mask).value))]
    if len(chosen) != 1 or (base.is_numeric and len(found) != base.ndim) or base.type == "cell":
        raise Refused("this deletion")
    [(axis, s)], name = chosen, w.name(variable := w.program.variable[target.base])
    if base.type in ("list", "structs") and s.is_mask:
        return [f"{name} = [x for x, goes in zip({name}, {s.code}) if not goes]"]
    if base.type in ("list", "structs") and (s.is_slice or not s.ndim):
        return [f"del {name}[{s.code}]"]
    numeric(base)
    where = f"np.s_[{s.code}]" if s.is_slice else s.code
    left = call("np.delete", base.code, where, *[f"axis={axis}"] * (base.ndim > 1))
    return [f"{name} = {with_ndim(base.but(left, shape=ROW), variable.ndim).code}"]


# A variable that is a list while it grows


def _items(w: Expressions, plan: growth.Plan, term: Term) -> tuple[str, bool]:
    """Write what is added to a list, and say whether that is one item or several."""
    variable: Variable = plan.variable
    if variable.type not in NUMERIC:
        is_one = term.type == "list" and len(term.items or ()) == 1
        return (term.code[1:-1] if is_one else term.code), is_one or term.type != "list"
    w.holds(variable, numeric(term))
    term = moved(as_type(term, "int"), -1) if variable.is_position else term
    term = copied(term) if term.ndim and w.element(term) != term.value else term
    if variable.ndim == 1:
        return (with_ndim(term, 1).listed, False) if term.ndim else (term.value, True)
    if term.ndim < 2:
        return with_ndim(term, 1).value if plan.is_read else with_ndim(term, 1).listed, True
    return term.atom + ".T" if plan.is_of_columns else term.value, False


def _to_list(w: Expressions, plan: growth.Plan, statement: tree.Assign) -> list[str] | None:
    name, [target] = w.name(plan.variable), statement.targets
    if statement is plan.start:
        term = w.term(statement.value)
        if term.items == ():
            return [f"{name} = []"]
        code, is_one = _items(w, plan, term)
        return [
            f"{name} = {f'[{code}]' if is_one else code if code[0] == '[' else f'list({code})'}"
        ]
    if parts := growth.appended(w.program, statement):
        terms = [w.term(part) for part in parts]
        if len(terms) > 1 and all(not x.ndim and x.is_numeric for x in terms):
            terms = [joined(terms, 1)]
        added = [_items(w, plan, term) for term in terms]
        return [f"{name}.{'append' if is_one else 'extend'}({code})" for code, is_one in added]
    if not isinstance(target, tree.Index):
        return None
    term = w.term(statement.value)
    if plan.variable.type in NUMERIC:
        code = _items(w, plan, with_ndim(term, plan.variable.ndim - 1))[0]
    elif target.braces:
        code = _contained(w, target, term)
    else:
        code = _items(w, plan, term)[0]
    along = [x for x in target.arguments if not isinstance(x, tree.Colon)]
    node = max(along, key=lambda x: not isinstance(x, tree.Number))
    [place] = subscripts.subscripts(w, Term(name, "list"), [node])
    if place.ndim:
        raise Refused("these subscripts")
    if statement not in plan.growers:
        return [f"{name}[{place.code}] = {code}"]
    if not growth.is_next(w.program, statement, node):
        w.above(f'assert len({name}) == {place.code}, "ported for adding at the end"')
    return [f"{name}.append({code})"]
