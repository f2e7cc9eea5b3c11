"""Every Python block of the README and the docs runs. A page's blocks share their names."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from nntoolbox.porter import port

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        lines_before = "\n" * text.count("\n", 0, block.start(1))  # so errors give the page's line
        exec(compile(lines_before + block[1], str(page), "exec"), names)
    assert len(names) > 2


def fenced(language):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)


def test_the_readme_shows_what_the_porter_writes(tmp_path):
    (tmp_path / "fit.m").write_text(fenced("matlab")[-1], encoding="utf-8")
    assert list(port(tmp_path / "fit.m").files.values()) == [fenced("python")[-1]]


def test_the_readme_shows_what_its_first_command_prints():
    script = ROOT / "translations" / "xiong_nie_table1.py"
    assert subprocess.check_output([sys.executable, script], text=True) == fenced("text")[0]
