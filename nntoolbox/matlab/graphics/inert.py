"""Commands that serve the mouse or light a surface. They cannot change what a picture says."""

from typing import Any

from nntoolbox.matlab.graphics.access import configured
from nntoolbox.matlab.graphics.current import graphic_of, lookup, root
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, kind_of, text
from nntoolbox.options import choose

NO_EFFECT = (
    "camlight datacursormode light lighting material movegui movie orient pan rotate3d shg "
    "waitbar zoom"
)


def _check(function: str, arguments: tuple[Any, ...], words: str, numbers: int = 0) -> None:
    """Allow a handle, and then words of a list, or so many numbers."""
    rest = arguments[1:] if len(arguments) > 1 and lookup(arguments[0]) else arguments
    for word in filter(is_text, rest):
        choose(function, text(word), words.split())
    if sum(not is_text(x) and not (len(rest) == 1 and lookup(x)) for x in rest) > numbers or len(
        rest
    ) > max(numbers, 2):
        raise MatlabError(f"{function} takes only one of: {', '.join(words.split())}.")


def _undrawn() -> Any:
    return root().part(f"undrawn {next(root().serials)}", "undrawn")


@builtin(Gives.NOTHING)
def zoom(*arguments: Any) -> None:
    """Has no effect: the window's toolbar zooms. To zoom by a factor, set xlim and ylim."""
    if arguments and not is_text(arguments[-1]):
        raise MatlabError("zoom by a factor is not supported. Use xlim and ylim.")
    _check("zoom", arguments, "on off xon yon out reset")


@builtin(Gives.NOTHING)
def pan(*arguments: Any) -> None:
    """Has no effect: the window's toolbar pans."""
    _check("pan", arguments, "on off xon yon")


@builtin(Gives.NOTHING)
def rotate3d(*arguments: Any) -> None:
    """Has no effect: the mouse always turns a solid plot."""
    _check("rotate3d", arguments, "on off")


@builtin(Gives.NOTHING)
def datacursormode(*arguments: Any) -> None:
    """Has no effect: the window's toolbar shows the point under the mouse."""
    _check("datacursormode", arguments, "on off toggle")


@builtin(Gives.NOTHING)
def movegui(*arguments: Any) -> None:
    """Has no effect: the system places the windows."""
    places = "center onscreen north south east west northeast northwest southeast southwest"
    _check("movegui", arguments, places, numbers=1)


@builtin(Gives.NOTHING)
def orient(*arguments: Any) -> None:
    """Has no effect: a page has the size of its figure."""
    _check("orient", arguments, "portrait landscape tall")


@builtin(Gives.NOTHING)
def shg() -> None:
    """Has no effect: the figures are shown at drawnow, and when the script ends."""


@builtin(Gives.NOTHING)
def movie(frames: Any, times: float = 1, rate: float = 12) -> None:
    """Has no effect: frames are not played again."""
    if kind_of(frames) != "V":
        raise MatlabError("movie needs frames from getframe.")


@builtin(Gives.NOTHING)
def lighting(*arguments: Any) -> None:
    """Has no effect: surfaces are not lit."""
    _check("lighting", arguments, "flat gouraud phong none")


@builtin(Gives.NOTHING)
def material(*arguments: Any) -> None:
    """Has no effect: surfaces are not lit."""
    _check("material", arguments, "shiny dull metal default", numbers=1)


@builtin(Gives.NOTHING)
def camlight(*arguments: Any) -> float:
    """Has no effect: surfaces are not lit."""
    _check("camlight", arguments, "headlight right left local infinite", numbers=2)
    return float(_undrawn().handle)


@builtin(Gives.NOTHING)
def light(*pairs: Any) -> float:
    """Has no effect: surfaces are not lit."""
    return configured(_undrawn(), pairs).handle


@builtin(Gives.NOTHING)
def waitbar(share: float, *rest: Any) -> float:
    """Has no effect, but gives a handle that can be updated and closed."""
    if rest and not is_text(rest[0]):
        if len(rest) > 2:
            raise MatlabError("Too many inputs: waitbar takes a share, its handle and a message.")
        return graphic_of(rest[0], "undrawn").handle
    if not rest and (earlier := [*root().parts.values()]):
        return earlier[-1].handle
    return configured(_undrawn(), rest[1:]).handle
