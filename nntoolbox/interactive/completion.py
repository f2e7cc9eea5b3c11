"""What the Tab key offers: variables, functions, fields and files. It never runs any code."""

import glob
import re
from typing import Any, NamedTuple

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.matlab.values.array import field, own
from nntoolbox.matlab.values.bases import Opaque, Value

_KEYWORDS = """break case catch continue else elseif end for function global if otherwise return
    switch try while""".split()  # noqa: SIM905
_STEP = r"\.\w+|\([\d, ]+\)|\{[\d, ]+\}"
_FIELD = re.compile(rf"(?<![\w.])(?P<root>[A-Za-z]\w*)(?P<steps>(?:{_STEP})*)\.(?P<start>\w*)$")
_NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*$")
_IN_QUOTES = re.compile(r"""^(?:[^'"]|(?<=[\w)\]}])'|'[^']*'|"[^"]*")*(?<![\w)\]}])['"]([^'"]*)$""")
_AFTER_FILE_COMMAND = re.compile(r"(?:^|[;,])\s*(?:load|save|cd|run|addpath|dir|ls|type)\s+(\S*)$")


class Completions(NamedTuple):
    """Words, any of which could replace the last `typed` characters."""

    typed: int
    words: list[str]


def completions(session: Session, before_cursor: str) -> Completions:
    line = before_cursor.rpartition("\n")[2][-200:]
    with session.active():
        if file := _IN_QUOTES.search(line) or _AFTER_FILE_COMMAND.search(line):
            return Completions(len(file[1]), sorted(glob.glob(glob.escape(file[1]) + "*")))
        if path := _FIELD.search(line):
            names = _fields(_followed(session.variables.get(path["root"]), path["steps"]))
            start = path["start"].lower()
            return Completions(len(start), [n for n in names if n.lower().startswith(start)])
        if not (name := _NAME.search(line)):
            return Completions(0, [])
        session.path.rehash()
        groups = (
            session.variables,
            [*session.base._scope.functions, *session.path.names()],
            [*FUNCTIONS, *_KEYWORDS],
        )
        words = (word for group in groups for word in sorted(group) if word.startswith(name[0]))
        return Completions(len(name[0]), list(dict.fromkeys(words)))


def _fields(value: Any) -> list[str]:
    if isinstance(value, Opaque):
        return list(getattr(type(value), "_names", lambda _: ())(value))
    return list(value._data.dtype.names or ()) if isinstance(value, Value) else []


def _followed(value: Any, steps: str) -> Any:
    """Return what fields and plain subscripts lead to, or None."""
    try:
        for step in re.findall(_STEP, steps):
            if step[0] == "." and step[1:].lower() in map(str.lower, _fields(value)):
                value = field(value, step[1:])
            elif step[0] != "." and isinstance(value, Value):
                key = tuple(map(int, re.findall(r"\d+", step)))
                value = own((own(value).at if step[0] == "{" else value)[key])  # type: ignore[index]
            else:
                return None
    except ToolboxError:
        return None
    return value
