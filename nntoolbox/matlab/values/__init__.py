"""MATLAB's values, subscripts, operators and calling convention."""
