"""Write reference.md from the docstrings of everything that nntoolbox exports."""

import inspect
import re
from pathlib import Path
from typing import Any

import nntoolbox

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

OPENING = """# Reference

Everything that `from nntoolbox import *` gives; `help(name)` shows the same text. The page is
written by `python docs/make_reference.py`. The examples assume `import numpy as np`.

| Task | Names |
|---|---|"""

HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
ITEM = re.compile(r"^(\S.*)\n((?: {4}.*\n?)+)", re.MULTILINE)
IMPORT = re.compile(r">>> from nntoolbox import .*\n")


def members(modules: str) -> list[Any]:
    """Return the exports that come from some modules, in the order of `__all__`."""
    exports = [getattr(nntoolbox, name) for name in nntoolbox.__all__]
    prefixes = [f"nntoolbox.{module}." for module in modules.split()]
    return [
        x
        for prefix in prefixes
        for x in exports
        if f"{inspect.unwrap(x).__module__}.".startswith(prefix)
    ]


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
    return "\n\n".join([f"### {function.__name__}", *filter(None, blocks)])


def page() -> str:
    """Return the whole reference."""
    index, body = [OPENING], []
    for task, modules in TASKS.items():
        anchor = task.lower().replace(",", "").replace(" ", "-")
        names = " ".join(f"`{x.__name__}`" for x in members(modules))
        index.append(f"| [{task}](#{anchor}) | {names} |")
        body += [f"## {task}", *map(entry, members(modules))]
    return "\n\n".join(["\n".join(index), *body]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(page(), encoding="utf-8")
