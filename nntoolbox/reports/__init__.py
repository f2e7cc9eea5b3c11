"""Pages for people who write little Python: the report of a fit, and that of a script."""
