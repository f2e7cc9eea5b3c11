"""MATLAB's shallow Neural Network Toolbox in Python, with MATLAB's names and MATLAB's numbers."""

from typing import TYPE_CHECKING, Any

from nntoolbox import console
from nntoolbox.lazy import exports_on_demand

__version__ = "0.2.0"

if TYPE_CHECKING:
    from nntoolbox.exports import *
else:
    __getattr__, __dir__ = exports_on_demand(__name__)

console.survive_narrow_encodings()


def load_ipython_extension(shell: Any) -> None:
    """Give a Python notebook the ``%%matlab`` magic. ``%load_ext nntoolbox`` calls this."""
    from nntoolbox.interactive.magic import MatlabMagics

    shell.register_magics(MatlabMagics(shell))
