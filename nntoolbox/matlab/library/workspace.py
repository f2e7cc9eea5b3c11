"""Functions that see the workspace and the path."""

import contextlib
import fnmatch
import os
import warnings
from collections.abc import Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

from nntoolbox.errors import ToolboxError, UnsupportedError, warn
from nntoolbox.matlab.library.storage import located, path_of, read_variables, save_workspace
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.runtime.session import is_function
from nntoolbox.matlab.runtime.statements import is_name, python_name, variables
from nntoolbox.matlab.values.array import array, cell_of, fields_of, struct_of
from nntoolbox.matlab.values.dtypes import MatlabError, nd, text


def _file_and_options(arguments: Sequence[Any]) -> list[str]:
    """Put the file's name first, as in ``load -ascii data.txt`` it is not."""
    words = list(map(text, arguments))
    file = next((word for word in words if not word.startswith("-")), "matlab.mat")
    return [path_of(file), *(word for word in words if word is not file)]


def names_in(folder: Path, words: Sequence[str]) -> list[str] | None:
    """Return the variables that ``load`` will make, if the file can be read now."""
    file, *options = _file_and_options(words)
    with contextlib.suppress(ToolboxError, OSError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the script will meet them when it runs
        names = list(read_variables(str(folder / file), *options).variables)
        if all(map(is_name, names)):
            return names
    return None


def load_variables(file: Any, *names: str, beside: Mapping[str, Any] | None = None) -> Any:
    """Return the named variables of a file: one, or a tuple. A missing one is None.

    `beside` are a function's other variables, which the file must not have been meant to replace.
    """
    found = read_variables(file).variables
    if replaced := found.keys() & variables(beside or {}).keys() - set(names):
        raise UnsupportedError(f"Name {min(replaced)} in this load, as the file replaces it.")
    if len(found) == len(names) == 1 and Path(text(file)).suffix.lower() not in ("", ".mat"):
        names = tuple(found)
    if missing := [name for name in names if name not in found]:
        warn(f"{text(file)} has no variable {missing[0]!r}. It has: {', '.join(found)}.")
    values = tuple(None if name in missing else found[name] for name in names)
    return values[0] if len(values) == 1 else values


def load_into(namespace: MutableMapping[str, Any], *arguments: Any) -> None:
    """MATLAB's ``load``, for a file whose variables were not known when the script was ported."""
    for name, value in read_variables(*_file_and_options(arguments)).variables.items():
        if is_name(name):
            spelt = python_name(name)
            namespace[spelt + "_" * (spelt + "_" in namespace)] = array(value)


@builtin()
def load(*arguments: Any) -> Any:
    found = read_variables(*_file_and_options(arguments))
    return found.variables.popitem()[1] if found.is_text else struct_of(found.variables)


@builtin(Gives.NOTHING)
def save(*arguments: Any, **workspace: Any) -> None:
    file, *words = _file_and_options(arguments)
    if "-struct" in words:
        source = nd(workspace[words.pop(words.index("-struct") + 1)])
        workspace = {name: source[name].item() for name in fields_of(source)}
    flags = [word.lower() for word in words if word.startswith("-") and word != "-struct"]
    chosen: dict[str, Any] = {}
    for pattern in [word for word in words if not word.startswith("-")] or ["*"]:
        if not (names := fnmatch.filter(workspace, pattern)) and pattern != "*":
            raise MatlabError(f"There is no variable {pattern!r} to save.")
        chosen |= {name: workspace[name] for name in names}
    save_workspace(file, chosen, *flags)


@builtin()
def exist(name: Any, kind: Any = "", workspace: Mapping[str, Any] | None = None) -> int:
    word, wanted = path_of(name), text(kind)
    path = located(name)
    if wanted in ("", "var") and word in variables(workspace or {}):
        return 1
    if wanted in ("", "file", "dir") and path.is_dir():
        return 7
    if wanted in ("", "file") and (path.is_file() or located(word + ".m").is_file()):
        return 2
    return 2 if wanted in ("", "file", "builtin") and is_function(word) else 0


@builtin(Gives.NOTHING, also="whos")
def who(*patterns: Any, workspace: Mapping[str, Any], nargout: int) -> Any:
    names = sorted(
        n for p in patterns or ["*"] for n in fnmatch.filter(variables(workspace), text(p))
    )
    return (
        cell_of(names, (-1, 1)) if nargout else print("Your variables are:\n\n" + "  ".join(names))
    )


define("cd", lambda folder=".": os.chdir(located(folder)), Gives.NOTHING)
define("genpath", lambda folder: folder)
