"""The cost of one call of the base functions that hot loops use, beside GNU Octave's."""

import subprocess
import time
import timeit

import numpy as np

from nntoolbox import matlab

GIVEN = """s = 0.3; k = 2; v = sin(1:10); p = 1:10; t = v > 0;
    A = sin((1:10)' * (1:10)); B = sin((1:500)' * (1:500));"""
SMALL = """exp(s); exp(v); abs(v); tanh(v); sqrt(p); round(v); mod(k, 3); isnan(v); sum(v);
    sum(A, 2); mean(v); max(v); max(v, 0); [a, b] = min(v); size(A, k); numel(v); zeros(k, 3);
    norm(v); any(t); sum(t); find(t); sort(v); cumsum(v); std(v); repmat(v, 2, 1);
    reshape(v, 2, 5); unique(v)"""
LARGE = "exp(B); sum(B); max(B); sort(B); median(B); std(B); unique(B)"
CALLS = {
    call.strip(): count for calls, count in ((SMALL, 3000), (LARGE, 3)) for call in calls.split(";")
}
REPEATS = 3


def ours(call, count):
    k = np.arange(1.0, 501)
    values = {"s": 0.3, "k": 2.0, "v": matlab.array(np.sin(k[:10]))}
    values |= {"p": matlab.array(k[:10]), "t": values["v"] > 0}
    values |= {
        name: matlab.array(np.sin(np.outer(k[:n], k[:n]))) for name, n in (("A", 10), ("B", 500))
    }
    if "=" in call:
        call = call[:-1] + ", nargout=2)"
    functions = {name: entry.call for name, entry in matlab.FUNCTIONS.items()}
    with np.errstate(all="ignore"):
        timer = timeit.Timer(call, timer=time.process_time, globals=functions | values)
        return min(timer.repeat(REPEATS, count)) / count


def in_octave():
    loops = [
        f"for r = 1:{REPEATS}, start = cputime; for n = 1:{count}, {call}; end; "
        f"times(r) = cputime - start; end; disp(min(times) / {count});"
        for call, count in CALLS.items()
    ]
    command = ["octave-cli", "--norc", "--eval", f"{GIVEN} times = []; {' '.join(loops)}"]
    return map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())


def main():
    print("| Call | nntoolbox (µs) | Octave (µs) |\n|---|---|---|")
    for (call, count), theirs in zip(CALLS.items(), in_octave(), strict=True):
        print(f"| `{call}` | {ours(call, count) * 1e6:.2f} | {theirs * 1e6:.2f} |")


if __name__ == "__main__":
    main()
