"""Time scripts without the compiler beside GNU Octave, in CPU seconds.

The loops time themselves, so start-up is left out on both sides. It has a line of its own.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from hot_loops import in_octave, run
from timing import duration, print_table

from nntoolbox.matlab import Session
from nntoolbox.porter import port

REPEATS = 3
PASSES = 50_000

SCALAR_LOOPS = """
X = mod(floor((0:15)' ./ [1 2 4 8]), 2); D = sum(X, 2) >= 3;
v = 0.4 * sin((1:4)' * (1:6)); w = 0.4 * cos(1:6); h = zeros(1, 6); eta = 0.5;
for epoch = 1:150
    for n = 1:16
        total = 0;
        for j = 1:6
            s = 0;
            for i = 1:4
                s = s + v(i, j) * X(n, i);
            end
            h(j) = 1 / (1 + exp(-s));
            total = total + w(j) * h(j);
        end
        y = 1 / (1 + exp(-total));
        g = (D(n) - y) * y * (1 - y);
        for j = 1:6
            back = h(j) * (1 - h(j)) * w(j) * g;
            w(j) = w(j) + eta * g * h(j);
            for i = 1:4
                v(i, j) = v(i, j) + eta * back * X(n, i);
            end
        end
    end
end
"""

ONE_HIDDEN_LAYER = """
x = linspace(0, 2 * pi, 9); d = sin(x); y = zeros(1, 9);
w = cos(1:5)'; v = sin(1:5)'; b = (1:5)' / 5; c = 0; rate = 0.2; history = [];
for epoch = 1:2000
    for i = 1:9
        h = 1 ./ (1 + exp(-(x(i) * w - b)));
        y(i) = h' * v - c;
        miss = d(i) - y(i);
        back = (miss .* v) .* h .* (1 - h);
        v = v + rate * miss .* h;
        w = w + rate * back .* x(i);
        c = c - rate * miss;
        b = b - rate * back;
    end
    history = [history, sum((y - d) .^ 2) / 2];
end
"""

TWO_HIDDEN_LAYERS = """
x = -5:1.25:5; y = zeros(9); d = x' * x / 25;
U = cos((1:4)' * (1:2)); V = sin((1:4)' * (1:4)); w = cos(1:4)'; a = w / 2; b = w / 3; rate = 0.2;
for epoch = 1:150
    for m = 1:9
        for n = 1:9
            h = 1 ./ (1 + exp(-(x(m) * U(:, 1) + x(n) * U(:, 2) - a)));
            g = 1 ./ (1 + exp(-(V * h - b)));
            y(m, n) = g' * w;
            miss = d(m, n) - y(m, n);
            upper = miss * w .* g .* (1 - g);
            lower = h .* (1 - h) .* (V' * upper);
            w = w + rate * miss .* g;
            V = V + rate * upper * h';
            U(:, 1) = U(:, 1) + rate * lower * x(m);
            U(:, 2) = U(:, 2) + rate * lower * x(n);
            b = b - rate * upper;
            a = a - rate * lower;
        end
    end
end
"""

BATCHES = """
X = sin((1:8)' * (1:500)); T = cos(sum(X)); W = 0.1 * cos((1:20)' * (1:8)); v = 0.1 * sin(1:20);
for epoch = 1:1500
    H = tanh(W * X);
    E = T - v * H;
    W = W + 1e-4 * ((v' * E) .* (1 - H .^ 2)) * X';
    v = v + 1e-4 * E * H';
end
"""

LOOPS = {
    "Scalar loops, 4-6-1": SCALAR_LOOPS,
    "Small vectors, 1-5-1": ONE_HIDDEN_LAYER,
    "Small vectors, 2-4-4-1": TWO_HIDDEN_LAYERS,
    "Batches of 500, 8-20-1": BATCHES,
}


# What comes before a loop, and the statement that it repeats.
GROWTH = [
    ("x = [];", "x(end + 1) = k;"),
    ("x = [];", "x = [x k];"),
    ("x = [];", "x(k, :) = [k 1 2];"),
    ("c = {};", "c{end + 1} = k;"),
    ("s.h = [];", "s.h(end + 1) = k;"),
    ("s.h = [];", "s.h = [s.h k];"),
    ("s = struct('a', {});", "s(k).a = k;"),
    ("s = struct('a', {});", "s(end + 1) = struct('a', k);"),
    ("t = '';", "t = [t 'a'];"),
    ("f = fopen('{numbers}');", "x = fscanf(f, '%f', 1);"),
    ("f = fopen('{numbers}');", "x = fgetl(f);"),
]


def in_a_session(script):
    with Session() as session:
        started = time.process_time()
        session.run(script)
        return time.process_time() - started


def row(name, source, script):
    script.write_text(source)
    runs = [(in_a_session(script), in_octave(script)[0]) for _ in range(REPEATS)]
    ours, theirs = map(min, zip(*runs))
    return name, duration(ours), duration(theirs), f"{theirs / ours:.1f}×"


def growth_rows(script):
    (numbers := script.with_name("numbers.txt")).write_text("1.25\n" * PASSES)
    for start, statement in GROWTH:
        source = f"{start.replace('{numbers}', str(numbers))} for k = 1:{PASSES}, {statement} end"
        yield row(f"`{statement[:-1]}`", source, script)


def start_up(script):
    """Return the times of a one-line script and of ``import numpy``, with bytecode cached."""
    script.write_text("x = 1 + 1\n")
    cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(script.parent)}
    commands = ["-m", "nntoolbox", "run", script], ["-c", "import numpy"]
    runs = [[run([sys.executable, *x], **cached)[0] for x in commands] for _ in range(2 * REPEATS)]
    return map(min, zip(*runs))


def time_to_port(script):
    start = time.process_time()
    port(script)
    return time.process_time() - start


def main():
    columns = ["Without `fast`", "Octave", "Speed"]
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, NNTOOLBOX_FAST="0"):
        script = Path(folder, "loop.m")
        print_table(["Training loop", *columns], (row(*loop, script) for loop in LOOPS.items()))
        print_table([f"{PASSES:,} passes of", *columns], growth_rows(script))
        ours, numpy = start_up(script)
        print(f"A one-line script takes {duration(ours)}, {ours / numpy:.1f}× `import numpy`.")
        script.write_text(source := "".join(LOOPS.values()) * 3)
        seconds = min(time_to_port(script) for _ in range(REPEATS))
        print(f"Porting a script of {len(source.splitlines())} lines takes {seconds:.3f} s.")


if __name__ == "__main__":
    main()
