"""docs/porter-supported.md is written from the porter's tables. Run this file to write it again."""

import textwrap
from collections import defaultdict
from pathlib import Path

from nntoolbox.matlab import FUNCTIONS
from nntoolbox.matlab.graphics.inert import NO_EFFECT
from nntoolbox.matlab.library.commands import IGNORED
from nntoolbox.matlab.runtime.refusals import REFUSED
from nntoolbox.matlab.runtime.registry import INDEX

PAGE = Path(__file__).parents[2] / "docs" / "porter-supported.md"

TITLES = {
    "nnet": "The toolbox",
    "paper": "Tables for a paper, which MATLAB lacks",
    "publishing": "Reports",
    "graphics": "Plots",
    "operators": "Operators by name",
    "creation": "Making arrays",
    "shapes": "Measuring and rearranging arrays",
    "elementary": "Functions of each element",
    "trigonometry": "Angles and hyperbolic functions",
    "special_functions": "Error, gamma and Bessel functions",
    "integers": "Whole numbers, bits and combinations",
    "reductions": "Sums, averages and spreads",
    "extremes": "Largest and least",
    "cumulative": "Running totals, differences and areas",
    "sorting": "Sorting",
    "searching": "Finding, and sets",
    "binning": "Bins and groups",
    "algebra": "Linear algebra",
    "numerics": "Polynomials, filters and transforms",
    "interpolation": "Interpolation",
    "optim": "Minima, zeros and integrals",
    "stats": "Statistics",
    "random_numbers": "Random numbers",
    "communications": "Noise and bits",
    "parallel": "Parallel pools",
    "types": "Classes",
    "containers": "Cells and structs",
    "mapping": "Applying a function to each element",
    "strings": "Text",
    "text_search": "Finding, replacing and splitting text",
    "regular_expressions": "Regular expressions",
    "number_bases": "Binary and hexadecimal",
    "formatting": "Numbers as text",
    "number_parsing": "Numbers from text",
    "tables": "Tables",
    "table_files": "Reading tables and matrices",
    "table_writing": "Writing tables and matrices",
    "categories": "Categorical arrays and groups",
    "images": "Pictures",
    "folders": "Files and folders",
    "workspace": "The workspace",
    "text_files": "Text and binary files",
    "scanning": "Text as columns",
    "diary": "The diary",
    "evaluation": "Code in text",
    "dates": "Dates",
    "search_path": "The path and the current folder",
    "constants": "Constants",
    "calling": "Inside a function",
    "errors": "Errors and warnings",
    "dialogs": "Asking the user",
    "helping": "Help",
    "commands": "Display and timers",
}

INTRODUCTION = """\
# Functions that scripts can call

These are the names that the [porter](porter.md) knows. Any other name, unless the script's folder
has a file for it, is reported as unsupported. A function's rarer options may be missing, and it
then says so when it is called.

This page is written from the code's tables by `python tests/porter/test_supported_page.py`.
"""


def listed(names):
    return textwrap.fill(
        " ".join(f"`{name}`" for name in sorted(names, key=lambda n: (n.lower(), n))), 100
    )


def page():
    inert = {*IGNORED.split(), *NO_EFFECT.split()}
    groups = defaultdict(set)
    for name in FUNCTIONS.keys() - inert:
        titles = (TITLES[part] for part in FUNCTIONS[name].group.split(".") if part in TITLES)
        groups[next(titles, "Others")].add(name)
    sections = {
        title: listed(groups[title]) for title in [*TITLES.values(), "Others"] if groups[title]
    }
    sections["Accepted, with no effect"] = listed(inert)
    rows = [
        f"| {why[0].upper()}{why[1:]} | {listed(names.split())} |" for why, names in REFUSED.items()
    ]
    sections["Refused"] = "\n".join(
        ["| Reason | Names |", "|---|---|", *(r.replace("\n", " ") for r in rows)]
    )
    return INTRODUCTION + "".join(f"\n## {title}\n\n{body}\n" for title, body in sections.items())


def test_the_page_is_current():
    assert PAGE.read_text() == page(), f"Run: python {__file__}"


def test_the_index_of_functions_is_current():
    assert INDEX.read_text() == FUNCTIONS.index_text(), f"Run: python {__file__}"


if __name__ == "__main__":
    INDEX.write_text(FUNCTIONS.index_text())
    PAGE.write_text(page())
