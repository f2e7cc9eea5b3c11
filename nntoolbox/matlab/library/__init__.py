"""MATLAB's base functions. The registry imports each module here when it is first needed."""
