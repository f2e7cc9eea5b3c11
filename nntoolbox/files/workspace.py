"""`load`, `save` and `importdata`."""

import re
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np

from nntoolbox import releases
from nntoolbox.errors import CallError, DataError, FileError, UnsupportedError, suggestion
from nntoolbox.fields import Struct
from nntoolbox.files.atomic import replacing
from nntoolbox.files.mat import packing
from nntoolbox.files.mat.elements import HEADER_BYTES, elements
from nntoolbox.files.mat.parsing import MatContents, is_hdf5, is_level_4, parse
from nntoolbox.files.mat.reading import Converter
from nntoolbox.files.mat.release_detection import Evidence
from nntoolbox.files.mat.values import Workspace
from nntoolbox.files.mat.writing import storable
from nntoolbox.files.source import FileName, Source, as_path, find
from nntoolbox.files.tables.importing import import_table
from nntoolbox.files.tables.readers import TEXT_EXTENSIONS, load_text
from nntoolbox.files.tables.workbook import EXTENSIONS
from nntoolbox.files.tables.writers import as_table, numbers_as_text
from nntoolbox.options import choose
from nntoolbox.toolbox.samples import is_sample, sample_variables

_FORMATS = ("-v7", "-v6", "-v7.3", "-v4", "-ascii")
_SAVE_FLAGS = (*_FORMATS, "-mat", "-nocompression", "-append", "-double", "-tabs")


class Selection(NamedTuple):
    """What was read for the names and flags of a call of `load`."""

    source: Source
    contents: MatContents | None  # None for a text file
    missing: list[str]  # a sentence for each name that fits no variable


_OTHER_PRODUCTS = {
    **dict.fromkeys([".slx", ".mdl"], "it is a model of Simulink, which is not supported"),
    ".mlapp": "it is an app, and GUIs are not supported",
    ".fis": "it is a fuzzy system, and other toolboxes are not supported",
}


def select(filename: FileName, words: Sequence[str], with_pandas: bool = False) -> Selection:
    """Open a file as `load` does, and read the variables that are named."""
    flags: set[str] = set()
    patterns: dict[str, bool] = {}  # to whether each is a regular expression
    for word in words:
        if word.startswith("-"):
            flags.add(choose("load", word, ["-mat", "-ascii", "-regexp"]))
        else:
            patterns[word] = "-regexp" in flags
    if (suffix := as_path(filename).suffix.lower()) in _OTHER_PRODUCTS:
        raise UnsupportedError(f"Cannot load '{filename}': {_OTHER_PRODUCTS[suffix]}.")
    sample, extensions = _absent_sample(filename), () if "-ascii" in flags else (".mat",)
    source = Source(sample, b"") if sample else Source.open(filename, extensions)
    is_mat = bool(sample) or holds_variables(source)
    if ("-ascii" if is_mat else "-mat") in flags or (patterns and not is_mat):
        wanted = "text, as -ascii says" if is_mat else "a MAT-file, with named variables"
        raise source.error(f"it is not {wanted}.")
    if not is_mat:
        return Selection(source, None, [])
    seen: set[str] = set()

    def fits(name: str, pattern: str) -> bool:
        return bool(re.search(pattern, name)) if patterns[pattern] else fnmatchcase(name, pattern)

    def is_wanted(name: str) -> bool:
        seen.add(name)
        return not patterns or any(fits(name, pattern) for pattern in patterns)

    if sample:
        variables = {k: storable(x, k) for k, x in sample_variables(sample).items() if is_wanted(k)}
        contents = MatContents(variables, frozenset(), Evidence(b"", []))
    else:
        contents = parse(source, is_wanted, with_pandas)
    held = f" It holds: {', '.join(sorted(seen))}."
    missing = [
        f"it has no variable {pattern!r}.{suggestion(pattern, seen) or held}"
        for pattern in patterns
        if not any(fits(name, pattern) for name in contents.variables)
    ]
    return Selection(source, contents, missing)


def _absent_sample(filename: FileName) -> str | None:
    """Return the name of one of MATLAB's sample files, if that is meant and is not there."""
    name = str(filename).lower().removesuffix(".mat")
    if is_sample(name):
        try:
            find(filename, (".mat",))
        except FileError:
            return name
    return None


def load(filename: FileName, *names: str, release: str | None = None) -> Any:
    """Read a MAT-file as a workspace, or a text file of numbers as a matrix.

    Parameters
    ----------
    filename : str or path
        ``.mat`` may be left off. The names of sample data, such as ``"fisheriris"``, need no file.
    *names : str
        The variables to read, in which ``*`` stands for any letters. All are read by default.
        Those after ``'-regexp'`` are regular expressions.
    release : str, optional
        The release of MATLAB that saved the file, which decides how its networks train on.
        By default it is worked out from the file. Networks from `save` know their own.

    Returns
    -------
    Workspace or ndarray
        In a workspace, matrices are 2-D arrays and 1×1 values are plain numbers. Text is `str`,
        cells are `Cell` and structs are `Struct`. Networks, training records and processing
        settings are ready to use. An object of another class raises an error when it is used.

    See Also
    --------
    save, readmatrix, xlsread

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(f"{folder}/run", rate=0.1)
    ...     load(f"{folder}/run").rate
    0.1
    """
    source, contents, missing = select(filename, [*map(str, names)], with_pandas=True)
    if contents is None:
        return load_text(source)
    if missing:
        raise source.error(missing[0])
    converter = Converter(contents.evidence, releases.named(str(release)) if release else None)
    return Workspace({name: converter.convert(x) for name, x in contents.variables.items()})


def save(filename: FileName, /, *more: Any, **variables: Any) -> None:
    """Write variables to a MAT-file, all or nothing: ``save("run", net=net, tr=tr)``.

    Parameters
    ----------
    filename : str or path
        ``.mat`` is added if it has no extension.
    *more
        Workspaces or dictionaries of variables. ``'-append'`` keeps the file's other variables.
        ``'-ascii'`` writes matrices as text instead, with ``'-tabs'`` between the numbers.
        ``'-v7.3'``, ``'-v6'``, ``'-v4'`` and ``'-nocompression'`` choose MATLAB's other formats.
    **variables
        Networks, records, processing settings, arrays, numbers, text, cells, structs and
        pandas tables.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(f"{folder}/run", P=[[1, 2], [3, 4]], note="first try")
    ...     load(f"{folder}/run").P
    array([[1., 2.],
           [3., 4.]])
    """
    flags = [item for item in more if isinstance(item, str)]
    for item in more:
        if type(item) in (Struct, Workspace) or isinstance(item, Mapping):
            variables = dict(item) | variables
        elif not (isinstance(item, str) and item.startswith("-")):
            given = repr(item) if isinstance(item, str) else f"a {type(item).__name__}"
            raise CallError(f"save got {given} without a name. Write save(file, net=net, tr=tr).")
    if not variables:
        raise CallError("save needs the variables to write, as in save(file, net=net, tr=tr).")
    save_stored(filename, {name: storable(x, name) for name, x in variables.items()}, flags)


def save_stored(
    filename: FileName,
    variables: Mapping[str, Any],
    words: Sequence[str],
    global_names: Collection[str] = (),
) -> None:
    """Write stored values in the way that the flags of `save` choose."""
    flags = {choose("save", word, _SAVE_FLAGS) for word in words}
    formats = [name for name in _FORMATS if name in flags]
    is_text = "-ascii" in flags
    if len(formats) > 1 or flags & ({"-mat", "-nocompression"} if is_text else {"-tabs"}):
        raise CallError(f"save cannot follow {' and '.join(sorted(flags))} for one file.")
    path = as_path(filename, "" if is_text else ".mat")
    old = Source.open(path) if "-append" in flags and path.exists() else None
    compress = not flags & {"-v6", "-nocompression"}
    if is_text:
        if old and holds_variables(old):
            raise FileError(f"Cannot append text to '{path}': it is a MAT-file.")
        delimiter = "\t" if "-tabs" in flags else " "
        text = "".join(numbers_as_text(_numbers(*item), delimiter) for item in variables.items())
        data = (old.data if old else b"") + text.encode()
    elif old:
        data = _appended(old, variables, global_names, compress)
    elif "-v7.3" in flags:
        data = packing.hdf5(variables, global_names)
    elif "-v4" in flags:
        data = packing.level_4(variables)
    else:
        data = packing.level_5(variables, global_names, compress)
    with replacing(path) as file:
        file.write(data)


def _numbers(name: str, value: Any) -> Any:
    kind = value.dtype.kind if isinstance(value, np.ndarray) else "?"
    if kind not in "biufU":
        raise DataError(f"Cannot save {name!r} with -ascii: it is not a matrix of real numbers.")
    return as_table(value.view(np.uint32) if kind == "U" else value, float)


def _appended(
    old: Source, variables: Mapping[str, Any], global_names: Collection[str], compress: bool
) -> bytes:
    """Return a file with more variables. Its format stays, and its header, which dates networks."""
    found = elements(old) if old.data[124:HEADER_BYTES] == b"\0\1IM" else None
    if found is not None and all(x.name for x in found):
        kept = [x.data for x in found if x.name not in variables]
        kept = [*map(packing.compressed, kept)] if compress else kept
        added = packing.level_5(variables, global_names, compress)[HEADER_BYTES:]
        return b"".join([old.data[:HEADER_BYTES], *kept, added])
    if is_hdf5(old) and b"#subsystem#" not in old.data:
        contents = parse(old, lambda name: name not in variables)
        names = {*contents.global_names, *global_names}
        rewritten = packing.hdf5(contents.variables | dict(variables), names)
        return old.data[:HEADER_BYTES] + rewritten[HEADER_BYTES:]
    raise FileError(
        f"Cannot append to '{old.name}': it is not a -v7 or -v7.3 MAT-file, or it holds "
        "MATLAB's classdef objects. Write to a new file."
    )


def importdata(filename: FileName, delimiter: str = "", headerlines: int | None = None) -> Any:
    """Read a file of any kind that the other readers know.

    Parameters
    ----------
    filename : str or path
    delimiter : str, optional
    headerlines : int, optional
        Both are detected unless they are given.

    Returns
    -------
    ndarray, Struct or Cell
        Numbers alone give a matrix, and text alone a cell of lines. Both together give a struct
        with ``data``, ``textdata`` and, where the text labels the numbers, ``colheaders`` or
        ``rowheaders``. If several sheets hold data, each of these has a field for each sheet.
        A MAT-file gives its only variable, or else its workspace.

    Examples
    --------
    >>> from nntoolbox import writematrix
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     writematrix([[1, 2]], f"{folder}/data.txt")
    ...     importdata(f"{folder}/data.txt")
    array([[1., 2.]])
    """
    source = Source.open(filename, (".mat", *TEXT_EXTENSIONS, *EXTENSIONS))
    if (source.is_mat or source.is_workbook) and (delimiter or headerlines is not None):
        raise source.error("it is not a text file, so it has no delimiter or header lines.")
    if not holds_variables(source):
        return import_table(source, delimiter, headerlines)
    workspace = load(source.name)
    return workspace[next(iter(workspace))] if len(workspace) == 1 else workspace


def holds_variables(source: Source) -> bool:
    """Whether a file is a MAT-file. One that only seems to be gets an error that says why."""
    if source.is_mat or is_level_4(source):
        return True
    if source.data.startswith(b"MATLAB ") and b"MAT-file" in source.data[:20]:
        raise source.error("it is a MAT-file that is cut short or damaged.")
    if source.data.startswith((b"# Created by Octave", b"Octave-1-")):
        raise source.error("it is in Octave's own format. In Octave, save it with -v7.")
    if source.data.startswith(b"version https://git-lfs"):
        raise source.error("it is a Git LFS pointer, not the data. Run: git lfs pull")
    return False
