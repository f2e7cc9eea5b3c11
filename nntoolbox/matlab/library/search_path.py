"""The current folder and the search path."""

import os
from pathlib import Path
from typing import Any, Literal

from nntoolbox.errors import warn
from nntoolbox.matlab.library.folders import located
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.path import with_subfolders
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, number, text
from nntoolbox.options import choose


def _as_text() -> str:
    return os.pathsep.join(map(str, current().path.folders))


def _folders(lists: tuple[Any, ...]) -> list[Path]:
    """Read lists of folders. Scripts written on Windows separate them with semicolons."""
    names = [name for x in lists for name in text(x).split(";")]
    if os.pathsep == ":":  # but not the colon of C:\data
        names = [part for n in names for part in ([n] if n[1:3] in (":\\", ":/") else n.split(":"))]
    folders = [located(name) for name in names if name]
    for folder in (folder for folder in folders if not folder.is_dir()):
        warn(f"There is no folder '{folder}', so it is not on the path.")
    return [folder for folder in folders if folder.is_dir()]


@builtin(Gives.NOTHING)
def addpath(first: Any, *more: Any) -> str:
    """Put folders at the start of the search path, or with '-end' at its end."""
    before, at_end = _as_text(), False
    if more and not is_text(more[-1]):
        more, at_end = more[:-1], bool(number(more[-1]))
    elif more and text(more[-1]).startswith("-"):
        more, at_end = more[:-1], choose("addpath", text(more[-1]), ["-begin", "-end"]) == "-end"
    current().path.add(_folders((first, *more)), at_end)
    return before


@builtin(Gives.NOTHING)
def rmpath(first: Any, *more: Any) -> None:
    """Take folders off the search path."""
    current().path.remove(_folders((first, *more)))


@builtin(Gives.NOTHING)
def path(first: Any = None, second: Any = None, *, nargout: int) -> str:
    """Show or set the search path: path, p = path, path(p), path(path, folder)."""
    search, before = current().path, _as_text()
    if first is not None:
        folders = _folders((first,) if second is None else (first, second))
        search.remove(search.folders)
        search.add(folders)
    elif not nargout:
        print("\n\t\tMATLABPATH\n\n" + "".join(f"\t{folder}\n" for folder in search.folders))
    return before


@builtin()
def genpath(folder: Any) -> str:
    """List a folder and all that are below it, for addpath."""
    return "".join(f"{found}{os.pathsep}" for found in with_subfolders(located(folder)))


@builtin()
def pathsep() -> str:
    """The character between the folders of the search path."""
    return os.pathsep


@builtin(Gives.NOTHING, also="chdir")
def cd(folder: Any = None, *, nargout: int) -> str:
    """Change the current folder, and give the one before. With no folder, show it."""
    before = os.getcwd()
    if folder is not None:
        if not located(folder).is_dir():
            raise MatlabError(f"Cannot change to '{text(folder)}': there is no such folder.")
        os.chdir(located(folder))
        current().path.rehash()
    elif not nargout:
        print(before)
    return before


@builtin(Gives.NOTHING)
def rehash(
    what: Literal["path", "toolbox", "pathreset", "toolboxreset", "toolboxcache"] = "path",
) -> None:
    """Look afresh for .m files that something else has written or changed."""
    current().path.rehash()
