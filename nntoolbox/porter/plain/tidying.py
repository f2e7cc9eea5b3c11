"""The last touches to a port's text, most of which are Ruff's."""

import re
import subprocess
import sys
import textwrap
import unicodedata

_WIDTH = 100
# Rewrites that keep the meaning. The port is checked again afterwards.
_FIXES = "I,F541,F841,E713,RET,C4,UP032,UP034,PIE808,RUF005,RUF010,RUF021,RUF046,RUF059"
_FIXES += ",SIM102,SIM108,SIM114,SIM201,SIM202,SIM210,SIM300"
_COMMENT = re.compile(r"""( *)((?:[^#"']|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')*?) *# (.*)""")


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def wrapped_text(text: str, room: int) -> list[str]:
    """Break prose into lines. A Chinese letter takes the room of two."""
    if _width(text) <= room:
        return [text.removeprefix(" ")]
    return textwrap.wrap(text.strip(), room // (1 if _width(text) == len(text) else 2))


def _with_short_comments(line: str) -> str:
    """Move a comment that does not fit to lines of its own."""
    if _width(line) <= _WIDTH or not (found := _COMMENT.fullmatch(line)):
        return line
    indent, code, comment = found.groups()
    lines = [f"{indent}# {part}" for part in wrapped_text(comment, _WIDTH - len(indent) - 2)]
    return "\n".join(lines + [indent + code] * bool(code))


def _ruff(text: str, *arguments: str) -> str:
    options = [
        "--isolated",
        "--no-cache",
        "--quiet",
        f"--line-length={_WIDTH}",
        "--target-version=py311",
    ]
    options += ["--config", "lint.isort.known-first-party = ['nntoolbox']", "-"]
    command = [sys.executable, "-m", "ruff", *arguments, *options]
    return subprocess.run(command, input=text.encode(), capture_output=True).stdout.decode() or text


def tidied(text: str) -> str:
    """Return source with its imports sorted and its long lines wrapped."""
    text = "\n".join(map(_with_short_comments, text.split("\n")))
    fixed = _ruff(text, "check", f"--select={_FIXES}", "--fix-only", "--unsafe-fixes")
    return _ruff(fixed, "format").replace("\r\n", "\n")
