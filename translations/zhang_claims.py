"""Zhang, "System Identification with BP Neural Network": each claim, over many seeds.

The paper draws its conclusions from one run of each setting. This counts the seeds from which a
reader would have drawn the same one.
"""

from argparse import ArgumentParser

import matplotlib.pyplot as plt
import numpy as np
from common.figures import save_and_show
from common.zhang import ABS_SINE, learn_all

parser = ArgumentParser(description=__doc__)
parser.add_argument("--seeds", type=int, default=100, help="rng(1) to rng(this) (default: 100)")
parser.add_argument("--limit", type=int, help="of epochs (default: 50000; Rosenbrock, 5000)")
options = parser.parse_args()

results = learn_all(range(1, options.seeds + 1), options.limit)
converged, epochs, worst, worst_at, climb = {}, {}, {}, {}, {}
for name, runs in results.items():
    errors = [np.nan_to_num(np.abs(run.test_error()), nan=np.inf) for run in runs]
    converged[name] = np.array([run.converged for run in runs])
    epochs[name] = np.where(converged[name], [len(run.E) for run in runs], np.inf)
    worst[name], worst_at[name] = np.max(errors, axis=1), np.argmax(errors, axis=1)
    climb[name] = np.array([np.diff(run.E).clip(0).sum() for run in runs])  # all the rises of e

print(f"{'Setting':<25} {'Converge':>8} {'Their median epochs':>20} {'Median largest error':>21}")
for name, met in converged.items():
    median = f"{np.median(epochs[name][met]):.0f}" if met.any() else "-"
    print(f"{name:<25} {met.sum():>8} {median:>20} {np.median(worst[name]):>21.4g}")

three, five, seven, faster, fastest, kinked, one, two, four = results
near_kink = np.abs(ABS_SINE.test[0, worst_at[kinked]] - np.pi) < np.pi / 4  # to the next sample
CLAIMS = {
    "5 neurons converge faster than 3": epochs[five] < epochs[three],
    "7 neurons converge faster than 5": epochs[seven] < epochs[five],
    "The error is least with 5 neurons": worst[five] < np.minimum(worst[three], worst[seven]),
    "Rate 0.5 converges faster than 0.2": epochs[faster] < epochs[five],
    "Rate 0.5 oscillates more than 0.2": climb[faster] > climb[five],
    "Rate 1 does not converge": ~converged[fastest],
    "4 neurons learn abs(sin)": converged[kinked],
    "Where they do, the error is worst by the kink": near_kink[converged[kinked]],
    "2 layers have a smaller error than 1": worst[two] < worst[one],
    "4 layers have a larger error than 2": worst[four] > worst[two],
}
print()
for claim, holds in CLAIMS.items():
    verdict = "not tested"
    if len(holds):
        verdict = "holds" if holds.mean() >= 0.75 else "fails" if holds.mean() <= 0.25 else "luck"
    print(f"{claim:<46} {holds.sum():>4} of {len(holds):<4} {verdict}")

figure, (speed, sine, rosenbrock) = plt.subplots(
    1, 3, figsize=(10, 4), sharey=True, layout="constrained", width_ratios=[3, 2, 2]
)
for row, name in enumerate(results):
    heights, met = row + np.linspace(-0.3, 0.3, options.seeds), converged[name]
    lengths = np.array([len(run.E) for run in results[name]])
    for ax, values in [(speed, lengths), (sine if row < 6 else rosenbrock, worst[name])]:
        dots = ax.semilogx(values[met], heights[met], "b.", markersize=3)
        dots += ax.semilogx(values[~met], heights[~met], "r.", markersize=3)
speed.set(yticks=range(len(results)), yticklabels=results, xlabel="Epochs")
speed.invert_yaxis()
sine.set(xlabel="Largest test error")
rosenbrock.set(xlabel="Largest test error", xscale="linear")
rosenbrock.legend(dots, ["Goal met", "Not met"], markerscale=3)
save_and_show(zhang_claims=figure)
