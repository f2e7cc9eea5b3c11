"""Hearing of each change to a file before it is made, so that trial runs spare the user's files.

This guards against what a script does in good faith. It is no sandbox for hostile code.
"""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Vet = Callable[[str, str], None]

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events that change files, with how many of their arguments name such files.
_CHANGES = {
    **dict.fromkeys(["open", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"], 1),
    **dict.fromkeys(["os.truncate", "os.utime", "shutil.rmtree"], 1),
    **dict.fromkeys(["os.rename", "shutil.move"], 2),
}
_vet: ContextVar[Vet | None] = ContextVar("vet", default=None)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _CHANGES or not (vet := _vet.get()):
        return
    if event == "open" and not arguments[2] & _WRITING:
        return
    names = (os.fsdecode(x) for x in arguments[: _CHANGES[event]] if not isinstance(x, int))
    for name in names:
        if name != os.devnull and "__pycache__" not in name:
            vet(event, name)


@functools.cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


@contextmanager
def guarding(vet: Vet) -> Iterator[None]:
    """Inside a block, call ``vet(event, name)`` before a file changes. It raises to refuse."""
    _install_hook()
    token = _vet.set(vet)
    try:
        yield
    finally:
        _vet.reset(token)
