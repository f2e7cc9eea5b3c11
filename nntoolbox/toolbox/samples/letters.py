"""The alphabet for exercises in character recognition."""

from typing import Any

import numpy as np

from nntoolbox.errors import warn
from nntoolbox.model.data import first_outputs

_ALPHABET = """
.###. ####. .###. ####. ##### ##### .###. #...# .###. ..### #...# #.... #...#
#...# #...# #...# #...# #.... #.... #...# #...# ..#.. ...#. #..#. #.... ##.##
#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ...#. #.#.. #.... #.#.#
##### ####. #.... #...# ####. ####. #.### ##### ..#.. ...#. ##... #.... #.#.#
#...# #...# #.... #...# #.... #.... #...# #...# ..#.. ...#. #.#.. #.... #...#
#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #..#. #..#. #.... #...#
#...# ####. .###. ####. ##### #.... .###. #...# .###. .##.. #...# ##### #...#

#...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####
##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....#
##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#.
#.#.# #...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#..
#..## #...# #.... #.#.# #.#.. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#...
#..## #...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## #...# ..#.. #....
#...# .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. #####
"""


def prprob(*, nargout: int = 2) -> Any:
    """Return ``alphabet, targets``: the letters A to Z as columns of 35 pixels, and ``eye(26)``.

    A letter is 5 wide and 7 high, row by row, as `plotchar` draws it. The shapes are our own.

    Examples
    --------
    >>> alphabet, targets = prprob()  # doctest: +SKIP
    """
    warn("The letters of this prprob have other shapes than MATLAB's, so results differ.")
    halves = (
        [line.split() for line in half.splitlines()] for half in _ALPHABET.strip().split("\n\n")
    )
    letters = [list("".join(rows)) for half in halves for rows in zip(*half)]
    alphabet = (np.transpose(letters) == "#").astype(float)
    return first_outputs([alphabet, np.eye(len(letters))], nargout, "prprob")
