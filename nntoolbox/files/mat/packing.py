"""Stored values as the bytes of a MAT-file, by way of scipy and mat-io."""

import io
import re
import struct
import tempfile
import warnings
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox.errors import DataError, TooBigError
from nntoolbox.files import source
from nntoolbox.files.mat import stored
from nntoolbox.files.mat.elements import COMPRESSED, GLOBAL, HEADER_BYTES, check_depth
from nntoolbox.files.mat.stored import OURS, StoredObject

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,62}")


def level_5(variables: Mapping[str, Any], global_names: Collection[str], compress: bool) -> bytes:
    """Return the format of MATLAB's ``save -v7``, which without compression is ``-v6``."""
    from scipy.io.matlab import MatlabObject

    parts, size = [_savemat({})], 0
    for name, value in variables.items():
        packed = _Packer(name, MatlabObject).packed(value)
        element = bytearray(_savemat({_checked(name): packed})[HEADER_BYTES:])
        _check_size(size := size + len(element))
        if name in global_names:  # savemat has no option for it
            struct.pack_into("I", element, 16, struct.unpack_from("I", element, 16)[0] | GLOBAL)
        parts.append(compressed(element) if compress else bytes(element))
    return b"".join(parts)


def compressed(element: bytes | bytearray) -> bytes:
    """Return one variable of a level-5 file, compressed."""
    data = zlib.compress(element, 1)  # higher levels gain little on doubles
    return struct.pack("II", COMPRESSED, len(data)) + data


def level_4(variables: Mapping[str, Any]) -> bytes:
    """Return the format of ``save -v4``."""
    packed = {}
    for name, value in variables.items():
        is_matrix = isinstance(value, np.ndarray) and value.ndim == 2
        is_text = is_matrix and value.dtype.kind == "U" and stored.text_of(value).isascii()
        if not (is_text or (is_matrix and value.dtype in (float, complex))):
            raise DataError(f"Cannot save {name!r}: -v4 holds matrices of doubles or ASCII only.")
        packed[_checked(name)] = stored.lines_of(value) if is_text else value
    return _savemat(packed, format="4")


def hdf5(variables: Mapping[str, Any], global_names: Collection[str]) -> bytes:
    """Return the format of ``save -v7.3``."""
    with warnings.catch_warnings(action="ignore"):  # it sets a deprecated option of pandas
        import matio
        from matio.utils.matclass import EmptyMatStruct, MatlabObject, MatWriteWarning

    packed = {
        _checked(n): _Packer(n, MatlabObject, EmptyMatStruct).packed(x)
        for n, x in variables.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.mat")
        try:
            with warnings.catch_warnings(action="error", category=MatWriteWarning):
                matio.save_to_mat(str(path), packed, "v7.3", list(global_names))
        except MatWriteWarning as change:
            raise DataError(f"Cannot save this with -v7.3. Use -v7. ({change})") from change
        _check_size(path.stat().st_size)
        return path.read_bytes()


def _savemat(variables: Mapping[str, Any], **settings: Any) -> bytes:
    from scipy.io import savemat

    file = io.BytesIO()
    savemat(file, variables, long_field_names=not settings, **settings)
    return file.getvalue()


def _check_size(size: int) -> None:
    if size > source.MAX_BYTES:
        raise TooBigError(f"Cannot save more than {source.MAX_BYTES / 2**30:g} GiB in one file.")


def _checked(name: Any) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise DataError(
            f"Cannot save the name {name!r}. A MATLAB name is a letter, and then up to 62 "
            "letters, digits or underscores."
        )
    return name


class _Packer:
    """Converts one variable to the types that the libraries write without guessing."""

    def __init__(self, variable: str, object_type: type, fieldless: type | None = None) -> None:
        """`fieldless` is the type of a struct without fields, which only -v7.3 needs."""
        self._fieldless = fieldless
        self._failure, self._object_type = f"Cannot save {variable!r}", object_type

    def packed(self, value: Any, depth: int = 0) -> Any:
        check_depth(depth, self._failure)
        if isinstance(value, np.ndarray):
            value = _exact_form(value, is_hdf5=bool(self._fieldless))
        if isinstance(value, StoredObject):
            fields = self.packed(stored.struct(value.fields or {"empty": np.zeros((0, 0))}), depth)
            return self._object_type(fields, value.classname)
        if hasattr(type(value), "tocsc"):
            return value
        if not isinstance(value, np.ndarray):
            raise DataError(f"{self._failure}: it is or holds {value!r}")
        if value.dtype.kind == "U":
            return stored.lines_of(value) if value.size else ""
        if value.dtype.kind not in "OV":
            return value.astype(value.dtype.newbyteorder("="), copy=False)
        if value.dtype.kind == "V" and not [*map(_checked, value.dtype.names or ())]:
            return self._fieldless(np.empty((1, 1), object)) if self._fieldless else {}
        return stored.map_contents(lambda item: self.packed(item, depth + 1), value)


def _exact_form(array: np.ndarray, is_hdf5: bool) -> Any:
    """Return an array, or an object of our own if a library would not give it back as it is."""
    kind, is_null = array.dtype.kind, array.shape == (0, 0)
    if kind == "T":
        encoded = [string.encode() for string in array.ravel().tolist()]
        lengths = np.array([*map(len, encoded)], float).reshape(array.shape)
        utf8 = np.frombuffer(b"".join(encoded), np.uint8)[np.newaxis]
        return StoredObject(OURS + "string", {"utf8": utf8, "lengths": lengths})
    if kind == "U" and not is_null:
        codes = array.view(np.uint32)
        is_odd = (codes == 0) | ((codes >= 0xD800) & (codes < 0xE000)) | (codes > 0xFFFF)
        if not array.size or array.ndim > 2 or is_odd.any():
            return StoredObject(OURS + "char", {"codes": codes})
    names = array.dtype.names or ()
    if kind == "V" and (is_hdf5 and not array.size if names else array.shape != (1, 1)):
        size, listed = np.array([array.shape], float), stored.cell([*map(stored.letters, names)])
        return StoredObject(OURS + "struct", {"size": size, "names": listed})
    return array
