"""Whether a Python port agrees with its MATLAB script."""

from nntoolbox.porter.checking.verdict import Verdict, check

__all__ = ["check", "Verdict"]
