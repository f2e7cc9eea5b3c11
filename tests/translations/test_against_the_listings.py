"""The hand translations give what the papers' listings give."""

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
