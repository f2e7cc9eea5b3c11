"""Many runs of a network: finding a published one, and comparing set-ups."""

from nntoolbox.study.comparing import compare
from nntoolbox.study.finding import findrun

__all__ = ["findrun", "compare"]
