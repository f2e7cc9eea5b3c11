"""The errors and warnings that users see."""

import difflib
import importlib
import os
import sys
import warnings
from collections.abc import Iterable
from types import FrameType, ModuleType

_PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep


class ToolboxError(Exception):
    """The base of every error that nntoolbox raises on purpose."""


class DataError(ToolboxError, ValueError):
    """Data have the wrong shape, or values that cannot be used."""


class SettingError(ToolboxError, ValueError):
    """A parameter, a name or a network's set-up is not allowed."""


class CallError(ToolboxError, TypeError):
    """A call has arguments of the wrong kind or number."""


class FieldError(SettingError, AttributeError):
    """A field does not exist, or cannot be assigned."""


class PositionError(SettingError, IndexError):
    """A subscript is out of range."""


class UnsupportedError(ToolboxError):
    """Something that MATLAB can do and we cannot. A script's ``catch`` does not hide it."""


class TooBigError(ToolboxError, ValueError):
    """A job or a file is refused because of its size."""


class FileError(ToolboxError, ValueError):
    """A file cannot be read or written as asked."""


class MissingExtraError(ToolboxError, ImportError):
    """A feature needs a library that is not installed."""


class ToolboxWarning(UserWarning):
    """Something that MATLAB would let pass in silence, and that is probably not meant."""


def warn(message: str) -> None:
    """Issue a warning that points at the user's line, however deep in the package we are."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ToolboxWarning, stacklevel=level)


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return `` Did you mean 'x'?`` for the known name nearest to `name`, or nothing."""
    by_lower_case = {word.lower(): word for word in known}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5)
    return f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def counted(count: float, noun: str) -> str:
    """Write a count with its noun, as in ``1 row`` and ``3 rows``."""
    return f"{count:.0f} {noun}" if count == 1 else f"{count:.0f} {noun}s"


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library of an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs the library {module!r}, which comes with the extra {extra!r}. "
            f'In the nntoolbox folder, run: python -m pip install ".[{extra}]"'
        ) from error
