"""Xiong and Nie's closing proposals, which the paper makes but does not try.

It suggests testing on hundreds of noisy digits, and says that recognition improves with a tighter
goal, more hidden neurons, or a 16×16 grid. Here noise flips each pixel with some probability, and
a digit is recognised if all four outputs round to its code. The 16×16 digits are our own drawing.
"""

from argparse import ArgumentParser

import matplotlib.pyplot as plt
import numpy as np
from common.figures import save_and_show
from common.large_digits import P16
from common.xiong_nie import P, T, listing, read_correctly

from nntoolbox import compare, rand, release, rng, sim

parser = ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=int, default=50, help="of each set-up (default: 50)")
runs = parser.parse_args().runs

NOISE = [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3]
COPIES = 50  # of each digit, at each level of noise
SETUPS = {  # the digits, the goal and the hidden neurons
    "The listing: goal 0.1": (P, 0.1, 10),
    "Goal 1e-4": (P, 1e-4, 10),
    "Goal 1e-4, 40 neurons": (P, 1e-4, 40),
    "Goal 1e-4, 16x16 grid": (P16, 1e-4, 10),
}

release("R14")
rng(0)
figure, ax = plt.subplots(layout="constrained")
print(f"Digits recognised by the networks, out of {runs}, that meet their goal\n")
print(f"{'Pixels flipped':<22}" + "".join(f"{noise:>6.0%}" for noise in NOISE) + "  Networks")
for name, (digits, goal, hidden) in SETUPS.items():
    net = listing("trainlm", 5000, goal, hidden, digits)
    study = compare({name: net}, digits, T, runs=runs)
    trained = [run.net for run in study.runs[name] if run.stopped_by("goal")]

    clean, rates = np.tile(digits, COPIES), []
    for noise in NOISE:
        noisy = np.where(rand(*clean.shape) < noise, 1 - clean, clean)
        rates.append(np.mean([read_correctly(sim(net, noisy)) for net in trained]))

    print(f"{name:<22}" + "".join(f"{rate:>6.0%}" for rate in rates) + f"{len(trained):>10}")
    ax.plot(100 * np.array(NOISE), 100 * np.array(rates), "o-", label=name)

ax.set(xlabel="Pixels flipped (%)", ylabel="Digits recognised (%)", ylim=(0, 102))
ax.grid(alpha=0.3)
ax.legend()
save_and_show(xiong_nie_noise=figure)
