"""What ``from nntoolbox.files import *`` gives."""

from nntoolbox.files import datasets
from nntoolbox.files.datasets import *
from nntoolbox.files.export.calls import exportONNXNetwork, genFunction
from nntoolbox.files.tables.readers import csvread, dlmread, readmatrix, xlsread
from nntoolbox.files.tables.writers import writematrix, xlswrite
from nntoolbox.files.workspace import importdata, load, save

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
