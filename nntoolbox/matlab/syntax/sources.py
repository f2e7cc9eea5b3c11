"""A parsed .m file, or parsed text."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from nntoolbox.errors import TooBigError
from nntoolbox.files.text import read_text
from nntoolbox.matlab.syntax.parsing import MAX_BYTES, parse
from nntoolbox.matlab.syntax.tree import ClassDefinition, Comment, Function, Statement

TYPED = Path("<text>")  # the file of code that was typed, or given to eval


def source_text(path: Path, encoding: str | None = None) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise TooBigError(f"{path.name} is over the limit of {MAX_BYTES:,} bytes for a script.")
    return read_text(path, encoding)


def help_comments(statements: list[Statement]) -> list[Comment]:
    """Return the comments on consecutive lines at the start, unless they begin a section."""
    comments: list[Comment] = []
    for comment in itertools.takewhile(lambda s: isinstance(s, Comment), statements):
        assert isinstance(comment, Comment)
        is_next = not comments or comment.place.line == comments[-1].place.line + 1
        if not is_next or comment.text.lstrip().startswith(("%%", "%{")):
            break
        comments.append(comment)
    return comments


@dataclass(eq=False)
class Source:
    """A script, a function file, a class file, or a script with functions at its end."""

    path: Path
    text: str
    statements: list[Statement]

    @classmethod
    def of(cls, text: str, path: Path = TYPED) -> Self:
        return cls(path, text, parse(text, path))

    @property
    def main(self) -> Function | None:
        """The function that a function file is known by."""
        first = next((s for s in self.statements if not isinstance(s, Comment)), None)
        return first if isinstance(first, Function) and self.path != TYPED else None

    @property
    def defined_class(self) -> ClassDefinition | None:
        return next((s for s in self.statements if isinstance(s, ClassDefinition)), None)

    @property
    def functions(self) -> dict[str, Function]:
        """The functions that are not nested. The main one is first, and has the file's name."""
        main, stem = self.main, self.path.stem
        named = {stem if stem.isidentifier() else main.name: main} if main else {}
        others = (s for s in self.statements if isinstance(s, Function) and s is not main)
        return named | {
            function.name: function for function in others if function.name not in named
        }

    @property
    def help(self) -> str:
        """The text that MATLAB's ``help`` prints."""
        inner = self.main.body if self.main else getattr(self.defined_class, "comments", [])
        comments = help_comments(self.statements) or help_comments(inner)
        return "\n".join(comment.text.strip().removeprefix("%") for comment in comments)
