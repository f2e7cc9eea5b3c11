"""``help`` and ``which``: what a name is, and what it does."""

import inspect
import re
import textwrap

from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.runtime.code_files import CodeFile
from nntoolbox.matlab.runtime.refusals import refusal, unrecognized
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.syntax.sources import Source, source_text
from nntoolbox.matlab.values.names import to_attribute

_WELCOME = """\
Type MATLAB commands, or the name of a script to run it.

  help newff     what a function does
  lookfor train  the functions whose first line of help has a word
  who, whos      your variables
  exit           leave
"""


def _plain(docstring: str) -> str:
    """Drop a docstring's markup and examples, and write outputs and positions as MATLAB does."""
    words = re.split(r"\n+Examples\n-+\n", inspect.cleandoc(docstring))[0]
    words = re.sub(r"(?m)^nargout\n(    .*\n?)+", "", words)
    words = re.sub(r"`(\w+(?:, \w+)+) = (?=\w+\()", r"`[\1] = ", words)
    words = re.sub(r"((?:positions|`indices`)[^.]* count(?:ed)? from) 0", r"\1 1", words)
    return re.sub(r"\n-{3,}", ":", words).replace("`", "").replace('"', "'").rstrip()


def help_text(name: str) -> str:
    """Return what ``help name`` prints."""
    session = current()
    ws, name = session.workspace, name.removesuffix(".m")
    if found := ws._scope.own_function(name, ws):
        if isinstance(found, CodeFile):
            words = Source.of(source_text(found.path, session.encoding), found.path).help
        else:
            words = inspect.getdoc(found) or ""
        return words or f"{name} has no help comments."
    if name in FUNCTIONS:
        return f" {name}\n\n" + textwrap.indent(_plain(FUNCTIONS[name].call.__doc__ or ""), "    ")
    return f"{reason}." if (reason := refusal(name)) else unrecognized(name, session.path.names())


@builtin(Gives.NOTHING, also="doc")
def help_(name: str = "", *, nargout: int) -> str:
    """Show what a function does. For a file of yours, that is its first comments."""
    words = help_text(name) if name else _WELCOME
    if not nargout:
        print(words + "\n")
    return words


@builtin(Gives.NOTHING)
def lookfor(word: str) -> None:
    """List the functions that have a word in their name or in the first line of their help."""
    for name in sorted(FUNCTIONS, key=str.lower):
        line = f"{name:<20} {_plain(FUNCTIONS[name].call.__doc__ or '').partition(chr(10))[0]}"
        if word.lower() in line.lower():
            print(line)


@builtin(Gives.NOTHING, refuses="-all")
def which(name: str, *, nargout: int) -> str:
    """Say what a name is: a variable, a file of yours, or a built-in function."""
    ws, stem = current().workspace, name.removesuffix(".m")
    current().path.rehash()
    if to_attribute(name) in vars(ws):
        answer, said = "variable", f"{name} is a variable."
    elif found := ws._scope.own_function(stem, ws):
        answer = said = str(found.path if isinstance(found, CodeFile) else ws._scope.file or "")
    elif name in FUNCTIONS:
        answer = said = f"built-in ({FUNCTIONS[name].group})"
    else:
        files = (folder / name for folder in current().path.searched())
        answer = next((str(file) for file in files if file.is_file()), "")
        said = answer or f"'{name}' not found."
    if not nargout:
        print(said)
    return answer


@builtin(Gives.NOTHING)
def ver() -> None:
    """Show the version of nntoolbox, and the MATLAB release that it follows."""
    from nntoolbox import __version__, releases

    print(f"nntoolbox {__version__}, following MATLAB {releases.current().name}")
