"""The manual's examples run, and print what it shows. A page's blocks share their names."""

import doctest
import io
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

import nntoolbox
from nntoolbox.cli import main

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
STEP = re.compile(r'^```(?:console|python title="(.*?)")\n(.*?)^```', re.MULTILINE | re.DOTALL)
TUTORIALS = ROOT / "docs" / "tutorials"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *TUTORIALS.glob("*.md")])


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


def fenced(language, page=ROOT / "README.md"):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def printed(command):
    """Return what a terminal shows for `nntoolbox ...` or `python FILE`, run in this process."""
    program, *arguments = shlex.split(command)
    screen = io.StringIO()
    with redirect_stdout(screen), redirect_stderr(screen), warnings.catch_warnings():
        warnings.simplefilter("always", nntoolbox.errors.ToolboxWarning)
        warnings.showwarning = lambda message, *_: print(f"Warning: {message}")
        if program == "python":
            runpy.run_path(*arguments, run_name="__main__")
        else:
            assert main(arguments) == 0, screen.getvalue()
    return screen.getvalue()


def assert_shows(shown, output):
    """`...` in the manual stands for any text, and the amount of space does not count."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, output, flags), output


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Work in a copy of the tutorials' files."""
    monkeypatch.chdir(shutil.copytree(TUTORIALS, tmp_path / "tutorials"))
    return Path.cwd()


def test_the_tutorial_at_the_prompt(folder, monkeypatch):
    transcript = "".join(fenced("matlabsession", TUTORIALS / "handout.md"))
    command = re.compile(r"^>> (.*\n)", re.MULTILINE)
    monkeypatch.setattr(sys, "stdin", io.StringIO("".join(command.findall(transcript))))
    assert_shows(command.sub("", transcript), printed("nntoolbox"))
    assert (folder / "lab1.png").exists()
    assert nntoolbox.load("lab1").P.shape == (1, 21)


def follow(page):
    """Type each `$` command of a page. A titled block is a file: one to save, or one just made."""
    blocks = re.findall(STEP, page.read_text(encoding="utf-8"))
    assert blocks
    for file, text in blocks:
        if not file:
            command, shown = text.removeprefix("$ ").split("\n", 1)
            assert_shows(shown, printed(command))
        elif Path(file).exists():
            assert Path(file).read_text(encoding="utf-8").endswith(text)
        else:
            Path(file).write_text(text, encoding="utf-8")


def test_the_tutorial_on_a_spreadsheet(folder):
    follow(TUTORIALS / "spreadsheet.md")
    assert "Weights and equation" in Path("out/report.html").read_text(encoding="utf-8")


def test_the_tutorial_on_a_project(folder, monkeypatch, capsys):
    monkeypatch.chdir("project")
    follow(TUTORIALS / "project.md")
    port = Path("main.py")
    port.write_bytes(port.read_bytes().replace(b"np.arange(90)", b"np.arange(89)"))
    assert main(["check", "main.m", "main.py"]) == 1
    assert "trainSet" in capsys.readouterr().out


def test_the_readmes_script_prints_what_it_shows(folder):
    Path("lab.m").write_text(fenced("matlab")[0], encoding="utf-8")
    assert printed("nntoolbox run lab.m").startswith(fenced("text")[0])


def test_the_readme_shows_what_the_porter_writes(folder):
    Path("logic.m").write_text(fenced("matlab")[1], encoding="utf-8")
    printed("nntoolbox port --plain logic.m")
    assert Path("logic.py").read_text(encoding="utf-8").endswith(*fenced("python"))


def test_the_readme_shows_what_its_first_command_prints():
    script = ROOT / "translations" / "xiong_nie_table1.py"
    assert subprocess.check_output([sys.executable, script], text=True) == fenced("text")[-1]


def test_the_reference_has_every_function_once():
    generate = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    pages = "".join(map(generate["task_page"], generate["TASKS"]))
    assert [name for name in nntoolbox.__all__ if pages.count(f"\n## {name}\n") != 1] == []


def test_the_citation_has_the_version():
    assert f"\nversion: {nntoolbox.__version__}\n" in (ROOT / "CITATION.cff").read_text()
