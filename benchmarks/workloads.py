"""The jobs that `speed.py` times, and their data, which every contender shares."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

RATE = 0.01


@dataclass(frozen=True)
class Workload:
    """`task` is lm, descent, online, sim, swarm, or another of our trainers by its name."""

    task: str
    sizes: tuple
    samples: int
    epochs: int = 1
    hidden: str = "tansig"
    output: str = "purelin"
    maker: str = "newff"  # the peers train a plain network of the same size in each case

    @property
    def name(self):
        shape = f"{'-'.join(map(str, self.sizes))} × {self.samples:,}"
        kinds = [x for x in (self.maker, self.output) if x not in ("newff", "purelin")]
        task = {"lm": "trainlm", "descent": "traingd", "online": "trainc"}.get(self.task, self.task)
        return ", ".join([shape, *kinds, task])

    @property
    def transfers(self):
        return [self.hidden] * (len(self.sizes) - 2) + [self.output]

    @property
    def weights(self):
        return sum((a + 1) * b for a, b in pairwise(self.sizes))

    @property
    def trained_on(self):
        """The constructors that divide their data keep 70% for training; so do the peers then."""
        return (
            self.samples if self.maker == "newff" or self.task == "sim" else self.samples * 7 // 10
        )

    def data(self):
        """Return inputs and targets with samples in columns, and a (W, b) for each layer."""
        chance = np.random.default_rng(self.samples)
        x = chance.uniform(-1, 1, (self.sizes[0], self.samples))
        t = np.sin(chance.normal(size=(self.sizes[-1], len(x))) @ x * (3 / len(x) ** 0.5))
        t += chance.normal(0, 0.1, t.shape)
        if self.output == "logsig":
            x, t = (x > 0) * 1.0, (t > 0) * 1.0
        if self.output == "softmax":
            t = (t == t.max(axis=0)) * 1.0
        layers = [
            (chance.uniform(-1, 1, (b, a)) / a**0.5, chance.uniform(-1, 1, (b, 1)))
            for a, b in pairwise(self.sizes)
        ]
        return x, t, layers


DIGITS = {"hidden": "logsig", "output": "logsig"}

PLAIN = [
    Workload("descent", (25, 10, 4), 10, 1000, **DIGITS),
    Workload("lm", (25, 10, 4), 10, 30, **DIGITS),
    Workload("descent", (13, 10, 1), 506, 500),
    Workload("lm", (13, 10, 1), 506, 30),
    Workload("lm", (1, 10, 1), 94, 100),
    Workload("lm", (8, 30, 1), 5000, 10),
    Workload("lm", (20, 30, 10), 5000, 5),
    Workload("descent", (10, 50, 1), 200_000, 10),
    Workload("lm", (10, 50, 1), 200_000, 3),
    Workload("sim", (13, 10, 1), 1),
    Workload("sim", (13, 10, 1), 1_000_000),
    Workload("online", (2, 4, 4, 1), 81, 30),
]

EVERYDAY = [
    Workload("lm", (13, 10, 1), 506, 30, maker="fitnet"),
    Workload("lm", (6, 20, 2), 8000, 10, maker="fitnet"),
    Workload("lm", (8, 12, 8, 1), 1000, 20),
    Workload("lm", (10, 15, 3), 800, 20, output="logsig"),
    Workload("trainbr", (13, 10, 1), 506, 30, maker="fitnet"),
    Workload("trainscg", (4, 10, 3), 150, 50, output="softmax", maker="patternnet"),
    Workload("trainscg", (64, 30, 10), 20_000, 20, output="softmax", maker="patternnet"),
    Workload("lm", (4, 10, 1), 2000, 20, maker="narxnet"),
    Workload("sim", (13, 10, 1), 1, maker="fitnet"),
    Workload("sim", (13, 10, 1), 1_000_000, maker="fitnet"),
    Workload("swarm", (4, 8, 1), 100),
]
