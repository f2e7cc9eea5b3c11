"""The language and the base functions give what GNU Octave gives.

A case is one line of MATLAB that sets x. Octave's answers are recorded, so that the tests run
without it. To record them again, run this file as a script.
"""

import json
import random
import re
import shutil
import subprocess

import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab import Session
from nntoolbox.porter import port
from tests.matlab.octave_values import FOLDER, agree, encoded

GIVEN = "A = [2 9 4; 7 5 3; 6 1 8]; v = [3 1 4 2]; "


def random_expression(pick, depth):
    if not depth:
        return pick(["A", "B", "r", "c", "k", "z", "2", "0.5", "3", "true", "A(2)", "r(end)"])
    a, b = (random_expression(pick, pick(range(depth))) for _ in range(2))
    sign = pick(["+", "-", "*", ".*", "./", "<", "==", ">=", "~=", "&", "|"])
    gap = pick(["", " "])
    function = pick(["sum", "max", "abs", "mean", "any", "numel", "cumsum", "floor", "sort"])
    forms = [f"{a}{gap}{sign}{gap}{b}"] * 6 + [f"({a}{sign}{b})", f"({a})'", f"({a}).^2"]
    return pick([*forms, f"(-{a})", f"(~{a})", f"{function}({a})", f"[({a}), ({b})]"])


def random_subscripts(pick):
    choices = [":", ":", "1", "2", "end", "end-1", "1:2", "2:end", "end:-1:1", "[1 3]", "[2; 1]"]
    choices += ["[]", "k", "4", "end+1", "[true false true]", "[1 1; 2 2]", "3:2", "1:2:end"]
    return ", ".join(pick(choices) for _ in range(pick([1, 1, 2, 2, 2, 3])))


def random_cases(kind, count=400):
    pick = random.Random(kind).choice
    given = "B = A' - 5; r = [1 -2 3]; c = [2; 0; 5]; k = 2; z = 0; "
    for _ in range(count):
        array = pick(["A", "A", "r", "c", "k", "cat(3, A, B)", "A > 4", "num2cell(r)"])
        start, subscripts = f"x = {array}; ", random_subscripts(pick)
        values = ["{7}"] if "cell" in array else ["7", "7", "r", "c", "[7 8]", "[1 2; 3 4]"]
        if subscripts.count(",") == 2 and re.search(r"\[\]|3:2|2:end", subscripts):
            values = values[:1]  # into an empty block, Octave assigns values of any size
        yield (
            given
            + {
                "expressions": f"x = {random_expression(pick, 4)}",
                "reading": f"{start}x = x({subscripts})",
                "writing": f"{start}x({subscripts}) = {pick(values)}",
            }[kind]
        )


CASES = {
    name: (FOLDER / f"{name}.txt").read_text().splitlines()
    for name in ("language", "functions", "numeric", "text_and_cells")
}
CASES |= {kind: list(random_cases(kind)) for kind in ("expressions", "reading", "writing")}


def in_octave(group):
    lines = "".join(f"{GIVEN}{case};\n" for case in CASES[group])
    command = ["octave-cli", "--norc", "--quiet", FOLDER / "record.m"]
    return subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout


def recorded(group):
    return (FOLDER / f"{group}.jsonl").read_text()


def in_a_session(case, script):
    with Session() as session:
        try:
            session.execute(f"{GIVEN}{case};")
        except ToolboxError as error:
            return "error" if isinstance(error.__cause__, ToolboxError) else str(error)
        return encoded(session["x"])


def ported(case, script):
    script.write_text(f"{GIVEN}{case};")
    result, namespace = port(script), {}
    assert not result.unsupported, case
    with Session() as session, session.active():
        try:
            exec(result.files["case.py"], namespace)
        except ToolboxError:
            return "error"
        return encoded(namespace["ws"].x if "ws" in namespace else namespace["x"])


def differences(group, answers):
    expected = map(json.loads, recorded(group).splitlines())
    rows = zip(CASES[group], answers, expected, strict=True)
    return [
        f"{case}\n  got {got}\n  not {wanted}"
        for case, got, wanted in rows
        if not agree(got, wanted)
    ]


@pytest.mark.parametrize("way", [in_a_session, ported])
@pytest.mark.parametrize("group", CASES)
def test_cases_give_the_recorded_answers(group, way, tmp_path):
    found = differences(group, [way(case, tmp_path / "case.m") for case in CASES[group]])
    assert not found, "\n".join(found)


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="GNU Octave is not installed")
@pytest.mark.parametrize("group", CASES)
def test_the_recordings_are_what_octave_gives(group):
    assert not differences(group, map(json.loads, in_octave(group).splitlines()))


if __name__ == "__main__":
    for name in CASES:
        (FOLDER / f"{name}.jsonl").write_text(in_octave(name))
