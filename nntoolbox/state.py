"""What lasts between calls: the random stream, the release, open files, figures and so on.

Each module declares its part as a class, and asks for it with `owned`. A MATLAB session has a
`State` of its own, so sessions do not affect each other. Plain Python calls share the default.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")


class State(dict[type, Any]):
    """Parts by their class. A part is made when it is first asked for."""

    def __missing__(self, kind: type) -> Any:
        return self.setdefault(kind, kind())

    @contextmanager
    def active(self) -> Iterator[None]:
        """Use this state inside a block, in this thread."""
        token = _active.set(self)
        try:
            yield
        finally:
            _active.reset(token)


_active = ContextVar("state", default=State())  # noqa: B039 - the default is shared on purpose
active_state = _active.get


def owned(kind: type[T]) -> T:
    """Return the active state's one object of this class."""
    return active_state()[kind]
