"""What ported scripts import: MATLAB's arrays, its base functions, and the toolbox from 1.

``from nntoolbox.matlab import *`` gives MATLAB's ``sum``, ``max`` and so on in place of Python's.
For new code, use `nntoolbox` itself, which works on plain NumPy arrays.
"""

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.elementary import logistic
from nntoolbox.matlab.library.operators import divisor, either
from nntoolbox.matlab.library.workspace import load_into, load_variables
from nntoolbox.matlab.runtime.functions import count_given, function
from nntoolbox.matlab.runtime.registry import FUNCTIONS
from nntoolbox.matlab.runtime.statements import (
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
from nntoolbox.matlab.script import begin_script, end_script, stop_script
from nntoolbox.matlab.values.array import Array, array, contents, copy, each
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.dtypes import MatlabError
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.joining import cells, matrix
from nntoolbox.matlab.values.nested_assignment import assign_each, into
from nntoolbox.matlab.values.subscripts import end

_exported = {python_name(name): entry.call for name, entry in FUNCTIONS.items()} | CONSTANTS
__all__ = [*HELPERS, *_exported]
globals().update(_exported)
