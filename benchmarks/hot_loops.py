"""Time the scripts in ``loops/`` beside GNU Octave, in CPU seconds.

Usage: ``python benchmarks/hot_loops.py [script.m ...]``. Each figure is the least of a few runs.

- First run: the script in a new process. Loading LLVM and compiling count, and start-up does not.
- Compiled: the time inside compiled loops, with the statements that they run the ordinary way.
- Whole process: ``nntoolbox run`` from start to end, against ``octave-cli``.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import print_table

REPEATS = 3
FOLDER = Path(__file__).parent / "loops"
FUNCTIONS = FOLDER.resolve() / "functions"
LISTING = [*Path(os.environ.get("NNTOOLBOX_REFERENCE", ".")).glob("papers/zhang_rosenbrock.m")]

# Octave lacks the toolbox, so it gets the plainest definitions.
TOOLBOX = """1;
function a = logsig(n), a = 1 ./ (1 + exp(-n)); end
function a = tansig(n), a = 2 ./ (1 + exp(-2 * n)) - 1; end
function s = sumsqr(x), s = sum(x(:) .^ 2); end
"""


def run(command, **environment):
    """Return a process's CPU time, and the numbers on its last line."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | environment
    done = subprocess.run(command, env=env, capture_output=True, check=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, done.stdout.strip().rpartition("\n")[2].split()


def in_octave(script):
    """Octave needs a script's functions to come first."""
    body, word, functions = script.read_text().partition("\nfunction ")
    # The start is kept outside the workspace, which a script may clear.
    start, stop = "setappdata(0, 't', cputime);", "disp(cputime - getappdata(0, 't'))"
    timed = f"{TOOLBOX}{word}{functions}\n{start}\n{body}\n{stop}\n"
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "timed.m")).write_text(timed)
        path = ["--path", script.parent, "--path", FUNCTIONS]
        process, [seconds] = run(["octave-cli", "--norc", *path, copy])
    return float(seconds), process


def in_this_process(script):
    """Print the time of a script, and how much of it was spent inside compiled loops."""
    from nntoolbox.matlab import Session
    from nntoolbox.matlab.native.hot import HotPlace

    run_compiled, inside = HotPlace._run, 0.0

    def timed_run(place, *arguments):
        nonlocal inside
        if not place.kernel:
            return run_compiled(place, *arguments)
        before, started = inside, time.process_time()
        ending = run_compiled(place, *arguments)
        inside = before + time.process_time() - started
        return ending

    HotPlace._run = timed_run
    with Session(script.parent, path=[FUNCTIONS]) as session:
        started = time.process_time()
        session.run(script)
        print("\n", time.process_time() - started, inside)


def ours(script, repeats, fast):
    command = [sys.executable, __file__, "--child", script]
    runs = [[*map(float, run(command, NNTOOLBOX_FAST=fast)[1])] for _ in range(repeats)]
    return [*map(min, zip(*runs))]


def row(script):
    octave, octave_process = in_octave(script)
    (first, compiled), (plain, _) = ours(script, REPEATS, "1"), ours(script, 1, "0")
    command = [sys.executable, "-m", "nntoolbox", "run", "--path", FUNCTIONS, script]
    process = min(run(command)[0] for _ in range(REPEATS))
    pairs = [(plain, octave), (first, octave), (compiled, octave), (process, octave_process)]
    return (
        script.stem,
        f"{octave:.1f}",
        *(f"{a:.2g} ({b / a:.{int(b < 10 * a)}f}×)" if a else "–" for a, b in pairs),
    )


def main(arguments):
    if arguments[:1] == ["--child"]:
        return in_this_process(Path(arguments[1]))
    scripts = [Path(name).resolve() for name in arguments] or [
        *sorted(FOLDER.resolve().glob("*.m")),
        *LISTING,
    ]
    header = ["Script", "Octave", "Without `fast`", "First run", "Compiled", "Whole process"]
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode compiled, so this one gets that too.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        return print_table(header, map(row, scripts))


if __name__ == "__main__":
    main(sys.argv[1:])
