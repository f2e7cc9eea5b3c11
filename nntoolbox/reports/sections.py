"""A script cut into the sections that ``%%`` begins."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import parse
from nntoolbox.matlab.syntax.sources import Source

_TITLE = re.compile(r"\s*%%(?!%)(.*)")
_PROSE = re.compile(r"\s*%(?![%{}])(.*)")


class Section(NamedTuple):
    """Its title and its prose may be empty. The prose has a line for each comment."""

    title: str
    prose: list[str]
    code: str


def _starts(statements: list[tree.Statement], lines: list[str]) -> Iterator[tree.Statement]:
    """Yield the titles that have a line to themselves, and are not in a block of comments."""
    depth = 0
    for statement in statements:
        if isinstance(statement, tree.Comment):
            line = lines[statement.place.line - 1]
            depth = max(depth + (line.strip() == "%{") - (line.strip() == "%}"), 0)
            if not depth and _TITLE.match(line):
                yield statement


def _section(lines: list[str]) -> Section:
    title = _TITLE.match(lines[0]) if lines else None
    if not title:
        return Section("", [], "\n".join(lines).strip("\n"))
    prose = [match[1].strip() for match in itertools.takewhile(bool, map(_PROSE.match, lines[1:]))]  # type: ignore[index]
    return Section(title[1].strip(" \t%"), prose, "\n".join(lines[1 + len(prose) :]).strip("\n"))


def sectioned(source: Source) -> tuple[Source, list[Section]]:
    """Return the source with a call of `snapnow` where each section begins, and the sections.

    The source still runs as a whole, so its functions, ``return`` and line numbers are unchanged.
    Section 0 is what comes before the first title. The last holds the functions at the file's end.
    """
    lines, main = source.text.split("\n"), source.main
    functions = [s for s in source.statements if isinstance(s, tree.Function) and s is not main]
    end = min((function.place.line for function in functions), default=len(lines) + 1)
    body = main.body if main else source.statements
    starts = [start for start in _starts(body, lines) if start.place.line < end]

    marked: list[tree.Statement] = []
    for statement in body:
        if statement in starts:
            (call,) = parse(f"snapnow('beginCell', {starts.index(statement) + 1});", source.path)
            marked.append(replace(call, place=statement.place, last_line=statement.last_line))
        marked.append(statement)
    if main:
        marked = [replace(main, body=marked) if s is main else s for s in source.statements]

    edges = [0, *(start.place.line - 1 for start in starts), end - 1, len(lines)]
    sections = [_section(lines[first:last]) for first, last in itertools.pairwise(edges)]
    return replace(source, statements=marked), sections
