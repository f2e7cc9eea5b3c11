"""Time functions for text, random numbers and statistics in scripts, beside GNU Octave.

Octave needs its statistics and signal packages. Each figure is the least of interleaved runs.
"""

import subprocess
import tempfile
from pathlib import Path

from nntoolbox.porter import port

REPEATS = 3
GIVEN = "X = randn(5000, 8); y = X(:, 1) + randn(5000, 1); c = num2cell(y); gaps = y; "
GIVEN += "gaps(2:9:end) = NaN; "
CALLS = {
    "rand": 50000,
    "randn": 50000,
    "rand(3, 4)": 50000,
    "sprintf('%d: %8.4f %s', k, 0.5, 'mse')": 50000,
    "sprintf('%g ', X)": 5,
    "num2str(k / 7)": 5000,
    "strcmp('tansig', 'logsig')": 50000,
    "cellfun(@(a) a + 1, c)": 5,
    "prctile(X, [25 75])": 50,
    "pdist(X(1:1000, :))": 5,
    "regress(y, X)": 5,
    "pca(X)": 5,
    "kmeans(X, 4, 'MaxIter', 999)": 2,
    "fillmissing(gaps, 'linear')": 20,
    "xcorr(y)": 50,
}


def in_octave(script):
    source = f"pkg load statistics signal; source('{script}'); disp(seconds)"
    command = ["octave-cli", "--norc", "--eval", source]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def main():
    print("| Call | nntoolbox run (µs) | Octave (µs) | Octave ÷ nntoolbox |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "calls.m")
        for call, count in CALLS.items():
            loop = f"for k = 1:{count}, x = {call}; end"
            script.write_text(f"{GIVEN}start = cputime; {loop}; seconds = cputime - start;\n")
            runs = [(port(script).run()["seconds"], in_octave(script)) for _ in range(REPEATS)]
            ours, theirs = (1e6 * float(min(times)) / count for times in zip(*runs))
            print(f"| `{call}` | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
