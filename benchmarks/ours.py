"""nntoolbox's side of each workload, through the public calls, with checks and the record on."""

from workloads import RATE

import nntoolbox as nn

TRAINERS = {"lm": "trainlm", "descent": "traingd", "online": "trainc"}


def _network(job, x, t, layers):
    hidden = job.sizes[1:-1]
    if job.maker == "newff":
        net = nn.newff([[-1, 1]] * len(x), job.sizes[1:], job.transfers)
    elif job.maker == "narxnet":
        net = nn.narxnet([1, 2], [1, 2], hidden)
        x, *states, t = nn.preparets(net, nn.con2seq(x[:1]), nn.Cell(), nn.con2seq(t))
        return nn.configure(net, x, t), [x, t, *states]
    else:
        examples = (x, t) if job.samples > 1 else (nn.rands(len(x), 9), nn.rands(len(t), 9))
        net = nn.configure(getattr(nn, job.maker)(hidden), *examples)
    for i, (W, b) in enumerate(layers, start=1):
        (net.IW if i == 1 else net.LW)[i, max(i - 1, 1)], net.b[i] = W, b
    return net, [x, t]


def nntoolbox(job, x, t, layers):
    net, data = _network(job, x, t, layers)
    if job.task == "sim":
        return lambda: nn.sim(net, x)
    if job.task == "swarm":
        w = nn.getwb(net)
        return lambda: nn.mse(t - nn.sim(nn.setwb(net, w), x))

    net.trainFcn = TRAINERS.get(job.task, job.task)
    net.trainParam.epochs, net.trainParam.lr, net.trainParam.min_grad = job.epochs, RATE, 0
    net.trainParam.max_fail, net.trainParam.showWindow = job.epochs, False
    for weight in filter(None, [*net.inputWeights, *net.layerWeights, *net.biases]):
        weight.learnFcn = "learngd"

    def run():
        _, tr = nn.train(net, *data)
        if job.task == "trainscg":  # count gradients: an epoch takes two after one that moved
            return 2 + tr.num_epochs + int((tr.perf[1:-1] != tr.perf[:-2]).sum())
        return tr.num_epochs

    return run
