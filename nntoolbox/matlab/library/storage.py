"""What ``load`` and ``save`` do with files. The workspace's side is in `workspace`."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from nntoolbox.errors import DataError, warn
from nntoolbox.files.tables.readers import load_text
from nntoolbox.files.workspace import save_stored, select
from nntoolbox.matlab.library.folders import changed, on_path, path_of
from nntoolbox.matlab.library.mat_values import ScriptConverter, to_stored
from nntoolbox.matlab.values.array import wrap


class Loaded(NamedTuple):
    """The variables of a file, as a script's values."""

    variables: dict[str, Any]
    global_names: frozenset[str] = frozenset()
    is_text: bool = False  # then ``x = load(file)`` is the one variable, and not a struct


def read_variables(file: Any, *options: str) -> Loaded:
    """Read what the names and flags of ``load`` choose. A text file is named after itself."""
    name = on_path(file, [".mat"])
    source, contents, missing = select(name, options)
    if contents is None:
        variable = re.sub(r"\W", "_", Path(name).stem, flags=re.ASCII)
        variable = variable if variable[:1].isalpha() else "X" + variable
        return Loaded({variable: wrap(load_text(source))}, is_text=True)
    for sentence in missing:
        warn(f"Not all of '{name}' is loaded: {sentence}")
    convert = ScriptConverter(contents.evidence).convert
    return Loaded({k: convert(x) for k, x in contents.variables.items()}, contents.global_names)


def save_workspace(
    file: Any,
    variables: Mapping[str, Any],
    *flags: str,
    global_names: Collection[str] = (),
    skips_unstorable: bool = False,
) -> None:
    """Save a script's values. One that cannot be stored is an error, or else a warning."""
    stored = {}
    for name, value in variables.items():
        try:
            stored[name] = to_stored(value, name)
        except DataError as error:
            if not skips_unstorable:
                raise
            warn(f"{error} The other variables are saved.")
    path = file if isinstance(file, Path) else path_of(file)
    save_stored(path, stored, flags, [name for name in global_names if name in stored])
    changed(path)
