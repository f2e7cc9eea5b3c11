"""MATLAB scripts as plain NumPy: trace a run, write Python for what it saw, and check that."""

from nntoolbox.porter.plain.porting import PlainPort, port_plain

__all__ = ["port_plain", "PlainPort"]
