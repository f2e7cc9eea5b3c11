"""Random programs leave the workspace that GNU Octave leaves, when run and when ported.

Octave's workspaces are recorded. To record them again, run this file as a script. Given two
numbers, it compares that range of seeds with Octave itself, and lists the differences.
"""

import contextlib
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab import Session, variables
from nntoolbox.porter import port
from tests.matlab.octave_values import FOLDER, agree, encoded
from tests.matlab.random_programs import Program

RECORDED = range(300)
FAILED = "failed"  # a variable that is added if the program ends in an error


def in_octave(seeds):
    with tempfile.TemporaryDirectory() as folder:
        lines = ["warning off", f"addpath('{FOLDER}')"]
        for program in map(Program, seeds):
            program.write(Path(folder))
            lines += ["clear all", f"try, {program.main}; catch, {FAILED} = 1; end", "print_base"]
        Path(folder, "driver.m").write_text("\n".join(lines))
        command = ["octave-cli", "--norc", "--quiet", "driver.m"]
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    return "".join(line for line in printed.splitlines(True) if line.startswith("{"))


def in_a_session(program, folder):
    with Session(folder) as session:
        try:
            session.run(folder / program.main)
        except ToolboxError:
            session[FAILED] = 1
        return {name: encoded(value) for name, value in session.variables.items()}


def ported(program, folder):
    """Python has no variables for globals, and may make an empty one early or lack ans."""
    result, namespace = port(folder / program.main), {}
    result.write(folder / "python")
    with Session(folder / "python") as session, session.active(), importable(folder / "python"):
        try:
            exec(result.files[program.main + ".py"], namespace)
        except (ToolboxError, NameError):
            return None
        found = session.variables if "ws" in namespace else variables(namespace)
        return {name: encoded(value) for name, value in found.items()}


@contextlib.contextmanager
def importable(folder):
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for file in folder.glob("*.py"):
            sys.modules.pop(file.stem, None)


def differences(seed, expected, folder):
    program = Program(seed)
    (folder := folder / str(seed)).mkdir()
    program.write(folder)
    found, in_python = in_a_session(program, folder), ported(program, folder)
    for name in sorted({*found, *expected} - {"ans"}):
        if not agree(found.get(name, "none"), expected.get(name, "none")):
            yield f"{seed}: {name} is {found.get(name)}, not {expected.get(name)}"
    if (in_python is None) != (FAILED in expected):
        yield f"{seed}: the port {'fails' if in_python is None else 'should fail'}"
    for name in expected.keys() - {"ans", "G"} if in_python and FAILED not in expected else ():
        if not agree(in_python.get(name, "none"), expected[name]):
            yield f"{seed}: ported, {name} is {in_python.get(name)}, not {expected[name]}"


def all_differences(seeds, answers, folder):
    rows = zip(seeds, map(json.loads, answers.splitlines()), strict=True)
    return [line for seed, expected in rows for line in differences(seed, expected, folder)]


@pytest.mark.filterwarnings("ignore::nntoolbox.errors.ToolboxWarning")
def test_programs_leave_the_recorded_workspaces(tmp_path):
    found = all_differences(RECORDED, (FOLDER / "programs.jsonl").read_text(), tmp_path)
    assert not found, "\n".join(found)


if __name__ == "__main__":
    if sys.argv[1:]:
        seeds = range(*map(int, sys.argv[1:]))
        with tempfile.TemporaryDirectory() as scratch:
            answers = in_octave(seeds)
            with contextlib.redirect_stdout(io.StringIO()):
                found = all_differences(seeds, answers, Path(scratch))
        print(*found, sep="\n")
        print(f"{answers.count(FAILED)} of {len(seeds)} end in an error in Octave")
    else:
        (FOLDER / "programs.jsonl").write_text(in_octave(RECORDED))
