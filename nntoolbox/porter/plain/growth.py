"""Arrays that grow in a loop: each becomes a list, or is made at its full size beforehand."""

from dataclasses import dataclass, field
from typing import Any

from nntoolbox.matlab.emit.code import ATOM, Code, call
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call
from nntoolbox.porter.plain.context import Context, is_null
from nntoolbox.porter.plain.program import Program, Variable
from nntoolbox.porter.plain.subscripts import subscripts
from nntoolbox.porter.plain.terms import COLUMN, NUMERIC, ROW, Term, as_count, layout_of, moved
from nntoolbox.porter.plain.unparsing import unparsed


@dataclass(eq=False)
class Plan:
    """How a variable grows. `first` and `last` are in one block, and hold all its growth."""

    variable: Variable
    growers: list[tree.Assign]
    start: tree.Assign | None  # where it is set as a whole
    first: Statement
    last: Statement
    sizes: list[tuple[Node | None, int]] = field(default_factory=list)  # none for a list
    is_of_columns: bool = False
    is_read: bool = False  # while it grows
    is_set_later: bool = False  # in part, when it is an array again

    def as_array(self, name: str) -> Code:
        variable = self.variable
        if variable.type not in NUMERIC:
            return Code(name)
        dtype = ["dtype=float"] * (variable.type == "float" and self.is_set_later)
        array = call("np.array", name, *dtype)
        return Code(array + ".T") if self.is_of_columns else array

    def item(self, w: Context, node: tree.Index) -> Term | None:
        """Return ``x(k, :)`` of a list of rows, or ``x(:, k)`` of a list of columns."""
        variable, arguments = self.variable, node.arguments[:: -1 if self.is_of_columns else 1]
        if variable.ndim != 2 or len(arguments) != 2 or not isinstance(arguments[1], tree.Colon):
            return None
        rows = Term(w.name(variable), "list", shape=ROW)
        [place] = subscripts(w, rows, arguments[:1])
        shape, shares = COLUMN if self.is_of_columns else ROW, frozenset({variable})
        term = Term(Code(f"{rows.code}[{place.code}]"), variable.type, 1, shape, shares=shares)
        return None if place.ndim else term

    def allocated(self, w: Context) -> str:
        """Write the array, or the list, at its full size."""
        variable = self.variable
        terms = [moved(as_count(w.term(x)), n).value if x else Code(str(n)) for x, n in self.sizes]
        if variable.ndim < 2 and len(terms) > 1:
            terms = [max(terms, key=lambda code: code != "1")]
        if variable.type == "structs":
            return f"[Struct() for _ in range({terms[0]})]"
        if variable.type == "list":
            return f"[None] * {terms[0].at(ATOM)}"
        dtype = [f"dtype={variable.type}"] * (variable.type in ("int", "bool"))
        return call("np.zeros", terms[0] if len(terms) == 1 else f"({', '.join(terms)})", *dtype)


def plans(program: Program) -> list[Plan]:
    return [plan for v in program.variables.values() if (plan := _plan(program, v))]


def appended(program: Program, statement: tree.Assign) -> list[Node]:
    """Return the a and b of ``x = [x, a, b]``."""
    [target, *others] = statement.targets
    is_whole = isinstance(target, Name) and not others
    parts = tree.appended_parts(target, statement.value) if is_whole else []
    return parts[1:] if parts and program.variable[parts[0]] is program.variable[target] else []


def _plan(program: Program, variable: Variable) -> Plan | None:
    sets = [program.statement_of(name) for name in variable.sets]
    changes = [name for name in variable.changes if program.trace.growth[name].grew]
    growers = [s for s in sets if isinstance(s, tree.Assign) and appended(program, s)]
    starts = [s for s in sets if s not in growers]
    growers += [program.statement_of(name) for name in changes]  # type: ignore[misc]
    scope = variable.scope
    is_given = variable.name in (*scope.shared, *getattr(scope.function, "parameters", ()))
    is_given |= any(variable.name in names for names in scope.loads.values())
    is_fit = variable.type in ("list", "structs") or (variable.type in NUMERIC and variable.ndim)
    if len(starts) > 1 or is_given or not is_fit or not any(map(program.loops_around, growers)):
        return None
    start = starts[0] if starts else None
    if start and not (isinstance(start, tree.Assign) and len(start.targets) == 1):
        return None
    block: list[Any] = (
        getattr(program.parent.get(start), "body", scope.body) if start else scope.body
    )
    holders = [next((x for x in (s, *program.ancestors(s)) if x in block), None) for s in growers]
    places = sorted(block.index(holder) for holder in holders if holder)
    if len(places) < len(growers) or (start and block.index(start) > places[0]):
        return None
    plan = Plan(variable, growers, start, block[places[0]], block[places[-1]])  # type: ignore[arg-type]
    within = set(tree.walk(*block[block.index(start) if start else places[0] : places[-1] + 1]))
    plan.is_set_later = any(name not in within for name in variable.changes)
    own = {x for s in growers if appended(program, s) for x in tree.walk(s.value.rows[0][0])}  # type: ignore[attr-defined]
    plan.is_read = any(name in within - own for name in variable.reads)
    sizes = _sizes(program, plan) if not start or is_null(start.value) else None  # type: ignore[attr-defined]
    is_sure = sizes is not None and all(x or n == 1 or variable.ndim < 2 for x, n in sizes)
    if not is_sure and variable.type != "structs" and _can_be_list(program, plan, within):
        return plan
    plan.sizes = sizes or []
    return plan if sizes else None


def _can_be_list(program: Program, plan: Plan, within: set[Node]) -> bool:
    variable, axes = plan.variable, set()
    if variable.ndim > 2:
        return False
    for name in (name for name in variable.changes if name in within):
        target, statement = program.parent[name], program.statement_of(name)
        colons = [isinstance(x, tree.Colon) for x in getattr(target, "arguments", [])]
        growth, targets = program.trace.growth[name], getattr(statement, "targets", [])
        if target not in targets or is_null(statement.value):  # type: ignore[attr-defined]
            return False
        if growth.grew and (growth.added != {1} or len(targets) > 1):
            return False
        if variable.ndim == 2:
            axes.add(colons.index(False) if sorted(colons) == [False, True] else None)
        elif any(isinstance(x, tree.Range) for x in target.arguments):  # type: ignore[attr-defined]
            return False
    for statement in (s for s in plan.growers if appended(program, s) and variable.ndim == 2):
        axes.add(int(len(statement.value.rows) == 1))  # type: ignore[attr-defined]
    jumps = (n for n in within if isinstance(n, tree.Jump) and n.word != "return")
    plan.is_of_columns = axes == {1}
    leaves = any(not within.intersection(program.loops_around(jump)) for jump in jumps)
    return None not in axes and len(axes) < 2 and not leaves


def _sizes(program: Program, plan: Plan) -> list[tuple[Node | None, int]] | None:
    """Return each final length as a loop's limit plus a constant, if all are known beforehand."""
    variable, found = plan.variable, []
    span = [n for n in program.order if _is_between(program, n, plan)]
    assigned = {name for node in span for name in tree.bound_names(node)}
    for statement in plan.growers:
        names = [n for n in variable.changes if program.statement_of(n) is statement]
        target = program.parent[names[0]] if names else None
        if not isinstance(target, tree.Index) or not _always_runs(program, statement, plan):
            return None
        shape = variable.shape if len(target.arguments) > 1 else (None,)
        found.append([_limit(program, x, n, assigned) for x, n in zip(target.arguments, shape)])
    if any(None in limits or len(limits) != len(found[0]) for limits in found):
        return None
    sizes = []
    for limits in zip(*found):
        if len({unparsed(x) for x, _ in limits if x}) + any(not x for x, _ in limits) > 1:
            return None
        sizes.append(max(limits, key=lambda limit: limit[1]))
    is_enough = len(sizes) >= variable.ndim and (len(sizes) < 3 or variable.ndim > 2)
    is_flat = variable.ndim > 1 or sum(bool(x) or n > 1 for x, n in sizes) == 1
    reads = (name for name in variable.reads if _is_between(program, name, plan))
    return sizes if is_enough and is_flat and all(_is_blind(program, x) for x in reads) else None


def _is_between(program: Program, node: Node, plan: Plan) -> bool:
    is_late = program.order[node] > program.order[plan.last]
    is_inside = plan.last in program.ancestors(node) if is_late else True
    return program.order[node] >= program.order[plan.first] and is_inside


def _always_runs(program: Program, statement: Statement, plan: Plan) -> bool:
    """Whether each loop around a statement runs to its end, and writes the variable each time."""
    for node in program.ancestors(statement):
        if not _is_between(program, node, plan):
            break
        if isinstance(node, tree.If | tree.Switch):
            arms = [{x for s in arm.body for x in _written(s)} for arm in node.branches]
            if node.branches[-1].test or not all(plan.variable.name in arm for arm in arms):
                return False
        elif isinstance(node, tree.For):
            jumps = (n for n in tree.walk(node) if isinstance(n, tree.Jump))
            if any(n.word == "return" or program.loops_around(n)[0] is node for n in jumps):
                return False
        elif isinstance(node, tree.Try):
            return False
    return True


def _written(statement: Statement) -> set[str]:
    is_choice = isinstance(statement, tree.If)
    return tree.assigned_names([statement]) if is_choice else set(tree.bound_names(statement))


def _limit(
    program: Program, node: Node, length: int | None, assigned: set[str]
) -> tuple[Node | None, int] | None:
    match node:
        case tree.Number(text) if text.isdigit():
            return None, int(text)
        case tree.Colon() if length:
            return None, length
        case tree.Binary("+" | "-" as sign, Name() as name, tree.Number(text)) if text.isdigit():
            inner = _limit(program, name, length, assigned)
            return inner and (inner[0], inner[1] + int(sign + text))
        case Name(name):
            loops = (x for x in program.loops_around(node) if isinstance(x, tree.For))
            loop = next((x for x in loops if x.variable.id == name), None)
            values = loop.values if loop and name not in tree.assigned_names(loop.body) else None
            if values and (last := _last_of(program, values)):
                names = {n.id for n in tree.walk(last) if isinstance(n, Name)}
                is_fixed = not (names & assigned or any(x.startswith("rand") for x in names))
                return (last, 0) if is_fixed else None
    return None


def _last_of(program: Program, values: Node) -> Node | None:
    """Return the n of a loop over ``a:n``, or over ``randperm(n)``."""
    if (variable := program.variable.get(values)) and len(variable.sets) == 1:
        order = program.value_set(variable.sets[0])[0]
        is_near = set(program.loops_around(values)[1:]) == set(
            program.loops_around(variable.sets[0])
        )
        values = order if order and is_near and as_call(order) and not variable.changes else values
    match values:
        case tree.Range(_, None | tree.Number("1"), last) | tree.Index(Name("randperm"), [last]):
            return last
    return None


def _is_blind(program: Program, read: Name) -> bool:
    """Whether a read gives the same when the array has its full size from the start."""
    final, seen = program.variable[read].shape, program.trace.seen[read]
    above, shape = program.parent[read], seen.kind.shape if seen.kind else ()
    if not isinstance(above, tree.Index) or above.base is not read:
        last = [program.trace.seen[name].kind for name in program.variable[read].reads]
        return None not in shape and all(kind and kind.shape == shape for kind in last[-1:])
    for axis, subscript in enumerate(above.arguments):
        is_open = any(isinstance(n, tree.Colon | tree.End) for n in tree.walk(subscript))
        is_open |= layout_of(program.trace.seen[subscript])[0] == "bool"
        if is_open and (len(above.arguments) < len(final) or None in shape[axis : axis + 1]):
            return False
    return True


def is_next(program: Program, statement: Statement, subscript: Node) -> bool:
    """Whether a subscript is sure to be one more each time that a statement runs."""
    if any(isinstance(n, tree.End) for n in tree.walk(subscript)):
        return True
    name = subscript.left if isinstance(subscript, tree.Binary) else subscript
    variable, loop = program.variable.get(name), program.parent.get(statement)
    if variable is None or not isinstance(loop, tree.For | tree.While):
        steps = [program.statement_of(x) for x in variable.sets] if variable else []
        return any(program.parent.get(step) is loop for step in steps)
    earlier = loop.body[: loop.body.index(statement)]
    skips = any(getattr(n, "word", "") == "continue" for n in tree.walk(*earlier))
    steps = [program.statement_of(x) for x in variable.sets]
    return not skips and any(step is loop or step in loop.body for step in steps)
