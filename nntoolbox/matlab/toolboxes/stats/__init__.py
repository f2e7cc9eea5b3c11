"""Statistics, as far as preparing data for a network and scoring its answers need."""

from nntoolbox.matlab.toolboxes.stats.distributions import normpdf
from nntoolbox.matlab.toolboxes.stats.scores import confusionmat
