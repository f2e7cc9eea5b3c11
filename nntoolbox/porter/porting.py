"""Porting a script or a folder, with the function files that it calls."""

import contextlib
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nntoolbox.errors import FileError, ToolboxError
from nntoolbox.files.atomic import write_text
from nntoolbox.files.source import FileName, find
from nntoolbox.matlab.emit.code import call, quoted
from nntoolbox.matlab.emit.modules import compiled
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.runtime.session import ScriptStopped, Session
from nntoolbox.matlab.syntax.sources import Source
from nntoolbox.porter.modules import PortedModule
from nntoolbox.porter.project import Project, module_name
from nntoolbox.releases import named


@dataclass
class Port:
    """The Python that a script or a folder became.

    Attributes
    ----------
    files
        Python source by file name, with the script's own first.
    unsupported
        What could not be ported, each with its file and line.
    """

    project: Project = field(repr=False)
    script: Path | None = field(repr=False)
    release: str | None = field(repr=False)
    path: list[Path] = field(repr=False)
    files: dict[str, str] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)

    def write(self, folder: FileName | None = None, force: bool = False) -> list[Path]:
        """Write the files, by default beside the script. Only `force` replaces any."""
        folder = Path(self.project.folder if folder is None else folder)
        paths = [folder / name for name in self.files]
        if not force and (existing := [str(path) for path in paths if path.exists()]):
            raise FileError(
                f"Nothing was written, since {', '.join(existing)} would be replaced. "
                "Use --force to replace, or -o for another folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in zip(paths, self.files.values()):
            write_text(path, text)
        return paths

    def run(self, figures: FileName | None = None) -> dict[str, Any]:
        """Run the script in a new session, in its folder, and return its final variables.

        With `figures`, each figure is saved in that folder and none is shown.
        """
        if self.script is None:
            raise FileError("A folder cannot be run. Name one of its scripts.")
        with Session(
            self.project.folder, self.release, self.path, self.project.encoding
        ) as session:
            session.part(Figures).folder = None if figures is None else Path(figures).resolve()
            try:
                with contextlib.suppress(ScriptStopped):
                    session.run(self.script)
            finally:
                session.finish_figures()
            return session.variables


def port(
    script: FileName,
    encoding: str | None = None,
    release: str | None = None,
    path: Iterable[FileName] = (),
) -> Port:
    """Turn a MATLAB script, and the function files that it calls, into Python.

    Parameters
    ----------
    script
        The .m file, or a folder of them.
    encoding
        That of the .m files, such as ``"gbk"``. By default it is detected.
    release
        The MATLAB release to behave as, which is written into the script.
    path
        More folders to find function files in.

    Examples
    --------
    >>> from pathlib import Path
    >>> script = Path("total.m")
    >>> _ = script.write_text("s = 0;\\nfor k = 1:4, s = s + k; end")
    >>> port(script).run()
    {'s': 10.0, 'k': 4.0}
    """
    is_folder = Path(script).is_dir() and not Path(f"{script}.m").is_file()
    top = (Path(script) if is_folder else find(script, [".m"])).resolve()
    folders = [Path(folder).resolve() for folder in path]
    project = Project(top if is_folder else top.parent, folders, encoding)
    result = Port(project, None if is_folder else top, release, folders)
    asked = _read_folder(project, result.unsupported) if is_folder else [project.add(top)]
    start = call("begin_script", *[quoted(named(release).name)] if release else [])
    called = {
        s for caller, named in project.calls.items() for s in named.values() if s is not caller
    }
    for source in project.sources.values():
        can_run = source in asked and not (is_folder and source.main and source.main.parameters)
        can_run = can_run and not source.defined_class
        module, name = PortedModule(source, project), module_name(source) + ".py"
        write = functools.partial(module.ported, start if can_run else None, source in called)
        result.files[name] = compiled(write, source.path.name)[0].text
        result.unsupported += [f"{place}: {why}" for place, why in sorted(module.unsupported)]
    return result


def _read_folder(project: Project, faults: list[str]) -> list[Source]:
    """A file that cannot be read is listed among `faults`, and does not stop the others."""
    files = project.search.listing(project.folder).values()
    if not files:
        raise FileError(f"There is no .m file in '{project.folder}'.")
    sources = []
    for file in files:
        try:
            sources.append(project.add(file))
        except ToolboxError as error:
            faults.append(str(error).partition("\n")[0])
    return sources
