"""Bytes to text."""

import io
import os

from nntoolbox.errors import FileError
from nntoolbox.files.source import Source


def encoding_of(data: bytes, name: str) -> str:
    """Return the encoding of the text file called `name`."""
    # Lines of plain ASCII say nothing of the encoding, and would drown a short label.
    lines = data.splitlines(keepends=True)
    telling = b"".join(x for x in lines if not x.isascii() or 0 in x)
    if not telling:
        return "utf-8"
    import chardet

    in_use = chardet.EncodingEra.MODERN_WEB  # or short GBK files may be taken for EBCDIC
    size = len(telling)
    found = chardet.detect(telling, encoding_era=in_use, prefer_superset=True, max_bytes=size)
    if encoding := found["encoding"]:
        return encoding
    raise FileError(f"Cannot read '{name}': it is not a text file.")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Return the text of the file called `name`, with every line ending as ``\\n``."""
    encoding = encoding or encoding_of(data, name)
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise FileError(
            f"Cannot read '{name}' as {encoding} text ({error}). Name its encoding."
        ) from error


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """Return the text of a file, in the encoding that is given or else detected."""
    source = Source.open(path)
    return decode(source.data, source.name, encoding)
