"""The toolbox as a script sees it."""
