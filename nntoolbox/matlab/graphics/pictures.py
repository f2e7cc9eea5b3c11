"""A figure as the contents of a picture file."""

import io
from pathlib import Path
from typing import Any

from nntoolbox.errors import TooBigError
from nntoolbox.files.atomic import replacing
from nntoolbox.matlab.graphics import rendering
from nntoolbox.matlab.graphics.objects import Graphic

USUAL_DPI = 150
_MOST_PIXELS = 250_000_000
_VECTOR_FORMATS = ("pdf", "eps", "ps", "svg")


def picture(shown: Graphic, kind: str = "png", dpi: float = USUAL_DPI, **options: Any) -> bytes:
    """Draw a figure, or one of its axes. The options are those of Matplotlib's ``savefig``."""
    from matplotlib.figure import Figure

    contents = io.BytesIO()
    with rendering.drawing(shown.window):
        rendering.draw(shown, figure := Figure(dpi=dpi), on_paper=True)
        width, height = figure.get_size_inches() * dpi
        if kind not in _VECTOR_FORMATS and width * height > _MOST_PIXELS:
            raise TooBigError(
                f"{width:.0f}×{height:.0f} pixels are too many. Lower the resolution."
            )
        # Older Matplotlib would cut 199.999... pixels down to 199.
        figure.set_size_inches((width + 1e-6) / dpi, (height + 1e-6) / dpi)
        if kind == "tiff":
            options["pil_kwargs"] = {"compression": "tiff_lzw"}
        figure.savefig(contents, format="png" if kind == "bmp" else kind, dpi=dpi, **options)
    if kind == "bmp":  # which Matplotlib does not write
        from PIL import Image

        Image.open(contents).convert("RGB").save(contents := io.BytesIO(), kind, dpi=(dpi, dpi))
    return contents.getvalue()


def save_picture(shown: Graphic, path: Path, *form: Any, **options: Any) -> None:
    contents = picture(shown, *form, **options)
    with replacing(path) as file:
        file.write(contents)
