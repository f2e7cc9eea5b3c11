"""A session's figures, and where they go: to windows, to files or to a notebook."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.graphics import geometry, rendering
from nntoolbox.matlab.graphics.objects import Graphic, Root
from nntoolbox.matlab.graphics.pictures import picture, save_picture
from nntoolbox.matlab.values.bases import MatlabError

_SECONDS_BETWEEN_FRAMES = 0.25
_SECONDS_BETWEEN_EVENTS = 0.01
_NOTEBOOK_DPI = 110


def _has_no_display() -> bool:
    """Tell it without Matplotlib where that is plain, as its import outlasts most scripts."""
    if "matplotlib" in sys.modules:
        return False
    if backend := os.environ.get("MPLBACKEND"):
        return backend.lower() == "agg"
    return sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}


class Figures:
    """The open figures of one session. Get it with ``owned(Figures)``.

    Attributes
    ----------
    folder
        Where `finish` saves the figures, in place of a screen.
    """

    def __init__(self) -> None:
        self.root = Root()
        self.folder: Path | None = None
        self._on_screen: dict[Graphic, Any] = {}  # Matplotlib's figure for each of ours
        self._drawn: dict[Graphic, int] = {}  # the revision that was last shown
        self._next_frame = 0.0

    def finish(self) -> None:
        """End a script: save its figures, or show them until they are closed, and forget them."""
        if not self.root.children:
            return
        try:
            if self.folder:
                self._for_each(self.root.children, self._save_in_folder)
            elif not self._visible():
                return
            elif pyplot := self._pyplot():
                try:
                    self._update_windows()
                finally:
                    pyplot.show()
            else:
                advice = "To save them, use nntoolbox run script.m --figures DIR."
                print(f"There is no screen for the figures. {advice}", file=sys.stderr)
        finally:
            self._forget()

    def refresh(self) -> None:
        """Bring the windows up to date without waiting. A window that was closed is deleted."""
        if not (self.root.children or self._on_screen):
            return
        if (pyplot := self._pyplot()) and "inline" not in pyplot.get_backend():
            self._update_windows()

    def animate(self) -> None:
        """Refresh, unless that was done a moment ago: a loop must not wait for every frame."""
        if time.monotonic() > self._next_frame:
            self.refresh()
            self._next_frame = time.monotonic() + _SECONDS_BETWEEN_FRAMES

    def process_events(self, seconds: float) -> None:
        """Wait, while the windows answer the mouse."""
        # Not Matplotlib's event loop, which under Tk never ends if its window is closed.
        end = time.monotonic() + seconds
        while True:
            self._answer_events()
            if (left := end - time.monotonic()) <= 0:
                return
            time.sleep(min(left, _SECONDS_BETWEEN_EVENTS) if self._on_screen else left)

    def changed_pictures(self) -> list[bytes]:
        """Return a PNG of each figure that has changed since the last call."""
        return [picture(window, dpi=_NOTEBOOK_DPI) for window in self._take_changed()]

    def close(self) -> None:
        """Close every figure, and save none."""
        self._forget()
        self.folder = None

    def _forget(self) -> None:
        self.root.clear()
        self.root.defaults.clear()
        self._drawn.clear()
        self._close_deleted()

    def _pyplot(self) -> Any:
        """Return pyplot if figures are to be seen on a screen, or else None."""
        if self.folder or _has_no_display():
            return None
        from matplotlib import pyplot

        return None if pyplot.get_backend().lower() == "agg" else pyplot

    def _visible(self) -> list[Graphic]:
        return [window for window in self.root.children if window.is_on("visible")]

    def _take_changed(self) -> list[Graphic]:
        before, self._drawn = self._drawn, {w: w.revision for w in self._visible()}
        changed = [window for window in self._drawn if before.get(window) != window.revision]
        return sorted(changed, key=lambda window: window.handle)

    @staticmethod
    def _for_each(windows: list[Graphic], action: Callable[[Graphic], None]) -> None:
        """A figure that fails does not cost the others."""
        faults = []
        for window in windows:
            try:
                action(window)
            except ToolboxError as error:
                faults.append(str(error))
        if faults:
            raise MatlabError("\n".join(faults))

    def _save_in_folder(self, window: Graphic) -> None:
        assert self.folder
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MatlabError(f"Cannot make '{self.folder}': {error.strerror}.") from error
        save_picture(window, self.folder / f"figure{window.handle:g}.png")

    def _update_windows(self) -> None:
        self._notice_closed()
        self._close_deleted()
        self._for_each(self._take_changed(), self._show)
        self._answer_events()

    def _answer_events(self) -> None:
        for figure in self._on_screen.values():
            if _is_open(figure):
                figure.canvas.flush_events()
        self._notice_closed()

    def _show(self, window: Graphic) -> None:
        from matplotlib import pyplot

        with rendering.drawing(window):
            if is_new := window not in self._on_screen:
                number = int(window.handle)  # unless another session or the host has that one
                chosen = geometry.chosen_inches(window, on_paper=False)
                inches = None if chosen is None else tuple(chosen)
                free = None if pyplot.fignum_exists(number) else number
                self._on_screen[window] = pyplot.figure(free, inches, geometry.PIXELS_PER_INCH)
            figure = self._on_screen[window]
            figure.clear()
            name = "".join(f": {name}" for name in window.lines("name") if name)
            figure.canvas.manager.set_window_title(f"Figure {window.handle:g}{name}")
            rendering.draw(window, figure)
            figure.canvas.draw()
            if is_new and figure.canvas.required_interactive_framework:
                figure.show()

    def _notice_closed(self) -> None:
        for window, figure in list(self._on_screen.items()):
            if not _is_open(figure):
                del self._on_screen[window]
                if window in self.root.children:
                    window.delete()

    def _close_deleted(self) -> None:
        for window in self._on_screen.keys() - self._visible():
            from matplotlib import pyplot

            pyplot.close(self._on_screen.pop(window))


def _is_open(figure: Any) -> bool:
    from matplotlib import pyplot

    return pyplot.fignum_exists(figure.number)
