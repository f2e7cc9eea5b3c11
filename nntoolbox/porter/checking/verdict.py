"""`check`: run a script and a port of it, and say whether they agree."""

import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nntoolbox.errors import FileError
from nntoolbox.files.source import FileName, find
from nntoolbox.matlab.syntax.sources import Source, source_text
from nntoolbox.porter.checking.differences import Difference, counterpart, differences
from nntoolbox.porter.checking.positions import position_names
from nntoolbox.porter.checking.rounding import beyond_rounding
from nntoolbox.porter.checking.running import Outcome, Script, run_port, run_script
from nntoolbox.porter.checking.values import agree


@dataclass
class Verdict:
    """Whether a port agrees with its script. It is true if so, and `print` gives the report.

    Attributes
    ----------
    faults
        What differs by more than rounding explains, with the first variable first.
    rounding
        What differs, but does so in the script too if a last bit is rounded otherwise.
    compared, absent, shifted
        The script's variables that the port has, those it lacks, and those it counts from 0.
    output
        How many printed lines, written files and plotted series the script has.
    """

    faults: list[Difference]
    rounding: list[Difference]
    compared: list[str]
    absent: list[str]
    shifted: list[str]
    output: dict[str, int]

    def __bool__(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        if self.faults:
            first, *others = self.faults
            also = dict.fromkeys(d.name or f"the {d.subject}" for d in others)
            lines = ["The port differs from the script.", first.message.rstrip(".") + "."]
            return "\n".join(lines + _listed("These differ too", also))
        counts = {"variable": len(self.compared), **self.output}
        amounts = [
            f"{n} {what}{'s' * (n > 1 and what[-1] != 's')}" for what, n in counts.items() if n
        ]
        strayed = dict.fromkeys(d.name or f"the {d.subject}" for d in self.rounding)
        lines = [f"The port agrees with the script. Compared: {', '.join(amounts)}."]
        lines += _listed("The run is chaotic, so rounding alone changes these", strayed)
        lines += _listed("Counted from 0 in the port", self.shifted)
        return "\n".join(lines + _listed("Not in the port", self.absent))


def _listed(title: str, names: Collection[str]) -> list[str]:
    return [f"{title}: {', '.join(names)}."] if names else []


def judged(script: Script, expected: Outcome, port: Outcome, positions: Collection[str]) -> Verdict:
    """Compare two outcomes. If they differ, the script runs again to see what rounding does."""
    found = list(differences(expected, port, positions))
    faults = beyond_rounding(found, script, expected, port) if found else []
    spelt = {name: known for name in expected.variables if (known := counterpart(name, port))}
    output = {"printed line": sum(bool(text.strip()) for text, _ in expected.printed)}
    output |= {"written file": len(expected.files), "plotted series": len(expected.series)}
    if not (faults or spelt or any(output.values())):
        message = "Nothing can be compared: there is no output, and no variable has the same name"
        faults = [Difference("nothing", "", message)]
    unlike = {d.name for d in found}
    shifted = [
        name
        for name in spelt
        if name in positions
        and name not in unlike
        and not agree(expected.variables[name], port.variables[spelt[name]])
    ]
    absent = [name for name in expected.variables if name not in spelt and name != "ans"]
    return Verdict(faults, [d for d in found if d not in faults], [*spelt], absent, shifted, output)


def run_whole(script: Script, file: Path, source: str | bytes, **given: object) -> Outcome:
    """Run a port with NumPy printing every element, so that all can be compared."""
    with np.printoptions(threshold=sys.maxsize):
        return run_port(script, file, source, given)


def check(
    script: FileName,
    port: FileName,
    release: str | None = None,
    path: Iterable[FileName] = (),
    encoding: str | None = None,
    seed: int = 0,
) -> Verdict:
    """Run a script and a Python port of it, each in a scratch copy, and compare what they give.

    Parameters
    ----------
    script, port
        The .m file and the .py file. Both run in the script's folder.
    release, path, encoding
        As for `port`.
    seed
        A number that is added to every seed, so that both draw other random numbers.

    Examples
    --------
    >>> folder = getfixture("tmp_path")
    >>> _ = (folder / "total.m").write_text("s = sum(1:4);")
    >>> _ = (folder / "total.py").write_text("s = sum(range(4))")
    >>> print(check(folder / "total.m", folder / "total.py"))
    The port differs from the script.
    s: the script has 10 and the port has 6.
    """
    file, python = find(script, [".m"]).resolve(), find(port, [".py"]).resolve()
    if (file.suffix.lower(), python.suffix.lower()) != (".m", ".py"):
        raise FileError(
            f"Expected a .m file and then a .py file, not {file.name} and {python.name}."
        )
    job = Script(file, release, tuple(Path(p).resolve() for p in path), encoding, seed)
    positions = position_names(Source.of(source_text(file, encoding), file).statements)
    return judged(job, run_script(job), run_whole(job, python, python.read_bytes()), positions)
