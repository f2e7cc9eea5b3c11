"""Functions of MATLAB's toolboxes."""

from nntoolbox.matlab import graphics  # before the toolbox, whose view calls its namesake
from nntoolbox.matlab.toolboxes import images, nnet, optim, stats
