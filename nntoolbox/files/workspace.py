"""`load`, `save` and `importdata`."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nntoolbox import releases
from nntoolbox.errors import CallError, FileError, suggestion
from nntoolbox.fields import Struct
from nntoolbox.files.atomic import replacing
from nntoolbox.files.mat.elements import HEADER_BYTES, elements
from nntoolbox.files.mat.reading import is_level_4, read_variables
from nntoolbox.files.mat.values import Workspace
from nntoolbox.files.mat.writing import as_bytes
from nntoolbox.files.source import FileName, Source, as_path, find
from nntoolbox.files.tables.importing import import_table
from nntoolbox.files.tables.readers import TEXT_EXTENSIONS, load_text
from nntoolbox.files.tables.workbook import EXTENSIONS
from nntoolbox.files.tables.writers import as_table, numbers_as_text
from nntoolbox.toolbox.samples import is_sample, sample_variables

# These choose among formats, which load tells apart by their contents and save has one of.
_FORMAT_FLAGS = ("-mat", "-v4", "-v6", "-v7", "-v7.3", "-double", "-nocompression")
_SAVE_FLAGS = (*_FORMAT_FLAGS, "-append", "-ascii", "-tabs")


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
    """
    patterns = [name for name in map(str, names) if name not in (*_FORMAT_FLAGS, "-ascii")]
    sample = _absent_sample(filename)
    source = Source(sample, b"") if sample else Source.open(filename, (".mat",))
    if not (sample or _holds_variables(source)):
        return load_text(source)
    seen: set[str] = set()

    def wanted(name: str) -> bool:
        seen.add(name)
        return not patterns or any(fnmatchcase(name, pattern) for pattern in patterns)

    if sample:
        variables = {name: x for name, x in sample_variables(sample).items() if wanted(name)}
    else:
        variables = read_variables(
            source, wanted, releases.named(str(release)) if release else None
        )
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in variables):
            hint = suggestion(pattern, seen) or f" It holds: {', '.join(sorted(seen))}."
            raise source.error(f"it has no variable {pattern!r}.{hint}")
    return Workspace(variables)


def save(filename: FileName, /, *more: Any, **variables: Any) -> None:
    """Write variables to a MAT-file, all or nothing: ``save("run", net=net, tr=tr)``.

    Parameters
    ----------
    filename : str or path
        ``.mat`` is added if it has no extension.
    *more
        Workspaces or dictionaries of variables. ``'-append'`` keeps the file's other variables.
        ``'-ascii'`` writes matrices as text instead, with ``'-tabs'`` between the numbers.
    **variables
        Networks, records, processing settings, arrays, numbers, text, cells and structs.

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
        elif not isinstance(item, str) or item not in _SAVE_FLAGS:
            given = repr(item) if isinstance(item, str) else f"a {type(item).__name__}"
            raise CallError(f"save got {given} without a name. Write save(file, net=net, tr=tr).")
    if not variables:
        raise CallError("save needs the variables to write, as in save(file, net=net, tr=tr).")
    path = as_path(filename, "" if "-ascii" in flags else ".mat")
    appending = "-append" in flags and path.exists()
    if "-ascii" in flags:
        delimiter = "\t" if "-tabs" in flags else " "
        tables = [numbers_as_text(as_table(v, float), delimiter) for v in variables.values()]
        data = (Source.open(path).data if appending else b"") + "".join(tables).encode()
    else:
        data = as_bytes(variables)
        if appending:
            data = _other_variables(path, set(variables)) + data[HEADER_BYTES:]
    with replacing(path) as file:
        file.write(data)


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
    """
    source = Source.open(filename, (".mat", *TEXT_EXTENSIONS, *EXTENSIONS))
    if not _holds_variables(source):
        return import_table(source, delimiter, headerlines)
    variables = read_variables(source, lambda _: True)
    return variables.popitem()[1] if len(variables) == 1 else Workspace(variables)


def _holds_variables(source: Source) -> bool:
    if source.is_mat or is_level_4(source):
        return True
    if source.data.startswith(b"MATLAB ") and b"MAT-file" in source.data[:20]:
        raise source.error("it is a MAT-file that is cut short or damaged.")
    if source.data.startswith((b"# Created by Octave", b"Octave-1-")):
        raise source.error("it is in Octave's own format. In Octave, save it with -v7.")
    if source.data.startswith(b"version https://git-lfs"):
        raise source.error("it is a Git LFS pointer, not the data. Run: git lfs pull")
    return False


def _other_variables(path: Path, replaced: set[str]) -> bytes:
    """Return the file without some variables. Its header stays, since that dates its networks."""
    source = Source.open(path)
    if source.data[124:HEADER_BYTES] == b"\0\1IM":
        stored = elements(source)
        if all(element.name for element in stored):
            kept = (element.data for element in stored if element.name not in replaced)
            return b"".join([source.data[:HEADER_BYTES], *kept])
    raise FileError(
        f"Cannot append to '{path}': it is not a -v7 MAT-file, or it holds classdef objects. "
        "Write to a new file."
    )
