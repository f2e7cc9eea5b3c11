"""The commands that show and save figures."""

import sys
from typing import Any

from nntoolbox.errors import warn
from nntoolbox.files.source import as_path
from nntoolbox.matlab.graphics.current import current_figure, graphics_of
from nntoolbox.matlab.graphics.figures import Figures, save
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.library.folders import path_of
from nntoolbox.matlab.runtime.registry import Gives, builtin
from nntoolbox.matlab.values.dtypes import is_text, number, text
from nntoolbox.state import owned

_FORMATS = {"jpeg": "jpg", "tiff": "tif", "epsc": "eps", "epsc2": "eps"}
_WRITABLE = ("png", "jpg", "tif", "pdf", "eps", "svg")


@builtin(Gives.NOTHING, also="refresh")
def drawnow(*_: Any) -> None:
    """Bring the windows on the screen up to date, a few times a second at most."""
    owned(Figures).animate()


@builtin(Gives.NOTHING, also="waitforbuttonpress")
def pause(seconds: Any = None) -> None:
    """Wait for some seconds or for Enter, but only if someone is at the terminal."""
    figures = owned(Figures)
    if is_text(seconds) or figures.folder or not sys.stdin.isatty():
        return
    figures.refresh()
    if seconds is None:
        input("Paused. Press Enter to go on.")
    else:
        figures.process_events(number(seconds))


def _export(window: Graphic, name: str, kind: str = "") -> None:
    path = as_path(path_of(name), "." + (_FORMATS.get(kind, kind) or "fig"))
    suffix = path.suffix[1:].lower()
    if _FORMATS.get(suffix, suffix) not in _WRITABLE:
        path = path.with_suffix(".png")
        warn(f"A figure cannot be saved as .{suffix}, so it is saved as {path}.")
    while window.parent and window.kind != "figure":
        window = window.parent
    save(window, path)


@builtin(Gives.NOTHING)
def saveas(handle: Any, name: Any, kind: Any = "") -> None:
    _export(graphics_of(handle)[0], text(name), text(kind))


@builtin(Gives.NOTHING, also="hgsave")
def exportgraphics(handle: Any, name: Any, *_: Any) -> None:
    saveas(handle, name)


@builtin(Gives.NOTHING, also="savefig")
def print_(*arguments: Any) -> None:
    windows = [graphics_of(x)[0] for x in arguments if not is_text(x)] or [current_figure()]
    words = [text(x) for x in arguments if is_text(x)]
    kind = next((word[2:] for word in words if word.startswith("-d")), "")
    for name in (word for word in words if not word.startswith("-")):
        _export(windows[0], name, kind)
