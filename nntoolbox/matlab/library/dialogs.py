"""Questions for the user. MATLAB's dialog boxes ask at the terminal, as ``input`` does."""

import glob
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.library.commands import disp
from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.values.array import EMPTY, cell_of, wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, kind_of, nd, text, texts
from nntoolbox.matlab.values.joining import matrix
from nntoolbox.options import Text

_CANCELLED = 0, 0, 0  # as MATLAB's file dialogs give it


def _ask(question: str) -> str:
    try:
        return input(question)
    except EOFError:
        raise MatlabError("The script asks for input, and there is none to read.") from None


def _retry(reason: str) -> None:
    """Let a person answer again. Answers from a file would all shift by one line."""
    if not sys.stdin.isatty():
        raise MatlabError(reason)
    print(reason, file=sys.stderr)


@builtin()
def input_(prompt: Any = "", as_text: Literal["s"] | None = None) -> Any:
    """Ask for a value, which may be any expression. With 's', give the answer as text."""
    while True:
        answer = _ask(unescaped(text(prompt)))
        if as_text or not answer.strip():
            return answer if as_text else EMPTY
        try:
            return current().evaluate(answer, current().workspace)
        except ToolboxError as error:
            _retry(str(error))


def _choices(title: str, items: Sequence[str], several: bool = False) -> list[int]:
    """Return the numbers from 1 of the items that are chosen by number or by name, or none."""
    print(f"{title}\n" + "".join(f"  {k}) {item}\n" for k, item in enumerate(items, 1)), end="")
    numbers = {item.lower(): k for k, item in enumerate(items, 1)}
    numbers |= {str(k): k for k in range(1, len(items) + 1)}
    while True:
        answer = _ask("Choose: ").strip().lower()
        words = answer.replace(",", " ").split() if several and answer not in numbers else [answer]
        if all(word in numbers for word in words if word):
            return [numbers[word] for word in words if word]
        _retry(f"{answer!r} is none of the choices. Type a number from 1 to {len(items)}.")


@builtin()
def menu(title: Any, first: Any, *others: Any) -> float:
    """Ask for one of several choices, and give its number, or 0 for no answer."""
    items = [item for given in (first, *others) for item in texts(given)]
    return next(iter(_choices("\n".join(texts(title)), items)), 0)


@builtin()
def questdlg(question: Any, title: Any = "", *buttons: Any) -> str:
    """Ask a question, and give the text of the answer. The last argument is the default."""
    if len(buttons) > 4:
        raise MatlabError("questdlg takes at most three answers and a default.")
    *given, last = buttons or [wrap("Yes")]
    default = text(last.Default if kind_of(last) == "V" else last)
    items = [*map(text, given)] if len(given) > 1 else ["Yes", "No", "Cancel"]
    chosen = _choices("\n".join([*texts(question)]) + f" [{default}]", items)
    return items[chosen[0] - 1] if chosen else default


@builtin(refuses="InitialValue")
def listdlg(
    *,
    ListString: Any,
    PromptString: Any = "Choose:",
    SelectionMode: Literal["multiple", "single"] = "multiple",
    Name: Any = "",
    ListSize: Any = None,
    OKString: Any = "",
    CancelString: Any = "",
) -> tuple[Any, bool]:
    """Ask for items of a list, and give their numbers and whether any was chosen."""
    chosen = _choices(
        "\n".join(texts(PromptString)), texts(ListString), SelectionMode == "multiple"
    )
    return matrix(chosen) if chosen else EMPTY, bool(chosen)


@builtin()
def inputdlg(
    questions: Any, title: Any = "", size: Any = 1, defaults: Any = None, style: Any = None
) -> Any:
    """Ask several questions, and give a cell of the answers as text."""
    if text(title):
        print(text(title))
    given = iter(texts(defaults) if defaults is not None and nd(defaults).size else [])
    asked = [(question, next(given, "")) for question in texts(questions)]
    answers = [
        _ask(f"{question}{f' [{usual}]' if usual else ''} ") or usual for question, usual in asked
    ]
    return cell_of(answers, (-1, 1))


def _patterns(filters: Any) -> list[str]:
    lists = texts(nd(filters)[:, :1]) if kind_of(filters) == "O" else [text(filters)]
    return [pattern for listed in lists for pattern in listed.split(";") if pattern]


def _name_and_folder(path: Path) -> tuple[str, str, float]:
    return path.name, str(path.absolute().parent) + os.sep, 1


@builtin()
def uigetfile(
    filters: Text = "*",
    title: Text = "",
    start: Text = "",
    *,
    MultiSelect: Literal["on", "off"] = "off",
) -> tuple[Any, Any, float]:
    """Ask for a file that exists: [name, folder] = uigetfile('*.xlsx'). No answer gives 0."""
    files = sorted(
        {file for p in _patterns(filters) or ["*"] for file in glob.glob(p) if os.path.isfile(file)}
    )
    print(
        text(title) or "Select a file", *(f"  {k}) {f}" for k, f in enumerate(files, 1)), sep="\n"
    )
    by_number = {str(k): file for k, file in enumerate(files, 1)}
    several = ", with ; between several" if MultiSelect == "on" else ""
    while answer := _ask(f"Number or name{several}: ").strip():
        words = [word.strip().strip("\"'") for word in (answer.split(";") if several else [answer])]
        paths = [
            Path(word if os.path.isfile(word) else by_number.get(word, word)).expanduser()
            for word in words
        ]
        if missing := [path for path in paths if not path.is_file()]:
            _retry(f"There is no file '{missing[0]}'.")
        elif len({path.absolute().parent for path in paths}) > 1:
            _retry("The files must be in one folder.")
        else:
            name, *rest = _name_and_folder(paths[0])
            return cell_of([path.name for path in paths]) if paths[1:] else name, *rest  # type: ignore[return-value]
    return _CANCELLED


@builtin()
def uiputfile(filters: Any = "*", title: Any = "", name: Any = "") -> tuple[Any, Any, float]:
    """Ask for a file to write: [name, folder] = uiputfile('*.mat'). No answer gives 0."""
    first = next(iter(_patterns(filters)), "*")
    usual, extension = (
        text(name) or ("" if "*" in first else first),
        Path(first).suffix.replace(".*", ""),
    )
    while (
        answer := _ask(f"{text(title) or 'Save as'}{f' [{usual}]' if usual else ''}: ").strip()
        or usual
    ):
        path = Path(answer.strip("\"'")).expanduser()
        path = path if path.suffix else path.with_name(path.name + extension)
        if not path.exists() or _ask(f"Replace '{path}'? [y/N] ").strip().lower().startswith("y"):
            return _name_and_folder(path)
        usual = ""
    return _CANCELLED


@builtin()
def uigetdir(start: Any = "", title: Any = "") -> Any:
    """Ask for a folder. No answer gives 0."""
    while answer := _ask(f"{text(title) or 'Select a folder'}: ").strip().strip("\"'"):
        if (folder := Path(answer).expanduser()).is_dir():
            return str(folder.resolve())
        _retry(f"There is no folder '{folder}'.")
    return 0


@builtin(Gives.NOTHING, also="warndlg errordlg helpdlg")
def msgbox(message: Any, title: Any = "", icon: Any = "", style: Any = "") -> float:
    """Print a message that MATLAB would show in a box."""
    disp(message if is_text(message) else "\n".join(texts(message)))
    return 0
