"""What differs between the outcome of a script and that of its port."""

import math
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from nntoolbox.errors import ToolboxError
from nntoolbox.exports import load, xlsread
from nntoolbox.files.tables.workbook import EXTENSIONS
from nntoolbox.matlab.syntax.tree import Place
from nntoolbox.porter.checking.printed import first_missing, same_text
from nntoolbox.porter.checking.running import Outcome
from nntoolbox.porter.checking.values import TOLERANCE, agree, as_numbers, contrasted, distance
from nntoolbox.script_values import native

_PICTURES = (".png", ".jpg", ".jpeg", ".pdf", ".svg", ".eps", ".tif", ".tiff", ".bmp", ".fig")


class Difference(NamedTuple):
    """One thing that a port gives otherwise than its script."""

    subject: str  # failure, variable, text, file or plot; or nothing, if there is none of them
    name: str
    message: str
    size: float = math.inf
    place: Place | None = None


def counterpart(name: str, port: Outcome) -> str | None:
    """Return the port's name for a variable. It has a final _ where Python needs the name."""
    return next((spelt for spelt in (name + "_", name) if spelt in port.variables), None)


def is_shifted(expected: Any, actual: Any) -> bool:
    """Whether a port's value is the script's, counted from 0."""
    numbers = as_numbers(native(actual))
    return numbers is not None and numbers.size > 0 and agree(expected, numbers + 1)


def differences(script: Outcome, port: Outcome, positions: Collection[str]) -> Iterator[Difference]:
    """Give the variables in the order in which the script made them, and then the output."""
    if port.failure:
        yield Difference(
            "failure", "", f"The port fails at line {port.failed_line}: {port.failure}"
        )
        return
    for name, expected in script.variables.items():
        if spelt := counterpart(name, port):
            actual = port.variables[spelt]
            size = distance(expected, actual)
            if size > TOLERANCE and not (name in positions and is_shifted(expected, actual)):
                yield Difference("variable", name, f"{name}: {contrasted(expected, actual)}", size)
    if line := first_missing(script.printed, port.printed):
        text, place = line
        message = f"The port does not print {text.strip()!r}" + (f" ({place})" if place else "")
        yield Difference("text", "", message, place=place)
    for name, contents in script.files.items():
        if name not in port.files:
            yield Difference("file", name, f"The port does not write {name}")
        elif not _same_file(name, contents, port.files[name]):
            yield Difference("file", name, f"The port writes other data in {name}")
    left = list(port.series)
    for series in script.series:
        match = next((k for k, other in enumerate(left) if series.agrees_with(other)), None)
        if match is None:
            message = f"The port does not plot the {series.kind} of figure {series.figure}"
            yield Difference("plot", "", message)
        else:
            del left[match]


def _same_file(name: str, expected: bytes, actual: bytes) -> bool:
    extension = Path(name).suffix.lower()
    if expected == actual or extension in _PICTURES:  # what a picture shows is in the series
        return True
    if extension != ".mat" and extension not in EXTENSIONS:
        return same_text(expected.decode(errors="replace"), actual.decode(errors="replace"))
    try:
        return agree(_contents(extension, expected), _contents(extension, actual))
    except ToolboxError:
        return False


def _contents(extension: str, contents: bytes) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "file" + extension)
        file.write_bytes(contents)
        return load(file) if extension == ".mat" else xlsread(file, nargout=3)[2]
