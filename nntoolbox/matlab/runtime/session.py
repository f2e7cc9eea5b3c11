"""`Session`: all that MATLAB keeps between commands, and the running of source in it."""

import contextlib
import functools
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self, TextIO

import numpy as np

from nntoolbox import native, releases
from nntoolbox.dialect import Dialect
from nntoolbox.errors import FileError, UnsupportedError
from nntoolbox.files.source import FileName, OtherFolders, find
from nntoolbox.matlab.emit.direct import DirectModule
from nntoolbox.matlab.emit.modules import ENTRY, Module, Translation, compiled
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.code_files import CodeFile, PortedFile
from nntoolbox.matlab.runtime.failures import ScriptError, explained
from nntoolbox.matlab.runtime.path import SearchPath
from nntoolbox.matlab.runtime.refusals import refusal, unrecognized
from nntoolbox.matlab.runtime.workspace import (
    Frame,
    Scope,
    Shared,
    Workspace,
    innermost,
    set_variable,
    variables_of,
)
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import parse_expression
from nntoolbox.matlab.syntax.sources import TYPED, Source
from nntoolbox.matlab.values.array import own, spread
from nntoolbox.matlab.values.bases import MatlabError, method_for
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.handles import Function, UserFunction
from nntoolbox.state import State, active_state

UNDEFINED = "MATLAB:UndefinedFunction"
_PYTHON_DEPTH = 4000  # enough for MATLAB's limit of 500 nested calls
_TEXTS_KEPT = 512


class ScriptStopped(SystemExit):
    """A script met ``quit`` or ``exit``."""


class Session:
    """A running MATLAB: its variables, path, globals, open files, figures and random stream.

    Sessions do not affect each other, except that a process has only one current folder.

    Parameters
    ----------
    folder
        The folder to work in. By default it is the process's own.
    release
        The MATLAB release to behave as. By default it is the one in use.
    path
        More folders to find .m files in.
    encoding
        That of the .m files. By default it is detected.

    Examples
    --------
    >>> with Session() as session:
    ...     session["n"] = 4
    ...     session.execute("total = sum(1:n);")
    ...     session["total"]
    10.0
    """

    def __init__(
        self,
        folder: FileName | None = None,
        release: str | None = None,
        path: Iterable[FileName] = (),
        encoding: str | None = None,
    ) -> None:
        self._start(State(), folder, path, encoding)
        name = release or releases.current().name
        self.state[Dialect].is_matlab = True
        with self.state.active():
            releases.release(name)

    def _start(
        self, state: State, folder: FileName | None, path: Iterable[FileName], encoding: str | None
    ) -> None:
        if missing := [folder for folder in path if not os.path.isdir(folder)]:
            raise FileError(f"There is no folder '{missing[0]}' to add to the path.")
        self.state, state[Session] = state, self
        self.folder = None if folder is None else Path(folder).resolve()
        self.encoding = encoding
        self.path = SearchPath(map(Path, path), self._forget_functions)
        state[OtherFolders].listed = lambda: self.path.folders
        self.globals: dict[str, Shared] = {}
        self.persistents: dict[tuple[str, str], dict[str, Shared]] = {}  # by file and function
        self._scopes: dict[object, Scope] = {}
        self._files: dict[Path, CodeFile] = {}
        self._found: dict[tuple[str, Scope], Function | None] = {}
        self._ported: dict[str, Function] = {}  # function files that Python has imported
        self._text = functools.lru_cache(_TEXTS_KEPT)(self._translate_text)
        self.base = self._new_scope(None, None).workspace(Frame())

    # For hosts: the command line, the prompt, a notebook or a Python program

    def __getitem__(self, name: str) -> Any:
        return own(self.variables[name])

    def __setitem__(self, name: str, value: Any) -> None:
        with self.active():
            set_variable(self.base, name, value.copy() if isinstance(value, np.ndarray) else value)

    @property
    def variables(self) -> dict[str, Any]:
        """The variables of the base workspace."""
        return variables_of(self.base)

    def part(self, kind: Callable[[], Any]) -> Any:
        """Return this session's object of a class, as `nntoolbox.state.owned` does within it."""
        return self.state[kind]  # type: ignore[index]

    def override(self, name: str, function: Function) -> None:
        """Make a name mean this function, whatever else has that name."""
        self._ported[name] = function
        self._forget_functions()

    def clear(self) -> None:
        """Forget every variable, be it global or persistent."""
        self.globals.clear()
        self.persistents.clear()
        self.base = self._scopes[None].workspace(Frame())

    def execute(self, commands: str) -> None:
        """Run commands in the base workspace. A failure is a `ScriptError`."""
        with self.running(commands):
            self.run_text(commands, self.base)

    def run(self, file: FileName) -> None:
        """Run a script, or call a function file with no arguments."""
        path = find(file, [".m"]).resolve()
        with self.running():
            show("ans", self.file(path)(nargout=0))

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """Make this the session that MATLAB's functions work in, inside a block."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_DEPTH))
        outer = innermost.set(None)
        folder = contextlib.chdir(self.folder) if self.folder else contextlib.nullcontext()
        with self.state.active(), folder, np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            try:
                yield
            finally:
                innermost.reset(outer)
                self.folder = self.folder and Path.cwd()

    @contextlib.contextmanager
    def running(self, commands: str = "") -> Iterator[None]:
        """As `active`, with files read afresh and errors explained in MATLAB's terms."""
        with self.active():
            self.path.rehash()
            try:
                yield
            except Exception as error:
                raise ScriptError(explained(error, commands)) from error

    def finish_figures(self) -> None:
        """Save or show the open figures. Their module is not loaded if nothing has used it."""
        for part in [part for part in self.state.values() if hasattr(type(part), "finish")]:
            with self.running():
                part.finish()

    def close(self) -> None:
        """Close the session's files, and whatever else it holds open."""
        with self.active(), contextlib.ExitStack() as closing:
            for part in self.state.values():
                if part is not self and hasattr(type(part), "close"):
                    closing.callback(part.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # For MATLAB's own functions

    @property
    def workspace(self) -> Workspace:
        """The workspace of the code that is running."""
        return innermost.get() or self.base

    def run_text(self, commands: str, ws: Workspace) -> None:
        """Run statements in a workspace."""
        script = self._text(commands, False, ws._scope, _variables_in(commands, ws))
        with _within(ws):
            script(nargout=0)

    def evaluate(self, expression: str, ws: Workspace, nargout: int = 1) -> Any:
        """Return the outputs of an expression in a workspace."""
        outputs = self._text(expression, True, ws._scope, _variables_in(expression, ws))
        with _within(ws):
            return outputs(ws, nargout)

    def file(self, path: Path) -> CodeFile:
        if path not in self._files:
            self._files[path] = CodeFile(path, self)
        return self._files[path]

    def clear_functions(self, is_chosen: Callable[[str], bool]) -> None:
        """Forget the persistent variables of the files whose names are chosen."""
        for key in [key for key in self.persistents if is_chosen(Path(key[0]).stem)]:
            del self.persistents[key]
        self.path.rehash()

    # From source to functions

    def load(self, source: Source) -> Any:
        """Translate a file, and return its script or its main function."""
        for key in [key for key in self.persistents if key[0] == str(source.path)]:
            del self.persistents[key]
        scope = self._new_scope(source.path, source.path)
        return self.define(source, scope, self.translator(source, scope).translated)

    def translator(self, source: Source, scope: Scope) -> Module:
        module = DirectModule(
            source, lambda name: bool(scope.functions.get(name) or self._find(name, scope))
        )
        module.sites = [] if native.is_enabled() else None
        return module

    def define(self, source: Source, scope: Scope, translate: Callable[[], Translation]) -> Any:
        """Execute a translation, enter its functions in a scope, and return its entry."""
        translation, code = compiled(translate, source.path.name)
        namespace = {
            "__scope__": scope,
            "__origins__": translation.origins,
            "__text__": source.text,
        }
        namespace |= {"__sites__": translation.sites, "__is_fragment__": translation.is_fragment}
        exec(code, namespace)
        if functions := _functions_in(namespace):
            for name, function in zip(source.functions, functions):
                function.name, function.definition = name, source.functions[name]
                scope.functions[name] = function
            scope.forget()
        return namespace[ENTRY]

    def _translate_text(
        self, code: str, is_expression: bool, scope: Scope, variables: frozenset[str]
    ) -> Any:
        if not is_expression:
            source = Source.of(code)
            return self.define(
                source, scope, lambda: self.translator(source, scope).translated(variables)
            )
        value, source = parse_expression(code, tree.Place(TYPED, 1)), Source(TYPED, code, [])
        return self.define(
            source, scope, lambda: self.translator(source, scope).expression(value, variables)
        )

    def _new_scope(self, key: object, file: Path | None) -> Scope:
        self._scopes[key] = Scope(file, self._find, self._undefined)
        return self._scopes[key]

    def scope_of(self, namespace: dict[str, Any]) -> Scope:
        """Return the scope of the module with these globals, which `port` may have written."""
        if scope := namespace.get("__scope__") or self._scopes.get(id(namespace)):
            return scope
        scope = self._new_scope(id(namespace), Path(namespace.get("__file__", "script")).absolute())
        functions = _functions_in(namespace)
        files = {f.name: PortedFile(f) for f in functions if f.is_main}
        scope.functions |= {**{f.name: f for f in functions}, **files}
        self._ported |= files
        return scope

    # What a name means, if it is no variable and the file does not define it

    def _forget_functions(self) -> None:
        self._found.clear()
        for scope in self._scopes.values():
            scope.forget()

    def _find(self, name: str, scope: Scope) -> Function | None:
        if name in self._ported:
            return self._ported[name]
        if (name, scope) not in self._found:
            path = self.path.find(name, scope.file)
            self._found[name, scope] = self.file(path) if path else None
        return self._found[name, scope]

    def _undefined(self, name: str, ws: Workspace, *arguments: Any, nargout: int = 1) -> Any:
        """Call what is found only on a last look: a method, a new file, or another letter case."""
        given, caller = spread(arguments), ws._scope.file
        FUNCTIONS.load_all()
        if name in FUNCTIONS:  # the index is out of date
            return FUNCTIONS[name].call(*given, nargout=nargout)
        if method := method_for(name, given):
            return method(*given, nargout=nargout)
        path = self.path.find(name, caller, any_case=True)
        if not path:
            self.path.rehash()
            path = self.path.find(name, caller)
        if path and (path.stem == name or not self.file(path).entry.is_script):
            return self.file(path)(*given, nargout=nargout)
        if reason := refusal(name):
            raise UnsupportedError(reason + ".")
        own_names = [*variables_of(ws), *ws._scope.functions, *self.path.names(caller)]
        raise UndefinedError(unrecognized(name, own_names), was_called=bool(given))


class UndefinedError(MatlabError):
    """A name means nothing. If it `was_called`, it may be a function of MATLAB that we lack."""

    def __init__(self, message: str, was_called: bool = False) -> None:
        super().__init__(message, UNDEFINED)
        self.was_called = was_called


def current() -> Session:
    """Return the active session. Ported code that Python runs has one for the whole process."""
    state = active_state()
    if Session not in state:
        object.__new__(Session)._start(state, None, (), None)
    return state[Session]


@contextlib.contextmanager
def _within(ws: Workspace) -> Iterator[None]:
    outer = innermost.set(ws)
    try:
        yield
    finally:
        innermost.reset(outer)


def _variables_in(code: str, ws: Workspace) -> frozenset[str]:
    return frozenset(vars(ws).keys() & re.findall(r"\w+", code))


def _functions_in(namespace: Mapping[str, Any]) -> list[UserFunction]:
    found = (value for value in namespace.values() if isinstance(value, UserFunction))
    return list(dict.fromkeys(f for f in found if f.name != ENTRY))


def _show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: TextIO | None = None,
    line: str | None = None,
) -> None:
    """Print a warning as MATLAB prints its own. ``warning off`` spares these."""
    print(f"Warning: {message}", file=sys.stderr)
