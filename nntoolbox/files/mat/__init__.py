"""MAT-files: their bytes, their plain values, and the toolbox's objects in them."""
