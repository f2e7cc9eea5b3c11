"""MATLAB's shallow Neural Network Toolbox, with MATLAB's names and MATLAB's numbers."""
