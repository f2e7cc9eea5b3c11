"""MATLAB's base functions. Importing a module enters its functions in the table."""

from nntoolbox.matlab.base import (
    algebra,
    categories,
    containers,
    elementary,
    formatting,
    images,
    numerics,
    random_numbers,
    reductions,
    searching,
    session,
    shapes,
    solvers,
    statistics,
    storage,
    strings,
    table_files,
    tables,
    text_files,
    types,
)
