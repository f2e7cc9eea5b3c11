"""The toolbox as a script sees it: with MATLAB's values, and with positions that count from 1.

Only conversions are here. Every function that `nntoolbox` exports is entered by `functions`.
"""
