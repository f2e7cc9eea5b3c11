"""A session whose code reports to a watcher as it runs."""

from collections.abc import Callable, Collection
from typing import Any

from nntoolbox.matlab.emit.code import Page
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.emit.modules import Module, Translation
from nntoolbox.matlab.emit.statements import Statements
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.matlab.runtime.workspace import Scope
from nntoolbox.matlab.syntax.sources import Source
from nntoolbox.matlab.syntax.tree import Statement


class WatchedModule(Module):
    """Translates with other writers, whose code may use the name ``__watcher__``."""

    watcher: Any
    expressions: type[Expressions]
    statements: type[Statements] = Statements

    def writer(self, page: Page, body: list[Statement], given: Collection[str] = ()) -> Statements:
        usual = super().writer(page, body, given).write
        return self.statements(self.expressions(self, usual.forms, usual.variables), page)


class WatchedSession(Session):
    """Runs every loop the ordinary way, since compiled code reports nothing."""

    module_class = WatchedModule

    def __init__(self, watcher: Any, expressions: type[Expressions], *arguments: Any) -> None:
        self._watcher, self._expressions = watcher, expressions
        super().__init__(*arguments)

    def translator(self, source: Source, scope: Scope) -> Module:
        module = self.module_class(source, super().translator(source, scope).is_on_path)
        module.watcher, module.expressions = self._watcher, self._expressions
        return module

    def define(self, source: Source, scope: Scope, translate: Callable[[], Translation]) -> Any:
        entry = super().define(source, scope, translate)
        getattr(entry, "body", entry).__globals__["__watcher__"] = self._watcher
        return entry
