"""MATLAB statements as lines of Python."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from nntoolbox.matlab.emit.code import Code, Page, call, quoted, remark
from nntoolbox.matlab.emit.declarations import declared
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import TYPED
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call, root


class Statements:
    """Writes one scope. Each kind of statement has a method of its name."""

    def __init__(self, write: Expressions, page: Page, leaving: str = "return") -> None:
        self.write, self.module, self.page = write, write.module, page
        self.leaving = leaving  # what MATLAB's return becomes
        self.loops = 0
        self.returns_jumps = False  # a jump out of what is written returns its word

    def line(self, text: str, statement: Statement) -> None:
        self.page.add(text, statement.place)
        if self.module.take_mark():
            self.page.lines[-1].remarks.append("# UNSUPPORTED")

    def block(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            self.module.place = statement.place
            self.statement(statement)
            if not isinstance(statement, tree.Comment | tree.Function):
                self.page.reach(statement.place, statement.last_line)

    def statement(self, statement: Statement) -> None:
        getattr(self, type(statement).__name__.lower() + "_")(statement)

    @contextmanager
    def suite(self, header: str, statement: Statement) -> Iterator[None]:
        self.line(header + ":", statement)
        with self.page.indented():
            yield

    # Simple statements

    def comment_(self, statement: tree.Comment) -> None:
        self.page.comment(remark(statement.text), statement.place)

    def evaluate_(self, statement: tree.Evaluate) -> None:
        value, shown = statement.value, ["shown=True"] * statement.shown
        name, _ = as_call(value) or ("", [])
        if name and self.module.is_command(name):
            code = self.write.call(
                value if isinstance(value, tree.Index) else tree.Index(value, [])
            )
        elif isinstance(value, Name) and "." not in value.id:
            code = call("command", "ws", quoted(value.id), *shown)
        else:
            code = call("answer", "ws", self.write.call(value, nargout=0), *shown)
        self.line(code, statement)

    def assign_(self, statement: tree.Assign) -> None:
        targets, value = statement.targets, statement.value
        target = targets[0]
        if statement.spreads:
            outputs = f"lambda _n: {self.outputs(value, '_n')}"
            code: str = call("assign_each", self.write.target(target, as_path=True), outputs)
        elif len(targets) > 1:
            left = ", ".join(map(self.write.target, targets))
            code = f"{left} = {self.outputs(value, len(targets))}"
        elif isinstance(target, Name):
            code = f"{self.write.target(target)} = {self.kept(target, value)}"
        elif _is_deletion(target, value):
            code = f"del {self.write.target(target)}"
        else:
            code = self.to_part(target, value)
        self.line(code, statement)
        self.assigned(statement)

    def to_part(self, target: Node, value: Node) -> str:
        return f"{self.write.target(target)} = {self.stored(value)}"

    def assigned(self, statement: tree.Assign) -> None:
        for name in map(root, statement.targets) if statement.shown else ():
            if isinstance(name, Name):
                self.line(call("show", quoted(name.id), self.write.variable(name.id)), statement)

    def stored(self, value: Node) -> Code:
        return (
            self.write.argument(value) if isinstance(value, tree.Text) else self.write.value(value)
        )

    def kept(self, name: Name, value: Node) -> Code:
        """Write a value on its way into a variable."""
        return self.appending(name, value) or self.stored(value)

    def appending(self, name: Name, value: Node) -> Code | None:
        """Write ``x = [x, a]`` or ``x = [x; a]`` in the form that takes linear time."""
        if not (parts := tree.appended_parts(name, value)):
            return None
        below = ["below=True"] * (len(value.rows) > 1)  # type: ignore[attr-defined]
        return call(
            "appended", self.write.value(parts[0]), *map(self.write.argument, parts[1:]), *below
        )

    def outputs(self, value: Node, count: int | str) -> Code:
        if isinstance(value, Name) or (isinstance(value, tree.Index) and not value.braces):
            return self.write.call(value, count)
        return call("each", self.write.value(value), str(count))

    def declare_(self, statement: tree.Declare) -> None:
        self.line(
            call("declare", "ws", *map(quoted, [statement.word, *statement.names])), statement
        )

    def arguments_(self, statement: tree.Arguments) -> None:
        self.line("check_arguments(", statement)
        with self.page.indented():
            self.line("ws,", statement)
            for declaration in statement.declarations:
                self.line(declared(self.write, declaration) + ",", declaration)
        self.page.add(")")

    def jump_(self, statement: tree.Jump) -> None:
        self.line(self.jump(statement.word), statement)

    def jump(self, word: str) -> str:
        if self.loops and word != "return":
            return word
        if self.returns_jumps:
            return f"return {quoted(word)}"
        if word == "continue" or (word == "break" and self.module.place.file == TYPED):
            return self.write.unsupported(f"{word} is allowed only inside a loop")
        return self.leaving

    # Compound statements

    def if_(self, statement: tree.If) -> None:
        for k, branch in enumerate(statement.branches):
            self.module.place = branch.place
            test = branch.test and self.write.condition(branch.test)
            with self.suite(f"{'elif' if k else 'if'} {test}" if test else "else", branch):
                self.block(branch.body)

    def switch_(self, statement: tree.Switch) -> None:
        subject: str = self.write.value(statement.value)
        if not isinstance(statement.value, Name) or statement.value.role == "function":
            self.line(f"_choice = {subject}", statement)
            subject = "_choice"
        self.page.reach(statement.place, 0)
        self.block(statement.remarks)
        for k, branch in enumerate(statement.branches):
            self.module.place = branch.place
            if branch.test:
                test = call("is_case", subject, self.write.argument(branch.test))
                header = f"{'elif' if k else 'if'} {test}"
            else:
                header = "else" if k else "if True"
            with self.suite(header, branch):
                self.block(branch.body)

    def for_(self, statement: tree.For) -> None:
        name, values = statement.variable.id, self.loop_values(statement.values)
        if tree.may_be_empty(statement.values):
            values = call("looped", "ws", quoted(name), values)
        with (
            self.counted(statement, f"values={values}") as passes,
            self.suite(f"for {self.write.variable(name)} in {passes or values}", statement),
        ):
            self.loop_body(statement.body)

    @contextmanager
    def counted(self, loop: tree.For | tree.While, *arguments: str) -> Iterator[str | None]:
        """Give the code for the passes that compiled code leaves to a loop, if work is counted."""
        site = self.module.site(loop)
        returns = site and any(getattr(node, "word", "") == "return" for node in tree.walk(loop))
        if returns:
            self.line("_returned = []", loop)
            arguments += ("returned=_returned",)
        yield site and call("_loop_passes", "ws", site, *arguments)
        if returns:
            self.line(f"if _returned: {self.jump('return')}", loop)

    def loop_values(self, values: Node) -> Code:
        if not isinstance(values, tree.Range) or isinstance(values.first, tree.Text):
            return call("columns_of", self.write.value(values))
        parts = (values.first, values.last, values.step)
        return call("inclusive", *(self.write.value(part) for part in parts if part))

    def while_(self, statement: tree.While) -> None:
        test = self.write.condition(statement.test)
        with (
            self.counted(statement) as passes,
            self.suite(f"for _ in {passes}" if passes else f"while {test}", statement),
        ):
            if passes:
                self.line(f"if not ({test}): break", statement)
            self.loop_body(statement.body)

    def loop_body(self, body: list[Statement]) -> None:
        self.loops += 1
        self.block(body)
        self.loops -= 1

    def try_(self, statement: tree.Try) -> None:
        with self.suite("try", statement):
            self.block(statement.body)
        with self.suite("except Exception", statement.handler):
            keeps = f"{self.write.variable(statement.variable.id)} = " if statement.variable else ""
            self.line(f"{keeps}caught()", statement.handler)
            self.block(statement.handler.body)

    def function_(self, statement: tree.Function) -> None:
        """Nothing: the module writes its functions apart."""


def _is_deletion(target: Node, value: Node) -> bool:
    is_null = isinstance(value, tree.Brackets) and not value.rows and not value.braces
    is_null = is_null or (isinstance(value, tree.Text) and not value.value and not value.is_string)
    return is_null and isinstance(target, tree.Index) and not target.braces
