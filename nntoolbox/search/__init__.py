"""``nntoolbox find``: from a script and what it once printed, to the run that printed it."""
