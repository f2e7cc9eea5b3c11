"""MATLAB source to Python source."""

from nntoolbox.matlab.syntax.parsing import MatlabSyntaxError
from nntoolbox.porter.porting import Port, ScriptError, port

__all__ = ["port", "Port", "ScriptError", "MatlabSyntaxError"]
