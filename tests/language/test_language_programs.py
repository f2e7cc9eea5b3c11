"""Programs that check themselves: in a session, ported, and in Octave."""

import shutil
import subprocess

import pytest

IN_OCTAVE = ["value_and_handle.m", "maps_and_parsers.m"]
PROGRAMS = [*IN_OCTAVE, "object_arrays.m", "checked_arguments.m"]
PROGRAMS += ["dates_and_durations.m", "growing_tables.m", "plain_variables.m"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_passes_its_own_assertions(name, session, folder):
    session.run(folder / name)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_ported_program_passes_them_too(name, run_ported):
    run_ported(name)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_agrees(folder):
    commands = "; ".join(name.removesuffix(".m") for name in IN_OCTAVE)
    done = subprocess.run(["octave-cli", "--eval", commands], cwd=folder, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"a layer of 2\n"), done.stderr
