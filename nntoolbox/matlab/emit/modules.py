"""One .m file, or one piece of text, as one Python module."""

import re
from collections.abc import Callable, Collection, Sequence
from types import CodeType
from typing import NamedTuple

from nntoolbox.errors import TooBigError
from nntoolbox.matlab.emit.code import Page, call, docstring
from nntoolbox.matlab.emit.declarations import declared, inputs_of, keywords
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.emit.forms import Forms
from nntoolbox.matlab.emit.scopes import Resolver
from nntoolbox.matlab.emit.spelling import HELPERS, defined_name, python_name
from nntoolbox.matlab.emit.statements import Statements
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source, help_comments
from nntoolbox.matlab.syntax.tree import Function, Place, Statement

ENTRY = "_entry"  # the name of what a translated module runs
_COUNTING = (
    "from nntoolbox.matlab.native.hot import "
    "loop_passes as _loop_passes, ran_compiled as _ran_compiled"
)


class Site(NamedTuple):
    """A loop or a function whose work is counted, so that it can be compiled once it is hot."""

    node: tree.Node
    source: Source
    place: Place


class Translation(NamedTuple):
    """Python source, and the place in the MATLAB source that each of its lines came from."""

    text: str
    origins: list[Place | None]
    sites: Sequence[Site] = ()
    is_fragment: bool = False  # it runs on behalf of the line that calls it


class Module:
    """Translates one source. `is_on_path` tells whether a name is a .m file's at this moment."""

    prelude = ""  # one more line of imports

    def __init__(self, source: Source, is_on_path: Callable[[str], bool]) -> None:
        self.source, self.is_on_path = source, is_on_path
        self.place = Place(source.path, 1)
        self.used: set[str] = set()  # the Python names of MATLAB's functions that it calls
        self.sites: list[Site] | None = None  # a list, if work is to be counted
        self._defined = {f.name for f in tree.walk(*source.statements) if isinstance(f, Function)}

    # What a name means

    def is_own(self, name: str) -> bool:
        """Whether the user has a function or a script of this name."""
        return name in self._defined or self.is_on_path(name)

    def is_function(self, name: str) -> bool:
        return self.is_own(name) or name in FUNCTIONS

    def is_command(self, name: str) -> bool:
        """Whether a call in a statement of its own may be written with no thought for ``ans``."""
        return False

    def builtin(self, name: str) -> str:
        self.used.add(python_name(name))
        return python_name(name)

    def site(self, node: tree.Node) -> str | None:
        """Return the code for a new `Site`, if work is counted."""
        if self.sites is None:
            return None
        self.sites.append(Site(node, self.source, getattr(node, "place", self.place)))
        return f"__sites__[{len(self.sites) - 1}]"

    def report(self, reason: str) -> None:
        """Note that the statement being written is not supported."""

    def take_mark(self) -> bool:
        """Whether something was reported since the last line was written."""
        return False

    # Scopes

    def writer(self, page: Page, body: list[Statement], given: Collection[str] = ()) -> Statements:
        """Resolve a scope in which the variables `given` exist, and return its writer."""
        resolver = Resolver(self.is_function, given)
        resolver.resolve(body)
        return Statements(Expressions(self, Forms(), resolver.variables), page)

    def function(
        self, page: Page, function: Function, name: str, outer: Collection[str] | None = None
    ) -> None:
        """Write a function, which is nested if the variables of `outer` functions are given."""
        lists = {"inputs": inputs_of(function), "outputs": function.outputs}
        own = {*function.parameters, *function.outputs}
        mentioned = tree.mentioned_names(function.body)
        if outer is not None:
            lists["shares"] = sorted(
                (tree.mentioned_names(function.body, nested=True) - own) & set(outer)
            )
        decorator = ["workspace_function"] if outer is None else ["nested_function", "ws"]
        page.add("@" + call(*decorator, *keywords({k: " ".join(v) for k, v in lists.items()})))
        page.add(f"def {defined_name(name)}(ws):", function.place)
        with page.indented():
            body = self.documented(page, function)
            for inner in (s for s in body if isinstance(s, Function)):
                visible = {*(outer or ()), *own, *mentioned}
                assigned = own | tree.assigned_names(function.body, nested=True)
                variables = {x for x in visible if x in assigned or not self.is_function(x)}
                self.function(page, inner, inner.name, variables | set(outer or ()))
                page.space(1)
            is_plain = not (function.checks_arguments or function.is_constructor)
            if is_plain and (site := self.site(function)):
                page.add(f"if _ran_compiled(ws, {site}): return", function.place)
            given = own if function.is_constructor else function.parameters
            self.writer(page, body, given).block(body)

    def documented(self, page: Page, function: Function) -> list[Statement]:
        """Write a function's help comments as its docstring, and return the rest of its body."""
        comments = help_comments(function.body)
        if comments:
            page.add(docstring([comment.text for comment in comments]), comments[-1].place)
        return function.body[len(comments) :]

    def functions(self, page: Page) -> None:
        for name, function in self.source.functions.items():
            self.function(page, function, name)
            page.space(2)

    def class_(self, page: Page, definition: tree.ClassDefinition) -> None:
        """Write a ``classdef`` as a Python class that lists its properties and its methods."""
        for self.place, reason in definition.refusals:
            self.report(reason)
        refusals = [f"{place}: {reason}." for place, reason in definition.refusals]
        settings = {"parent": definition.parent, "refusal": " ".join(refusals)}
        page.add("@" + call("classdef", *keywords(settings | definition.attributes)))
        page.add(f"class {defined_name(definition.name)}:", definition.place)
        self.take_mark()
        with page.indented():
            if comments := help_comments(definition.comments):
                page.add(docstring([comment.text for comment in comments]), comments[-1].place)
            for member in definition.members:
                self._member(page, member)

    def _member(self, page: Page, member: tree.Member) -> None:
        node, attributes = member.definition, keywords(member.attributes)
        self.place = node.place
        if isinstance(node, tree.Declaration):
            write = self.writer(page, [node], [node.name] if node.checks else []).write
            page.add(f"{python_name(node.name)} = {declared(write, node, *attributes)}", node.place)
            return
        if node.is_constructor:
            calls = (x.name for x in tree.walk(node) if isinstance(x, tree.Inherited))
            attributes += keywords({"calls_parent": any(name in node.outputs for name in calls)})
        page.space(1)
        page.add("@" + call("class_method", *attributes))
        self.function(
            page, node, f"_{member.accessor}_{node.name}" if member.accessor else node.name
        )
        page.space(1)

    # Whole modules, for a session to run

    def translated(self, variables: Collection[str] = ()) -> Translation:
        """Return the module of a file or of commands, whose `ENTRY` is the script or function."""
        page = Page()
        self.functions(page)
        if definition := self.source.defined_class:
            self.class_(page, definition)
            page.add(f"{ENTRY} = {defined_name(definition.name)}")
        elif self.source.main:
            page.add(f"{ENTRY} = {defined_name(next(iter(self.source.functions)))}")
        else:
            page.add("@script_file")
            page.add(f"def {ENTRY}(ws):")
            with page.indented():
                self.writer(page, self.source.statements, variables).block(self.source.statements)
        return self._with_imports(page)

    def expression(self, value: tree.Node, variables: Collection[str] = ()) -> Translation:
        """Return a module whose ``ENTRY(ws, nargout)`` gives an expression's outputs."""
        page, statement = Page(), tree.Evaluate(value, place=self.place)
        write = self.writer(page, [statement], variables).write
        page.add(f"def {ENTRY}(ws, nargout):")
        with page.indented():
            page.add(f"return {write.call(statement.value, 'nargout')}", self.place)
        return self._with_imports(page)

    def fragment(self, statement: Statement, variables: Collection[str]) -> Translation:
        """Return a module whose ``ENTRY(ws)`` runs a statement, and names any jump out of it."""
        page = Page()
        writer = self.writer(page, [statement], variables)
        writer.returns_jumps = True
        page.add(f"def {ENTRY}(ws):")
        with page.indented():
            writer.block([statement])
        return self._with_imports(page)._replace(is_fragment=True)

    def loop_values(self, loop: tree.For, variables: Collection[str]) -> Translation:
        """Return a module whose ``ENTRY(ws)`` gives what a loop runs through."""
        page, self.place = Page(), loop.place
        page.add(f"def {ENTRY}(ws):")
        with page.indented():
            values = self.writer(page, [loop], variables).loop_values(loop.values)
            page.add(f"return {values}", loop.place)
        return self._with_imports(page)._replace(is_fragment=True)

    def _with_imports(self, page: Page) -> Translation:
        """Import only what is used, since finding a function may load its module."""
        text, origins = page.rendered()
        names = self.used | HELPERS.intersection(re.findall(r"\w+", text))
        imports = f"from nntoolbox.matlab import {', '.join(sorted(names))}" if names else ""
        counting = _COUNTING if self.sites else ""
        return Translation(
            f"{imports}\n{counting}\n{self.prelude}\n{text}",
            [None, None, None, *origins],
            self.sites or (),
        )


def compiled(make: Callable[[], Translation], name: str) -> tuple[Translation, CodeType]:
    """Return a translation and its code object, unless it is nested too deeply for Python."""
    try:
        translation = make()
        return translation, compile(translation.text, f"<{name}>", "exec")
    except (RecursionError, SyntaxError) as error:
        if isinstance(error, SyntaxError) and "too many" not in str(error):
            raise
        raise TooBigError(f"{name} is nested more deeply than Python allows.") from None
