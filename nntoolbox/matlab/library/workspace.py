"""Functions that see the workspace: loading, saving, listing and clearing variables."""

import fnmatch
import re
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any, Literal

from nntoolbox.errors import CallError, UnsupportedError
from nntoolbox.matlab.emit.spelling import python_name
from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.runtime.python_variables import ClosedFrame, variables
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.statements import declare
from nntoolbox.matlab.runtime.workspace import (
    Workspace,
    remove_variable,
    set_variable,
    unshare,
    variables_of,
)
from nntoolbox.matlab.values.array import (
    array,
    blank,
    cell_of,
    contents,
    fields_of,
    held,
    struct_of,
)
from nntoolbox.matlab.values.bases import MatlabError, Opaque, Unassigned
from nntoolbox.matlab.values.dtypes import (
    class_of,
    flat,
    kind_of,
    nd,
    record,
    shape_of,
    text,
    texts,
)
from nntoolbox.matlab.values.handles import NO_SOURCE, handle
from nntoolbox.matlab.values.joining import joined, matrix
from nntoolbox.matlab.values.names import from_attribute, is_name
from nntoolbox.options import choose


def open_workspace(ws: Workspace | None = None) -> Workspace:
    """Return a workspace, by default the running code's, if its variables can be reached."""
    ws = ws or current().workspace
    if isinstance(ws._frame, ClosedFrame):
        ws._frame.refuse()
    return ws


def global_names(ws: Workspace) -> list[str]:
    return [from_attribute(name) for name, x in ws._frame.shared.items() if x.is_global]


def _matcher(patterns: Sequence[str], is_regular: bool = False) -> Callable[[str], bool]:
    """Return a test of names. With no patterns, all pass."""
    if is_regular:
        return lambda name: any(re.search(pattern, name) for pattern in patterns)
    return lambda name: not patterns or any(fnmatch.fnmatchcase(name, p) for p in patterns)


def _words(arguments: Sequence[Any]) -> list[str]:
    return [word for argument in arguments for word in texts(argument)]


def _patterns(function: str, words: Sequence[str], *flags: str) -> Callable[[str], bool]:
    """Read names with ``*`` in them, and regular expressions after ``-regexp``."""
    for word in (word for word in words if word.startswith("-")):
        choose(function, word, ["-regexp", *flags])
    split = words.index("-regexp") if "-regexp" in words else len(words)
    names, expressions = [w for w in words[:split] if w[:1] != "-"], words[split + 1 :]
    if not expressions:
        return _matcher(names)
    by_name, by_expression = _matcher(names or [""]), _matcher(expressions, is_regular=True)
    return lambda name: by_name(name) or by_expression(name)


# Files


def _file_and_options(arguments: Sequence[Any]) -> list[str]:
    """Put the file's name first, as in ``load -ascii data.txt`` it is not."""
    words = _words(arguments)
    place = next((k for k, word in enumerate(words) if not word.startswith("-")), None)
    return ["matlab.mat", *words] if place is None else [words.pop(place), *words]


def _read(file: str, *options: str) -> Any:
    from nntoolbox.matlab.library.storage import read_variables  # slow to import

    return read_variables(file, *options)


@builtin()
def load(*arguments: Any, nargout: int) -> Any:
    """Load a file's variables: load file, load file a b, or s = load(file) for a struct of them."""
    found = _read(*_file_and_options(arguments))
    if nargout:
        return found.variables.popitem()[1] if found.is_text else struct_of(found.variables)
    ws = open_workspace()
    declare(ws, "global", *found.global_names & found.variables.keys())
    for name, value in found.variables.items():
        set_variable(ws, name, value)
    return None


def load_variables(file: Any, *names: str, beside: Mapping[str, Any] | None = None) -> Any:
    """Return the named variables of a file, for plain Python variables: one, or a tuple.

    `beside` are a function's other variables, which the file must not have been meant to replace.
    """
    loaded = _read(text(file), *([] if beside is not None or _is_text(file) else names))
    found = loaded.variables
    if replaced := found.keys() & variables(beside or {}).keys() - set(names):
        raise UnsupportedError(f"Name {min(replaced)} in this load, as the file replaces it.")
    if loaded.is_text and len(names) == 1:
        return found.popitem()[1]
    values = tuple(
        found.get(n, Unassigned(f"'{text(file)}' has no variable {n!r}.")) for n in names
    )
    return values[0] if len(values) == 1 else values


def _is_text(file: Any) -> bool:
    return Path(text(file)).suffix.lower() not in ("", ".mat")


def load_into(namespace: MutableMapping[str, Any], *arguments: Any) -> None:
    """MATLAB's ``load``, into the globals of a Python module."""
    for name, value in _read(*_file_and_options(arguments)).variables.items():
        if is_name(name):
            spelt = python_name(name)
            namespace[spelt + "_" if spelt + "_" in namespace else spelt] = array(value)


@builtin(Gives.NOTHING)
def save(*arguments: Any, **given: Any) -> None:
    """Save variables: save file, save file a b, save file -struct s, with -append or -ascii."""
    from nntoolbox.matlab.library.storage import save_workspace  # slow to import

    file, *words = _file_and_options(arguments)
    shared = [] if given else global_names(open_workspace())
    available = given or variables_of(open_workspace())
    if "-struct" in words:
        place = words.index("-struct")
        name = "".join(words[place + 1 : place + 2])
        if (
            name not in available
            or kind_of(available[name]) != "V"
            or nd(available[name]).size != 1
        ):
            raise MatlabError("-struct needs the name of a variable that is one struct.")
        available, shared = field_values(available[name]), []
        del words[place : place + 2]
    flags = [word.lower() for word in words if word.startswith("-") and word != "-regexp"]
    words = [word for word in words if word.lower() not in flags]
    names = words[: words.index("-regexp")] if "-regexp" in words else words
    if missing := [name for name in names if not fnmatch.filter(available, name)]:
        raise MatlabError(f"There is no variable {missing[0]!r} to save.")
    in_order = [name for pattern in names for name in fnmatch.filter(available, pattern)]
    chosen = [*in_order, *filter(_patterns("save", words), available)]
    kept = {name: available[name] for name in chosen}
    # An anonymous function that was written in Python has no MATLAB text to be saved as.
    has_pythons = any(isinstance(x, handle) and x._source == NO_SOURCE for x in kept.values())
    save_workspace(file, kept, *flags, global_names=shared, skips_unstorable=has_pythons)


# What is there


def _visible(python: Mapping[str, Any]) -> dict[str, Any]:
    """Return the running code's variables, or Python's if it passed them as ``workspace=``."""
    return variables(python["workspace"]) if python else variables_of(open_workspace())


@builtin()
def exist(
    name: str, kind: Literal["var", "file", "dir", "builtin", "class"] | None = None, **python: Any
) -> float:
    """Say what a name is: 1 a variable, 2 a file, 5 a built-in function, 7 a folder, 0 nothing."""
    if kind in (None, "var") and name in _visible(python):
        return 1
    if kind == "var" or not name:
        return 0
    from nntoolbox.matlab.library.folders import located  # slow to import

    session = current()
    session.path.rehash()
    ws = session.workspace
    is_own = is_name(name) and ws._scope.own_function(name, ws)
    if kind == "class":
        return 8 if getattr(getattr(is_own, "entry", None), "is_class", False) else 0
    if kind in (None, "file", "dir") and located(name).is_dir() and (kind == "dir" or not is_own):
        return 7
    places = [name, *(str(folder / name) for folder in session.path.folders)]
    is_file = any(located(place + end).is_file() for place in places for end in ("", ".m"))
    if kind in (None, "file") and (is_own or is_file):
        return 2
    if kind == "dir" or name not in FUNCTIONS:
        return 0
    is_toolbox = ".toolboxes." in FUNCTIONS[name].group  # in MATLAB, those are .m files
    return (0 if kind == "builtin" else 2) if is_toolbox else (2 if kind == "file" else 5)


def _listed(function: str, arguments: Sequence[Any], python: Mapping[str, Any]) -> dict[str, Any]:
    words = _words(arguments)
    if "-file" in words:
        place = words.index("-file")
        if place + 1 == len(words):
            raise CallError(f"{function} needs the name of a file after -file.")
        found = _read(words[place + 1]).variables
        del words[place : place + 2]
    elif words[:1] == ["global"]:
        found = {from_attribute(name): x.value for name, x in current().globals.items()}
        del words[0]
    else:
        found = _visible(python)
    return {
        name: found[name] for name in sorted(filter(_patterns(function, words, "-file"), found))
    }


@builtin(Gives.NOTHING)
def who(*patterns: Any, nargout: int, **python: Any) -> Any:
    """List the names of the variables: who, who a*, who global, who -file data.mat."""
    names = list(_listed("who", patterns, python))
    if not nargout and names:
        print("\nYour variables are:\n\n" + "  ".join(names) + "\n")
    return cell_of(names, (-1, 1) if names else (0, 0))


def _bytes(value: Any) -> int:
    """Count the bytes of the data, as MATLAB would hold them."""
    if isinstance(value, Opaque):
        return 0
    data = nd(value)
    if data.dtype.kind == "V":
        return sum(_bytes(item) for name in fields_of(data) for item in flat(data[name]))
    if data.dtype.kind in "OT":
        return sum(map(_bytes, contents(value)))
    return data.size * (2 if data.dtype.kind == "U" else data.itemsize)


@builtin(Gives.NOTHING)
def whos(*patterns: Any, nargout: int, **python: Any) -> Any:
    """List the variables with their sizes and classes. It takes what who takes."""
    shared = global_names(current().workspace)
    rows = [
        {
            "name": name,
            "size": matrix(shape_of(value)),
            "bytes": _bytes(value),
            "class": class_of(value),
            "global": name in shared,
            "sparse": False,
            "complex": kind_of(value) == "c",
        }
        for name, value in _listed("whos", patterns, python).items()
    ]
    if rows and not nargout:
        width = max(len(row["name"]) for row in [*rows, {"name": "Name"}]) + 4
        layout = f"  {{:<{width}}}{{:<14}}{{:>10}}  {{:<18}}{{}}"
        print(layout.format("Name", "Size", "Bytes", "Class", "Attributes") + "\n")
        for row in rows:
            size = "x".join(f"{n:.0f}" for n in flat(nd(row["size"])))
            notes = ", ".join(word for word in ("global", "complex") if row[word])
            print(layout.format(row["name"], size, row["bytes"], row["class"], notes).rstrip())
        print()
    fields = record(["name", "size", "bytes", "class", "global", "sparse", "complex"])
    return joined([*map(struct_of, rows)], 0) if rows else held(blank((0, 1), fields))


# Clearing


def _clear_globals(is_chosen: Callable[[str], bool]) -> None:
    known = current().globals
    for attribute in [name for name in known if is_chosen(from_attribute(name))]:
        variable = known.pop(attribute)
        variable.remove()
        for member in list(variable.members):
            unshare(member, attribute)


def _clear_variables(is_chosen: Callable[[str], bool]) -> None:
    ws = open_workspace()
    for name in filter(is_chosen, variables_of(ws)):
        remove_variable(ws, name)


@builtin(Gives.NOTHING)
def clear(*names: Any) -> None:
    """Remove variables: clear, clear a b*, clear -regexp ^x, clear global, clear all, clear f.

    clear f resets the persistent variables of the function file f.
    """
    words, everything = _words(names), _matcher([])
    first = words[0].removeprefix("-") if words and words[0] not in _visible({}) else ""
    if first == "global":
        _clear_globals(_patterns("clear", words[1:]))
    elif first in ("all", "classes"):
        _clear_globals(everything)
        _clear_variables(everything)
        current().clear_functions(everything)
    elif first in ("functions", "mex"):
        current().clear_functions(everything)
    else:
        is_chosen = _patterns("clear", words[1:] if first == "variables" else words)
        others = [word for word in words if word not in _visible({})]
        _clear_variables(is_chosen)
        if others and "-regexp" not in words:
            current().clear_functions(_matcher(others))


@builtin(Gives.NOTHING)
def clearvars(*names: Any) -> None:
    """Remove variables: clearvars, clearvars a b*, clearvars -except a b, clearvars -global."""
    words = _words(names)
    remove = _clear_globals if words[:1] == ["-global"] else _clear_variables
    split = words.index("-except") if "-except" in words else len(words)
    is_named = _patterns("clearvars", words[:split], "-except", "-global")
    is_spared = _patterns("clearvars", words[split + 1 :] or [""])
    remove(lambda name: is_named(name) and not is_spared(name))
