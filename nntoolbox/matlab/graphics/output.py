"""The commands that show figures, and save them as pictures."""

import io
import re
import sys
from pathlib import Path
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.graphics import fig_files
from nntoolbox.matlab.graphics.current import current_axes, current_figure, graphic_of
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.graphics.geometry import PIXELS_PER_INCH
from nntoolbox.matlab.graphics.objects import AXES_KINDS, Graphic
from nntoolbox.matlab.graphics.pictures import USUAL_DPI, picture, save_picture
from nntoolbox.matlab.graphics.property_types import colour
from nntoolbox.matlab.library.folders import changed, path_of
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import EMPTY, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, kind_of, number, text
from nntoolbox.options import Word, choose
from nntoolbox.state import owned

# Each format, and then its usual extension and its other names.
_FORMATS = {
    "png": "png", "jpeg": "jpg jpeg", "tiff": "tif tiff tiffn", "bmp": "bmp bmp16m", "pdf": "pdf",
    "eps": "eps epsc eps2 epsc2", "ps": "ps psc ps2 psc2", "svg": "svg",
}  # fmt: skip
_FORMAT_OF = {name: kind for kind, names in _FORMATS.items() for name in names.split()}
# These choose how MATLAB draws, or the paper round the picture.
_PRINT_FLAGS = "painters vector opengl image zbuffer noui loose tiff bestfit fillpage"


@builtin(Gives.NOTHING)
def drawnow(
    *,
    limitrate: Word[bool] = False,
    nocallbacks: Word[bool] = False,
    update: Word[bool] = False,
    expose: Word[bool] = False,
) -> None:
    """Bring the windows on the screen up to date, a few times a second at most."""
    owned(Figures).animate()


@builtin(Gives.NOTHING)
def refresh(handle: Any = None) -> None:
    """Bring the windows on the screen up to date now."""
    if handle is not None:
        graphic_of(handle, "figure")
    owned(Figures).refresh()


class _Pausing:
    state = "on"


@builtin(Gives.NOTHING)
def pause(seconds: Any = None) -> str:
    """Wait for some seconds or for Enter, but only if someone is at the terminal."""
    figures, pausing = owned(Figures), owned(_Pausing)
    before = pausing.state
    if is_text(seconds):
        pausing.state = choose("pause", text(seconds), ["on", "off", "query"]).replace(
            "query", before
        )
    elif seconds is not None and not number(seconds) >= 0:
        raise MatlabError("pause needs a number of seconds that is not negative.")
    elif before == "on" and not figures.folder and sys.stdin and sys.stdin.isatty():
        if seconds is None or number(seconds) == np.inf:
            figures.refresh()
            input("Paused. Press Enter to go on.")
        else:
            figures.refresh() if number(seconds) > 0.2 else figures.animate()
            figures.process_events(number(seconds))
    return before


@builtin(Gives.NOTHING)
def waitforbuttonpress() -> float:
    """Wait for Enter, but only if someone is at the terminal."""
    pause()
    return 1.0


def _destination(name: Any, form: str = "") -> tuple[Path, str]:
    """Return the file and its format. As in MATLAB, a name gets an extension if it has no dot."""
    path = Path(path_of(name)).expanduser()
    if not path.name:
        raise MatlabError("A picture needs the name of a file.")
    given = (form or path.suffix[1:]).lower()
    if not (kind := _FORMAT_OF.get(re.sub(r"(?<=^jpeg)\d+", "", given))):
        known = ", ".join(names.split()[0] for names in _FORMATS.values())
        problem = f"cannot be saved as '{given}'" if given else "needs a format"
        raise UnsupportedError(f"The picture '{path}' {problem}. The formats are: {known}.")
    return path if path.suffix else path.with_suffix("." + _FORMATS[kind].split()[0]), kind


def _export(shown: Graphic, name: Any, form: str = "", dpi: float = USUAL_DPI, **more: Any) -> None:
    path, kind = _destination(name, form)
    if quality := form.lower().removeprefix("jpeg") if kind == "jpeg" else "":
        more["pil_kwargs"] = {"quality": int(quality)} if quality.isdigit() else {}
    save_picture(shown, path, kind, dpi, **more)
    changed(path)


@builtin(Gives.NOTHING)
def saveas(handle: Any, name: str, form: str = "") -> None:
    """Save a figure: saveas(gcf, 'errors.png'), or saveas(gcf, 'errors', 'pdf')."""
    window = graphic_of(handle).window
    if window.kind != "figure":
        raise MatlabError("saveas needs the handle of a figure.")
    if (form or Path(path_of(name)).suffix[1:] or "fig").lower() == "fig":
        fig_files.savefig(window.handle, name)
    else:
        _export(window, name, form)


@builtin(Gives.NOTHING)
def print_(*arguments: Any) -> None:
    """Save a figure as a picture: print('-f2', '-dpng', '-r600', 'errors')."""
    window, names, form, dpi = None, [], "", float(USUAL_DPI)
    for argument in arguments:
        if not is_text(argument):
            window = graphic_of(argument, "figure")
        elif not (word := text(argument)).startswith("-"):
            names.append(word)
        elif found := re.fullmatch(r"-f(\d+)", word):
            window = graphic_of(float(found[1]), "figure")
        elif found := re.fullmatch(r"-r(\d+\.?\d*)", word):
            dpi = float(found[1]) or PIXELS_PER_INCH
        elif word.startswith("-d"):
            form = word[2:]
        elif word != "-f":
            flags = [f"-{flag}" for flag in _PRINT_FLAGS.split()]
            choose("print", word, flags, ["-append", "-clipboard", "-cmyk", "-RGBImage"])
    if len(names) != 1:
        raise MatlabError("print needs the name of one file. It has no printer and no clipboard.")
    _export(window or current_figure(), names[0], form, dpi)


@builtin(Gives.NOTHING, refuses="Append Width Height Units Padding PreserveAspectRatio gray cmyk")
def exportgraphics(
    handle: Any,
    name: str,
    *,
    Resolution: float = USUAL_DPI,
    ContentType: Literal["auto", "vector", "image"] = "auto",
    BackgroundColor: Any = "white",
    Colorspace: Literal["rgb"] = "rgb",
) -> None:
    """Save a figure or some axes, cropped: exportgraphics(gca, 'a.png', 'Resolution', 300)."""
    shown = graphic_of(handle, "figure", "tiledlayout", *AXES_KINDS).main
    shade = colour(also="none current").read(BackgroundColor)
    if shade is None or not Resolution > 0:
        raise MatlabError(
            "exportgraphics needs a positive Resolution, and a colour as BackgroundColor."
        )
    behind = shade.replace("current", "auto") if isinstance(shade, str) else tuple(shade)
    _export(shown, name, "", Resolution, bbox_inches="tight", pad_inches=0.03, facecolor=behind)


@builtin()
def getframe(handle: Any = None) -> Any:
    """Return the pixels of the current axes, or of a figure, in the field cdata of a struct."""
    from matplotlib.image import imread

    shown = current_axes() if handle is None else graphic_of(handle, "figure", *AXES_KINDS).main
    pixels = imread(io.BytesIO(picture(shown, "png", PIXELS_PER_INCH)))[..., :3]
    return struct_of({"cdata": np.rint(255 * pixels).astype(np.uint8), "colormap": EMPTY})


@builtin()
def frame2im(frame: Any) -> tuple[Any, Any]:
    """Return the pixels and the colour map of a frame from getframe."""
    if kind_of(frame) != "V":
        raise MatlabError("frame2im needs a frame from getframe.")
    return frame.cdata, frame.colormap
