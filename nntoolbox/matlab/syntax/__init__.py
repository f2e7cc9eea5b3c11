"""MATLAB source to a syntax tree."""
