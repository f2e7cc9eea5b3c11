"""A Sphinx extension that makes the manual's generated pages while the site is built.

The reference comes from the docstrings, and the list of functions for scripts from the registry.
The home page is the README.
"""

import inspect
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

import nntoolbox
from nntoolbox.matlab import FUNCTIONS
from nntoolbox.matlab.graphics.inert import NO_EFFECT
from nntoolbox.matlab.library.commands import IGNORED
from nntoolbox.matlab.runtime.refusals import REFUSED

DOCS = Path(__file__).parent
MARKER = "<!-- generated -->"  # what follows it in a page is for readers on GitHub

# Each task, with the modules or packages that serve it.
TASKS = {
    "Feed-forward networks": "toolbox.feedforward",
    "Training and simulating": "toolbox.train_sim",
    "Networks, cells and structs": "model cells fields",
    "Configuring and weights": "toolbox.weights toolbox.initialisers",
    "Trainers": "toolbox.trainers training",
    "Transfer functions": "toolbox.transfers functions.transfer",
    "Derivatives": "toolbox.derivatives",
    "Measuring results": "toolbox.performance toolbox.analysis",
    "Preparing data": "toolbox.processing toolbox.prescaling toolbox.dividing",
    "Matrices and classes": "toolbox.matrices",
    "Sample data": "files.datasets toolbox.samples",
    "Releases and random numbers": "releases streams",
    "Radial basis networks": "toolbox.families.radial",
    "Perceptrons and linear filters": "toolbox.families.linear",
    "Time series": "toolbox.families.dynamic toolbox.families.preparing "
    "toolbox.families.feedback toolbox.families.sequences",
    "Elements, samples, signals and time steps": "toolbox.families.dimensions",
    "Competitive and Hopfield networks": "toolbox.families.competitive toolbox.families.hopfield",
    "Weight, distance and topology functions": "toolbox.families.geometry",
    "Learning functions": "toolbox.families.learning",
    "Optimisers": "optimisers",
    "Plots": "plots",
    "Files and export": "files.workspace files.tables files.export",
    "Many runs, and tables for papers": "study",
}

# The heading for each module or package of functions for scripts.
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
    "numerics": "Polynomials and nearest points",
    "signals": "Filters and transforms",
    "interpolation": "Interpolation",
    "optim": "Minima, zeros and integrals",
    "stats": "Statistics",
    "random_numbers": "Random numbers",
    "communications": "Noise and bits",
    "parallel": "Parallel pools",
    "types": "Data types",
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
    "datetimes": "Dates",
    "objects": "Objects and maps",
    "maps": "Objects and maps",
    "input_parser": "Checking arguments",
    "validators": "Checking arguments",
    "search_path": "The path and the current folder",
    "constants": "Constants",
    "calling": "Inside a function",
    "errors": "Errors and warnings",
    "dialogs": "Asking the user",
    "helping": "Help",
    "commands": "Display and timers",
}

HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
ITEM = re.compile(r"^(\S.*)\n((?: {4}.*\n?)+)", re.MULTILINE)
IMPORT = re.compile(r">>> from nntoolbox import .*\n")


def home_of(export: Any) -> str:
    """Return the module that defines an export, looking under the package's own wrapper."""
    return inspect.unwrap(export, stop=lambda x: x.__module__ != "nntoolbox").__module__


def members(modules: str) -> list[Any]:
    """Return the exports that come from some modules, in the order of `__all__`."""
    exports = [getattr(nntoolbox, name) for name in nntoolbox.__all__]
    prefixes = [f"nntoolbox.{module}." for module in modules.split()]
    return [x for prefix in prefixes for x in exports if f"{home_of(x)}.".startswith(prefix)]


def call_form(function: Any) -> str:
    """Return the signature without types, or nothing where the text has to give the forms."""
    signature = inspect.signature(function)
    parameters = [x.replace(annotation=x.empty) for x in signature.parameters.values()]
    if function is nntoolbox.Network or any(x.kind == x.VAR_POSITIONAL for x in parameters):
        return ""
    return f"`{function.__name__}{inspect.Signature(parameters)}`"


def section(title: str, text: str) -> str:
    """Turn one section of a NumPy-style docstring into Markdown."""
    if title == "Examples":
        return f"```pycon\n{IMPORT.sub('', text).strip()}\n```"
    text = text.replace("``", "`").strip()
    if not title:
        return text
    items = ITEM.sub(lambda item: f"- `{item[1]}`: {' '.join(item[2].split())}\n", text)
    return f"{title}:\n\n{items.strip()}"


def entry(function: Any) -> str:
    """Describe one function or class."""
    parts = ["", *HEADING.split(inspect.cleandoc(function.__doc__))]
    blocks = [call_form(function), *map(section, parts[::2], parts[1::2])]
    return "\n\n".join([f"## {function.__name__}", *filter(None, blocks)])


def task_path(task: str) -> str:
    """Return where a task's page is, under docs/."""
    return f"generated/{'-'.join(re.findall(r'[a-z]+', task.lower()))}.md"


def task_page(task: str) -> str:
    """Describe every function of one task."""
    return "\n\n".join([f"# {task}", *map(entry, members(TASKS[task]))])


def reference_index() -> str:
    """Return a table that links to every function."""
    rows = ["| Task | Names |", "|---|---|"]
    for task, modules in TASKS.items():
        path, names = task_path(task), [x.__name__ for x in members(modules)]
        links = " ".join(f"[`{name}`]({path}#{name.lower()})" for name in names)
        rows.append(f"| [{task}]({path}) | {links} |")
    return "\n".join([*rows, "", "```{toctree}", ":hidden:", *map(task_path, TASKS), "```"])


def listed(names: Iterable[str]) -> str:
    """Return names as code, in the order of the alphabet."""
    return " ".join(f"`{name}`" for name in sorted(names, key=lambda name: (name.lower(), name)))


def script_functions() -> str:
    """List what scripts can call by topic, then what has no effect and what is refused."""
    inert = {*IGNORED.split(), *NO_EFFECT.split()}
    groups = defaultdict(set)
    for name in FUNCTIONS.keys() - inert:
        titles = (TITLES[part] for part in FUNCTIONS[name].group.split(".") if part in TITLES)
        groups[next(titles, "Others")].add(name)
    sections = {
        title: listed(groups[title]) for title in [*TITLES.values(), "Others"] if groups[title]
    }
    sections["Accepted, with no effect"] = listed(inert)
    rows = [f"| {why[0].upper()}{why[1:]} | {listed(x.split())} |" for why, x in REFUSED.items()]
    sections["Refused"] = "\n".join(["| Reason | Names |", "|---|---|", *rows])
    return "\n\n".join(f"## {title}\n\n{body}" for title, body in sections.items())


def top_page(name: str, docs: str) -> str:
    """Return a page of the top folder, for a place from which `docs` leads to docs/."""
    text = (DOCS.parent / name).read_text(encoding="utf-8").replace("](docs/", f"]({docs}")
    return text.replace("](CHANGELOG.md", f"]({docs}generated/changelog.md")


def write_pages(_: Sphinx) -> None:
    """Write the pages of docs/generated, which git ignores."""
    pages = {task_path(task): task_page(task) for task in TASKS}
    pages["generated/changelog.md"] = top_page("CHANGELOG.md", "../")
    shutil.rmtree(DOCS / "generated", ignore_errors=True)
    (DOCS / "generated").mkdir()
    for path, text in pages.items():
        (DOCS / path).write_text(text, encoding="utf-8")


def complete_page(_: Sphinx, name: str, source: list[str]) -> None:
    """Add the generated part to a page that has one."""
    lists = {"reference": reference_index, "porter-supported": script_functions}
    if name in lists:
        source[0] = source[0][: source[0].index(MARKER)] + lists[name]()
    elif name == "index":
        source[0] = f"{top_page('README.md', '')}\n{source[0]}"


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_pages)
    app.connect("source-read", complete_page)
