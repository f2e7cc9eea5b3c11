"""MATLAB's shallow Neural Network Toolbox in Python, with MATLAB's names and MATLAB's numbers."""

from nntoolbox import files, plots, study, toolbox
from nntoolbox.files import *
from nntoolbox.plots import *
from nntoolbox.study import *
from nntoolbox.toolbox import *

__all__ = [*toolbox.__all__, *plots.__all__, *files.__all__, *study.__all__]
__version__ = "0.2.0"
