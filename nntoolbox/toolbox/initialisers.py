"""The functions that start one weight matrix, as users call them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.functions.initialisation import INITIALISERS, Blank
from nntoolbox.model.data import as_ranges, first_outputs, whole_number
from nntoolbox.toolbox.calls import published

__all__ = ["rands", "randsmall", "randnr", "randnc", "midpoint", "initzero"]

_FORMS = """

The forms are ``{name}(S, R)``, ``{name}(S, PR)`` with the range of each input,
and ``{name}(S)`` for one column. With ``nargout=2``, a column of biases follows.
"""


def _public(name: str, doc: str, example: str) -> Callable[..., Array]:
    def function(S: Any, PR: Any = 1, *, nargout: int = 1) -> Any:
        rows = whole_number(S, "S")
        is_count = np.size(PR) == 1
        ranges = np.zeros((whole_number(PR, "R"), 2)) if is_count else as_ranges(PR, "PR")
        blanks = [Blank(rows, ranges)]
        if nargout > 1:
            blanks.append(Blank(rows, np.zeros((1, 2))))  # the biases
        return first_outputs([INITIALISERS[name](blank) for blank in blanks], nargout, name)

    return published(function, name, doc + _FORMS.format(name=name), example)


rands = _public(
    "rands",
    "Draw an S×R matrix of numbers between −1 and 1.",
    """
    >>> rands(3, 2).shape
    (3, 2)
    """,
)
randsmall = _public(
    "randsmall",
    "As `rands`, but a hundred times smaller.",
    """
    >>> bool(abs(randsmall(3, 2)).max() <= 0.01)
    True
    """,
)
randnr = _public(
    "randnr",
    "As `rands`, with each row scaled to length 1.",
    """
    >>> np.linalg.norm(randnr(2, 3), axis=1).round(6)
    array([1., 1.])
    """,
)
randnc = _public(
    "randnc",
    "As `rands`, with each column scaled to length 1.",
    """
    >>> np.linalg.norm(randnc(2, 3), axis=0).round(6)
    array([1., 1., 1.])
    """,
)
midpoint = _public(
    "midpoint",
    "Return S rows that each hold the middle of every input's range.",
    """
    >>> midpoint(1, [[0, 1], [2, 6]])
    array([[0.5, 4. ]])
    """,
)
initzero = _public(
    "initzero",
    "Return an S×R matrix of zeros.",
    """
    >>> initzero(1, 2)
    array([[0., 0.]])
    """,
)
