"""The peers' side of each workload.

Each returns a function to time, or None where it does not offer the job or would take minutes.
Training returns its number of epochs. Peers have no trainbr or trainscg, so their
Levenberg-Marquardt and L-BFGS stand in.
"""

from itertools import count, pairwise

import numpy as np
from workloads import RATE

DAMPED = ("lm", "trainbr")


def _rows(job, x, t):
    """The training set with samples in rows."""
    return x[:, : job.trained_on].T.copy(), t[:, : job.trained_on].T.copy()


def _size(job):
    return job.samples * job.sizes[-1] * job.weights


def _flat(layers):
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def _forward(xp, job, w, rows):
    """Return each layer's (W, outputs), for NumPy or JAX."""
    stages, start = [(None, rows)], 0
    for (a, b), transfer in zip(pairwise(job.sizes), job.transfers):
        W, bias = w[start : start + a * b].reshape(b, a), w[start + a * b :][:b]
        n, start = stages[-1][1] @ W.T + bias, start + a * b + b
        bent = {"tansig": xp.tanh, "logsig": lambda n: 1 / (1 + xp.exp(-n))}.get(transfer)
        stages.append((W, bent(n) if bent else n))
    return stages


def sklearn(job, x, t, layers):
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    if job.task in DAMPED:
        return None
    X, Y = _rows(job, x, t)
    classifies = job.output == "softmax"
    Y = Y.argmax(axis=1) if classifies else Y.squeeze(axis=1) if len(t) == 1 else Y
    model = (MLPClassifier if classifies else MLPRegressor)(
        hidden_layer_sizes=job.sizes[1:-1],
        activation={"tansig": "tanh", "logsig": "logistic"}[job.hidden],
        solver="lbfgs" if job.task == "trainscg" else "sgd",
        batch_size=1 if job.task == "online" else len(X),
        learning_rate_init=RATE,
        max_iter=job.epochs,
        n_iter_no_change=job.epochs,
        alpha=0,
        momentum=0,
        shuffle=False,
        tol=0,
        random_state=0,
    )

    def gradients():
        calls = count()
        model._backprop = lambda *data: (next(calls), type(model)._backprop(model, *data))[1]
        model.fit(X, Y)
        return next(calls)

    if job.task not in ("sim", "swarm"):
        return gradients if job.task == "trainscg" else lambda: model.fit(X, Y).n_iter_
    model.fit(X[:9], Y[:9])

    def judge():
        model.coefs_, model.intercepts_ = [W.T for W, _ in layers], [b[:, 0] for _, b in layers]
        return np.mean((Y - model.predict(X)) ** 2)

    return judge if job.task == "swarm" else lambda: model.predict(X)


def torch(job, x, t, layers):
    import torch
    import torch_levenberg_marquardt as tlm

    bends = {"tansig": torch.nn.Tanh, "logsig": torch.nn.Sigmoid}
    model = torch.nn.Sequential()
    for sizes, transfer in zip(pairwise(job.sizes), job.transfers):
        model.append(torch.nn.Linear(*sizes, dtype=torch.float64))
        model.extend([bends[transfer]()] if transfer in bends else [])
    X, Y = map(torch.from_numpy, _rows(job, x, t))
    start = torch.from_numpy(_flat(layers))

    def reset():
        torch.nn.utils.vector_to_parameters(start.clone(), model.parameters())

    @torch.inference_mode()
    def judge():
        reset()
        return torch.nn.functional.mse_loss(model(X), Y).item()

    def damped():
        reset()
        batch = None if _size(job) < 2e7 else 10_000 // len(t)
        loss, options = tlm.loss.MSELoss(), {"solve_method": "cholesky", "max_batch_size": batch}
        module = tlm.training.LevenbergMarquardtModule(model, loss, **options)
        epochs = job.epochs if _size(job) < 2e7 else 1
        for _ in range(epochs):
            module.training_step(X, Y)
        return epochs

    def descend():
        reset()
        optimiser = torch.optim.SGD(model.parameters(), lr=RATE)
        batches = list(zip(X.split(1), Y.split(1))) if job.task == "online" else [(X, Y)]
        for inputs, targets in batches * job.epochs:
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(model(inputs), targets).backward()
            optimiser.step()
        return job.epochs

    reset()
    if job.task == "sim":
        return torch.inference_mode()(lambda: model(X))
    others = {"swarm": judge, "descent": descend, "online": descend}
    return damped if job.task in DAMPED else others.get(job.task)


def scipy(job, x, t, layers):
    from scipy.optimize import least_squares

    if job.task not in DAMPED or _size(job) > 2e6:
        return None
    X, Y = _rows(job, x, t)
    padding = max(job.weights - Y.size, 0)  # method "lm" needs as many errors as weights
    slopes = {"tansig": lambda a: 1 - a * a, "logsig": lambda a: a * (1 - a)}

    def errors(w):
        return np.append(_forward(np, job, w, X)[-1][1] - Y, np.zeros(padding))

    def jacobian(w):
        stages, blocks = _forward(np, job, w, X), []
        delta = np.broadcast_to(np.eye(len(t)), (len(X), len(t), len(t)))
        for ((_, below), (W, a)), transfer in reversed(list(zip(pairwise(stages), job.transfers))):
            delta = delta * slopes[transfer](a)[:, None] if transfer in slopes else delta
            by_weight = delta[..., None] * below[:, None, None]
            blocks[:0] = by_weight.reshape(Y.size, -1), delta.reshape(Y.size, -1)
            delta = delta @ W
        J = np.hstack(blocks)
        return np.vstack([J, np.zeros((padding, len(w)))]) if padding else J

    options = {"method": "lm", "max_nfev": job.epochs, "ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15}
    return lambda: least_squares(errors, _flat(layers), jacobian, **options).njev


def neurolab(job, x, t, layers):
    np.Inf, np.asfarray = np.inf, lambda a: np.asarray(a, float)  # gone from NumPy 2
    import neurolab

    if job.task not in ("sim", "swarm", "online", "descent") or job.samples > 100:
        return None
    X, Y = _rows(job, x, t)
    kinds = {"tansig": "TanSig", "logsig": "LogSig", "purelin": "PureLin"}
    transfers = [getattr(neurolab.trans, kinds[name])() for name in job.transfers]
    net = neurolab.net.newff([[-1, 1]] * len(x), job.sizes[1:], transfers)
    net.trainf = neurolab.train.train_gd

    def judge():
        for layer, (W, b) in zip(net.layers, layers):
            layer.np["w"][:], layer.np["b"][:] = W, b[:, 0]
        return np.mean((Y - net.sim(X)) ** 2)

    def descend():
        options = {"epochs": 30, "show": 0, "goal": 0, "lr": RATE, "adapt": job.task == "online"}
        return len(net.train(X, Y, **options))

    return {"sim": lambda: net.sim(X), "swarm": judge}.get(job.task, descend)


def pyrenn(job, x, t, layers):
    import pyrenn

    if job.task not in (*DAMPED, "sim") or job.samples > 100:
        return None
    np.random.seed(0)
    net = pyrenn.CreateNN(list(job.sizes))
    if job.task == "sim":
        return lambda: pyrenn.NNOut(x, net)
    # It must stop well above rounding level, where its search for a better step never ends.
    return lambda: len(pyrenn.train_LM(x, t, dict(net), 10, E_stop=1e-6)["ErrorHistory"])


def _jax():
    import jax

    jax.config.update("jax_enable_x64", True)
    return jax


def optimistix(job, x, t, layers):
    """Compiled before the clock starts."""
    jax = _jax()
    import lineax
    import optimistix

    if job.task not in DAMPED or _size(job) > 3e6:
        return None
    X, Y = map(jax.numpy.asarray, _rows(job, x, t))
    solver = optimistix.LevenbergMarquardt(0, 0, linear_solver=lineax.Normal(lineax.Cholesky()))

    @jax.jit
    def solve(w):
        def errors(w, _):
            return _forward(jax.numpy, job, w, X)[-1][1] - Y

        found = optimistix.least_squares(errors, solver, w, max_steps=job.epochs, throw=False)
        return found.stats["num_steps"], found.value

    return lambda: int(jax.block_until_ready(solve(_flat(layers)))[0])


def jax(job, x, t, layers):
    """Not a packaged peer: written by hand, and compiled before the clock starts."""
    jax = _jax()
    xp, lax = jax.numpy, jax.lax
    if job.maker != "newff" or (job.task == "lm" and _size(job) > 2e7):
        return None
    X, Y = map(xp.asarray, _rows(job, x, t))

    def outputs(w, X):
        return _forward(xp, job, w, X)[-1][1]

    def loss(w, X, Y):
        return xp.mean((Y - outputs(w, X)) ** 2)

    def descend(w, X, Y):
        return w - RATE * jax.grad(loss)(w, X, Y)

    def online(w, X, Y):
        return lax.scan(lambda w, pair: (descend(w, *pair), None), w, (X, Y))[0]

    def damped(state, X, Y):
        w, mu = state
        J = jax.vmap(jax.jacrev(outputs), (None, 0))(w, X).reshape(-1, len(w))
        e = (Y - outputs(w, X)).ravel()
        gram, pull = (J @ J.T, e) if len(e) < len(w) else (J.T @ J, J.T @ e)

        def trial(mu):
            step = jax.scipy.linalg.solve(gram + mu * xp.eye(len(gram)), pull, assume_a="pos")
            return w + (J.T @ step if len(e) < len(w) else step), mu

        def failed(tried):
            return ~(loss(tried[0], X, Y) < xp.mean(e**2)) & (tried[1] < 1e10)

        w, mu = lax.while_loop(failed, lambda tried: trial(tried[1] * 10), trial(mu))
        return w, mu / 10

    start = xp.asarray(_flat(layers))
    if job.task in ("sim", "swarm"):
        compiled = jax.jit(loss if job.task == "swarm" else lambda w, X, _: outputs(w, X))
        return lambda: compiled(start, X, Y).block_until_ready()
    epoch = {"descent": descend, "online": online, "lm": damped}[job.task]
    state = (start, 1e-3 * Y.size) if job.task == "lm" else start
    compiled = jax.jit(lambda s, X, Y: lax.fori_loop(0, job.epochs, lambda _, s: epoch(s, X, Y), s))
    return lambda: (jax.block_until_ready(compiled(state, X, Y)), job.epochs)[1]
