"""MATLAB's call forms. All guessing of what an argument means is done here."""

from typing import TYPE_CHECKING

from nntoolbox.cells import Cell
from nntoolbox.fields import Struct
from nntoolbox.functions.transfer import TransferFunction
from nntoolbox.model.net import Network
from nntoolbox.releases import release
from nntoolbox.streams import rand, randi, randn, randperm, rng, setdemorandstream
from nntoolbox.toolbox import (
    analysis,
    derivatives,
    dividing,
    families,
    feedforward,
    initialisers,
    matrices,
    performance,
    prescaling,
    processing,
    samples,
    train_sim,
    trainers,
    transfers,
    weights,
)
from nntoolbox.toolbox.analysis import *
from nntoolbox.toolbox.derivatives import *
from nntoolbox.toolbox.dividing import *
from nntoolbox.toolbox.families import *
from nntoolbox.toolbox.feedforward import *
from nntoolbox.toolbox.initialisers import *
from nntoolbox.toolbox.matrices import *
from nntoolbox.toolbox.performance import *
from nntoolbox.toolbox.prescaling import *
from nntoolbox.toolbox.processing import *
from nntoolbox.toolbox.samples import *
from nntoolbox.toolbox.train_sim import *
from nntoolbox.toolbox.trainers import *
from nntoolbox.toolbox.transfers import *
from nntoolbox.toolbox.weights import *
from nntoolbox.training.custom import TrainingFunction

if not TYPE_CHECKING:  # editors cannot read a computed list, and would then offer no name
    __all__ = [
        *("Network", "Cell", "Struct", "TransferFunction", "TrainingFunction", "release"),
        *("rng", "rand", "randn", "randi", "randperm", "setdemorandstream"),
        *feedforward.__all__,
        *families.__all__,
        *train_sim.__all__,
        *weights.__all__,
        *trainers.__all__,
        *transfers.__all__,
        *derivatives.__all__,
        *performance.__all__,
        *processing.__all__,
        *prescaling.__all__,
        *dividing.__all__,
        *initialisers.__all__,
        *analysis.__all__,
        *matrices.__all__,
        *samples.__all__,
    ]
