"""The last call of `train`, which `nntraintool` shows."""

from copy import deepcopy

from nntoolbox.model.fitting import Fit


class LastRun:
    """It holds copies, since the caller may go on to change the network and the data."""

    fit: Fit | None = None

    def keep(self, fit: Fit) -> None:
        """Remember a run in place of the one before."""
        self.fit = Fit(fit.net.copy(), fit.record.copy(), *deepcopy((fit.data, fit.held_out)))
