"""A syntax tree to Python source that means exactly what the MATLAB does.

Every name is an attribute of a workspace, ``ws``, so whether it is a variable or a function is
settled when its line runs. What is known beforehand only chooses between forms that both work:
``ws.x[k]`` for a likely variable, and ``ws.f(k)`` for a likely function.
A session runs quicker forms of a few of these, which `direct` writes.
"""
