"""Running MATLAB code: the session, its workspaces, and the functions that it can call."""
