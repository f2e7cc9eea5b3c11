"""Time each family at a usual size and at ten times the data, and two of them beside peers."""

import time
import tracemalloc
from contextlib import redirect_stdout

import numpy as np
from timing import duration, least_time, print_table

import nntoolbox as nn


def points(rows, count):
    return np.random.default_rng(count).uniform(-1, 1, (rows, count))


def curve(count):
    P = points(4, count)
    return P, np.sin(2 * P.sum(axis=0, keepdims=True))


def classes(count):
    P = points(4, count)
    return P, nn.ind2vec(1 + (P[0] * P[1] > 0) + (P[2] > 0))


def plant(steps):
    x, y = points(1, steps)[0], np.zeros(steps)
    for t in range(2, steps):
        y[t] = 0.6 * y[t - 1] - 0.3 * y[t - 2] + np.sin(2 * x[t - 1])
    return x, y + 0.05 * np.random.default_rng(0).normal(size=steps)


def training(net, epochs, *data):
    """A whole call of train, from the same seed each time. It returns the number of epochs."""
    net.divideFcn, net.trainParam.epochs = "", epochs

    def run():
        nn.rng(1)
        return nn.train(net, *data).record.num_epochs

    return run


def series(net, epochs, steps):
    X, T = map(nn.con2seq, plant(steps))
    Xs, Xi, Ai, Ts = nn.preparets(net, X, *([[], T] if net.name.startswith("NARX") else [T]))
    return training(net, epochs, Xs, Ts, Xi, Ai)


def delayed_copies(steps):
    x, y = plant(steps)
    return training(nn.feedforwardnet(10), 100, np.array([x[1:-1], x[:-2]]), y[2:])


def designing(function, data, *arguments):
    return lambda: function(*data, *arguments)


def radial_sim(count):
    net, P = nn.newgrnn(*curve(500), 0.3), points(4, count)
    return lambda: net(P)


def recall(count):
    net, A = nn.newhop(np.sign(points(100, 8))), points(100, count)
    return lambda: net([count, 20], [], A)


def closed_narx(steps):
    return series(nn.narxnet([1, 2], [1, 2], 10, "closed"), 5, steps)


def batch_map(count, epochs=20):
    return training(nn.selforgmap([8, 8]), epochs, points(4, count))


def online_map(count, epochs=3):
    return training(nn.newsom([[-1, 1]] * 4, [8, 8]), epochs, points(4, count))


FAMILIES = [
    ("newrb, 100 neurons", 300, lambda q: designing(nn.newrb, curve(q), 0, 1, 100, np.inf)),
    ("newrbe", 150, lambda q: designing(nn.newrbe, curve(q), 0.5)),
    ("newpnn", 300, lambda q: designing(nn.newpnn, classes(q))),
    ("sim of newgrnn, 500 neurons", 5000, radial_sim),
    ("newlind", 1000, lambda q: designing(nn.newlind, curve(q))),
    ("newhop, 100 neurons, 20 steps", 100, recall),
    ("perceptron, epoch", 300, lambda q: training(nn.perceptron(), 5, *classes(q))),
    ("linearlayer, epoch", 1000, lambda q: training(nn.linearlayer(0, 1e-6), 100, *curve(q))),
    ("timedelaynet, epoch", 1000, lambda q: series(nn.timedelaynet([1, 2], 10), 100, q)),
    ("the same as a feedforwardnet, epoch", 1000, delayed_copies),
    ("narxnet, open, epoch", 1000, lambda q: series(nn.narxnet(), 50, q)),
    ("narxnet, closed, epoch", 300, closed_narx),
    ("layrecnet, epoch", 300, lambda q: series(nn.layrecnet(1, 10), 5, q)),
    ("elmannet, epoch", 300, lambda q: series(nn.elmannet(), 10, q)),
    ("competlayer, epoch", 300, lambda q: training(nn.competlayer(8), 3, points(4, q))),
    ("selforgmap, 8×8, epoch", 1000, batch_map),
    ("newsom, online, 8×8, epoch", 300, online_map),
    ("lvqnet, epoch", 300, lambda q: training(nn.lvqnet(10), 3, *classes(q))),
]


def peak(call):
    tracemalloc.start()
    call()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{size / 2**20:.1f}"


def family_row(name, count, make):
    calls = make(count), make(10 * count)
    usual, large = (least_time(call, 0.2) for call in calls)
    times = duration(usual), duration(large), f"{large / usual:.1f}"
    return name, f"{count:,}", *times, " / ".join(map(peak, calls))


def minisom(count, method, iterations, epochs):
    from minisom import MiniSom

    data = points(4, count).T.copy()

    def run():
        getattr(MiniSom(8, 8, 4, sigma=3, topology="hexagonal"), method)(data, iterations)
        return epochs

    return least_time(run)


def pyrenn_narx(steps, epochs=2):
    import pyrenn

    x, y = plant(steps)
    np.random.seed(0)
    net = pyrenn.CreateNN([1, 10, 1], dIn=[1, 2], dOut=[1, 2])
    started = time.perf_counter()
    with redirect_stdout(None):
        pyrenn.train_LM(x, y, net, k_max=epochs)
    return (time.perf_counter() - started) / epochs


def peer_rows():
    for count in 1000, 10_000:
        theirs = minisom(count, "train_batch_offline", 2, 2)
        yield f"Batch map, 8×8, {count:,} samples", "MiniSom", batch_map(count), theirs
    theirs = minisom(300, "train_random", 900, 3)
    yield "Online map, 8×8, 300 samples", "MiniSom", online_map(300), theirs
    for steps in 300, 3000:
        job = f"Closed-loop NARX, Levenberg-Marquardt, {steps:,} steps"
        yield job, "pyrenn", closed_narx(steps), pyrenn_narx(steps)


def main():
    header = ["Job", "Samples or steps", "Time", "With 10× as many", "Growth", "Peak MiB"]
    print_table(header, [family_row(*family) for family in FAMILIES])
    rows = []
    for job, peer, call, theirs in peer_rows():
        ours = least_time(call)
        rows.append([job, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}×"])
    print_table(["One epoch", "nntoolbox", "Peer", "Its time", "Speed-up"], rows)


if __name__ == "__main__":
    main()
