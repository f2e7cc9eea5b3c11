"""The other families of network, each a configuration of the one network type."""

from typing import TYPE_CHECKING

from nntoolbox.toolbox.families import (
    competitive,
    dimensions,
    dynamic,
    feedback,
    geometry,
    hopfield,
    learning,
    linear,
    preparing,
    radial,
    sequences,
)
from nntoolbox.toolbox.families.competitive import *
from nntoolbox.toolbox.families.dimensions import *
from nntoolbox.toolbox.families.dynamic import *
from nntoolbox.toolbox.families.feedback import *
from nntoolbox.toolbox.families.geometry import *
from nntoolbox.toolbox.families.hopfield import *
from nntoolbox.toolbox.families.learning import *
from nntoolbox.toolbox.families.linear import *
from nntoolbox.toolbox.families.preparing import *
from nntoolbox.toolbox.families.radial import *
from nntoolbox.toolbox.families.sequences import *

if not TYPE_CHECKING:  # editors cannot read a computed list, and would then offer no name
    __all__ = [
        *radial.__all__,
        *linear.__all__,
        *dynamic.__all__,
        *preparing.__all__,
        *feedback.__all__,
        *sequences.__all__,
        *dimensions.__all__,
        *competitive.__all__,
        *hopfield.__all__,
        *geometry.__all__,
        *learning.__all__,
    ]
