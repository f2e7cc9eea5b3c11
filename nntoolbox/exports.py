"""What ``from nntoolbox import *`` gives."""

import inspect
from typing import TYPE_CHECKING

from nntoolbox import optimisers, plots, study, toolbox
from nntoolbox.files import exports as file_exports
from nntoolbox.files.exports import *
from nntoolbox.optimisers import *
from nntoolbox.plots import *
from nntoolbox.script_values import taking_script_values
from nntoolbox.study import *
from nntoolbox.toolbox import *

if not TYPE_CHECKING:  # editors see the functions as written, and cannot read a computed list
    __all__ = [*toolbox.__all__, *plots.__all__, *file_exports.__all__, *study.__all__]
    __all__ += optimisers.__all__
    for _name in __all__:
        if inspect.isfunction(globals()[_name]):
            globals()[_name] = taking_script_values(globals()[_name], "nntoolbox")
