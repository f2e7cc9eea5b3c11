"""Published programs, against what their authors' MATLAB printed.

For each listing in `cases`, cases.json has the source, the release, and how many random numbers
its author had drawn before. The listings are written afresh from the programs' facts.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from nntoolbox.porter import port

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))

# Where the source is at fault, the text that the run must print in its place.
CORRECTIONS = {
    "parity4_trainlm": ("6.6699", "-6.6699"),  # the other 36 weights agree, so a sign was lost
    "xor_weight_table": ("0.00055875", "0.00055872"),  # its weights have only five digits
}
# After this many lines, the last bit of the data decides which neuron is added.
REPEATABLE_LINES = {"bessel_newrb": 4}


def comparable(text):
    """Drop what depends on the computer: times, spacing, and Windows's third exponent digit."""
    text = re.sub(r"(e[-+])0(\d\d)", r"\1\2", re.sub(r"Time [^,]*, ", "", text))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [line for line in lines if line and not re.fullmatch(r"Training .* with \w+\.", line)]


@pytest.mark.parametrize("name", CASES)
def test_every_printed_digit(name, request, tmp_path, capsys):
    case, listing = CASES[name], (FOLDER / f"{name}.m").read_text()
    if "bodyfat.csv" in listing:
        shutil.copy(request.getfixturevalue("reference") / "datasets/bodyfat.csv", tmp_path)
    (tmp_path / "main.m").write_text(f"rand(1, {case['skip']});\n{listing}")
    port(tmp_path / "main.m", release=case["release"]).run()

    printed = (FOLDER / f"{name}.txt").read_text().replace(*CORRECTIONS.get(name, ("", "")))
    lines = slice(REPEATABLE_LINES.get(name))
    assert comparable(capsys.readouterr().out)[lines] == comparable(printed)[lines]
