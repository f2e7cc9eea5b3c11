"""Parallel pools. ``parfor`` runs its turns one after another, so a pool changes no result."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from nntoolbox.errors import CallError
from nntoolbox.matlab.registry import Gives, builtin, method
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.values.array import EMPTY, wrap
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.dtypes import is_text, text
from nntoolbox.options import Text, choose
from nntoolbox.state import owned

_PROFILES = ("local", "Processes", "Threads")


@storable("pool")
class Pool(Opaque):
    """A pool whose one worker is this process."""

    _class = "parallel.Pool"

    def __init__(self) -> None:
        self.NumWorkers, self.IdleTimeout, self.Connected = wrap(1), wrap(30), False

    def _stored(self) -> dict[str, Any]:
        return {"IdleTimeout": self.IdleTimeout}

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "Pool":
        pool = cls()
        pool.IdleTimeout = fields["IdleTimeout"]
        return pool

    def _assign(self, steps: Sequence[tuple[str, Any]], value: Any) -> None:
        if list(steps) != [(".", "IdleTimeout")]:
            raise MatlabError("Of a pool's properties, only IdleTimeout can be assigned.")
        self.IdleTimeout = wrap(value)

    def __repr__(self) -> str:
        return "  A pool of one worker: parfor runs its turns one after another."


def _check_request(function: str, profile: Any, size: Any) -> None:
    if is_text(profile) and not text(profile).isdigit():
        choose(function, text(profile), _PROFILES)
    elif size is not None:
        raise CallError(f"{function} takes a profile and then a count of workers.")
    if is_text(size) and not text(size).isdigit():
        raise CallError(f"{function} needs a count of workers, but got {text(size)!r}.")


@builtin(Gives.NOTHING, refuses="AttachedFiles AutoAddClientPath EnvironmentVariables")
def parpool(
    profile: Text = None, size: Any = None, *, IdleTimeout: float = 30, SpmdEnabled: bool = True
) -> Pool:
    """Open a pool. It has one worker, however many are asked for."""
    _check_request("parpool", profile, size)
    owned(Pool).IdleTimeout = wrap(IdleTimeout)
    return gcp()


@builtin()
def gcp(nocreate: Literal["nocreate"] | None = None) -> Any:
    """Return the pool. If none is open, open one, or with 'nocreate' return ``[]``."""
    pool = owned(Pool)
    pool.Connected = pool.Connected or not nocreate
    return pool if pool.Connected else EMPTY


@method(Pool)
def delete(pool: Pool) -> None:
    """Close a pool."""
    pool.Connected = False


@builtin(Gives.NOTHING)
def matlabpool(action: Any = "open", profile: Any = None, size: Any = None) -> float | None:
    """'open' or 'close' a pool, or give its 'size', as releases before R2013b did."""
    word = text(action).lower() if is_text(action) else ""
    if word == "size" and profile is None:
        return float(owned(Pool).Connected)
    if word == "close":
        if profile is not None:
            choose("matlabpool", text(profile), ["force"])
        return delete(owned(Pool))
    _check_request("matlabpool", *((profile, size) if word == "open" else (action, profile)))
    gcp()
    return None
