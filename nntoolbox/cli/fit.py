"""``nntoolbox fit``."""

import argparse
import sys
from typing import Any

from joblib import parallel_config

from nntoolbox.cli.run import writable_folder
from nntoolbox.errors import SettingError
from nntoolbox.reports.fitting import Request, fit


def _name_or_number(sheet: str) -> str | int:
    return int(sheet) if sheet.isdecimal() and len(sheet) < 4 else sheet  # 2024 is a name


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    add("data", help="a spreadsheet or a text file, with one sample in each row")
    add("--target", required=True, help="what to predict, by heading or number", **columns)
    add("--inputs", help="what to predict it from (default: the other columns)", **columns)
    add("-o", "--output", metavar="DIR", default="fit", help="where to write (default: fit)")
    add("--classes", action="store_true", help="the target's numbers are classes")
    add("--sheet", type=_name_or_number, help="the sheet's name or number")
    add("--hidden", nargs="+", type=int, metavar="SIZE", help="sizes to try (default: 1 to 20)")
    add("--trainer", choices=["trainlm", "trainbr", "trainscg"], help="default: by the data")
    add("--restarts", type=int, default=10, metavar="N", help="runs of each size (default: 10)")
    add("--seed", type=int, default=0, help="of the division and the weights (default: 0)")
    add("--jobs", type=int, default=1, metavar="N", help="workers, or -1 for every core")
    add("--force", action="store_true", help="replace files that exist")


def run(options: argparse.Namespace) -> None:
    writable_folder(options.output)
    if not options.jobs:
        raise SettingError("--jobs is a number of workers, or -1 for every core, but got 0.")
    names = "target", "inputs", "classes", "sheet", "hidden", "trainer", "restarts", "seed"
    request = Request(options.data, **{name: getattr(options, name) for name in names})
    with parallel_config(n_jobs=options.jobs):
        result, paths = fit(request, options.output, options.force)
    for note in result.cautions:
        print(f"Warning: {note}", file=sys.stderr)
    print(result.summary, result.against_linear, sep="\n\n", end="\n\n")
    for path in paths:
        print(f"Wrote {path}")
