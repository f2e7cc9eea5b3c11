"""The report of ``nntoolbox run --report``: each section's code, output and figures."""

import contextlib
import io
import itertools
import sys
from pathlib import Path
from typing import TextIO

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.matlab.syntax.sources import Source, source_text
from nntoolbox.matlab.toolboxes.publishing import Publishing
from nntoolbox.matlab.values.display import show
from nntoolbox.reports.page import Page
from nntoolbox.reports.sections import Section, sectioned

_MOST_LINES = 1000  # of one piece of output


class _Copying(io.TextIOBase):
    """A stream that keeps a copy of what goes through it."""

    def __init__(self, stream: TextIO, copy: list[str]) -> None:
        self._stream, self._copy = stream, copy

    def write(self, text: str) -> int:
        self._copy.append(text)
        return self._stream.write(text)

    def flush(self) -> None:
        if not self._stream.closed:  # the garbage collector flushes too, maybe much later
            self._stream.flush()


def _abridged(output: str) -> str:
    lines, half = output.strip("\n").split("\n"), _MOST_LINES // 2
    if len(lines) > _MOST_LINES:
        lines[half:-half] = [f"[{len(lines) - _MOST_LINES:,} lines are left out]"]
    return "\n".join(lines)


class _Report:
    """Adds to a page while a script runs."""

    def __init__(self, page: Page, sections: list[Section], figures: Figures) -> None:
        self._page, self._sections, self._figures = page, sections, figures
        self._shown = 0  # how many sections are on the page
        self.output: list[str] = []

    def snapshot(self, section: int | None = None) -> None:
        """Add the new output and the changed figures, and then the code of any next section."""
        pictures = self._figures.changed_pictures()  # first, since drawing may warn
        if (output := "".join(self.output)).strip():
            self._page.verbatim(_abridged(output), "output")
        self.output.clear()
        for png in pictures:
            self._page.picture(png)
        if section is not None:
            self.show_sections(section + 1)

    def show_sections(self, count: int) -> None:
        """Add the text and code of the first so many sections, unless they are there."""
        for title, prose, code in self._sections[self._shown : count]:
            if title:
                self._page.heading(title)
            self._prose(prose)
            if code.strip():
                self._page.matlab(code)
        self._shown = max(self._shown, count)

    def _prose(self, lines: list[str]) -> None:
        """An empty comment ends a paragraph, and a star begins an item of a list."""
        for (is_item, is_empty), group in itertools.groupby(
            lines, lambda x: (x[:2] == "* ", not x)
        ):
            if is_item:
                self._page.items(line[2:] for line in group)
            elif not is_empty:
                self._page.paragraph(" ".join(group))


def _title(script: Path, sections: list[Section]) -> str:
    """Take the title of an opening section that has no code, as MATLAB does."""
    before, first = sections[:2]
    if before.code.strip() or first.code.strip() or not first.title:
        return script.name
    sections[1] = first._replace(title="")
    return first.title


def run_with_report(session: Session, script: Path, filename: Path) -> None:
    """Run a script as `Session.run` does, and write its page however the run ends."""
    with session.running():
        source, sections = sectioned(Source.of(source_text(script, session.encoding), script))
    page, figures = Page(_title(script, sections)), session.part(Figures)
    figures.folder = figures.folder or filename.parent  # so that no window takes the changes
    report = _Report(page, sections, figures)
    session.part(Publishing).listener = report.snapshot
    report.show_sections(1)

    stdout, stderr = (_Copying(stream, report.output) for stream in (sys.stdout, sys.stderr))
    failure = None
    try:
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
            try:
                with session.running():
                    show("ans", session.load(source)(nargout=0))
            finally:
                with session.running():
                    report.snapshot()
    except SystemExit:  # the script's own quit
        raise
    except BaseException as error:
        is_ours = isinstance(error, ToolboxError)
        failure = f"Error: {error}" if is_ours else "The run was stopped here."
        raise
    finally:
        if failure:
            page.verbatim(failure, "error")
        report.show_sections(len(sections))
        page.write(filename)
