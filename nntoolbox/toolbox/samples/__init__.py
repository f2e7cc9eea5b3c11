"""Sample data: the sets of MATLAB's examples that can be computed, or are openly licensed."""

from nntoolbox.toolbox.samples.catalogue import is_sample, sample_variables
from nntoolbox.toolbox.samples.letters import prprob

__all__ = ["prprob"]
