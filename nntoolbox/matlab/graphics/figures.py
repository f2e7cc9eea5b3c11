"""Showing and saving figures."""

import contextlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nntoolbox.errors import warn
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import as_path
from nntoolbox.matlab.graphics import rendering
from nntoolbox.matlab.graphics.objects import ROOT, Graphic, current_figure, graphics_of
from nntoolbox.matlab.library.storage import path_of
from nntoolbox.matlab.runtime.registry import Gives, builtin
from nntoolbox.matlab.values.dtypes import is_text, number, text

_FORMATS = {"jpeg": "jpg", "tiff": "tif", "epsc": "eps", "epsc2": "eps"}
_WRITABLE = ("png", "jpg", "tif", "pdf", "eps", "svg")
_SECONDS_BETWEEN_FRAMES = 0.25


class _Screen:
    folder: Path | None = None  # where figures go in place of the screen
    next_frame = 0.0


_screen = _Screen()


def _pyplot() -> Any:
    """Return pyplot if figures are to be seen on a screen, or else None."""
    if _screen.folder:
        return None
    from matplotlib import pyplot

    return None if pyplot.get_backend().lower() == "agg" else pyplot


@contextlib.contextmanager
def _drawing(window: Graphic) -> Iterator[None]:
    """A figure is drawn long after its commands, and its fault must not cost the results."""
    try:
        with rendering.styled():
            yield
    except Exception as error:
        warn(f"Figure {window.handle:g} could not be drawn: {error}")


def _save(window: Graphic, path: Path) -> None:
    from matplotlib.figure import Figure

    with replacing(path) as file, _drawing(window):
        rendering.draw(window, figure := Figure(layout="constrained"))
        figure.savefig(file, format=path.suffix[1:], dpi=120)


def _show(pyplot: Any) -> None:
    for window in ROOT.children:
        with _drawing(window):
            figure = pyplot.figure(int(window.handle), layout="constrained", clear=True)
            rendering.draw(window, figure)
            figure.canvas.draw_idle()
    for closed in set(pyplot.get_fignums()) - {window.handle for window in ROOT.children}:
        pyplot.close(closed)


def finish() -> None:
    """Show or save the figures that a script leaves open."""
    if not ROOT.children:
        return
    if _screen.folder:
        _screen.folder.mkdir(parents=True, exist_ok=True)
        for window in ROOT.children:
            _save(window, _screen.folder / f"figure{window.handle:g}.png")
    elif pyplot := _pyplot():
        _show(pyplot)
        with rendering.styled():
            pyplot.show()
    else:
        print(
            "There is no screen for the figures. Use nntoolbox run --figures DIR.", file=sys.stderr
        )
    ROOT.clear()


@contextlib.contextmanager
def kept_in(folder: Path | None) -> Iterator[None]:
    """Run a script with no figure open, and with its figures saved in a folder if one is given."""
    _screen.folder = folder
    try:
        yield
    finally:
        _screen.folder = None
        ROOT.clear()


@builtin(Gives.NOTHING, also="refresh")
def drawnow(*_: Any) -> None:
    if ROOT.children and time.monotonic() > _screen.next_frame and (pyplot := _pyplot()):
        _show(pyplot)
        pyplot.pause(0.001)
        _screen.next_frame = time.monotonic() + _SECONDS_BETWEEN_FRAMES


@builtin(Gives.NOTHING, also="waitforbuttonpress")
def pause(seconds: Any = None) -> None:
    """MATLAB's ``pause``, which waits only if someone is at the terminal."""
    if is_text(seconds) or _screen.folder or not sys.stdin.isatty():
        return
    drawnow()
    if seconds is None:
        input("Paused. Press Enter to go on.")
    else:
        time.sleep(number(seconds))


def _export(window: Graphic, name: str, kind: str = "") -> None:
    path = as_path(path_of(name), "." + (_FORMATS.get(kind, kind) or "fig"))
    suffix = path.suffix[1:].lower()
    if _FORMATS.get(suffix, suffix) not in _WRITABLE:
        path = path.with_suffix(".png")
        warn(f"A figure cannot be saved as .{suffix}, so it is saved as {path}.")
    while window.parent and window.kind != "figure":
        window = window.parent
    _save(window, path)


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
