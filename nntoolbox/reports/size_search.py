"""Choose a network's hidden size over restarts, without looking at the test set."""

from statistics import median
from typing import Any

from nntoolbox import Network, compare, configure, fitnet, patternnet


def new_network(data: Any, size: Any, trainFcn: str) -> Network:
    net = patternnet(size, trainFcn) if data.has_classes else fitnet(size, trainFcn)
    net.inputs[1].processFcns = ["removeconstantrows", "mapminmax"]
    net.trainParam.max_fail = 20
    if not data.has_classes:
        net.performParam.normalization = "standard"  # so that the targets' units do not matter
    return net


def search(data: Any, sizes: list[Any], trainFcn: str, restarts: int, seed: int) -> tuple[Any, Any]:
    """Return all the runs, and the best run of the size whose median validation error is least."""
    trainInd, valInd, testInd = data.divide(seed)
    nets = {}
    for size in sizes:
        net = new_network(data, size, trainFcn)
        net = configure(net, data.P[:, trainInd], data.T[:, trainInd])  # learns the scaling
        net.inputs[1].names, net.output.names = data.inputNames, data.outputNames
        net.divideFcn = "divideind"
        net.divideParam = {"trainInd": trainInd, "valInd": valInd, "testInd": testInd}
        nets[size] = net
    study = compare(nets, data.P, data.T, runs=restarts, seed=seed)
    size = min(sizes, key=lambda size: median(run.tr.best_vperf for run in study.runs[size]))
    return study, study.best(size)
