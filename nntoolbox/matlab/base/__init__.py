"""MATLAB's base functions. Importing a module enters its functions in the table."""

from nntoolbox.matlab.base import (
    algebra,
    containers,
    elementary,
    formatting,
    numerics,
    random_numbers,
    reductions,
    searching,
    session,
    shapes,
    statistics,
    storage,
    strings,
    tables,
    text_files,
    types,
)
