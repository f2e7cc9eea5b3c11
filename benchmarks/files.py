"""Time the data readers beside pandas. Each figure is the least of interleaved runs."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from nntoolbox.files import readmatrix, xlsread, xlswrite

COLUMNS = 10


def least_times(calls, repeats):
    times = np.zeros((repeats, len(calls)))
    for i, j in np.ndindex(times.shape):
        start = time.perf_counter()
        calls[j]()
        times[i, j] = time.perf_counter() - start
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
        labelled = short.mask(short > 95).assign(label=np.where(short.x0 > 50, "high", "low"))
        yield f"CSV, labels and gaps, {rows:,} rows", text_case(csv, labelled)
        yield f"CSV, 4 decimals, {rows:,} rows", text_case(csv, short)
        ours = script(f"from nntoolbox.files import readmatrix; readmatrix({str(csv)!r})")
        theirs = script(f"import pandas; pandas.read_csv({str(csv)!r})")
        yield f"The same in a new Python, {rows:,} rows", (ours, theirs)
        yield f"Sheet, {rows:,} rows", sheet_case(xlsx, short)


def main():
    print(f"| Reading {COLUMNS} columns | nntoolbox (ms) | pandas (ms) | pandas / nntoolbox |")
    print("|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, calls in cases(Path(folder)):
            ours, theirs = least_times(calls, repeats=4)
            print(f"| {name} | {1e3 * ours:.1f} | {1e3 * theirs:.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
