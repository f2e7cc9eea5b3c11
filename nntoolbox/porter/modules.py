"""One .m file as a Python module that people can read: its names, its imports and its layout."""

import re
from collections.abc import Collection

from nntoolbox.matlab.emit.code import Page, docstring
from nntoolbox.matlab.emit.modules import Module, Translation
from nntoolbox.matlab.emit.spelling import defined_name, python_name
from nntoolbox.matlab.emit.statements import Statements
from nntoolbox.matlab.registry import FUNCTIONS, Gives
from nntoolbox.matlab.runtime.refusals import nearest_name, refusal
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source, help_comments
from nntoolbox.matlab.syntax.tree import Function, Name, Place, Statement
from nntoolbox.porter.inference import Facts
from nntoolbox.porter.project import Project, module_name
from nntoolbox.porter.scopes import NeedsWorkspace, Scope, StaticResolver
from nntoolbox.porter.statements import StaticStatements

_GIVE_OBJECT_ARRAYS = {"table", "array2table", "cell2table", "struct2table", "readtable"}
_GIVE_OBJECT_ARRAYS |= {"categorical", "datetime", "duration", "NaT"}
_GIVE_OBJECT_ARRAYS |= {"years", "days", "hours", "minutes", "seconds", "milliseconds"}
_BRING_VARIABLES = {"load", "eval", "evalc", "run"}


class PortedModule(Module):
    """Ports one file. Afterwards `unsupported` has what could not be ported."""

    def __init__(self, source: Source, project: Project) -> None:
        self.project, self.called = project, project.calls[source]
        super().__init__(source, lambda name: name in self.called or name in project.unreadable)
        self.unsupported: dict[tuple[Place, str], None] = {}
        self._marked = False
        self._taken: set[str] = set()  # the Python names of the functions that it calls
        self._variables: set[str] = set()
        nodes = tree.walk(*source.statements)
        is_shown = (
            isinstance(n, tree.Assign) and n.shown and isinstance(n.value, tree.Lambda)
            for n in nodes
        )
        self.keeps_sources = project.reads_handles or any(is_shown)

    # What a name means

    def _definition(self, name: str) -> Function | None:
        return self.source.functions.get(name) or (
            self.called[name].main if name in self.called else None
        )

    def _is_script(self, name: str) -> bool:
        return name in self.called and not (
            self._definition(name) or self.called[name].defined_class
        )

    def _needs_workspace(self, name: str) -> bool:
        may_come = name in self.project.found_when_run or (
            self.project.may_gain_functions and not self.is_function(name) and not refusal(name)
        )
        is_method = not self.is_function(name) and self.project.is_method(name)
        return may_come or is_method or self._is_script(name)

    def gives(self, name: str) -> Gives | None:
        """What one of MATLAB's own functions gives; None for any other name."""
        return FUNCTIONS[name].gives if name in FUNCTIONS and not self.is_own(name) else None

    def gives_value(self, name: str, has_arguments: bool = False) -> bool:
        """Whether a call in a statement of its own may set ``ans``."""
        if definition := self._definition(name):
            return bool(definition.outputs)
        if self.gives(name) is Gives.SETTING:
            return not has_arguments
        return self.gives(name) not in (None, Gives.NOTHING)

    def minds_no_outputs(self, name: str) -> bool:
        if definition := self._definition(name):
            return bool(definition.outputs) or "nargout" in tree.mentioned_names(definition.body)
        return FUNCTIONS[name].minds_no_outputs

    def is_command(self, name: str) -> bool:
        is_ours = self.gives(name) is Gives.NOTHING and not self.project.is_method(name)
        return is_ours and not FUNCTIONS[name].minds_no_outputs

    def why_not(self, name: str) -> str:
        if reason := self.project.unreadable.get(name) or refusal(name):
            return reason
        nearest = nearest_name(name, [*self._variables, *self.source.functions])
        return f"{name} is not defined" + (f". Did you mean {nearest!r}?" if nearest else "")

    # How it is spelt in Python

    def function_name(self, name: str) -> str | None:
        if name in self.source.functions:
            return defined_name(name)
        if name in self.called:
            return defined_name(self.called[name].path.stem)
        return self.builtin(name) if self.gives(name) else None

    def variable_name(self, name: str) -> str:
        """Return a variable's name, changed only if Python or a function needs it."""
        spelt = python_name(name)
        while spelt in self._taken or (
            spelt != python_name(name) and spelt in map(python_name, self._variables)
        ):
            spelt += "_"
        return spelt

    def persistents_key(self, function: Function) -> str:
        stem = self.source.path.stem
        return stem if function is self.source.main else f"{stem}>{function.name}"

    def report(self, reason: str) -> None:
        self.unsupported[self.place, reason] = None
        self._marked = True

    def take_mark(self) -> bool:
        marked, self._marked = self._marked, False
        return marked

    # Scopes

    def _static(
        self, page: Page, function: Function | None, body: list[Statement]
    ) -> StaticStatements | None:
        """Return a writer of plain Python variables, if the scope allows one."""
        # With a user's objects about, no operator or function is sure to have its usual meaning.
        if self.project.reaches_into_callers or self.project.classes:
            return None
        try:
            scope = StaticResolver(
                Scope(function, body), self.is_function, self._needs_workspace
            ).proved()
        except NeedsWorkspace:
            return None
        if scope.created and self.project.words & _GIVE_OBJECT_ARRAYS:
            return None  # x(k) = ... may have to make x an object, which Python's [ ] cannot
        self._variables |= scope.variables | tree.parameter_names(body)
        return StaticStatements(self, Facts(scope, self.gives), page)

    def writer(self, page: Page, body: list[Statement], given: Collection[str] = ()) -> Statements:
        """List the names that are sure to mean nothing, which a workspace says only when run."""
        writer, mentioned = super().writer(page, body, given), tree.mentioned_names(body)
        is_open = mentioned & _BRING_VARIABLES or any(map(self._is_script, mentioned))
        is_open = is_open or self.project.reaches_into_callers or self.project.may_gain_functions
        outermost = [
            *self.source.functions.values(),
            *getattr(self.source.defined_class, "methods", []),
        ]
        is_open = is_open or any(
            isinstance(n, Function) and n not in outermost
            for n in tree.walk(*self.source.statements)
        )
        place = self.place
        for node in tree.walk(*(s for s in body if not isinstance(s, Function))):
            place = getattr(node, "place", place)
            name = node.id if isinstance(node, Name) and node.role != "parameter" else "ans"
            is_missing = name in self.project.unreadable or not (
                name == "ans" or self.is_function(name) or self.project.is_method(name)
            )
            if is_missing and name not in writer.write.variables and (not is_open or refusal(name)):
                self.unsupported[place, self.why_not(name)] = None
        return writer

    def function(
        self, page: Page, function: Function, name: str, outer: Collection[str] | None = None
    ) -> None:
        writer = self._static(page, function, function.body) if outer is None else None
        if not writer:
            return super().function(page, function, name, outer)
        page.add("@function")
        page.add(writer.header(function, defined_name(name)), function.place)
        with page.indented():
            return writer.function_body(function, self.documented(page, function))

    # The text

    def ported(self, start: str | None, is_called: bool) -> Translation:
        """Return the module. One that can be run has `start` as its first statement."""
        body = self._body(start, is_called)
        stems = (source.path.stem for source in self.called.values())
        self._taken = self.used | set(map(defined_name, [*self.source.functions, *stems]))
        if self._taken & set(map(python_name, self._variables)):
            body = self._body(start, is_called)  # again, now that the clashes are known
        page = Page()
        page.add(self._docstring())
        page.space(1)
        page.add("from nntoolbox.matlab import *")
        others = dict.fromkeys(
            s for s in self.called.values() if s is not self.source and self._is_importable(s)
        )
        imports = [f"from {module_name(s)} import {defined_name(s.path.stem)}" for s in others]
        # A file that is called imports last, so that two files may call each other.
        is_called = is_called or bool(self.source.main or self.source.defined_class)
        for line in [] if is_called else imports:
            page.add(line)
        page.space(2 if self.source.functions or is_called else 1)
        page.lines += body.lines
        if is_called and imports:
            page.space(2)
            for line in imports:
                page.add(line)
        if is_called and start:
            page.space(2)
            page.add('if __name__ == "__main__":')
            with page.indented():
                for line in (start, self._first_call(), "end_script()"):
                    page.add(line)
        page.space(0)
        return Translation(*page.rendered())

    def _is_importable(self, source: Source) -> bool:
        return source.path.stem.isidentifier()

    def _docstring(self) -> str:
        origin = re.sub(r"[^\w .-]", "_", self.source.path.name)
        comments = [comment.text for comment in help_comments(self.source.statements)]
        return docstring(
            [*comments, *([""] if comments else []), f"Ported from {origin} by nntoolbox."]
        )

    def _first_call(self) -> str:
        name = next(iter(self.source.functions)) if self.source.main else self.source.path.stem
        if not self.source.main:
            return f"{defined_name(name)}()"
        call = f"{defined_name(name)}({'nargout=0' if self.minds_no_outputs(name) else ''})"
        return f'show("ans", {call})' if self.gives_value(name) else call

    def _body(self, start: str | None, is_called: bool) -> Page:
        page, statements = Page(), self.source.statements
        statements = statements[len(help_comments(statements)) :]
        if definition := self.source.defined_class:
            self.class_(page, definition)
            page.space(2)
        if self.source.main:
            self.writer(page, statements).block(statements)  # the comments around the functions
        self.functions(page)
        if self.source.main or definition:
            return page
        if is_called:
            page.add("@script_file")
            page.add(f"def {defined_name(self.source.path.stem)}(ws):")
            with page.indented():
                self.writer(page, statements).block(statements)
            return page
        writer: Statements | None = self._static(page, None, statements)
        page.add(f"{start}" if writer else f"ws = {start}")
        page.space(1)
        writer = writer or self.writer(page, statements)
        writer.leaving = "stop_script()"
        writer.block(statements)
        page.space(1)
        page.add("end_script()")
        return page
