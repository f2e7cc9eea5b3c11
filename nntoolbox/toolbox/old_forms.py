"""Signatures for the old constructors, which take either ranges or data first."""

import inspect
from collections.abc import Callable
from typing import Any, Protocol, overload

from numpy.typing import ArrayLike

from nntoolbox.cells import Cell
from nntoolbox.model.call_forms import F
from nntoolbox.model.net import Network

RANGE_FORM = "PR", "S", "TF", "BTF", "BLF", "PF"
DATA_FORM = "P", "T", "S", "TF", "BTF", "BLF", "PF", "IPF", "OPF", "DDF"


class OldConstructor(Protocol):
    """The two forms of `newff`, for editors."""

    @overload
    def __call__(
        self,
        P: ArrayLike | Cell,
        T: ArrayLike | Cell,
        S: ArrayLike = (),
        TF: Any = None,
        BTF: Any = None,
        BLF: Any = None,
        PF: Any = None,
        IPF: Any = None,
        OPF: Any = None,
        DDF: Any = None,
    ) -> Network: ...
    @overload
    def __call__(
        self,
        PR: ArrayLike,
        S: ArrayLike,
        TF: Any = None,
        BTF: Any = None,
        BLF: Any = None,
        PF: Any = None,
    ) -> Network: ...


def shown_as(*slots: str, required: int = 2) -> Callable[[F], F]:
    """Make `help` show one form of a function that tells its forms apart by itself."""
    kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    parameters = [
        inspect.Parameter(name, kind, default=empty if k < required else None)
        for k, name in enumerate(slots)
    ]

    def decorate(function: F) -> F:
        vars(function)["__signature__"] = inspect.Signature(parameters, return_annotation=Network)
        return function

    return decorate


def in_both_forms(constructor: Callable[..., Network]) -> OldConstructor:
    """Give a constructor the signatures of `newff`."""
    return shown_as(*DATA_FORM)(constructor)
