"""The statistics, signal and image functions give what GNU Octave's packages give.

The cases are like those of `test_against_octave`. To record them again, run
``python -m tests.matlab.test_statistics_against_octave``.
"""

import json
import shutil
import subprocess

import pytest

from tests.matlab.test_against_octave import FOLDER, GIVEN, agree, ported

CASES = (FOLDER / "statistics.txt").read_text().splitlines()
RECORDING = FOLDER / "statistics.jsonl"


def in_octave():
    """Return Octave's answers, or None if it lacks the packages."""
    lines = "".join(
        f"{GIVEN}{case};\n" for case in ["pkg load statistics signal image; x = 1", *CASES]
    )
    command = ["octave-cli", "--norc", "--quiet", FOLDER / "record.m"]
    output = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout
    loaded, answers = output.split("\n", 1)
    return None if loaded == '"error"' else answers


def assert_as_recorded(answers):
    rows = zip(CASES, answers, map(json.loads, RECORDING.read_text().splitlines()), strict=True)
    found = [
        f"{case}\n  got {got}\n  not {kept}" for case, got, kept in rows if not agree(got, kept)
    ]
    assert not found, "\n".join(found)


def test_ported_cases_give_the_recorded_answers(tmp_path):
    assert_as_recorded([ported(case, tmp_path / "case.m") for case in CASES])


def test_the_recording_is_what_octave_gives():
    if not (answers := shutil.which("octave-cli") and in_octave()):
        pytest.skip("GNU Octave is not installed with its statistics, signal and image packages")
    assert_as_recorded(map(json.loads, answers.splitlines()))


if __name__ == "__main__":
    RECORDING.write_text(in_octave())
