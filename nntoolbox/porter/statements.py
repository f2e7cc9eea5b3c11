"""Statements in a scope whose variables are plain Python ones."""

from nntoolbox.matlab.emit.code import PRODUCT, Code, Page, call, quoted
from nntoolbox.matlab.emit.forms import SCALARS, Form
from nntoolbox.matlab.emit.statements import Statements
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call
from nntoolbox.porter.expressions import StaticContext, StaticExpressions
from nntoolbox.porter.inference import Facts, first_step


class StaticStatements(Statements):
    """Does by lines of Python what a workspace does by itself: copying, and making variables."""

    write: StaticExpressions
    module: StaticContext

    def __init__(self, module: StaticContext, facts: Facts, page: Page) -> None:
        super().__init__(StaticExpressions(module, facts), page, "stop_script()")
        self.facts, self.scope = facts, facts.scope
        if function := facts.scope.function:
            outputs = [
                "*contents(varargout)," if x == "varargout" else self.write.variable(x)
                for x in function.outputs
            ]
            self.leaving = f"return {', '.join(outputs)}".strip()

    def statement(self, statement: Statement) -> None:
        """First make the empty variables that MATLAB would make on assignment to a part."""
        for name, target in self.scope.created.get(statement, {}).items():
            step = first_step(target)
            empty = "cells()" if getattr(step, "braces", False) else "array()"
            if isinstance(step, tree.Field):
                empty = self.write.runtime("struct")
            self.line(f"{self.write.variable(name)} = {empty}", statement)
        super().statement(statement)

    def prepare(self, name: Name, form: Form, statement: Statement) -> None:
        """Make an array of a variable that was bound by other means than ``name = ...``."""
        if self.facts.needs_array(name.key, form):
            spelt = self.write.variable(name.id)
            self.line(f"{spelt} = array({spelt})", statement)

    def evaluate_(self, statement: tree.Evaluate) -> None:
        if statement in self.scope.loads:
            return self.load(statement, self.scope.loads[statement])
        value = statement.value
        name, arguments = as_call(value) or ("", [])
        code = self.write.call(value, nargout=0)
        has_value = (
            self.module.gives_value(name, bool(arguments))
            if name
            else not isinstance(value, tree.Unsupported)
        )
        if statement.shown and has_value:
            code = call(
                "show", quoted(value.id if isinstance(value, Name) and not name else "ans"), code
            )
        return self.line(code, statement)

    def load(self, statement: tree.Evaluate, names: list[str]) -> None:
        file = self.write.argument(statement.value.arguments[0])  # type: ignore[attr-defined]
        code = call("load_variables", file, *map(quoted, names))
        self.line(f"{', '.join(map(self.write.variable, names))} = {code}", statement)
        for name in names:
            self.prepare(Name(name), Form.VALUE, statement)

    def kept(self, name: Name, value: Node) -> Code:
        """Write a value on its way into a variable, as a copy where it might be shared."""
        key, form, changed = name.key, self.facts.of(value), self.facts.changed
        code = self.appending(name, value) or self.write.value(value)
        if self.facts.needs_array(key, form):
            return call("array", code)
        if self.facts.could_outgrow(value):
            return (
                call("float", code) if form is Form.INT else Code(f"1.0 * {code.at(PRODUCT + 1)}")
            )
        if form in SCALARS or key in self.scope.shared or as_call(value):
            return code
        if isinstance(value, Name):
            return call("copy", code) if {key, value.key} & changed else code
        is_one = isinstance(value, tree.Index) and all(map(self.facts.is_scalar, value.arguments))
        return (
            call("copy", code)
            if tree.may_be_list(value) and (key in changed or not is_one)
            else code
        )

    def assigned(self, statement: tree.Assign) -> None:
        targets = statement.targets
        for target, form in zip(targets, self.facts.outputs(statement.value, len(targets))):
            if isinstance(target, Name) and len(targets) > 1:
                self.prepare(target, form, statement)
        super().assigned(statement)

    def declare_(self, statement: tree.Declare) -> None:
        self.page.comment(f"# {statement.word} {' '.join(statement.names)}", statement.place)

    def for_(self, statement: tree.For) -> None:
        spelt = self.write.variable(statement.variable.id)
        if statement in self.facts.outlived:
            self.line(f"{spelt} = matrix()", statement)
        with self.suite(f"for {spelt} in {self.loop_values(statement.values)}", statement):
            self.prepare(statement.variable, self.facts.loop_form(statement.values), statement)
            self.loop_body(statement.body)

    def loop_values(self, values: Node) -> Code:
        if not isinstance(values, tree.Range) or self.facts.loop_form(values) is not Form.INT:
            return super().loop_values(values)
        first, last = self.write.value(values.first), self.write.value(values.last)
        step = self.write.value(values.step) if values.step else "1"
        if not (step.lstrip("-").isdigit() and int(step)):
            return super().loop_values(values)
        beyond = 1 if int(step) > 0 else -1
        stop = (
            str(int(last) + beyond) if last.isdigit() else f"{last} {'+' if beyond > 0 else '-'} 1"
        )
        return call("range", first, stop.removesuffix(" - 1 + 1"), *([] if step == "1" else [step]))

    def header(self, function: tree.Function, name: str) -> str:
        parameters = self.write.parameters(function.parameters)
        if "nargout" in tree.mentioned_names(self.scope.body):
            parameters += ["nargout"] if "varargin" in function.parameters else ["*", "nargout"]
        return f"def {name}({', '.join(parameters)}):"

    def function_body(self, function: tree.Function, body: list[Statement]) -> None:
        here = tree.Comment("", place=self.page.reached or function.place)
        if "nargin" in tree.mentioned_names(body):
            given = ", ".join(self.write.parameters(function.parameters))
            self.line(f"nargin = count_given({given})", here)
        if "varargin" in function.parameters:
            self.line("varargin = cells(varargin)", here)
        for parameter in function.parameters:
            self.prepare(Name(parameter), Form.VALUE, here)
        for output in function.outputs:
            if output in self.scope.unsure_outputs and output not in self.scope.shared:
                self.line(f"{self.write.variable(output)} = unassigned({quoted(output)})", here)
        self.block(body)
        if function.outputs:
            self.page.add(self.leaving)
