"""Names that mean something only where they are written, and names that we refuse."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from nntoolbox.errors import suggestion
from nntoolbox.matlab import FUNCTIONS
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, literal_words
from nntoolbox.porter.code import Code, call, quoted

if TYPE_CHECKING:
    from nntoolbox.porter.expressions import Expressions

CONSTANTS = {
    "pi": "pi", "Inf": "Inf", "inf": "Inf", "NaN": "NaN", "nan": "NaN",
    "true": "True", "false": "False", "i": "1j", "j": "1j",
}  # fmt: skip

REFUSED = {
    "scripts cannot start programs": "system dos unix winopen perl",
    "code in text is not run": "eval evalc evalin assignin inline",
    "windows and dialogs are not supported": (
        "uigetfile uigetdir uiopen uiputfile uicontrol uimenu uitable inputdlg questdlg listdlg "
        "keyboard menu "
        "ginput gui_mainfcn guidata guide nntool nnstart nftool nprtool ntstool nctool"
    ),
    "image analysis is not supported": (
        "imbinarize bwlabel imerode imdilate regionprops strel edge imcrop imrotate"
    ),
    "MathWorks' sample data are not included": "prprob",
    "Simulink is not supported": "gensim simset",
    "other toolboxes are not supported": (
        "ga gaoptimset gaplotbestf gaplotbestindiv gplotmatrix cvpartition kmeans "
        "optimoptions initializega particleswarm fmincon fitcknn fitcnb fitcsvm "
        "fitrsvm svmtrain svmpredict mnrfit crtbp bs2rv syms sym"
    ),
}
_REASON = {name: reason for reason, names in REFUSED.items() for name in names.split()}


def why_not(name: str) -> str:
    if name in _REASON:
        return f"{name}: {_REASON[name]}"
    hint = suggestion(name, [known for known in FUNCTIONS if known.lower() == name.lower()])
    return f"{name} is not defined, or not supported{'.' * bool(hint)}{hint}"


def _count(writer: "Expressions", name: str, arguments: list[Node]) -> Code | None:
    return Code(name) if writer.scope.function and not arguments else None


def _check_count(writer: "Expressions", name: str, arguments: list[Node]) -> Code | None:
    if not writer.scope.function:
        return None
    checked = call(writer.module.builtin("nargchk"), *map(writer.value, arguments), "nargin")
    return writer.runtime("error", checked)


def _exist(writer: "Expressions", name: str, arguments: list[Node]) -> Code | None:
    if not arguments or literal_words(arguments[1:]) not in ([], ["var"]):
        return None
    function, word = writer.scope.function, getattr(arguments[0], "value", None)
    if function and word in function.parameters:
        return writer.runtime("double", f"nargin > {function.parameters.index(word)}")
    if word in writer.scope.shared:
        return writer.runtime("double", "1")
    return writer.runtime("exist", *map(writer.argument, arguments), "workspace=locals()")


def _save(writer: "Expressions", name: str, arguments: list[Node]) -> Code:
    """Pass the variables by name where the script names them, or else all of them."""
    words = literal_words(arguments[1:]) or []
    listed = list(dict.fromkeys(word for word in words if not word.startswith("-")))
    scope = writer.scope
    if (
        listed
        and "-struct" not in words
        and all(w in scope.variables and writer.variable(w) == w for w in listed)
    ):
        rest = [quoted(word) for word in words if word.startswith("-")]
        return writer.runtime(
            name, writer.argument(arguments[0]), *rest, *(f"{w}={w}" for w in listed)
        )
    shared = [f"{writer.module.variable(n)}={writer.variable(n)}" for n in scope.shared]
    return writer.runtime(
        name, *map(writer.argument, arguments), "**" + call("variables", "locals()", *shared)
    )


def _table(writer: "Expressions", name: str, arguments: list[Node]) -> Code:
    """A table's columns are named after the variables that are given."""
    names = [x.id if isinstance(x, Name) else f"Var{k}" for k, x in enumerate(arguments, 1)]
    listed = f"names=[{', '.join(map(quoted, names))}]"
    return writer.runtime(name, *map(writer.argument, arguments), listed)


def _display(writer: "Expressions", name: str, arguments: list[Node]) -> Code | None:
    match arguments:
        case [Name(variable, "variable")]:
            return call("show", quoted(variable), writer.variable(variable))
    return None


def _who(writer: "Expressions", name: str, arguments: list[Node]) -> Code:
    return writer.runtime(name, *map(writer.argument, arguments), "workspace=locals()")


def _file_name(writer: "Expressions", name: str, arguments: list[Node]) -> Code:
    stem = quoted(writer.place.file.stem)
    return (
        writer.runtime("fullfile", writer.runtime("pwd"), stem)
        if arguments
        else writer.runtime("char", stem)
    )


_WRITERS: dict[str, Callable[["Expressions", str, list[Node]], Code | None]] = {
    "nargin": _count,
    "nargout": _count,
    "narginchk": _check_count,
    "exist": _exist,
    "save": _save,
    "table": _table,
    "display": _display,
    "who": _who,
    "whos": _who,
    "mfilename": _file_name,
}
NAMES = frozenset({*CONSTANTS, *_WRITERS, "clear", "clearvars"})


def written(writer: "Expressions", name: str, arguments: list[Node]) -> Code | None:
    """Return the Python for a call that is not an ordinary one, or None."""
    if name in CONSTANTS and not arguments:
        writer.module.builtin(CONSTANTS[name])
        return Code(CONSTANTS[name])
    if name in ("Inf", "NaN"):
        return writer.runtime(name.lower(), *map(writer.argument, arguments))
    return _WRITERS[name](writer, name, arguments) if name in _WRITERS else None


_NETWORK_SETTING = re.compile(
    r"\.\w+|\.\w+param\.\w+|\.(input|output)\.\w+|\.(iw|lw|b)\{\}"
    r"|\.(layers|inputs|outputs|biases|inputweights|layerweights)\{\}\.\w+"
)


def is_network_setting(target: Node) -> bool:
    """Whether a network's own attributes carry this assignment back to it."""
    path = ""
    while isinstance(target, tree.Index | tree.Field):
        if isinstance(target, tree.Index):
            path = ("{}" if target.braces and not tree.is_comma_list(target) else "()") + path
        else:
            path = f".{target.name if isinstance(target.name, str) else '?'}{path}"
        target = target.base
    return isinstance(target, Name) and bool(_NETWORK_SETTING.fullmatch(path.lower()))
