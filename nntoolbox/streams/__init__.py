"""MATLAB's random generators, in one stream that leaves NumPy's global state alone."""

from nntoolbox.streams.draws import rand, randi, randn, randperm, rng, setdemorandstream
from nntoolbox.streams.stream import Stream, current, use, using
