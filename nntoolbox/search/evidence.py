"""What a run's agreement is worth, beside runs that have nothing to do with the author's."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nntoolbox.search.agreement import Agreement, Output
from nntoolbox.search.reading import Figure
from nntoolbox.study.luck import chance_per_run

_MOST_FIGURES = 3  # a dozen runs cannot show that more than these are independent
_MOST_WEIGHED = 200
_CORRELATED = 0.8


def _ranks(values: Sequence[float]) -> np.ndarray:
    """Return the ranks as a vector of length 1 and mean 0, or zeros if all are tied."""
    ranks = np.unique(values, return_inverse=True)[1].astype(float)
    ranks -= ranks.mean()
    return ranks / (np.linalg.norm(ranks) or 1)


class Evidence:
    """Only a figure that some `unrelated` run fails to print says anything about the position."""

    def __init__(self, agreement: Agreement, unrelated: Sequence[Output]) -> None:
        self._agreement, self.runs = agreement, len(unrelated)
        self._unrelated = unrelated
        self._others = [Agreement(agreement.wanted, run) for run in unrelated]
        fixed = set(agreement.wanted).intersection(*(x.agreeing for x in self._others))
        self.figures: list[Figure] = [x for x in agreement.agreeing if x not in fixed]
        self._possible = sum(x not in fixed for x in agreement.wanted)

    @property
    def has_telling_figures(self) -> bool:
        return any(figure.is_telling for figure in self.figures)

    @property
    def twins(self) -> list[int]:
        """The positions of the unrelated runs that agree as well."""
        return [x.output.position for x in self._others if x.digits >= self._agreement.digits]

    @cached_property
    def chance_per_run(self) -> float:
        """Estimate how often luck does as well, from the few figures that it is least likely in.

        Figures that rise and fall together, such as an error and its root, count as one.
        """
        longest = sorted(self.figures, key=lambda x: -x.digits)[:_MOST_WEIGHED]
        columns = [[run.rivals(figure) for run in self._unrelated] for figure in longest]
        columns = [x for x in columns if any(map(math.isfinite, x))]
        chosen: list[list[float]] = []
        for column in sorted(columns, key=chance_per_run):
            if all(abs(_ranks(column) @ _ranks(x)) < _CORRELATED for x in chosen):
                chosen.append(column)
            if len(chosen) == _MOST_FIGURES:
                break
        if not chosen:
            return 1.0
        # In a partial match, other figures might have been the lucky ones.
        choices = (self._possible / len(self.figures)) ** len(chosen)
        estimate = choices * chance_per_run([math.prod(row) for row in zip(*chosen)])
        return min(1.0, max(estimate, len(self.twins) / self.runs))
