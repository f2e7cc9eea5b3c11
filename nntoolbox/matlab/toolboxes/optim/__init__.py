"""Minima, zeros and integrals of a script's own functions."""
