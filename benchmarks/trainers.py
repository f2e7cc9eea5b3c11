"""Time every trainer on a 6-10-1 `fitnet`, with its processing, division and record."""

import warnings

from timing import duration, least_time, print_table
from workloads import Workload

import nntoolbox as nn

BATCH = ["lm", "br", "scg", "rp", "gd", "gdm", "gda", "gdx", "cgf", "cgp", "cgb", "bfg", "oss", "b"]
INCREMENTAL = ["c", "r", "s"]


def epoch_time(trainFcn, samples, epochs):
    x, t, _ = Workload("", (6, 10, 1), samples).data()
    net = nn.fitnet(10, trainFcn)
    net.trainParam.epochs, net.trainParam.showWindow = epochs, False
    net.trainParam.max_fail = epochs
    if trainFcn == "trains":
        x, t, net.divideMode = nn.con2seq(x), nn.con2seq(t), "time"
    net = nn.configure(net, x, t)
    return least_time(lambda: tuple(nn.train(net, x, t))[1].num_epochs, seconds=0.1)


def main():
    warnings.simplefilter("ignore")
    rows = []
    for name in (f"train{x}" for x in BATCH + INCREMENTAL):
        epochs = (50, 2) if name[5:] in INCREMENTAL else (50, 15)
        times = (epoch_time(name, *size) for size in zip((500, 50_000), epochs))
        rows.append([name, *map(duration, times)])
    print_table(["Trainer, per epoch", "500 samples", "50,000 samples"], rows)


if __name__ == "__main__":
    main()
