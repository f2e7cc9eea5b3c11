"""Many runs of a network, and the tables of a paper about it."""

from nntoolbox.study.compare_setups import compare
from nntoolbox.study.dataset import readdataset
from nntoolbox.study.equation import netequation
from nntoolbox.study.find_run import findrun
from nntoolbox.study.importance import inputimportance
from nntoolbox.study.measures import perftable
from nntoolbox.study.sensitivity import inputsensitivity
from nntoolbox.study.weight_table import weighttable

__all__ = [
    "findrun", "compare", "readdataset",
    "perftable", "weighttable", "netequation", "inputimportance", "inputsensitivity",
]  # fmt: skip
