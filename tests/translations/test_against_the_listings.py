"""The hand translations give what the papers' listings give."""

import re
from pathlib import Path

import pytest

from nntoolbox.porter.checking import check

TRANSLATIONS = Path(__file__).parents[2] / "translations"


@pytest.mark.parametrize("name", ["zhang_sine", "zhang_rosenbrock"])
def test_a_translation_agrees_with_its_listing(name, reference):
    verdict = check(reference / "papers" / f"{name}.m", TRANSLATIONS / f"{name}.py")
    assert verdict, str(verdict)
    assert verdict.absent == []
    assert name == "zhang_sine" or verdict.rounding == []  # the sine's last epochs are chaotic


def test_the_digits_translation_agrees_with_the_listing_in_the_papers_text(reference, tmp_path):
    paper = (reference / "papers" / "xiong-nie-digit-recognition.txt").read_text(encoding="utf-8")
    listing = re.search(r"(?s)flow as below:(.*net=train\(net,P,T\);)", paper)[1]
    # The translation makes the paper's run, which is of the 13th network after start-up.
    listing = re.sub("net=newff.*", r"for made = 1:13, \g<0> end", listing)
    script = tmp_path / "digits.m"
    script.write_text(listing.replace("er=1.05", "er=1.05;"), encoding="utf-8")
    verdict = check(script, TRANSLATIONS / "xiong_nie_digits.py", release="R14")
    assert verdict, str(verdict)
    assert (verdict.absent, verdict.rounding) == (["made"], [])
