"""Statements as lines of plain Python, or as MATLAB where they have no plain form."""

import re
from collections import defaultdict
from collections.abc import Callable

from nntoolbox.matlab.emit.code import Code, Page, call, remark
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call
from nntoolbox.porter.plain import calls, growth
from nntoolbox.porter.plain.assignments import assignment
from nntoolbox.porter.plain.commands import command, displayed
from nntoolbox.porter.plain.context import copied
from nntoolbox.porter.plain.expressions import Expressions
from nntoolbox.porter.plain.fallback import exchanged
from nntoolbox.porter.plain.program import Return, Unportable, Variable
from nntoolbox.porter.plain.terms import NUMERIC, Refused, Term, as_type, moved, with_ndim
from nntoolbox.porter.plain.tracing import is_graphics

# An argument that no form expected shows as one of these, and costs only its statement.
_UNEXPECTED = (Refused, IndexError, KeyError, ValueError, StopIteration, AttributeError, TypeError)


class Statements:
    """Writes the scopes of a program on one page."""

    def __init__(self, w: Expressions, page: Page) -> None:
        self.w, self.program, self.page = w, w.program, page
        self.owners: dict[int, Statement] = {}  # by the id of each line
        self.written: set[Statement] = set()
        self.kept: dict[Statement, str] = {}
        self.probed: list[Statement] = []
        self.plans = [plan for plan in growth.plans(self.program) if self._is_usable(plan)]
        self._made: dict[Statement, list[Variable]] = defaultdict(list)
        planned = {plan.variable for plan in self.plans}
        w.facts -= {("allocated", v) for v in self.program.variables.values()}
        w.facts |= {("allocated", plan.variable) for plan in self.plans if plan.sizes}
        for variable in self.program.variables.values():
            if variable not in planned and any(w.trace.growth[x].created for x in variable.changes):
                first = min([*variable.sets, *variable.changes], key=self.program.order.__getitem__)
                self._made[[first, *self.program.ancestors(first)][-1]].append(variable)  # type: ignore[index]

    def _is_usable(self, plan: growth.Plan) -> bool:
        return ("no plan", plan.variable) not in self.w.facts

    def line(self, text: str, statement: Statement) -> None:
        self.page.add(text, statement.place)
        self.owners[id(self.page.lines[-1])] = statement

    def block(self, statements: list[Statement]) -> None:
        rest = list(statements)
        while rest:
            statement = self.w.statement = rest.pop(0)
            if isinstance(statement, tree.Comment):
                self.page.comment(remark(statement.text), statement.place)
                continue
            self.written.add(statement)
            self._begin_growth(statement)
            count = len(self.page.lines)
            self._statement(statement)
            self._as_with_block(statement, rest, count)
            self.page.reach(statement.place, statement.last_line)
            self._end_growth(statement)

    def _statement(self, statement: Statement) -> None:
        match statement:
            case tree.Assign():
                self._simple(statement, lambda: self._assign(statement))
                self._probe(statement)
            case tree.Evaluate():
                self._simple(statement, lambda: command(self.w, statement))
            case tree.If(branches):
                for k, branch in enumerate(branches):
                    test = branch.test and self._test(branch.test, statement, can_precede=not k)
                    self._suite(
                        f"{'elif' if k else 'if'} {test}" if test else "else", branch, statement
                    )
            case tree.While(test):
                code = self._test(test, statement, can_precede=False)
                self._suite(f"while {'True' if code == '1' else code}", statement, statement)
            case tree.For():
                self._for(statement)
            case tree.Switch():
                self._switch(statement)
            case tree.Try(_, variable, handler):
                self._suite("try", statement, statement)
                name = variable and self.program.variable[variable]
                if name:
                    name.type = "error"
                self._suite(
                    "except Exception" + (f" as {self.w.name(name)}" if name else ""),
                    handler,
                    statement,
                )
            case Return():
                self._return(statement)
            case tree.Jump(word):
                self.line(word if self.program.loops_around(statement) else "sys.exit()", statement)
            case tree.Declare():
                self.written.discard(statement)

    def _suite(self, header: str, holder: Statement, owner: Statement) -> None:
        self.page.add(header + ":", holder.place)
        self.owners[id(self.page.lines[-1])] = owner
        body: list[Statement] = holder.body  # type: ignore[attr-defined]
        doing = [s for s in body if isinstance(s, tree.Assign | tree.Evaluate)]
        if doing and self.w.trace.has_run(owner) and not any(map(self.w.trace.has_run, body)):
            self.page.lines[-1].remarks.append("# never ran, so not checked")
        with self.page.indented():
            self.block(body)

    # Trying the plain form first

    def _attempt(
        self, statement: Statement, write: Callable[[], object], can_precede: bool = True
    ) -> object:
        """Return what `write` gives, after the lines that it needs, or None if it refuses."""
        w, guarded = self.w, set(self.w.guarded)
        w.statement, w.before, w.ends = statement, [] if can_precede else None, []
        try:
            if reason := w.decisions.kept.get(statement):
                raise Refused(reason)
            result = write()
        except _UNEXPECTED as refusal:
            self.kept[statement] = str(refusal) if isinstance(refusal, Refused) else "this form"
            w.before, w.guarded = None, guarded
            return None
        for text in w.before or ():
            self.line(text, statement)
        return result

    def _mark(self, statement: Statement) -> None:
        self.line(f"# MATLAB: no plain form for {self.kept[statement]}", statement)

    def _simple(
        self, statement: tree.Assign | tree.Evaluate, write: Callable[[], list[str]]
    ) -> None:
        lines = self._attempt(statement, write)
        if not isinstance(lines, list):
            self._mark(statement)
            lines = self._in_matlab(statement)
        elif not lines:
            self.written.discard(statement)
        for text in lines:
            self.line(text, statement)

    def _in_matlab(self, statement: tree.Assign | tree.Evaluate) -> list[str]:
        w, name = self.w, (as_call(statement.value) or [""])[0]
        if is_graphics(name):
            w.learn("figures stay")
        if isinstance(statement, tree.Evaluate):
            if name == "load" and statement in w.scope.loads:
                raise Unportable("it loads a file in a way that has no plain form")
            return [exchanged(w, "execute", statement)]
        roots = [x for x in map(tree.root, statement.targets) if isinstance(x, Name)]
        roots = [*{x.id: x for x in roots}.values()]
        for variable in (self.program.variable[x] for x in roots):
            if variable in w.lists:
                w.learn(("no plan", variable))
        is_one = roots == statement.targets[:1] == statement.targets and not statement.shown
        code = (
            exchanged(w, "evaluate", statement.value)
            if is_one
            else exchanged(w, "execute", statement)
        )
        names = [w.name(self.program.variable[x]) for x in roots]
        lines = [f"{', '.join(names)} = {code}"] if len(roots) > 1 else []
        for root, spelt in zip(roots, names):
            text = self._incoming(spelt if lines else code, root, self.program.variable[root])
            lines += [f"{spelt} = {text}"] * (text != spelt)
        return lines

    def _incoming(self, code: str, node: Node, variable: Variable) -> str:
        seen = self.w.trace.seen[node] if self.w.trace.seen[node].kind else variable.seen
        if variable.type in ("other", "function") or seen.kind is None:
            return code
        try:
            term = self.w.received(code, (node, "MATLAB"), seen)
            term = term.but(call("list", code), type="list") if seen.holds_text else term
            return self.w.stored(term, variable, is_argument=True)
        except Refused:
            return code

    def _test(self, node: Node, statement: Statement, can_precede: bool) -> str:
        code = self._attempt(statement, lambda: self.w.condition(node), can_precede)
        if isinstance(code, str):
            return code
        self._mark(statement)
        return exchanged(self.w, "is_true", node)

    # Simple statements

    def _assign(self, statement: tree.Assign) -> list[str]:
        w = self.w
        if any(plan.sizes and plan.start is statement for plan in self.plans):
            return []
        lines = assignment(w, statement)
        for name in map(tree.root, statement.targets) if statement.shown else ():
            variable = self.program.variable.get(name)
            if variable and ("allocated", variable) in w.facts and self.program.loops_around(name):
                w.learn(("no plan", variable))  # each display is of what there is so far
            if variable and variable.type not in ("graphic", "file", "function"):
                lines.append(displayed(variable.name, w.variable(variable)))
        return lines

    def _probe(self, statement: tree.Assign) -> None:
        if not self.w.decisions.is_probing or statement not in self.written:
            return
        names = filter(None, map(self.program.variable.get, map(tree.root, statement.targets)))
        values = ", ".join(f"{v.name!r}: {self.w.variable(v).value}" for v in names)
        self.probed.append(statement)
        self.line(f"__watcher__.probe({len(self.probed) - 1}, lambda: {{{values}}})", statement)

    def _return(self, statement: Return) -> None:
        w, function = self.w, self.w.scope.function
        if function is None:
            self.line("sys.exit()", statement)
            return
        codes, is_last = [], statement is w.scope.body[-1]
        for name, result in zip(statement.outputs, calls.results_of(w, function)):
            variable = self.program.variable[name]
            term = w.variable(variable)
            if term.is_numeric and result.type in NUMERIC and variable is not result:
                w.holds(result, term)
                term = with_ndim(term, result.ndim)
            values = [self.program.value_set(x)[0] for x in variable.sets]
            if not values or any(
                isinstance(x, Name | tree.Index | tree.Unary) and not as_call(x) for x in values
            ):
                w.learn(("returns its input", function))
            codes.append(moved(term, -result.shift).value)
        if is_last:
            self.written.discard(statement)
        if codes or not is_last:
            self.page.add(
                f"return {', '.join(codes)}".strip(), None if is_last else statement.place
            )

    def _as_with_block(self, statement: Statement, rest: list[Statement], count: int) -> None:
        """Make one block of ``fopen``, ``fclose`` and what is between them."""
        last = self.page.lines[-1] if len(self.page.lines) > count else None
        opened = last and re.fullmatch(r"(\w+) = (open\(.*\))", last.text)
        calls_made = [as_call(s.value) if isinstance(s, tree.Evaluate) else None for s in rest]
        closes = [bool(x and x[0] == "fclose") for x in calls_made]
        if last and opened and any(closes) and not self.w.decisions.is_probing:
            last.text, end = f"with {opened[2]} as {opened[1]}:", closes.index(True)
            with self.page.indented():
                self.block(rest[:end])
            self.written.add(rest[end])
            del rest[: end + 1]

    # Growth

    def _begin_growth(self, statement: Statement) -> None:
        w = self.w
        for variable in self._made.get(statement, ()):
            empty = {"struct": "Struct()", "network": "None", "cell": "Cell()"}.get(
                variable.type, "[]"
            )
            if variable.type in NUMERIC:
                dtype = [f"dtype={variable.type}"] * (variable.type in ("int", "bool"))
                empty = call(
                    "np.zeros", str((0,) * variable.ndim if variable.ndim > 1 else 0), *dtype
                )
            self.line(f"{w.name(variable)} = {empty}", statement)
            for line in sorted(
                fact[2] for fact in w.facts if fact[:2] == ("starts with", variable)
            ):
                self.line(line, statement)
        for plan in self.plans:
            if plan.sizes and plan.first is statement:
                w.before = None
                try:
                    self.line(f"{w.name(plan.variable)} = {plan.allocated(w)}", statement)
                except Refused:
                    w.learn(("no plan", plan.variable))
            elif not plan.sizes and (plan.start or plan.first) is statement:
                w.lists[plan.variable] = plan
                if not plan.start:
                    self.line(f"{w.name(plan.variable)} = []", statement)

    def _end_growth(self, statement: Statement) -> None:
        for plan in self.plans:
            variable = plan.variable
            if plan.last is statement and self.w.lists.pop(variable, None) and variable.ndim:
                name, order = self.w.name(variable), self.program.order
                after = [
                    x for x in variable.reads + variable.changes if order[x] > order[statement]
                ]
                later = [x for x in after if statement not in self.program.ancestors(x)]
                later = [x for x in later if not self._suits_a_list(x)]
                if (
                    later
                    or variable.ndim > 1
                    or self.program.loops_around(statement)
                    or "save" in self.program.called
                ):
                    self.page.add(f"{name} = {plan.as_array(name)}")
                    self.owners[id(self.page.lines[-1])] = statement

    def _suits_a_list(self, name: Name) -> bool:
        """Whether a use of a vector is the same for a list: one element, its length, or a plot."""
        above = self.program.parent[name]
        if isinstance(above, tree.Index) and above.base is name:
            is_read = name in self.program.variable[name].reads
            return is_read and all(isinstance(x, tree.End | tree.Number) for x in above.arguments)
        is_alone = len(getattr(above, "arguments", ())) == 1
        return is_alone and (as_call(above) or [""])[0] in ("length", "numel", "plot", "semilogy")

    # Compound statements

    def _for(self, statement: tree.For) -> None:
        w, variable = self.w, self.program.variable[statement.variable]
        values = self._attempt(statement, lambda: self._passes(w.term(statement.values), variable))
        if not isinstance(values, str):
            self._mark(statement)
            try:
                code = exchanged(w, "evaluate", statement.values)
                term = w.received(code, (statement, "MATLAB"), w.trace.seen[statement.values])
                values = self._passes(term, variable)
            except Refused:
                values = self._unseen_passes(statement, variable)
        is_used = [statement in self.program.ancestors(name) for name in variable.reads]
        is_saved = "save" in self.program.called and not w.scope.function
        name = w.name(variable) if is_used or is_saved or variable.sets[1:] else "_"
        if name == "_":
            values = re.sub(r"^range\(1, (\w+) \+ 1\)$", r"range(\1)", values)
            values = re.sub(r"^range\(1, (\d+)\)$", lambda x: f"range({int(x[1]) - 1})", values)
        count = len(self.page.lines)
        self._suite(f"for {name} in {values}", statement, statement)
        if name != "_" and not any(is_used):  # it is read after the loop
            next(x for x in self.page.lines[count:] if x.text).remarks.insert(0, "# noqa: B007")

    def _unseen_passes(self, statement: tree.For, variable: Variable) -> str:
        if variable.ndim or not isinstance(statement.values, tree.Range):
            raise Unportable("one of its loops has no plain form")
        code = call("np.ravel", exchanged(self.w, "evaluate", statement.values))
        self.w.stored(Term(Code(""), "float"), variable)
        return f"{code}.astype(int) - 1" if variable.is_position else code

    def _passes(self, values: Term, variable: Variable) -> str:
        """Write what a loop runs through."""
        w = self.w
        if values.type in ("list", "cell"):
            w.learn(("loops over a cell", variable))
            variable.type = "list"
            return values.code
        if values.type == "structs":
            return values.code
        values = with_ndim(values, 2 if values.is_column else max(values.ndim, 1))
        if variable.seen.kind is None and variable.type == "other":
            w.stored(
                Term(Code(""), values.type, values.ndim - 1, (None if values.ndim > 1 else 1, 1)),
                variable,
            )
        if variable.ndim != values.ndim - 1 or variable.type not in NUMERIC:
            raise Refused("a loop whose variable changes its shape")
        w.holds(variable, values)
        values = moved(as_type(values, "int"), -1) if variable.is_position else values
        values = (
            copied(values)
            if w.element(values) != values.value or (variable.changes and values.shares)
            else values
        )
        return values.atom + ".T" if values.ndim > 1 else values.listed

    def _switch(self, statement: tree.Switch) -> None:
        found = self._attempt(statement, lambda: self._cases(statement))
        if not isinstance(found, tuple):
            raise Unportable("one of its switch statements has no plain form")
        self.line(f"match {found[0]}:", statement)
        with self.page.indented():
            self.block(statement.remarks)
            for pattern, branch in zip(found[1], statement.branches):
                self._suite(f"case {pattern}", branch, statement)

    def _cases(self, statement: tree.Switch) -> tuple[str, list[str]]:
        subject, patterns = self.w.term(statement.value), []
        subject = with_ndim(subject, 0) if subject.type != "text" else subject
        for branch in statement.branches:
            case = self.w.term(branch.test) if branch.test else None
            choices = [] if case is None else case.items if case.type == "list" else [case]
            codes = [x.value for x in choices or ()]
            if all(re.fullmatch(r'"[^"]*"|-?[\d.]+', code) for code in codes):
                patterns.append(" | ".join(codes) or "_")
            else:
                patterns.append(f"_ if {subject.atom} in ({', '.join(codes)},)")
        return subject.value, patterns
