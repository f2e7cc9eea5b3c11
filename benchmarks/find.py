"""Time ``nntoolbox find`` on published programs, with no release given, on every core.

The cases are those of tests/printed/cases, or the ones named. Two need NNTOOLBOX_REFERENCE.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import print_table

FOLDER = Path(__file__).parents[1] / "tests" / "printed" / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def found(name, folder):
    """Return the report, and the seconds by the clock and of the processors."""
    script = shutil.copy(FOLDER / f"{name}.m", folder)
    command = [sys.executable, "-m", "nntoolbox", "find", script, FOLDER / f"{name}.txt"]
    started, before = time.perf_counter(), os.times()
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return report, time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])


def rows(names, folder):
    for name in names:
        if "bodyfat" in name:
            if not (reference := os.environ.get("NNTOOLBOX_REFERENCE")):
                continue
            shutil.copy(Path(reference, "datasets", "bodyfat.csv"), folder)
        report, seconds, used = found(name, folder)
        skip = re.search(r"--skip (\d+)", report)
        result = "not determined" if "not determined" in report else skip[1] if skip else "none"
        fits = re.search(r"fit: (.*)\.", report)
        yield [name, CASES[name]["skip"], result, fits and fits[1], f"{seconds:.1f}", f"{used:.1f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table = list(rows(sys.argv[1:] or CASES, scratch))
    print_table(["Case", "Position", "Found", "Releases", "Seconds", "CPU seconds"], table)
