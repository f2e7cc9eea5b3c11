"""How format_1.mat was made. Keep that file as it is: every later nntoolbox must open it.

A new format gets a new file, and a copy of this script.
"""

from pathlib import Path

import numpy as np

from nntoolbox import *


def variables():
    angles = np.linspace(0, 3, 12)
    x = np.array([np.sin(angles), np.ones(12), angles])
    t = np.cos(angles)[np.newaxis]
    with release("R2016a"):
        net = fitnet(2)
        net.trainParam.epochs = 4
        net.userdata = Struct(note="温度")
        net, tr = train(net, x, t)
        som = configure(selforgmap([2, 2]), x)
        narx = configure(narxnet([1, 2], [1, 2], 2), Cell([[x], [t]]), t)
        blank = patternnet(3)
    with release("R14"):
        old = newff(minmax(x[::2]), [2, 1], ["logsig", "purelin"], "traingdx")
    closed = closeloop(narx)
    return {
        "nets": Struct(fit=net, som=som, closed=closed, old=old, blank=blank),
        "outputs": Struct(fit=net(x), som=som(x), closed=closed(con2seq(x)), old=old(x[::2])),
        "tr": tr,
        "ps": removeconstantrows(x)[1],
        "x": x,
        "t": t,
    }


if __name__ == "__main__":
    save(Path(__file__).with_name("format_1.mat"), variables())
