"""Printing where the output's encoding lacks some letters, as in a pipe on Windows."""

import codecs
import io
import sys

_HANDLER = "nntoolbox.plain"
_PLAIN = {"×": "x", "−": "-", "–": "-", "·": "*", "±": "+/-", "²": "^2", "…": "...", "→": "->"}


def _plain_letters(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_PLAIN.get(letter) or ascii(letter)[1:-1] for letter in lacking), error.end


def survive_narrow_encodings() -> None:
    """Have standard output spell such letters in ASCII, where it would raise an error."""
    stream = sys.stdout
    is_strict = isinstance(stream, io.TextIOWrapper) and stream.errors in (
        "strict",
        "surrogateescape",
    )
    if is_strict and not codecs.lookup(stream.encoding).name.startswith("utf"):
        codecs.register_error(_HANDLER, _plain_letters)
        stream.reconfigure(errors=_HANDLER)  # type: ignore[union-attr]
