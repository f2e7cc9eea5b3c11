"""MATLAB's shallow Neural Network Toolbox in Python, with MATLAB's names and MATLAB's numbers."""

from typing import TYPE_CHECKING

from nntoolbox.lazy import exports_on_demand

__version__ = "0.2.0"

if TYPE_CHECKING:
    from nntoolbox.exports import *
else:
    __getattr__, __dir__ = exports_on_demand(__name__)
