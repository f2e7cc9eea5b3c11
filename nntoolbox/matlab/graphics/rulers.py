"""Drawing a ruler of some axes: its scale, limits, ticks and their labels."""

import datetime
import math
import re
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics import lettering, measures
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.styles import colour
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.dtypes import Data, text
from nntoolbox.plots import canvas

_ROUND_STEPS = [1, 2, 5, 10]
_MOST_NAMED_BARS = 15
_LETTER_WIDTH = 0.62  # as a share of the font's size
_DATENUM_OF_1970 = 719529
_DAYS_IN_400_YEARS = 146097  # after which the calendar repeats
_DATE_FORMS = ((700, "yyyy"), (70, "mmm yyyy"), (2, "mm/dd"), (0.005, "HH:MM"), (0, "HH:MM:SS"))


def formatted(template: str, value: float) -> str:
    """Write a number as ``sprintf`` does. A comma among the flags groups the thousands."""
    plain = re.sub(r"%([-+ #0]*),", r"%\1", template)
    written = text(FUNCTIONS["sprintf"].call(plain, float(value)))
    if plain == template:
        return written
    return re.sub(r"(?<![.\d])\d{4,}", lambda digits: f"{int(digits[0]):,}", written)


def _font_size(axis: Any) -> float:
    return axis.get_major_ticks(1)[0].label1.get_fontsize()


def _bar_places(axes: Graphic, letter: str) -> Data:
    """Return where bars stand along a ruler."""
    bars = [child for side in axes.sides() for child in side.children if child.kind == "bar"]
    along = [bar.vector("xdata") for bar in bars if "xy"[bar.is_on("horizontal")] == letter]
    return np.unique(np.concatenate([[], *along]))


def _round_locator(axis: Any, low: float, high: float) -> Any:
    """Return the finest ticks, up to ten steps, whose labels have room."""
    from matplotlib.ticker import MaxNLocator

    is_level = axis.axis_name == "x" or axis.axes.name == "3d"
    length = canvas.room(axis.axes)[0 if is_level else 1] / (2 if axis.axes.name == "3d" else 1)
    for steps in range(10, 1, -1):
        locator = MaxNLocator(steps, steps=_ROUND_STEPS)
        ticks = locator.tick_values(low, high)
        letters = min(max(len(f"{round(x, 12):g}") for x in ticks), 7)
        need = _font_size(axis) * (_LETTER_WIDTH * letters + 1 if is_level else 1.7)
        if need * (len(ticks) - 1) <= length:
            break
    return locator


def _tight_limits(axis: Any) -> list[float]:
    data = axis.get_data_interval()  # solid axes always leave a margin round it
    is_exact = axis.axes.name == "3d" and axis.get_scale() == "linear" and data[0] < data[1]
    return sorted(data if is_exact else axis.get_view_interval())


def _automatic_limits(ruler: Graphic, axis: Any, places: Data) -> tuple[float, float]:
    low, high = _tight_limits(axis)
    method, is_log = ruler.word("limitmethod"), ruler.word("scale") == "log"
    if method == "tight":
        return low, high
    if is_log:
        return 10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high))
    if names := ruler.lines("categories"):
        return min(low, 0.4), max(high, len(names) + 0.6)
    if len(places):
        gap = 0.7 * measures.spacing(places)
        return min(low, places[0] - gap), max(high, places[-1] + gap)
    if method == "padded" or ruler.has("dates"):
        margin = (0.07 if method == "padded" else 0.02) * (high - low)
        return low - margin, high + margin
    ticks, slack = _round_locator(axis, low, high).tick_values(low, high), 1e-9 * (high - low)
    return max(ticks[ticks <= low + slack], default=low), min(
        ticks[ticks >= high - slack], default=high
    )


def set_limits(axes: Graphic, axis: Any, is_own: bool) -> None:
    """`is_own` is false if the toolbox drew the axes, whose choices then stand."""
    letter, ax = axis.axis_name, axis.axes
    ruler = axes.part(f"{letter}axis")
    low, high = sorted(axis.get_view_interval())
    if is_own and (ax.name == "3d" or np.isfinite(axis.get_data_interval()).all() or letter == "x"):
        low, high = _automatic_limits(ruler, axis, _bar_places(axes, letter))
    if (asked := ruler.vector("limits")) is not None:
        is_usable = np.isfinite(asked) & ((asked > 0) | (axis.get_scale() != "log"))
        low, high = np.where(is_usable, asked, _tight_limits(axis))
    is_reversed = ruler.word("direction") == "reverse" if ruler.has("direction") else None
    is_reversed = axis.get_inverted() if is_reversed is None else is_reversed
    getattr(ax, f"set_{letter}lim")((high, low) if is_reversed else (low, high))


def _date_ticks(low: float, high: float) -> Data:
    from matplotlib import dates

    shift = _DATENUM_OF_1970 - dates.date2num(datetime.datetime(1970, 1, 1))
    # Times of day are often plotted with no date, which falls before Python's year 1.
    shift -= _DAYS_IN_400_YEARS * (low < 367)
    ends = dates.num2date([low - shift, high - shift])
    ticks = dates.AutoDateLocator(minticks=3, maxticks=8).tick_values(*ends) + shift
    return ticks[(ticks >= low) & (ticks <= high)]


def _date_labels(ruler: Graphic, ticks: Data, span: float) -> list[str]:
    step = measures.spacing(ticks) if len(ticks) > 1 else span
    usual = next(form for days, form in _DATE_FORMS if 2.5 * step >= days)
    usual = "mm/dd HH:MM" if usual == "HH:MM" and span > 1 else usual
    form = usual if ruler.word("dates") == "auto" else ruler.get("dates")
    return [
        text(FUNCTIONS["datestr"].call(day + _DAYS_IN_400_YEARS * (day < 367), own(form)))
        for day in ticks
    ]


def _chosen_ticks(axes: Graphic, ruler: Graphic, axis: Any) -> Data | None:
    if ruler.has("tickvalues"):
        return ruler.vector("tickvalues")
    if ruler.has("categories"):
        return np.arange(len(ruler.lines("categories"))) + 1.0
    if ruler.has("dates"):
        return _date_ticks(*sorted(axis.get_view_interval()))
    places = _bar_places(axes, axis.axis_name)
    is_few = 0 < len(places) <= _MOST_NAMED_BARS and not (places % 1).any()
    is_named = ruler.has("ticklabels") and len(places) == len(ruler.lines("ticklabels")) > 0
    return (
        places if is_named or (is_few and np.ptp(places) < 30 * measures.spacing(places)) else None
    )


def _number_labels(ruler: Graphic, axis: Any) -> None:
    from matplotlib.ticker import FuncFormatter, NullFormatter, ScalarFormatter

    if ruler.has("ticklabelformat") or ruler.has("exponent"):
        template, power = ruler.word("ticklabelformat") or "%.10g", ruler.number("exponent")
        formatter = FuncFormatter(
            lambda x, _: formatted(template, float(f"{x / 10**power:.12g}") + 0).replace("$", r"\$")
        )
        formatter.set_offset_string(rf"$\times\mathregular{{10^{{{power:g}}}}}$" if power else "")
    elif axis.get_scale() == "linear" or ruler.has("tickvalues"):
        if axis.get_scale() == "log" and not (np.log10(axis.get_ticklocs()) % 1).any():
            return
        formatter = ScalarFormatter(useOffset=False, useMathText=True)  # type: ignore[assignment]
        formatter.set_powerlimits((-4, 5))  # type: ignore[attr-defined]
        if axis.get_scale() == "log":
            formatter = FuncFormatter(lambda x, _: f"{x:g}")
    else:
        if len(visible_ticks(axis)) > 1:  # the powers of ten are enough to read the scale by
            axis.set_minor_formatter(NullFormatter())
        return
    axis.set_major_formatter(formatter)
    axis.set_minor_formatter(NullFormatter())


def set_ticks(axes: Graphic, axis: Any, is_own: bool) -> None:
    from matplotlib.ticker import FixedLocator, NullFormatter

    ruler = axes.part(f"{axis.axis_name}axis")
    low, high = sorted(axis.get_view_interval())
    if is_own and axis.get_scale() == "linear":
        axis.set_major_locator(_round_locator(axis, low, high))
    if (ticks := _chosen_ticks(axes, ruler, axis)) is not None:
        axis.set_major_locator(FixedLocator(list(ticks)))
        axis.set_minor_formatter(NullFormatter())
    else:
        ticks = visible_ticks(axis)
    if ruler.has("ticklabels"):
        names = ruler.lines("ticklabels")
        names = names[0].split("|") if len(names) == 1 else names or [""]
        names += [""] * len(ticks) * ruler.has("is_padded")
        labels = [names[k % len(names)] for k in range(len(ticks))]
    elif ruler.has("categories"):
        labels = [dict(enumerate(ruler.lines("categories"), 1)).get(x, "") for x in ticks]
    elif ruler.has("dates"):
        labels = _date_labels(ruler, ticks, high - low)
    else:
        if is_own or {"ticklabelformat", "exponent", "tickvalues"} & ruler.properties.keys():
            _number_labels(ruler, axis)
        return
    owner = ruler if ruler.has("ticklabelinterpreter") else axes.main
    axis.set_major_locator(FixedLocator(list(ticks)))
    axis.set_ticklabels(lettering.typeset(labels, owner.word("ticklabelinterpreter")))
    axis.set_minor_formatter(NullFormatter())


def visible_ticks(axis: Any) -> Data:
    (low, high), ticks = sorted(axis.get_view_interval()), np.array(axis.get_ticklocs(), float)
    slack = 1e-9 * (high - low) * (axis.get_scale() == "linear")
    return ticks[(ticks >= low - slack) & (ticks <= high + slack)]


def style_ruler(axes: Graphic, axis: Any, is_own: bool) -> None:
    from matplotlib.ticker import AutoMinorLocator

    letter, shared = axis.axis_name, axes.main
    ruler = axes.part(f"{letter}axis")
    style = lettering.font(ruler)
    for label in [*axis.get_ticklabels(), axis.get_offset_text()]:
        lettering.restyle(label, style)
    if ruler.has("ticklabelrotation"):
        canvas.turn_labels(axis, ruler.number("ticklabelrotation"))
    elif letter == "x" and (is_own or style):
        canvas.slant_if_crowded(axis.axes)
    has_minor_grid = shared.is_on(f"{letter}minorgrid") and axes is shared
    if axis.get_scale() == "linear" and (has_minor_grid or ruler.is_on("minortick")):
        axis.set_minor_locator(AutoMinorLocator())
    lines = {"color": colour(shared, "gridcolor"), "alpha": shared.number("gridalpha")}
    if shared.has(f"{letter}grid") and axes is shared:
        is_on = shared.is_on(f"{letter}grid")
        axis.grid(is_on, **lines | {"linestyle": shared.word("gridlinestyle")} if is_on else {})
    if has_minor_grid:
        axis.grid(True, which="minor", linestyle=":", **lines)
    is_hidden = not ruler.is_on("visible") or ruler.word("color") == "none"
    if ruler.has("color") or is_hidden:
        shade = "none" if is_hidden else colour(ruler, "color")
        axis.set_tick_params(which="both", colors=shade)
        axis.label.set_color(shade)
        edges = {"x": ["bottom", "top"], "y": ["left", "right"]}.get(letter, [])
        if letter == "y" and len(shared.sides()) == 2:
            edges = [edges[axes is not shared]]
        for edge in edges if axis.axes.name == "rectilinear" else ():
            axis.axes.spines[edge].set_color(shade)
