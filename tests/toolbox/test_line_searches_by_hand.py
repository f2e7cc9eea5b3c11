"""The line searches of the releases from R2007b, written out again for a 2-3-1 network.

No log of MATLAB's shows them on this problem. Only the branches that these runs reach are here.
"""

import numpy as np
import pytest
from numpy.linalg import norm
from numpy.testing import assert_allclose

from nntoolbox import *

P, T = np.array([[-1, -1, 2, 2], [0, 5, 0, 5]]), np.array([-1, -1, 1, 1])


def flat(net):
    return np.concatenate([x.ravel() for x in (net.IW[1, 1], net.b[1], net.LW[2, 1], net.b[2])])


def error(w):
    return np.mean((T - w[9:12] @ np.tanh(w[:6].reshape(3, 2) @ P + w[6:9, None]) - w[12]) ** 2)


def gradient(w):
    return np.array([error(w + step).imag for step in 1e-30j * np.eye(len(w))]) / 1e-30


def charalambous(phi, slope, last_drop, last_step):
    """Shrink an interval by cubics, until its lower end is deep enough and nearly level."""
    delta = max(last_step, 0.01)
    tolerance, delta = delta / 20, max(delta, abs(2 * last_drop / slope(0)))
    u, v = 0, delta
    while True:
        a = u if phi(u) < phi(v) else v
        is_good = phi(a) <= phi(0) + 0.001 * a * slope(0) and abs(slope(a)) <= -0.1 * slope(0)
        if is_good or v - u <= tolerance:
            return a
        if slope(v) < 0:
            delta = 3 * delta if phi(v) <= phi(u) else delta / 3
        else:
            z = 3 * (phi(u) - phi(v)) / (v - u) + slope(u) + slope(v)
            q = np.sqrt(z * z - slope(u) * slope(v))
            share = 1 - (slope(v) + q - z) / (slope(v) - slope(u) + 2 * q)
            delta = (v - u) * np.clip(share, 0.1, 0.9)
        x = u + delta
        u, v = (v, x) if x > v else (u, x) if slope(x) > 0 or phi(x) > phi(u) else (x, v)


def backtracking(phi, slope, last_drop, _):
    """Dennis and Schnabel's search: go back until the error falls, and on while it is steep."""

    def falls(a):
        bound = phi(0) + 0.001 * a * slope(0)
        return phi(a) <= bound or (bound < 0 and phi(a) < phi(0))

    def levels(a):
        return slope(a) >= 0.1 * slope(0)

    trials = [a := max(1, abs(2 * last_drop / slope(0)))]
    while not falls(a):
        if len(trials) == 1:
            guess = -slope(0) / (2 * (phi(a) - phi(0) - slope(0)))
        else:
            rises = [phi(x) - phi(0) - slope(0) * x for x in trials[-2:]]
            c2, c3 = np.linalg.solve([[x**2, x**3] for x in trials[-2:]], rises)
            guess = (np.sqrt(c2**2 - 3 * c3 * slope(0)) - c2) / (3 * c3)
        trials.append(a := np.clip(guess, 0.1 * a, 0.5 * a))
    if len(trials) == 1:
        while falls(a) and not levels(a):
            trials.append(a := 2 * a)
    if falls(a) and (levels(a) or a > 1):
        return a
    low, high = sorted(trials[-2:])
    while True:
        width = high - low
        curve = 2 * (phi(high) - phi(low) - slope(low) * width)
        a = low + max(0.2 * width, -slope(low) * width**2 / curve)
        if falls(a) and levels(a):
            return min(a, low, key=phi)
        low, high = (a, high) if falls(a) else (low, a)


# Each of these is sent the new gradient and the last step, and yields the next direction.


def conjugate(g, weight):
    p = -g
    while True:
        before, (g, _) = g, (yield p / norm(p))
        p = -g + p * weight(g, before) / (before @ before)


def powell_beale(g):
    p, restart = -g, None
    while True:
        before, (g, _) = g, (yield p / norm(p))
        terms = [(p, g - before)]
        if abs(before @ g) >= 0.2 * g @ g:
            restart = terms[0]
        elif restart:
            terms.append(restart)
        p = -g + sum(q * (g @ y) / (q @ y) for q, y in terms)


def bfgs(g):
    B = np.eye(len(g))
    while True:
        d = -np.linalg.solve(B, g)
        before, (g, s) = g, (yield d)
        y = g - before
        B = B + np.outer(before, before) / (before @ d) + np.outer(y, y) / (y @ s)


def one_step_secant(g):
    d = -g
    while True:
        before, (g, s) = g, (yield d)
        y = g - before
        C = s @ g / (s @ y)
        d = -g + (y @ g / (s @ y) - (1 + y @ y / (s @ y)) * C) * s + C * y


RULES = {
    "traincgf": (lambda g: conjugate(g, lambda g, _: g @ g), charalambous),
    "traincgp": (lambda g: conjugate(g, lambda g, before: g @ (g - before)), charalambous),
    "traincgb": (powell_beale, charalambous),
    "trainbfg": (bfgs, backtracking),
    "trainoss": (one_step_secant, backtracking),
}


def errors_by_hand(w, rule, search, epochs):
    directions, errors, a = rule(gradient(w)), [error(w)], 0
    d, drop = next(directions), errors[0]
    for _ in range(epochs):
        a = search(
            lambda a, w=w, d=d: error(w + a * d),
            lambda a, w=w, d=d: gradient(w + a * d) @ d,
            drop,
            a,
        )
        w = w + a * d
        errors.append(error(w))
        d, drop = directions.send((gradient(w), a * d)), errors[-1] - errors[-2]
    return errors


@pytest.mark.parametrize("name", ["R2009a", "R2011a", "R2024a"])
@pytest.mark.parametrize("trainer", RULES)
def test_later_releases_search_differently(name, trainer):
    release(name)
    for _ in range(3):
        net = newff(minmax(P), [3, 1], ["tansig", "purelin"], trainer)
        net.trainParam.epochs = 5
        _, tr = train(net, P, T)
        assert_allclose(tr.perf, errors_by_hand(flat(net), *RULES[trainer], 5), rtol=1e-6)
