"""What ``from nntoolbox.files import *`` gives."""

from typing import TYPE_CHECKING

from nntoolbox.files import datasets
from nntoolbox.files.datasets import *
from nntoolbox.files.export.calls import exportONNXNetwork, genFunction
from nntoolbox.files.tables.readers import csvread, dlmread, readmatrix, xlsread
from nntoolbox.files.tables.writers import writematrix, xlswrite
from nntoolbox.files.workspace import importdata, load, save

if not TYPE_CHECKING:  # editors cannot read a computed list, and would then offer no name
    __all__ = [
        "load",
        "save",
        "xlsread",
        "readmatrix",
        "csvread",
        "dlmread",
        "importdata",
        "xlswrite",
        "writematrix",
        "genFunction",
        "exportONNXNetwork",
        *datasets.__all__,
    ]
