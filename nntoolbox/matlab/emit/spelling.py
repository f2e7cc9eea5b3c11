"""MATLAB's names as Python's, where they share a module with the helpers that ported code uses."""

import keyword

from nntoolbox.matlab.registry import FUNCTIONS

# What `nntoolbox.matlab` exports besides MATLAB's functions.
HELPERS = frozenset(
    """GLOBAL OMITTED PERSISTENT anonymous answer appended array assign_each begin_script caught
    cells clear columns_of command contents copy count_given created declare divisor each either
    end end_script extent field function handle handle_to imaginary inclusive into is_case is_true
    load_into load_variables logistic looped matrix nested_function script_file show stop_script
    unassigned unsupported value_of variables workspace_function
    check_arguments class_method classdef declared inherited""".split()  # noqa: SIM905
)
# MATLAB's functions that stand for its operators and literals, whatever a user's file redefines.
OPERATORS = frozenset(
    """char colon ctranspose horzcat ldivide mldivide mpower numel power rdivide string struct
    times transpose vertcat uint8 uint16 uint32 uint64 int8 int16 int32 int64""".split()  # noqa: SIM905
)
# A variable with no value would stand for Python's built-in, through which a script could escape.
_POWERFUL = {"exec", "eval", "compile", "open", "getattr", "setattr", "vars", "breakpoint", "help"}
_USED = {"range", "bool", "float", "globals", "locals", "Exception", "ws"}
RESERVED = HELPERS | _POWERFUL | _USED | set(keyword.kwlist)


def python_name(name: str) -> str:
    """Return a MATLAB name as ported code spells it; `matlab_name` undoes this."""
    return name + "_" if name in RESERVED or matlab_name(name) != name else name


def matlab_name(name: str) -> str:
    stem = name.rstrip("_")
    return name[:-1] if stem != name and (stem in RESERVED or stem in FUNCTIONS) else name


def defined_name(name: str) -> str:
    """Return the name of the ``def`` for one of the user's functions."""
    return name + "_" if name in OPERATORS else python_name(name)
