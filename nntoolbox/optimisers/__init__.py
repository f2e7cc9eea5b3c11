"""Minimising a user's function of a vector, such as a network's weights or inputs."""

from nntoolbox.optimisers.calls import ga, particleswarm

__all__ = ["ga", "particleswarm"]
