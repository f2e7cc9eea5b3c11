"""MATLAB's base functions. Importing a module enters its functions in the table."""

from nntoolbox.matlab.library import (
    algebra,
    categories,
    commands,
    containers,
    elementary,
    formatting,
    numerics,
    operators,
    random_numbers,
    reductions,
    searching,
    shapes,
    storage,
    strings,
    table_files,
    tables,
    text_files,
    types,
)
