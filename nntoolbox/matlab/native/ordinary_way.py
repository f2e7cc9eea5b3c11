"""Runs single statements of a compiled loop as a session would have run them."""

from collections.abc import Callable, Iterable
from typing import Any

from nntoolbox.matlab.emit.modules import Module, Site
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import Workspace, set_variable
from nntoolbox.matlab.syntax import tree


class OrdinaryWay:
    """Serves one site. A statement's result is the jump that leaves it, if any: ``"break"``, say.

    `loop_passes` is that of `hot`, so that the rest of an inner loop may be compiled by itself.
    """

    def __init__(self, site: Site, loop_passes: Callable[..., Iterable[Any]]) -> None:
        self._source, self._loop_passes = site.source, loop_passes
        self._translated: dict[tuple[tree.Node, object], Any] = {}

    def _call(self, translate: Callable[..., Any], node: tree.Statement, ws: Workspace) -> Any:
        if (node, translate) not in self._translated:
            session = current()
            module = session.translator(self._source, ws._scope)
            self._translated[node, translate] = session.define(
                self._source, ws._scope, lambda: translate(module, node, vars(ws).keys())
            )
        return self._translated[node, translate](ws)

    def run(self, statement: tree.Statement, ws: Workspace) -> str | None:
        return self._call(Module.fragment, statement, ws)

    def run_all(self, statements: Iterable[tree.Statement], ws: Workspace) -> str | None:
        return next(filter(None, (self.run(statement, ws) for statement in statements)), None)

    def values(self, loop: tree.For, ws: Workspace) -> Iterable[Any]:
        """Return what a loop runs through."""
        return self._call(Module.loop_values, loop, ws)

    def finish(self, loop: tree.For, values: Iterable[Any], ws: Workspace) -> str | None:
        """Make the passes of a loop that are left."""
        returned: list[bool] = []
        for value in self._loop_passes(ws, Site(loop, self._source, loop.place), values, returned):
            set_variable(ws, loop.variable.id, value)
            if (ending := self.run_all(loop.body, ws)) in ("break", "return"):
                return None if ending == "break" else ending
        return "return" if returned else None
