"""One .m file as one Python module: its names, its imports and its layout."""

import re
from collections.abc import Iterator

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab import FUNCTIONS
from nntoolbox.matlab.runtime.registry import Gives
from nntoolbox.matlab.runtime.statements import python_name
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Function, Name, Node, Place, Statement, as_call, walk
from nntoolbox.porter import special
from nntoolbox.porter.code import Page
from nntoolbox.porter.folder import Folder, Source
from nntoolbox.porter.inference import Facts
from nntoolbox.porter.scopes import Resolver, Scope
from nntoolbox.porter.statements import Statements

_CALLERS = ("feval", "cellfun", "arrayfun")


class Module:
    """Ports one file. Afterwards `imports` has the files that it calls."""

    def __init__(self, source: Source, folder: Folder) -> None:
        self.source, self.folder = source, folder
        self.imports: dict[str, Source] = {}
        self.unsupported: dict[tuple[Place, str], None] = {}
        self.unreadable: dict[str, str] = {}
        self._marked = False
        self._used: set[str] = set()  # the Python names of the functions that it calls
        self._variables: set[str] = set()
        self._taken: set[str] = set()

        self.functions = {f.name: f for f in walk(*source.statements) if isinstance(f, Function)}
        if (main := source.main) and source.path.stem.isidentifier():
            del self.functions[main.name]  # MATLAB goes by the file's name
            self.functions = {source.path.stem: main} | self.functions
        script = self._resolved(None, source.statements)
        self.facts = {"": Facts(script, self.gives)}
        while pending := [name for name in self.functions if name not in self.facts]:
            function = self.functions[pending[0]]
            self.facts[pending[0]] = Facts(self._resolved(function, function.body), self.gives)
        self._refuse_shared_nesting()

    def _resolved(self, function: Function | None, body: list[Statement]) -> Scope:
        resolver = Resolver(self.folder, self.is_function, self.gives_value, function)
        scope = resolver.resolve([s for s in body if not isinstance(s, Function)])
        self.functions = {f.name: f for f in resolver.adopted} | self.functions
        self._variables |= scope.variables
        return scope

    def _refuse_shared_nesting(self) -> None:
        """A nested function is ported as a local one, which is right if it shares no variable."""
        by_function = {facts.scope.function: facts for facts in self.facts.values()}
        for outer in self.functions.values():
            for inner in (s for s in outer.body if isinstance(s, Function)):
                names = {n.id for n in by_function[inner].nodes if isinstance(n, Name)}
                names &= by_function[outer].scope.variables - {*inner.parameters, *inner.outputs}
                if names:
                    reason = f"A nested function that shares {min(names)} is not supported"
                    refusal = tree.Evaluate(tree.Unsupported(reason), place=inner.place)
                    by_function[inner].scope.body.insert(0, refusal)

    # What a name means

    def _file(self, name: str) -> Source | None:
        """Return the function file that a name calls."""
        path = self.folder.find(name, any_case=name not in FUNCTIONS and name not in special.NAMES)
        try:
            source = self.folder.read(path) if path else None
        except ToolboxError as error:
            self.unreadable[name] = str(error).partition("\n")[0].rstrip(".")
            return None
        return source if source and source.main else None

    def _definition(self, name: str) -> Function | None:
        return self.functions.get(name) or ((source := self._file(name)) and source.main) or None

    def is_own(self, name: str) -> bool:
        return self._definition(name) is not None or name in self.unreadable

    def is_function(self, name: str) -> bool:
        return name in FUNCTIONS or name in special.NAMES or self.is_own(name)

    def gives(self, name: str) -> Gives | None:
        """What one of MATLAB's own functions gives; None for any other name."""
        if self.is_own(name):
            return None
        if name in FUNCTIONS:
            return FUNCTIONS[name].gives
        return Gives.VALUE if name in special.NAMES else None

    def gives_value(self, name: str) -> bool:
        """Whether a call in a statement of its own sets ``ans``."""
        if definition := self._definition(name):
            return bool(definition.outputs)
        return self.gives(name) not in (None, Gives.NOTHING) and name != "narginchk"

    def minds_no_outputs(self, name: str) -> bool:
        if definition := self._definition(name):
            return definition.outputs == ["varargout"] or any(
                isinstance(n, Name) and n.id == "nargout" for n in walk(definition)
            )
        return FUNCTIONS[name].minds_no_outputs and (
            FUNCTIONS[name].gives is Gives.NOTHING or name in _CALLERS
        )

    def passes_outputs_on(self, body: Node) -> bool:
        """Whether an anonymous function with this body may be asked for several outputs."""
        name, _ = as_call(body) or ("", [])
        if definition := self._definition(name):
            return len(definition.outputs) > 1
        several = (
            n
            for facts in self.facts.values()
            for n in facts.nodes
            if isinstance(n, tree.Assign) and len(n.targets) > 1
        )
        is_plain = name in FUNCTIONS and name not in special.NAMES
        return is_plain and any((as_call(n.value) or _CALLERS)[0] in _CALLERS for n in several)

    # How it is spelt in Python

    def builtin(self, name: str) -> str:
        self._used.add(python_name(name))
        return python_name(name)

    def function(self, name: str) -> str | None:
        if name not in self.functions and (source := self._file(name)):
            name = source.path.stem
            if source is not self.source:
                self.imports[name] = source
        elif name not in self.functions and (name not in FUNCTIONS or name in self.unreadable):
            return None
        return self.builtin(name)

    def variable(self, name: str) -> str:
        """Return a variable's name, changed only if Python or a function needs it."""
        spelt = python_name(name)
        while spelt in self._taken or (spelt != name and spelt in self._variables):
            spelt += "_"
        return spelt

    def report(self, place: Place, reason: str) -> None:
        self.unsupported[place, reason] = None
        self._marked = True

    def take_mark(self) -> bool:
        """Whether something unsupported was met since the last line was written."""
        marked, self._marked = self._marked, False
        return marked

    # The text

    def written(self, start: str | None) -> Page:
        """Return the module's source. The file that is run has `start` as its first statement."""
        for name in self._names_in_text():
            self.function(name)
        body = self._body(start)
        self._taken = self._used | set(map(python_name, self.functions))
        if self._taken & set(map(python_name, self._variables)):
            body = self._body(start)  # again, now that the clashes are known

        page = Page()
        origin = re.sub(r"[^\w .-]", "_", self.source.path.name)
        page.add(f'"""Ported from {origin} by nntoolbox."""')
        page.space(1)
        page.add("from nntoolbox.matlab import *")
        imports = [
            f"from {s.module} import {python_name(name)}"
            for name, s in sorted(self.imports.items())
        ]
        # A function file imports last, so that two files may call each other.
        for line in [] if self.source.main else imports:
            page.add(line)
        page.space(2 if self.functions else 1)
        page.lines += body.lines
        if self.source.main and imports:
            page.space(2)
            for line in imports:
                page.add(line)
        if self.source.main and start:
            page.space(2)
            page.add('if __name__ == "__main__":')
            page.depth = 1
            name = next(iter(self.functions))
            for line in (start, self._first_call(name), "end_script()"):
                page.add(line, self.source.main.place)
        page.space(0)
        return page

    def _first_call(self, name: str) -> str:
        call = f"{python_name(name)}({'nargout=0' * self.minds_no_outputs(name)})"
        return f'show("ans", {call})' if self.gives_value(name) else call

    def _names_in_text(self) -> Iterator[str]:
        """Give the function files that are named in text, as for ``feval``."""
        for facts in self.facts.values():
            for node in facts.nodes:
                if (
                    isinstance(node, tree.Text)
                    and self.folder.find(node.value)
                    and self._file(node.value)
                ):
                    yield node.value

    def _body(self, start: str | None) -> Page:
        page = Page()
        script = Statements(self, self.facts[""], page)
        if self.source.main:
            script.block(script.scope.body)  # the comments around the functions
        for name, function in self.functions.items():
            Statements(self, self.facts[name], page).definition(function, python_name(name))
            page.space(2)
        if start and not self.source.main:
            page.add(start)
            page.space(1)
            script.block(script.scope.body)
            page.space(1)
            page.add("end_script()")
        return page
