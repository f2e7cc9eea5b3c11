"""MATLAB statements as lines of Python."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call, root, walk
from nntoolbox.porter.code import SUM, Code, Page, call, quoted, remark
from nntoolbox.porter.expressions import Expressions
from nntoolbox.porter.inference import SCALARS, Facts, Kind, first_step

if TYPE_CHECKING:
    from nntoolbox.porter.modules import Module


class Statements:
    """Writes one scope. Each kind of statement has a method of its name."""

    def __init__(self, module: "Module", facts: Facts, page: Page) -> None:
        self.module, self.facts, self.scope, self.page = module, facts, facts.scope, page
        self.write = Expressions(module, facts)
        self.loops = 0

    def line(self, text: str, statement: Statement, joins: bool = True) -> None:
        self.page.add(text, statement.place, statement.last_line if joins else 0, joins)
        if self.module.take_mark():
            self.page.lines[-1].remarks.append("# UNSUPPORTED")

    def block(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            self.write.place = statement.place
            self.write.keeps_source = statement.shown or "func2str" in self.module.source.text
            self.create(self.scope.created.get(statement, {}), statement)
            getattr(self, type(statement).__name__.lower() + "_")(statement)
            if not isinstance(statement, tree.Comment):
                self.page.reach(statement.place, statement.last_line)

    @contextmanager
    def suite(self, header: str, statement: Statement) -> Iterator[None]:
        self.line(header + ":", statement, joins=False)
        start = len(self.page.lines)
        self.page.depth += 1
        yield
        if all(line.text[:1] in "#" for line in self.page.lines[start:]):
            self.page.add("pass")
        self.page.depth -= 1

    def create(self, targets: dict[str, Node], statement: Statement) -> None:
        """Make the empty variables that MATLAB would make on assignment to a part."""
        for name, target in targets.items():
            step = first_step(target)
            empty = "cells()" if getattr(step, "braces", False) else "array()"
            if isinstance(step, tree.Field):
                empty = self.write.runtime("struct")
            if self.scope.is_open:
                empty = f"locals().get({quoted(self.write.variable(name))}, {empty})"
            if name not in self.scope.shared:
                self.line(f"{self.write.variable(name)} = {empty}", statement)

    def prepare(self, name: Name, kind: Kind, statement: Statement) -> None:
        """Make an array of a variable that was bound by other means than ``name = ...``."""
        if self.facts.needs_array(name.key, kind):
            spelt = self.write.variable(name.id)
            self.line(f"{spelt} = array({spelt})", statement)

    def show(self, name: str, statement: Statement) -> None:
        self.line(call("show", quoted(name), self.write.variable(name)), statement)

    # Simple statements

    def comment_(self, statement: tree.Comment) -> None:
        self.page.comment(remark(statement.text), statement.place)

    def evaluate_(self, statement: tree.Evaluate) -> None:
        value = statement.value
        name, _ = as_call(value) or ("", [])
        code = self.write.call(value, nargout=0)
        if statement.shown and (
            self.module.gives_value(name) if name else not isinstance(value, tree.Unsupported)
        ):
            code = call(
                "show", quoted(value.id if isinstance(value, Name) and not name else "ans"), code
            )
        self.line(code, statement)

    def assign_(self, statement: tree.Assign) -> None:
        targets, value = statement.targets, statement.value
        if statement.spreads:
            target = self.write.target(targets[0], as_path=True)
            outputs = f"lambda _n: {self.outputs(value, '_n')}"
            self.line(call("assign_each", target, outputs), statement)
        elif len(targets) > 1:
            self.assign_several(statement)
        elif isinstance(targets[0], Name):
            self.line(
                f"{self.write.target(targets[0])} = {self.kept(targets[0].key, value)}", statement
            )
        elif _is_deletion(targets[0], value):
            self.line(f"del {self.write.target(targets[0])}", statement)
        else:
            code = (
                self.write.argument(value)
                if isinstance(value, tree.Text)
                else self.write.value(value)
            )
            self.line(f"{self.write.target(targets[0])} = {code}", statement)
        for name in map(root, targets) if statement.shown else ():
            if isinstance(name, Name):
                self.show(name.id, statement)

    def kept(self, name: str, value: Node) -> str:
        """Write a value on its way into a variable, as a copy where it might be shared."""
        code, kind, changed = self.write.value(value), self.facts.kind(value), self.facts.changed
        if self.facts.needs_array(name, kind):
            return call("array", code)
        if name in self.facts.compounded and kind is Kind.INT:
            return f"{code}.0" if code.lstrip("-").isdigit() else f"1.0 * {code.at(SUM + 1)}"
        if kind in SCALARS or name in self.scope.shared or as_call(value):
            return code
        if isinstance(value, Name):
            return call("copy", code) if {name, value.key} & changed else code
        return call("copy", code) if name in changed and _is_contents(value) else code

    def outputs(self, value: Node, count: int | str) -> Code:
        if _is_contents(value):
            return call("each", self.write.value(value), str(count))
        return self.write.call(value, count)

    def assign_several(self, statement: tree.Assign) -> None:
        targets, value = statement.targets, statement.value
        code = self.outputs(value, len(targets))
        self.line(f"{', '.join(map(self.write.target, targets))} = {code}", statement)
        for target, kind in zip(targets, self.facts.outputs(value, len(targets))):
            if isinstance(target, Name):
                self.prepare(target, kind, statement)

    def load_(self, statement: tree.Load) -> None:
        arguments = [self.write.argument(argument) for argument in statement.arguments]
        if statement.names is None:
            self.line(call("load_into", "globals()", *arguments), statement)
            return
        names = list(dict.fromkeys(statement.names))
        more = ["beside=locals()"] * statement.guessed
        file = next((word for word in arguments if not word.startswith('"-')), arguments[0])
        code = call("load_variables", file, *map(quoted, names), *more)
        self.line(f"{', '.join(map(self.write.variable, names)) or '_'} = {code}", statement)
        for name in names:
            self.prepare(Name(name), Kind.VALUE, statement)

    def clear_(self, statement: tree.Clear) -> None:
        local = [name for name in statement.names if name not in self.scope.shared]
        if not self.scope.function:
            patterns = map(self.write.argument, statement.patterns)
            self.line(
                call("clear", "globals()", *patterns, *["keep=True"] * statement.keep), statement
            )
        elif local:
            self.line(" = ".join([*map(self.write.variable, local), "None"]), statement)
        if statement.nested:
            grown = {
                name: target
                for made in self.scope.created.values()
                for name, target in made.items()
            }
            chosen = [
                name
                for name in grown
                if name in local or (not statement.patterns and not self.scope.function)
            ]
            self.create({name: grown[name] for name in chosen}, statement)

    def declare_(self, statement: tree.Declare) -> None:
        self.page.comment(f"# {statement.word} {' '.join(statement.names)}", statement.place)

    def jump_(self, statement: tree.Jump) -> None:
        word = statement.word
        if word == "return" or (word == "break" and not self.loops):
            word = self.returned() if self.scope.function else "stop_script()"
        elif not (self.loops and word in ("break", "continue")):
            word = self.write.unsupported(f"This {word} is not supported")
        self.line(word, statement)

    def returned(self) -> str:
        outputs = self.scope.function.outputs if self.scope.function else []
        values = [
            "*contents(varargout)," if x == "varargout" else self.write.variable(x) for x in outputs
        ]
        return f"return {', '.join(values)}".strip()

    # Compound statements

    def if_(self, statement: tree.If) -> None:
        for k, branch in enumerate(statement.branches):
            self.write.place = branch.place
            header = (
                f"{'el' * bool(k)}if {self.write.condition(branch.test)}" if branch.test else "else"
            )
            with self.suite(header, branch):
                self.block(branch.body)

    def switch_(self, statement: tree.Switch) -> None:
        subject: str = self.write.value(statement.value)
        if not isinstance(statement.value, Name):
            self.line(f"_choice = {subject}", statement, joins=False)
            subject = "_choice"
        self.page.reach(statement.place, 0)
        self.block(statement.remarks)
        for k, branch in enumerate(statement.branches):
            self.write.place = branch.place
            test = (
                call("is_case", subject, self.write.argument(branch.test))
                if branch.test
                else "True"
            )
            with self.suite(
                f"{'el' * bool(k)}if {test}".replace("elif True", "else", not branch.test), branch
            ):
                self.block(branch.body)

    def for_(self, statement: tree.For) -> None:
        name = statement.variable.id
        with self.suite(
            f"for {self.write.variable(name)} in {self.loop_values(statement.values)}", statement
        ):
            self.prepare(statement.variable, self.facts.loop_kind(statement.values), statement)
            self.loop_body(statement.body)

    def loop_values(self, values: Node) -> Code:
        if not isinstance(values, tree.Range) or isinstance(values.first, tree.Text):
            return call("columns_of", self.write.value(values))
        first, last = self.write.value(values.first), self.write.value(values.last)
        step = self.write.value(values.step) if values.step else "1"
        steps = [step] * (step != "1")
        is_whole = self.facts.kind(values.first) is self.facts.kind(values.last) is Kind.INT
        if not (is_whole and step.lstrip("-").isdigit() and int(step)):
            return call("inclusive", first, last, *steps)
        beyond = 1 if int(step) > 0 else -1
        stop = (
            str(int(last) + beyond) if last.isdigit() else f"{last} {'+' if beyond > 0 else '-'} 1"
        )
        return call("range", first, stop.removesuffix(" - 1 + 1"), *steps)

    def while_(self, statement: tree.While) -> None:
        with self.suite(f"while {self.write.condition(statement.test)}", statement):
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
            self.line(f"{keeps}caught()", statement.handler, joins=False)
            self.block(statement.handler.body)

    def function_(self, statement: tree.Function) -> None:
        """Nothing: the module writes its functions apart."""

    def definition(self, function: tree.Function, name: str) -> None:
        names = {node.id for node in walk(*self.scope.body) if isinstance(node, Name)}
        parameters = self.write.parameters(function.parameters)
        has_rest = "varargin" in function.parameters
        counted = ["*"] * (not has_rest) + ["nargout"] if "nargout" in names else []
        self.page.add("@function")
        with self.suite(f"def {name}({', '.join(parameters + counted)})", function):
            remarks = next(
                (k for k, s in enumerate(self.scope.body) if not isinstance(s, tree.Comment)), 0
            )
            self.block(self.scope.body[:remarks])
            here = tree.Comment("", place=self.page.reached or function.place)
            may_lack = names & {"nargin", "narginchk", "exist"}
            if may_lack:
                self.line(f"nargin = count_given({', '.join(parameters)})", here, joins=False)
            if has_rest:
                self.line("varargin = cells(varargin)", here, joins=False)
            for parameter in function.parameters:
                spelt = self.write.variable(parameter)
                if parameter in self.facts.changed and may_lack:
                    self.line(f"{spelt} = matrix() if {spelt} is None else array({spelt})", here)
                else:
                    self.prepare(Name(parameter), Kind.VALUE, here)
            unsure = [
                x
                for x in function.outputs
                if x in self.scope.unsure_outputs - set(self.scope.shared)
            ]
            if unsure:
                self.line(
                    " = ".join([*map(self.write.variable, unsure), "None"]), here, joins=False
                )
            self.block(self.scope.body[remarks:])
            if function.outputs:
                self.page.add(self.returned())


def _is_contents(value: Node) -> bool:
    """Whether this takes what a struct or a cell holds."""
    return isinstance(value, tree.Field) or (isinstance(value, tree.Index) and value.braces)


def _is_deletion(target: Node, value: Node) -> bool:
    is_null = isinstance(value, tree.Brackets) and not value.rows and not value.braces
    is_null = is_null or (isinstance(value, tree.Text) and not value.value and not value.is_string)
    return is_null and isinstance(target, tree.Index) and not target.braces
