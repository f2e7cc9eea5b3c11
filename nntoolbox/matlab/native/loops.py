"""Compiles ``for`` and ``while``."""

from collections.abc import Callable, Sequence
from functools import partial

from nntoolbox.matlab.kinds import NUMBER
from nntoolbox.matlab.native.arrays import Progression
from nntoolbox.matlab.native.passes import Passes
from nntoolbox.matlab.native.paths import Assigned
from nntoolbox.matlab.native.resuming import (
    COUNT,
    DONE,
    FIRST,
    STEP,
    Loop,
    Ordinary,
)
from nntoolbox.matlab.native.slots import EMPTIED
from nntoolbox.matlab.native.statements import Junction, Statements, Then
from nntoolbox.matlab.native.terms import SIZES, Refusal, Term, scalar, stored
from nntoolbox.matlab.native.variables import Known
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Statement
from nntoolbox.native import INTEGER, Number

_PASSES_PER_POLL = 1024  # Python gets a turn this often, to notice Ctrl-C and to run its threads
_USUAL_PASSES = 10  # a guess, for a loop whose count is not known
_MOST_UNROLLED = 8

Values = tuple[Number, Callable[[Number], Term]]  # how many passes, and the value for each


class Loops:
    """Compiles the loops of one draft."""

    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._code, self._variables = statements.code, statements.variables
        self._expressions = statements.expressions
        self.passes = self._code.allocate(1, INTEGER)  # of all loops, since it was compiled
        statements.loop = self.inner

    def outermost(self, node: tree.For | tree.While, passes: Passes) -> Loop:
        """Compile the hot loop itself, which `Loop.start` sets going at any of its passes."""
        loop = Loop(node, self._code.allocate(4, INTEGER), None, passes.rows)
        self._repeat(loop, self._given(loop), None, first=loop.cells[DONE])
        return loop

    def inner(self, node: tree.For | tree.While, then: Then) -> None:
        statements = self._statements
        loop, end = Loop(node, self._code.allocate(4, INTEGER), then), statements.junction()
        if isinstance(node, tree.While):
            self._repeat(loop, None, end)
            return statements.arrive_at(end)
        values = statements.attempt(node, then, partial(self._header, node, loop))
        if isinstance(values, Refusal):
            values = self._ordinary_header(node, loop, str(values))
        if values is None:
            return None
        count, value_at = values
        self._skip_if_empty(node, count, end)
        if type(count) is int and count <= _MOST_UNROLLED and _needs_fixed_subscripts(node):
            self._unrolled(loop, count, value_at, end)
        elif self._variables.flow is not None:
            self._repeat(loop, values, end)
        return statements.arrive_at(end)

    # What a for loop runs through

    def _header(self, node: tree.For, loop: Loop) -> Values:
        code, cells = self._code, loop.cells
        is_range = isinstance(node.values, tree.Range)
        values = (self._expressions.range if is_range else self._expressions.term)(node.values)  # type: ignore[arg-type]
        if isinstance(values, Progression):
            cells[COUNT], cells[FIRST], cells[STEP] = values.length, values.first, values.step
            return values.length, lambda k: scalar(values.at(k))
        rows, count, *pages = values.shape
        if pages or type(rows) is not int or not rows or values.class_name != "double":
            raise Refusal("a loop runs through an unusual array")
        if not is_range:
            code.guard(count > 0, SIZES)
        table = code.temporary(values.size)
        with code.each(values.shape) as (i, j):
            table[i + j * rows] = values.at((i, j))
        loop.rows, loop.table, cells[COUNT] = rows, table, count
        return count, lambda k: stored(table + k * rows, (rows, 1))

    def _given(self, loop: Loop) -> Values:
        """Return the values that Python has put in the loop's cells."""
        cells, rows = loop.cells, loop.rows
        if rows is None:
            first, step = cells[FIRST], cells[STEP]
            return cells[COUNT], lambda k: scalar(first + k * step)
        table = cells.pointer_at(FIRST)
        return cells[COUNT], lambda k: stored(table + k * rows, (rows, 1))

    def _ordinary_header(self, node: tree.For, loop: Loop, reason: str) -> Values | None:
        """Have the ordinary way find the values, or if they are not numbers run the whole loop."""
        statements = self._statements
        is_learnt = node in statements.plan.lessons.whole_loops
        seen = statements.plan.seen_at((node.variable.id,))
        if is_learnt or not (isinstance(node.values, tree.Range) or isinstance(seen, float)):
            statements.whole_ordinary(node, reason, loop.then)
            return None
        header = tree.Evaluate(node.values, place=node.place)
        loop.rows = 1
        statements.call_ordinary(Ordinary(node, header, reason, loop.then, loop=loop))
        return self._given(loop)

    def _skip_if_empty(self, node: tree.For, count: Number, end: Junction) -> None:
        """A loop of no passes leaves its variable empty."""
        is_empty, variables = count <= 0, self._variables
        if is_empty is False:
            return
        path, before = (self._expressions.scope.root(node.variable.id),), dict(variables.flow)
        kind = variables.known(path).kind or NUMBER
        with self._code.when(is_empty):
            variables.slot(path, kind, is_written=True).state[0] = EMPTIED
            variables.flow[path] = Known(kind)
            self._statements.go_to(end)
        variables.flow = None if is_empty is True else before

    # Passes

    def _one_pass(self, loop: Loop, value: Term | None, end: Junction | None) -> None:
        statements, node = self._statements, loop.node
        if isinstance(node, tree.For):
            assert value
            self._variables.assign((self._expressions.scope.root(node.variable.id),), value)
            body: Sequence[Statement] = node.body
        else:
            body = [statements.plan.lessons.made(node, partial(_leaving_test, node)), *node.body]
        following = statements.junction()
        with statements.leading(jumps={"continue": following} | ({"break": end} if end else {})):
            statements.block(body, loop)
        statements.arrive_at(following)

    def _unrolled(
        self, loop: Loop, count: int, value_at: Callable[[Number], Term], end: Junction
    ) -> None:
        calls, outer = self._statements.calls, self._statements.calls.passes
        try:
            for k in range(count):
                if self._variables.flow is not None:
                    calls.passes, loop.cells[DONE] = (*outer, k), k + 1
                    self._one_pass(loop, value_at(k), end)
        finally:
            calls.passes = outer

    def _repeat(
        self, loop: Loop, values: Values | None, end: Junction | None, first: Number = 0
    ) -> None:
        """Compile a loop that makes at least one pass. Without `values` it is endless."""
        code, statements, scope = self._code, self._statements, self._expressions.scope
        key = scope.call, loop.node, statements.calls.passes
        count, value_at = values or (None, None)
        done, top = code.variable(first), code.label()
        known = self._variables.enter_loop(key, Assigned([loop.node], scope.root))
        code.place(top)
        self._count_pass()
        k = done.value
        done.value = following = k + 1
        if not statements.is_inlined:
            loop.cells[DONE] = following
        value = value_at(k) if value_at and isinstance(loop.node, tree.For) else None
        with statements.leading(count if type(count) is int else _USUAL_PASSES):
            self._one_pass(loop, value, end)
        self._variables.repeat_loop(key, known)
        code.jump(top, count is None or following < count)
        if count is None:
            self._variables.flow = None

    def _count_pass(self) -> None:
        self.passes[0] = passes = self.passes[0] + 1
        with self._code.when((passes % _PASSES_PER_POLL).equals(0)):
            self._code.call_python(lambda: 0)


def _leaving_test(node: tree.While) -> tree.If:
    """Return ``if test, else break, end``, with which each pass begins."""
    place = node.place
    stay, leave = tree.Branch(node.test, [], place=place), tree.Jump("break", place=place)
    return tree.If([stay, tree.Branch(None, [leave], place=place)], place=place)


def _needs_fixed_subscripts(node: tree.For) -> bool:
    """Whether the passes may choose among the parts of a cell or a struct array, as in ``W{k}``."""
    changing = {node.variable.id, *tree.assigned_names(node.body)}
    changing -= {x.variable.id for x in tree.walk(*node.body) if isinstance(x, tree.For)}
    for part in tree.walk(*node.body):
        index = part.base if isinstance(part, tree.Field) else part
        if isinstance(index, tree.Index) and (index.braces or index is not part):
            names = (x.id for x in tree.walk(*index.arguments) if isinstance(x, tree.Name))
            if not changing.isdisjoint(names):
                return True
    return False
