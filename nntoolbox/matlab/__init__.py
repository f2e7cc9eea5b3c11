"""What ported scripts import: MATLAB's arrays, its base functions, and the toolbox from 1.

``from nntoolbox.matlab import *`` gives MATLAB's ``sum``, ``max`` and so on in place of Python's.
For new code, use `nntoolbox` itself, which works on plain NumPy arrays.
"""

from nntoolbox.matlab import base, graphics, toolbox
from nntoolbox.matlab.base.elementary import logistic
from nntoolbox.matlab.base.storage import load_into, load_variables
from nntoolbox.matlab.core.array import Array, array, copy
from nntoolbox.matlab.core.calls import FUNCTIONS, contents, count_given, each, function, handle
from nntoolbox.matlab.core.classes import MatlabError, UnsupportedError
from nntoolbox.matlab.core.display import show
from nntoolbox.matlab.core.joining import cells, matrix
from nntoolbox.matlab.core.operators import divisor, either
from nntoolbox.matlab.core.paths import assign_each, into
from nntoolbox.matlab.core.statements import (
    CONSTANTS,
    GLOBAL,
    HELPERS,
    PERSISTENT,
    caught,
    clear,
    columns_of,
    extent,
    inclusive,
    is_case,
    python_name,
    unsupported,
    variables,
)
from nntoolbox.matlab.core.subscripts import end
from nntoolbox.matlab.script import begin_script, end_script, stop_script

_exported = {python_name(name): entry.call for name, entry in FUNCTIONS.items()} | CONSTANTS
__all__ = [*HELPERS, *_exported]
globals().update(_exported)
