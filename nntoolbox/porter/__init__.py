"""MATLAB source to Python source that people can read and edit."""

from nntoolbox.matlab.runtime.failures import ScriptError
from nntoolbox.matlab.syntax.parsing import MatlabSyntaxError
from nntoolbox.porter.porting import Port, port

__all__ = ["port", "Port", "ScriptError", "MatlabSyntaxError"]
