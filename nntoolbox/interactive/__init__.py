"""Places to type MATLAB: the prompt, the Jupyter kernel, and cells of a Python notebook."""
