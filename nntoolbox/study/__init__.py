"""Many runs of a network: finding a published one, and comparing set-ups."""

from nntoolbox.study.compare_setups import compare
from nntoolbox.study.find_run import findrun

__all__ = ["findrun", "compare"]
