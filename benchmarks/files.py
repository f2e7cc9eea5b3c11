"""Time the readers beside pandas and Octave, as the least processor time of a few runs."""

import itertools
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from nntoolbox.files import readmatrix, xlsread, xlswrite
from nntoolbox.porter import port

COLUMNS = 10
LOOPS = {
    "fscanf, one number": "for k = 1:3*n, x = fscanf(f, '%f', 1); end",
    "fscanf, one row": r"for k = 1:n, x = fscanf(f, '%f %f %f\n', 3); end",
    "fgetl": "while ~feof(f), x = fgetl(f); end",
    "fscanf, all at once": "x = fscanf(f, '%f', [3 inf]);",
    "textscan": "x = textscan(f, '%f%f%f');",
}


def processor_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_times(calls, repeats):
    times = np.zeros((repeats, len(calls)))
    for i, j in np.ndindex(times.shape):
        start = processor_time()
        calls[j]()
        times[i, j] = processor_time() - start
    return times.min(axis=0)


def table(rows):
    values = np.random.default_rng(rows).normal(50, 20, (rows, COLUMNS))
    return pd.DataFrame(values, columns=[f"x{i}" for i in range(COLUMNS)])


def text_case(path, frame, **dialect):
    frame.to_csv(path, index=False, **dialect)
    return lambda: readmatrix(path), lambda: pd.read_csv(path, **dialect).to_numpy()


def sheet_case(path, frame):
    xlswrite(path, [list(frame), *frame.to_numpy().tolist()])
    return lambda: xlsread(path), lambda: pd.read_excel(path, engine="calamine").to_numpy()


def script(code):
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def cases(folder):
    csv, xlsx = folder / "data.csv", folder / "data.xlsx"
    for rows in (200, 100_000):
        frame = table(rows)
        short = frame.round(4)
        yield f"CSV, 17 digits, {rows:,} rows", text_case(csv, frame)
        yield f"CSV, decimal commas, {rows:,} rows", text_case(csv, short, sep=";", decimal=",")
        yield f"CSV, gaps, {rows:,} rows", text_case(csv, short.mask(short > 95))
        labelled = short.mask(short > 95).assign(label=np.where(short.x0 > 50, "high", "low"))
        yield f"CSV, labels and gaps, {rows:,} rows", text_case(csv, labelled)
        yield f"CSV, 4 decimals, {rows:,} rows", text_case(csv, short)
        ours = script(f"from nntoolbox.files import readmatrix; readmatrix({str(csv)!r})")
        theirs = script(f"import pandas; pandas.read_csv({str(csv)!r})")
        yield f"The same in a new Python, {rows:,} rows", (ours, theirs)
        yield f"Sheet, {rows:,} rows", sheet_case(xlsx, short)


def loop_times(folder, loop, rows):
    """Return the processor time of a loop over a file's rows, as the script itself measures it."""
    np.savetxt(folder / "rows.txt", table(rows).to_numpy()[:, :3], "%.4f")
    source = f"n = {rows}; f = fopen('rows.txt'); t = cputime; {loop}\nt = cputime - t;"
    (folder / "loop.m").write_text(source)
    octave = ["octave-cli", "--eval", source + " disp(t)"]
    theirs = subprocess.run(octave, cwd=folder, capture_output=True, check=True).stdout
    return float(port(folder / "loop.m").run(folder)["t"]), float(theirs)


def main():
    print(f"| Reading {COLUMNS} columns | nntoolbox (ms) | pandas (ms) | pandas / nntoolbox |")
    print("|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, calls in cases(Path(folder)):
            ours, theirs = least_times(calls, repeats=4)
            print(f"| {name} | {1e3 * ours:.1f} | {1e3 * theirs:.1f} | {theirs / ours:.2f} |")
        print("\n| In a script | nntoolbox (ms) | Octave (ms) | Octave / nntoolbox |")
        print("|---|---:|---:|---:|")
        for (name, loop), rows in itertools.product(LOOPS.items(), (10_000, 100_000)):
            ours, theirs = np.min([loop_times(Path(folder), loop, rows) for _ in range(3)], axis=0)
            figures = f"{1e3 * ours:.0f} | {1e3 * theirs:.0f} | {theirs / ours:.2f}"
            print(f"| {name}, {rows:,} rows | {figures} |")


if __name__ == "__main__":
    main()
