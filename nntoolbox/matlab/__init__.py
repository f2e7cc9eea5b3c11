"""MATLAB in Python: `Session` runs MATLAB code, and ported scripts import the rest.

``from nntoolbox.matlab import *`` gives MATLAB's arrays and functions, with ``sum``, ``max`` and so
on in place of Python's, and the toolbox with positions from 1. For new code, use `nntoolbox`
itself, which works on plain NumPy arrays.
"""

import importlib
from typing import Any

from nntoolbox.matlab.emit.spelling import HELPERS, matlab_name, python_name
from nntoolbox.matlab.library.operators import divisor, either
from nntoolbox.matlab.library.workspace import load_into, load_variables
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.arguments import check_arguments, declared
from nntoolbox.matlab.runtime.classes import class_method, classdef, inherited
from nntoolbox.matlab.runtime.failures import ScriptError
from nntoolbox.matlab.runtime.functions import (
    anonymous,
    handle_to,
    nested_function,
    script_file,
    unassigned,
    workspace_function,
)
from nntoolbox.matlab.runtime.python_variables import (
    CONSTANTS,
    GLOBAL,
    PERSISTENT,
    clear,
    count_given,
    function,
    variables,
)
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.matlab.runtime.statements import (
    answer,
    caught,
    columns_of,
    command,
    created,
    declare,
    extent,
    imaginary,
    inclusive,
    is_case,
    is_true,
    looped,
    unsupported,
    value_of,
)
from nntoolbox.matlab.script import begin_script, end_script, stop_script
from nntoolbox.matlab.values.array import Array, array, contents, copy, each, field
from nntoolbox.matlab.values.bases import OMITTED, Conversions, MatlabError
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.joining import appended, cells, matrix
from nntoolbox.matlab.values.nested_assignment import assign_each, into
from nntoolbox.matlab.values.subscripts import end

pi, Inf, NaN = CONSTANTS.values()


def _bridge() -> Any:
    return importlib.import_module("nntoolbox.matlab.bridge")  # which loads the whole toolbox


Conversions.from_python = staticmethod(lambda value: _bridge().from_python(value))
Conversions.to_python = staticmethod(lambda value: _bridge().to_python(value, whole_numbers=True))


def _exported(name: str) -> Any:
    if name == "__all__":
        return sorted(HELPERS | {python_name(known) for known in FUNCTIONS if "." not in known})
    if name == "logistic":
        return importlib.import_module("nntoolbox.matlab.library.elementary").logistic
    if name.startswith("_") or matlab_name(name) not in FUNCTIONS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return FUNCTIONS[matlab_name(name)].call


def __getattr__(name: str) -> Any:
    """Find MATLAB's functions in the registry, which loads their modules on first use."""
    return globals().setdefault(name, _exported(name))


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "Session", "Array"]
