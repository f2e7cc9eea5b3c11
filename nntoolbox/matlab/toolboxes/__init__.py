"""Functions of MATLAB's toolboxes."""
