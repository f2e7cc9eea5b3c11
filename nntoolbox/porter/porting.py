"""Porting a script with the function files that it calls, and running the result."""

import contextlib
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nntoolbox.errors import FileError, TooBigError, ToolboxError
from nntoolbox.files.atomic import write_text
from nntoolbox.files.source import find
from nntoolbox.matlab.library.commands import in_matlab_terms
from nntoolbox.matlab.runtime.statements import matlab_name, variables
from nntoolbox.matlab.script import ScriptStopped, hosted
from nntoolbox.matlab.syntax.tree import Place
from nntoolbox.porter.code import call, quoted
from nntoolbox.porter.folder import Folder
from nntoolbox.porter.modules import Module
from nntoolbox.releases import named

PathLike = str | os.PathLike[str]


class ScriptError(ToolboxError):
    """A script failed. The message gives the lines of MATLAB that led there."""


@dataclass
class Port:
    """The Python that a script became.

    Attributes
    ----------
    files
        Python source by file name, with the script's own first.
    unsupported
        What could not be ported, each with its file and line.
    """

    folder: Folder = field(repr=False)
    files: dict[str, str] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)
    origins: dict[str, list[Place | None]] = field(default_factory=dict, repr=False)

    def write(self, folder: PathLike | None = None, force: bool = False) -> list[Path]:
        """Write the files, by default beside the script. Only `force` replaces any."""
        paths = [Path(self.folder.path if folder is None else folder, name) for name in self.files]
        if not force and (existing := [str(path) for path in paths if path.exists()]):
            raise FileError(
                f"Nothing was written, since {', '.join(existing)} would be replaced. "
                "Use --force to replace, or -o for another folder."
            )
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for path, text in zip(paths, self.files.values()):
            write_text(path, text)
        return paths

    def run(self, figures: PathLike | None = None) -> dict[str, Any]:
        """Run the files in the script's folder, and return the variables left at the end.

        With `figures`, each figure is saved in that folder and none is shown.
        """
        pictures = None if figures is None else Path(figures).resolve()
        namespace: dict[str, Any] = {"__name__": "__main__"}
        with tempfile.TemporaryDirectory() as scratch, self._importable(scratch):
            script = self.write(scratch)[0]
            code = compile(script.read_bytes(), script, "exec")
            try:
                with (
                    contextlib.chdir(self.folder.path),
                    hosted(pictures),
                    contextlib.suppress(ScriptStopped),
                ):
                    exec(code, namespace)
            except Exception as error:
                raise ScriptError(self._explained(error, Path(scratch))) from error
        return variables(namespace)

    @contextlib.contextmanager
    def _importable(self, scratch: str) -> Iterator[None]:
        names = [name.removesuffix(".py") for name in self.files]
        hidden = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.path.insert(0, scratch)
        try:
            yield
        finally:
            sys.path.remove(scratch)
            for name in names:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)

    def _explained(self, error: Exception, scratch: Path) -> str:
        lines = [_cause(error)]
        frames = [
            f
            for f in traceback.extract_tb(error.__traceback__)
            if Path(f.filename).parent == scratch
        ]
        places = [self.origins[Path(f.filename).name][(f.lineno or 1) - 1] for f in frames]
        for place in list(dict.fromkeys(filter(None, reversed(places))))[:8]:
            source = self.folder.read(place.file).text.split("\n")[place.line - 1]
            lines.append(f"  at {place}: {source.strip()[:200]}")
        return "\n".join(lines)


def _cause(error: Exception) -> str:
    if isinstance(error, NameError):
        return f"The variable {matlab_name(str(error).split(chr(39))[1])} has no value here."
    if isinstance(error, RecursionError):
        return "Functions call each other too deeply."
    if "'NoneType'" in str(error):
        return "Not enough input arguments, or a function returned no value."
    if "'CommaList'" in str(error):
        return "Expected one value, but braces or a struct array's field gave another number."
    if isinstance(error, ToolboxError):
        return in_matlab_terms(str(error))
    return f"{type(error).__name__}: {error}"


def port(script: PathLike, encoding: str | None = None, release: str | None = None) -> Port:
    """Turn a MATLAB script, and the function files that it calls, into Python.

    Parameters
    ----------
    script
        The .m file.
    encoding
        That of the .m files, such as ``"gbk"``. By default it is detected.
    release
        The MATLAB release to behave as, which is written into the script.

    Examples
    --------
    >>> script = getfixture("tmp_path") / "total.m"
    >>> _ = script.write_text("s = 0;\\nfor k = 1:4, s = s + k; end")
    >>> port(script).run()
    {'s': 10, 'k': 4}
    """
    path = find(script, [".m"]).resolve()
    start = call("begin_script", *[quoted(named(release).name)] if release else [])
    result = Port(Folder(path.parent, encoding))
    try:
        sources = [result.folder.read(path)]
        for source in sources:
            module = Module(source, result.folder)
            name = source.module + ".py"
            result.files[name], result.origins[name] = module.written(
                start if source is sources[0] else None
            ).rendered()
            result.unsupported += [
                f"{place}: {reason}" for place, reason in sorted(module.unsupported)
            ]
            sources += [called for called in module.imports.values() if called not in sources]
            compile(result.files[name], name, "exec")
    except (RecursionError, SyntaxError) as error:
        if isinstance(error, SyntaxError) and "too many" not in str(error):
            raise
        raise TooBigError(f"{path.name} is nested more deeply than Python allows.") from None
    return result
