"""Zhang, "System Identification with BP Neural Network": every experiment of Figures 2 to 17.

The loop is that of the listings, in common/zhang.py. Each experiment starts as a fresh MATLAB
would, but for abs(sin): it does not converge from there, so it starts from rng(8).
"""

from argparse import ArgumentParser

import matplotlib.pyplot as plt
import numpy as np
from common.figures import save_and_show
from common.zhang import EXPERIMENTS, learn_all

parser = ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, nargs=1, help="start every experiment from rng(SEED)")
parser.add_argument("--limit", type=int, help="of epochs (default: 50000; Rosenbrock, 5000)")
options = parser.parse_args()


def curve_and_error(figure, run):
    """Draw a pair of the paper's figures for a system with one input."""
    x, desired = run.system.test[0], run.system.function(run.system.test)
    convergence, functions, errors = figure.subplots(1, 3)
    convergence.semilogy(run.E, linewidth=0.8)
    convergence.axhline(run.system.goal, color="black", linestyle=":")
    convergence.set(xlabel="Epoch", ylabel="E")
    convergence.locator_params("x", nbins=3)
    functions.plot(x, desired, "r:", x, desired - run.test_error(), "b-")
    functions.legend(["desired", "network"], fontsize=8)
    functions.set(xlabel="x", ylabel="y")
    errors.plot(x, np.abs(run.test_error()))
    errors.set(xlabel="x", ylabel="Absolute error", ylim=(0, None))


def surfaces_and_error(figure, run):
    """Draw a pair of the paper's figures for the system with two inputs."""
    x2, x1 = run.system.test.reshape(2, 361, 361)  # as the listing's surf lays them out
    desired, error = run.system.function(run.system.test), run.test_error()
    surfaces = {"System": desired, "Network": desired - error, "Absolute error": np.abs(error)}
    panels = figure.subplots(1, 3, subplot_kw={"projection": "3d"})
    for ax, (title, z) in zip(panels, surfaces.items()):
        ax.plot_surface(x1, x2, z.reshape(x1.shape), cmap="viridis")
        ax.set(title=title, zlim=(0, 10000 if title == "Absolute error" else run.system.scale))
        ax.tick_params(labelsize=7)
        ax.set_box_aspect(None, zoom=0.88)


figures = {}
results = learn_all(options.seed, options.limit)
print(f"{'Experiment':<25} {'Figures':>7} {'T':>6} {'e':>11}  Largest test error")
for name, (run,) in results.items():
    numbers, note = EXPERIMENTS[name].figures, "" if run.converged else " (goal not met)"
    worst = np.abs(run.test_error()).max()
    print(f"{name:<25} {numbers or '-':>7} {len(run.E):>6} {run.E[-1]:>11.6g}  {worst:.6g}{note}")

    figure = plt.figure(figsize=(10, 3.2), layout="constrained")
    figure.suptitle(f"Figures {numbers}: {name}{note}" if numbers else name + note)
    (curve_and_error if len(run.system.test) == 1 else surfaces_and_error)(figure, run)
    figures[f"zhang_figures_{numbers or 'rate_1'}"] = figure
save_and_show(**figures)
