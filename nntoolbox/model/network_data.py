"""What a network consists of, beneath the fields that users see."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, Indices
from nntoolbox.model.choices import Choice
from nntoolbox.model.design import Design
from nntoolbox.model.ports import Immutable
from nntoolbox.releases import Release


@dataclass(frozen=True, eq=False)
class Setup(Immutable):
    """The fields of a network that have no effect on its outputs."""

    name: str = "Custom Neural Network"
    train: Choice = field(default_factory=Choice)
    perform: Choice = field(default_factory=Choice)
    divide: Choice = field(default_factory=Choice)
    adapt: Choice = field(default_factory=Choice)
    divideMode: str = "sample"
    initFcn: str = "initlay"
    plotFcns: tuple[str, ...] = ()
    sampleTime: float = 1


class NetworkData:
    """A design, a set-up for training, and one vector of weights."""

    release: Release
    design: Design
    setup: Setup
    flat: Array  # all weights and biases, in the order of `design.slots`
    initial: tuple[Design, Array] | None  # what `revert` goes back to
    notes: dict[str, Any]  # userdata and efficiency, once they have been asked for
    shows_userdata = False  # whether the user may hold a part's userdata, and so change it

    def __init__(self, design: Design, setup: Setup, release: Release | None = None) -> None:
        self.__dict__.update(design=design, setup=setup, release=release or releases.current())
        self.__dict__.update(flat=np.zeros(design.size), initial=None, notes={})

    def copy(self) -> Self:
        """Return a network that is equal to this one, and can be changed apart from it."""
        return self.with_weights(self.flat.copy())

    def with_weights(self, flat: Array, **others: Any) -> Self:
        """Return a copy that takes over `flat` as its weights, and any other attributes given."""
        twin = object.__new__(type(self))
        notes = deepcopy(self.notes) if self.notes else {}
        twin.__dict__.update(self.__dict__, flat=flat, notes=notes, **others)
        if self.shows_userdata:
            twin.__dict__.update(design=twin.design.with_userdata_copied(), shows_userdata=False)
        return twin

    def redesign(self, design: Design) -> None:
        """Change the design, keeping each weight matrix whose shape stays the same."""
        self.__dict__.update(design=design, flat=design.carry_over(self.flat, self.design))

    def unshare_userdata(self) -> None:
        """Take the parts' userdata out of the design that copies share, before the user sees it."""
        if not self.shows_userdata:
            self.__dict__.update(design=self.design.with_userdata_copied(), shows_userdata=True)

    def getwb_order(self) -> Indices:
        """Return where each element of `getwb` is in the engine's vector of learnable weights."""
        orders = self.design.vector_order
        return np.searchsorted(orders[True], orders[self.release.bias_first])

    def starting_weights(self) -> Array:
        """Return what `initial` holds, laid out for the present design; without it, zeros."""
        if self.initial is None:
            return np.zeros(self.design.size)
        design, flat = self.initial
        return self.design.carry_over(flat, design).copy()

    def __copy__(self) -> Self:
        return self.copy()
