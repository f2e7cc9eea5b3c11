"""A MAT-file's variables as Python values."""

import io
import struct
import warnings
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import MissingExtraError, TooBigError, import_extra
from nntoolbox.fields import Struct
from nntoolbox.files.mat.elements import HEADER_BYTES, Element, byte_order, check_depth, elements
from nntoolbox.files.mat.network_reading import revive_network
from nntoolbox.files.mat.release_detection import Evidence
from nntoolbox.files.mat.structs import revived
from nntoolbox.files.mat.values import StructArray, Unreadable
from nntoolbox.files.source import Source, check_size
from nntoolbox.releases import Release

Wanted = Callable[[str], bool]


def is_level_4(source: Source) -> bool:
    """Whether the bytes begin as MATLAB 4's format does, which has no header of its own."""
    if len(source.data) < 20:
        return False
    tags = [struct.unpack_from(order + "5I", source.data) for order in "<>"]
    return any(kind < 1053 and imag < 2 and 1 < name < 65 for kind, _, _, imag, name in tags)


def read_variables(
    source: Source, wanted: Wanted, release: Release | None = None
) -> dict[str, Any]:
    """Read the variables whose names are wanted. `release` overrules the file's evidence."""
    contents = [source.data]
    with warnings.catch_warnings(action="ignore"):  # the libraries' remarks on objects we skip
        if not source.is_mat:
            stored = _read_level_4(source)
        elif source.data[124:128] in (b"\0\2IM", b"\2\0MI"):
            stored = _read_hdf5(source, wanted)
        else:
            unpacked = elements(source)
            contents = [element.data for element in unpacked]
            stored = _read_level_5(source, [x for x in unpacked if x.name and wanted(x.name)])
    evidence = Evidence(source.data[:HEADER_BYTES], contents)
    convert = _Converter(source.name, cache(lambda x: release or evidence.release(x))).convert
    return {name: convert(value) for name, value in stored.items() if wanted(name)}


def _scipy(data: bytes, **settings: Any) -> dict[str, Any]:
    from scipy.io import loadmat

    stored = loadmat(io.BytesIO(data), spmatrix=False, **settings)
    return {name: value for name, value in stored.items() if not name.startswith("__")}


def _read_level_4(source: Source) -> dict[str, Any]:
    try:
        stored = _scipy(source.data)
    except Exception as error:
        raise source.error(f"it is a MAT-file that is cut short or damaged ({error}).") from error
    return {k: v.astype(float) if v.dtype.kind in "iuf" else v for k, v in stored.items()}


def _read_level_5(source: Source, variables: list[Element]) -> dict[str, Any]:
    """Use scipy where it can: it is always installed, starts sooner and reads all text rightly."""
    stored = _read_with_matio(source, [name for name, _, is_plain in variables if not is_plain])
    codec = "utf-16-le" if byte_order(source) == "<" else "utf-16-be"
    for name, data, is_plain in variables:
        if is_plain:
            try:
                alone = source.data[:HEADER_BYTES] + data
                stored[name] = _scipy(alone, mat_dtype=True, uint16_codec=codec)[name]
            except Exception as error:
                raise source.error(f"its variable {name!r} is damaged ({error}).") from error
    return {name: stored[name] for name, _, _ in variables}


def _read_hdf5(source: Source, wanted: Wanted) -> dict[str, Any]:
    h5py = import_extra("h5py", "files")
    sizes: list[int] = []
    try:
        with h5py.File(io.BytesIO(source.data)) as file:
            names = [name for name in file if not name.startswith("#") and wanted(name)]
            file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    except (OSError, RuntimeError, KeyError) as error:
        raise source.error("it is a -v7.3 MAT-file that is cut short or damaged.") from error
    check_size(source.name, sum(sizes))
    return _read_with_matio(source, names)


def _read_with_matio(source: Source, names: list[str]) -> dict[str, Any]:
    """Read variables together or, if that fails, one by one, so that one cannot block the rest."""
    if not names:
        return {}
    try:
        matio = import_extra("matio", "files")
        stored = matio.load_from_mat(source.name, variable_names=list(names), spmatrix=False)
        return {name: stored[name] for name in names}
    except MissingExtraError as error:
        return dict.fromkeys(names, Unreadable("classdef", str(error)))
    except Exception as error:
        if len(names) > 1:
            return {name: _read_with_matio(source, [name])[name] for name in names}
        return {names[0]: Unreadable(_class_of(source, names[0]), f"{error}.")}


def _class_of(source: Source, name: str) -> str:
    try:
        return str(import_extra("matio", "files").whosmat(source.name)[name][1])
    except Exception:
        return "unknown"


class _Converter:
    """Turns what scipy and mat-io return, which is nearly alike, into our types."""

    def __init__(self, filename: str, release_of: Callable[[str], Release]) -> None:
        self._filename = filename
        self._release_of = release_of

    def convert(self, value: Any, depth: int = 0) -> Any:
        check_depth(depth, f"Cannot read '{self._filename}'")
        if type(value) is np.ndarray and value.dtype.kind in "biufc":
            return value.item() if value.size == 1 else value
        kind = type(value).__name__
        if kind == "MatlabFunction":
            return Unreadable("function_handle", "MATLAB code is never run.")
        if kind == "MatlabCanonicalEmpty":
            return np.zeros((0, 0))
        if isinstance(value, Mapping):  # containers.Map
            return {key: self.convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, Unreadable):
            return value
        if kind.startswith("Matlab") and getattr(value, "classname", None):
            return self._object(value, depth)
        if hasattr(value, "toarray"):
            check_size(self._filename, value.dtype.itemsize * value.shape[0] * value.shape[1])
            return self.convert(value.toarray())
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value), depth)
        return value  # a table or categorical, as pandas holds it

    def _array(self, value: np.ndarray, depth: int) -> Any:
        if value.dtype.kind in "UT":
            if value.size <= 1:
                return "".join(map(str, value.flat))
            return value if value.dtype.kind == "U" else Cell(value.astype(object))
        if value.dtype.names is None and value.dtype != object:
            return value.item() if value.size == 1 and value.dtype.kind in "biuf" else value
        items = np.empty(value.size, object)
        for i, item in enumerate(value.flat):
            if value.dtype.names or item is None:  # None is a struct without fields
                fields = zip(value.dtype.names or (), () if item is None else item)
                items[i] = self._struct(dict(fields), depth)
            else:
                items[i] = self.convert(item, depth + 1)
        if value.dtype.names is None and not (value.size and value.flat[0] is None):
            return Cell(items.reshape(value.shape))
        return items[0] if value.size == 1 else StructArray(items.reshape(value.shape))

    def _struct(self, fields: Mapping[str, Any], depth: int) -> Any:
        return revived(Struct({k: self.convert(v, depth + 1) for k, v in fields.items()}))

    def _object(self, value: Any, depth: int) -> Any:
        classname = str(value.classname)
        if classname != "network" and not classname.startswith("nnet"):
            return Unreadable(classname)
        if isinstance(value, np.ndarray):
            if value.size != 1 or not value.dtype.names:
                return Unreadable(classname, "it is an array of objects.")
            stored = dict(zip(value.dtype.names, value.flat[0]))
        elif isinstance(value.properties, dict):
            stored = value.properties
        else:
            return Unreadable(classname, "the file does not hold its contents.")
        # Since 2025 a network's own properties are a decoy; parameters keep theirs in "values".
        inner = next((stored[name] for name in ("any", "values") if name in stored), None)
        try:
            fields = self._struct(stored, depth) if inner is None else self.convert(inner, depth)
        except RecursionError as error:
            raise TooBigError(f"Cannot read '{self._filename}': an object holds itself.") from error
        return revive_network(fields, self._release_of) if classname == "network" else fields
