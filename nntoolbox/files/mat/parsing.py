"""A MAT-file's variables as stored values, by way of scipy and mat-io."""

import io
import struct
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.errors import TooBigError
from nntoolbox.files.mat import stored
from nntoolbox.files.mat.elements import HEADER_BYTES, Element, byte_order, check_depth, elements
from nntoolbox.files.mat.release_detection import Evidence
from nntoolbox.files.mat.stored import HANDLE, OURS, STRING, StoredObject
from nntoolbox.files.mat.values import Unreadable
from nntoolbox.files.source import Source, check_size

Wanted = Callable[[str], bool]

# MATLAB's classes whose properties are worth reading. Others may be vast, as a figure is.
_DATA_CLASSES = ("table", "categorical", "containers.Map", "datetime", "duration")


class MatContents(NamedTuple):
    """What has been read from a MAT-file."""

    variables: dict[str, Any]
    global_names: frozenset[str]
    evidence: Evidence


def is_level_4(source: Source) -> bool:
    """Whether the bytes begin as MATLAB 4's format does, which has no header of its own."""
    if len(source.data) < 20:
        return False
    tags = [struct.unpack_from(order + "5I", source.data) for order in "<>"]
    return any(kind < 1053 and imag < 2 and 1 < name < 65 for kind, _, _, imag, name in tags)


def is_hdf5(source: Source) -> bool:
    """Whether the file is of the kind that ``save -v7.3`` writes."""
    return source.data[124:HEADER_BYTES] in (b"\0\2IM", b"\2\0MI")


def parse(source: Source, wanted: Wanted, with_pandas: bool = False) -> MatContents:
    """Read the wanted variables. `with_pandas` has mat-io convert MATLAB's tables and dates."""
    parser, contents = _Parser(source, with_pandas), [source.data]
    with warnings.catch_warnings(action="ignore"):  # the libraries' remarks on objects we skip
        if not source.is_mat:
            variables = {name: x for name, x in parser.level_4().items() if wanted(name)}
        elif is_hdf5(source):
            variables = parser.hdf5(wanted)
        else:
            unpacked = elements(source)
            contents = [element.data for element in unpacked]
            variables = parser.level_5([x for x in unpacked if x.name and wanted(x.name)])
    evidence = Evidence(source.data[:HEADER_BYTES], contents)
    return MatContents(variables, frozenset(parser.global_names), evidence)


class _Parser:
    def __init__(self, source: Source, with_pandas: bool) -> None:
        self._source, self._with_pandas = source, with_pandas
        self.global_names: set[str] = set()

    def level_4(self) -> dict[str, Any]:
        try:
            found = self._with_scipy(self._source.data)
        except Exception as error:
            cause = f"it is a MAT-file that is cut short or damaged ({error})."
            raise self._source.error(cause) from error
        return {k: v.astype(float) if v.dtype.kind in "iuf" else v for k, v in found.items()}

    def level_5(self, variables: list[Element]) -> dict[str, Any]:
        """Use scipy where it can, since it starts sooner and keeps the shape of all text."""
        header, found = self._source.data[:HEADER_BYTES], {}
        codec = "utf-16-le" if byte_order(self._source) == "<" else "utf-16-be"
        for element in filter(lambda x: x.is_plain, variables):
            read = partial(self._with_scipy, header + element.data, uint16_codec=codec)
            with suppress(Exception):  # as when text has letters that MATLAB counts as two
                value = read(mat_dtype=True)[element.name]
                if element.is_complex:
                    value = _with_imaginary_parts(value, read()[element.name])
                found[element.name] = value
        found |= self._with_matio([x.name for x in variables if x.name not in found])
        self.global_names |= {x.name for x in variables if x.is_global}
        return {x.name: found[x.name] for x in variables}

    def hdf5(self, wanted: Wanted) -> dict[str, Any]:
        import h5py

        sizes: list[int] = []
        try:
            with h5py.File(io.BytesIO(self._source.data)) as file:
                names = [name for name in file if not name.startswith("#") and wanted(name)]
                self.global_names |= {n for n in names if file[n].attrs.get("MATLAB_global")}
                file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
        except (OSError, RuntimeError, KeyError) as error:
            cause = "it is a -v7.3 MAT-file that is cut short or damaged."
            raise self._source.error(cause) from error
        check_size(self._source.name, sum(sizes))
        return self._with_matio(names)

    def _with_scipy(self, data: bytes, **settings: Any) -> dict[str, Any]:
        from scipy.io import loadmat

        found = loadmat(io.BytesIO(data), spmatrix=False, chars_as_strings=False, **settings)
        return {name: self._stored(x, 0) for name, x in found.items() if not name.startswith("__")}

    def _with_matio(self, names: list[str]) -> dict[str, Any]:
        """Read variables together or else one by one, so that one cannot block the rest."""
        if not names:
            return {}
        import matio

        file, raw = self._source.name, not self._with_pandas
        try:
            found = matio.load_from_mat(file, None, list(names), raw_data=raw, spmatrix=False)
            return {name: self._stored(found[name], 0) for name in names}
        except TooBigError:
            raise
        except Exception as error:
            if len(names) > 1:
                return {name: self._with_matio([name])[name] for name in names}
            classname = "unknown"
            with suppress(Exception):
                classname = str(matio.whosmat(file)[names[0]][1])
            return {names[0]: Unreadable(classname, f"{error}.")}

    def _stored(self, value: Any, depth: int) -> Any:
        """Turn what scipy and mat-io return, which is nearly alike, into a stored value."""
        if type(value) is np.ndarray and value.dtype.kind in "biufc":
            return value
        check_depth(depth, f"Cannot read '{self._source.name}'")
        inner, kind = partial(self._stored, depth=depth + 1), type(value).__name__
        if kind == "MatlabFunction":
            return self._handle(stored.fields_of(np.asarray(value)), depth)
        if kind == "MatlabCanonicalEmpty":
            return np.zeros((0, 0))
        if isinstance(value, str):  # mat-io's report of a damaged variable
            raise ValueError(value)
        if isinstance(value, Mapping):
            return {key: inner(item) for key, item in value.items()}
        if kind.startswith("Matlab") and getattr(value, "classname", None):
            return self._object(value, depth)
        if hasattr(value, "toarray"):
            check_size(self._source.name, 8 * value.shape[0] * value.shape[1])
            return value.toarray().astype(float if value.dtype.kind in "iu" else value.dtype)
        if not isinstance(value, np.ndarray):
            return value  # a table or categorical, as pandas holds it
        array = np.asarray(value)
        if array.dtype.kind == "U":
            is_letters = array.dtype == "U1" and array.ndim > 1
            return array if is_letters else stored.letters(array)
        if array.dtype.kind == "T":
            return np.where(np.isnan(array), "", array).astype(STRING)
        if array.dtype.kind not in "OV":
            return array
        is_fieldless = array.dtype == object and array.size and array.flat[0] is None
        if is_fieldless or kind == "EmptyMatStruct":
            return np.empty(array.shape, [])
        return stored.map_contents(inner, array)

    def _handle(self, parts: Mapping[str, Any], depth: int) -> Any:
        about = stored.fields_of(parts["function_handle"])
        kind, source = (stored.text_of(self._stored(about[n], depth)) for n in ("type", "function"))
        captured = stored.struct({})
        if kind == "anonymous":
            source = source[source.index("@") :]
            captured = self._stored(about["workspace"].properties["any"].flat[1], depth + 1)
        elif kind not in ("simple", "classsimple"):
            return Unreadable("function_handle", f"{source} is local to a file of MATLAB code.")
        return StoredObject(HANDLE, {"source": stored.letters(source), "captured": captured})

    def _object(self, value: Any, depth: int) -> Any:
        classname = str(value.classname)
        if classname.startswith("nnet.guis."):  # the apps put their window in showWindow
            return np.ones((1, 1), bool)
        is_toolbox = classname == "network" or (
            classname.startswith("nnet") and "_" not in classname
        )
        if not (
            is_toolbox or classname.startswith(OURS) or classname in ("string", *_DATA_CLASSES)
        ):
            return Unreadable(classname)
        if isinstance(value, np.ndarray):
            if value.size != 1 or not value.dtype.names:
                return Unreadable(classname, "it is an array of objects.")
            parts = stored.fields_of(np.asarray(value))
        elif isinstance(value.properties, dict):
            parts = value.properties
        else:
            return Unreadable(classname, "the file does not hold its contents.")
        if classname == "string":
            from matio.utils.converters.matstring import mat_to_string

            return self._stored(mat_to_string(parts, byte_order(self._source)), depth)
        # Since 2025 a network's own properties are a decoy; parameters keep theirs in "values".
        inner = next((parts[n] for n in ("any", "values") if is_toolbox and n in parts), None)
        if inner is None:
            fields = {name: self._stored(part, depth + 1) for name, part in parts.items()}
        elif (found := self._stored(inner, depth + 1)).dtype.kind == "V" and found.size == 1:
            fields = stored.fields_of(found)
        else:
            return found
        if is_toolbox and classname != "network":
            return stored.struct(fields)
        return _unpacked(StoredObject(classname, fields))


def _with_imaginary_parts(typed: Any, untyped: Any) -> Any:
    """scipy reads either the classes of arrays or their imaginary parts. Join the two readings."""
    if isinstance(typed, StoredObject):
        fields = _with_imaginary_parts(stored.struct(typed.fields), stored.struct(untyped.fields))
        return StoredObject(typed.classname, stored.fields_of(fields))
    if not isinstance(typed, np.ndarray):
        return typed
    if typed.dtype.kind in "OV":
        parts: list[Any] = []
        stored.map_contents(parts.append, untyped)
        twins = iter(parts)
        return stored.map_contents(lambda part: _with_imaginary_parts(part, next(twins)), typed)
    return untyped.astype(np.result_type(typed, 1j)) if untyped.dtype.kind == "c" else typed


def _unpacked(found: StoredObject) -> Any:
    """Return the array that `packing` stored as an object, and any other object as it is."""
    fields = found.fields
    if found.classname == OURS + "char":
        return fields["codes"].astype(np.uint32).view("U1")
    if found.classname == OURS + "struct":
        layout = [(stored.text_of(name), object) for name in fields["names"].flat]
        shape = fields["size"].astype(int).ravel()
        return np.empty(0 if layout else shape, layout).reshape(shape)  # with fields, it is empty
    if found.classname == OURS + "string":
        text, ends = fields["utf8"].tobytes(), np.cumsum(fields["lengths"], dtype=int).tolist()
        strings = [text[start:end].decode() for start, end in zip([0, *ends], ends)]
        return np.array(strings, STRING).reshape(fields["lengths"].shape)
    return found
