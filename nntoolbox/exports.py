"""What ``from nntoolbox import *`` gives."""

from nntoolbox import plots, study, toolbox
from nntoolbox.files import exports as file_exports
from nntoolbox.files.exports import *
from nntoolbox.plots import *
from nntoolbox.study import *
from nntoolbox.toolbox import *

__all__ = [*toolbox.__all__, *plots.__all__, *file_exports.__all__, *study.__all__]
