"""The functions that networks are made of, each defined once with its derivative and ranges."""
