"""The commands that set the limits, ticks, grid and shape of axes."""

import re
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.graphics.access import assign, configured, value_of
from nntoolbox.matlab.graphics.current import axes_command, graphics_of
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.recording import OBLIQUE
from nntoolbox.matlab.graphics.rendering import is_solid, require_depth
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, is_text, kind_of, text
from nntoolbox.options import Text, Word, choose

_LIMIT_METHODS = ["tickaligned", "tight", "padded"]
_TICK_FORMATS = {
    "usd": "$%,.2f", "eur": "€%,.2f", "gbp": "£%,.2f", "jpy": "¥%,.0f", "degrees": "%g°",
    "percentage": "%g%%", "auto": "",
}  # fmt: skip


def setting(axes: Graphic, name: str, value: Any, methods: bool = False) -> Any:
    """Return a property, or set it, or return or set its mode."""
    if value is None:
        return value_of(axes, name)
    if is_text(value):
        word = choose(name, text(value), ["auto", "manual", "mode", *_LIMIT_METHODS * methods])
        if word == "mode":
            return value_of(axes, f"{name}Mode")
        if word in _LIMIT_METHODS:
            assign(axes, f"{name}itMethod", word)
        name, value = f"{name}Mode", "manual" if word == "manual" else "auto"
    return assign(axes, name, value)


def _tick_labels(axes: Graphic, letter: str, labels: Any) -> Any:
    name = f"{letter}TickLabel"
    if labels is None or (is_text(labels) and text(labels) in ("auto", "manual", "mode")):
        return setting(axes, name, labels)
    assign(axes, name, labels)
    axes.ruler(letter.lower()).set(is_padded=True)
    return None


def _tick_angle(axes: Graphic, letter: str, degrees: float | None) -> Any:
    return setting(axes, f"{letter}TickLabelRotation", degrees)


def _tick_format(axes: Graphic, letter: str, form: str | None) -> Any:
    ruler = axes.ruler(letter)
    if form is None:
        return ruler.word("ticklabelformat") or "%g"
    if ruler.has("dates"):  # datetime's letters for months and minutes are datestr's, swapped
        ruler.set(dates=form.translate(str.maketrans("Mms", "mMS")) if form != "auto" else form)
    elif form in _TICK_FORMATS or re.search("%[-+ #0,]*[.\\d]*[dfegiEG]", form):
        ruler.set(ticklabelformat=_TICK_FORMATS.get(form, form) or None)
    else:
        raise MatlabError(f"'{form}' is no format such as '%.2f', nor: {', '.join(_TICK_FORMATS)}.")
    return None


@axes_command(gives=Gives.SETTING)
def xlim(axes: Graphic, limits: Any = None) -> Any:
    """Set or return the limits of the x axis: xlim([low high]), xlim auto, xlim tight."""
    return setting(axes, "XLim", limits, methods=True)


@axes_command(gives=Gives.SETTING)
def ylim(axes: Graphic, limits: Any = None) -> Any:
    """Set or return the limits of the y axis: ylim([low high]), ylim auto, ylim tight."""
    return setting(axes, "YLim", limits, methods=True)


@axes_command(gives=Gives.SETTING)
def zlim(axes: Graphic, limits: Any = None) -> Any:
    """Set or return the limits of the z axis: zlim([low high]), zlim auto, zlim tight."""
    return setting(axes, "ZLim", limits, methods=True)


@axes_command()
def rlim(axes: Graphic, limits: Any) -> None:
    """Set the limits of the radius in polar axes."""
    if not axes.has("is_polar"):
        raise MatlabError("rlim needs polar axes. Call polarplot first.")
    assign(axes.part("yaxis"), "Limits", limits)


@axes_command(gives=Gives.SETTING)
def xticks(axes: Graphic, values: Any = None) -> Any:
    """Set or return the values at which the x axis has ticks."""
    return setting(axes, "XTick", values)


@axes_command(gives=Gives.SETTING)
def yticks(axes: Graphic, values: Any = None) -> Any:
    """Set or return the values at which the y axis has ticks."""
    return setting(axes, "YTick", values)


@axes_command(gives=Gives.SETTING)
def zticks(axes: Graphic, values: Any = None) -> Any:
    """Set or return the values at which the z axis has ticks."""
    return setting(axes, "ZTick", values)


@axes_command(gives=Gives.SETTING)
def xticklabels(axes: Graphic, labels: Any = None) -> Any:
    """Set or return the labels of the x axis's ticks."""
    return _tick_labels(axes, "X", labels)


@axes_command(gives=Gives.SETTING)
def yticklabels(axes: Graphic, labels: Any = None) -> Any:
    """Set or return the labels of the y axis's ticks."""
    return _tick_labels(axes, "Y", labels)


@axes_command(gives=Gives.SETTING)
def zticklabels(axes: Graphic, labels: Any = None) -> Any:
    """Set or return the labels of the z axis's ticks."""
    return _tick_labels(axes, "Z", labels)


@axes_command(gives=Gives.SETTING)
def xtickangle(axes: Graphic, degrees: float | None = None) -> Any:
    """Set or return the angle of the x axis's tick labels."""
    return _tick_angle(axes, "X", degrees)


@axes_command(gives=Gives.SETTING)
def ytickangle(axes: Graphic, degrees: float | None = None) -> Any:
    """Set or return the angle of the y axis's tick labels."""
    return _tick_angle(axes, "Y", degrees)


@axes_command(gives=Gives.SETTING)
def ztickangle(axes: Graphic, degrees: float | None = None) -> Any:
    """Set or return the angle of the z axis's tick labels."""
    return _tick_angle(axes, "Z", degrees)


@axes_command(gives=Gives.SETTING)
def xtickformat(axes: Graphic, form: str | None = None) -> Any:
    """Set or return the format of the x axis's tick labels, such as '%.2f' or 'percentage'."""
    return _tick_format(axes, "x", form)


@axes_command(gives=Gives.SETTING)
def ytickformat(axes: Graphic, form: str | None = None) -> Any:
    """Set or return the format of the y axis's tick labels, such as '%.2f' or 'percentage'."""
    return _tick_format(axes, "y", form)


@axes_command(gives=Gives.SETTING)
def ztickformat(axes: Graphic, form: str | None = None) -> Any:
    """Set or return the format of the z axis's tick labels, such as '%.2f' or 'percentage'."""
    return _tick_format(axes, "z", form)


@axes_command()
def datetick(
    axes: Graphic,
    first: Text = None,
    form: Text = None,
    *,
    keeplimits: Word[bool] = False,
    keepticks: Word[bool] = False,
) -> None:
    """Label an axis of date numbers with dates: datetick('x', 'yyyy-mm', 'keepticks')."""
    is_letter = is_text(first) and text(first) in ("x", "y", "z")
    if first is not None and not is_letter and form is not None:
        raise MatlabError("datetick takes 'x', 'y' or 'z', and then a format of datestr.")
    letter, form = (text(first), form) if is_letter else ("x", first)
    if form is not None and text(FUNCTIONS["datestr"].call(730486.5, form)) == text(
        FUNCTIONS["datestr"].call(741000.1234, form)
    ):
        raise MatlabError("datetick needs a format of datestr, such as 'yyyy-mm-dd'.")
    for name, is_kept in (("Lim", keeplimits), ("Tick", keepticks)):
        assign(axes, f"{letter}{name}Mode", "manual" if is_kept else "auto")
    axes.ruler(letter).set(dates="auto" if form is None else form, ticklabels=None)


@axes_command()
def grid(axes: Graphic, state: Literal["on", "off", "minor"] | None = None) -> None:
    """Show or hide the grid lines: grid on, grid off, grid minor."""
    name = "minorgrid" if state == "minor" else "grid"
    is_on = state == "on" if state in ("on", "off") else not axes.main.is_on(f"x{name}")
    axes.main.set(**{letter + name: "on" if is_on else "off" for letter in "xyz"})
    if state == "off":
        axes.main.set(xminorgrid=None, yminorgrid=None, zminorgrid=None)


@axes_command()
def box(axes: Graphic, state: Literal["on", "off"] | None = None) -> None:
    """Show or hide the lines at the top and right of the axes."""
    axes.main.set(box=state or ("off" if axes.main.is_on("box") else "on"))


_TIGHT = [
    x for letter in "XYZ" for x in (f"{letter}LimMode", "auto", f"{letter}LimitMethod", "tight")
]
_EQUAL = ["DataAspectRatio", [1, 1, 1]]
_AXIS_WORDS: dict[str, list[Any]] = {
    "tight": _TIGHT,
    "padded": ["padded" if x == "tight" else x for x in _TIGHT],
    "tickaligned": ["tickaligned" if x == "tight" else x for x in _TIGHT],
    "auto": ["tickaligned" if x == "tight" else x for x in _TIGHT],
    "manual": ["XLimMode", "manual", "YLimMode", "manual"],
    "equal": _EQUAL,
    "image": _EQUAL + _TIGHT,
    "square": ["PlotBoxAspectRatio", [1, 1, 1], "DataAspectRatioMode", "auto"],
    "normal": ["PlotBoxAspectRatioMode", "auto", "DataAspectRatioMode", "auto"],
    "fill": [],
    "vis3d": [],
    "on": ["Visible", "on"],
    "off": ["Visible", "off"],
    "ij": ["YDir", "reverse"],
    "xy": ["YDir", "normal"],
}


@axes_command(gives=Gives.SETTING)
def axis(axes: Graphic, *settings: Any) -> Data | None:
    """Set or return the limits, [xmin xmax ymin ymax], or set a style: tight, equal, off, ij."""
    for item in settings:
        if not is_text(item):
            if len(limits := vector(item)) not in (4, 6, 8):
                raise MatlabError("axis needs 4, 6 or 8 limits.")
            for letter, pair in zip("XYZC", limits.reshape(-1, 2)):
                assign(axes, f"{letter}Lim", pair)
        elif freed := re.fullmatch("auto ?([xyz]+)", text(item)):
            configured(axes, [x for letter in freed[1] for x in (f"{letter}LimMode", "auto")])
        else:
            configured(axes, _AXIS_WORDS[choose("axis", text(item), _AXIS_WORDS)])
    letters = "XYZ" if is_solid(axes) else "XY"
    return None if settings else np.hstack([vector(value_of(axes, f"{a}Lim")) for a in letters])


@axes_command(gives=Gives.SETTING)
def daspect(axes: Graphic, ratio: Any = None) -> Any:
    """Set or return the lengths along x, y and z that are drawn equally long."""
    return setting(axes, "DataAspectRatio", ratio)


@axes_command(gives=Gives.SETTING)
def pbaspect(axes: Graphic, ratio: Any = None) -> Any:
    """Set or return the proportions of the axes' box."""
    return setting(axes, "PlotBoxAspectRatio", ratio)


@axes_command()
def view(axes: Graphic, first: Any = None, elevation: float | None = None) -> tuple[Any, ...]:
    """Set or return the point of view: view(azimuth, elevation), view(2), view(3), view(net)."""
    if first is not None:
        given: list[Any] = [*vector(first)]
        if elevation is not None:
            given.append(elevation)
        if kind_of(first) in "UT" or not (len(given) in (2, 3) or given in ([2], [3])):
            raise MatlabError("view takes 2, 3, an azimuth and an elevation, or a direction.")
        if len(given) == 3:
            x, y, z = given
            given = np.degrees([np.arctan2(x, -y + 0.0), np.arctan2(z, np.hypot(x, y))]).tolist()
        angles = tuple(given) if len(given) == 2 else (0, 90) if given == [2] else OBLIQUE
        if angles != (0, 90):
            require_depth(axes.main)
        axes.main.set(view=angles)
    return tuple(axes.main.vector("view"))


@builtin(Gives.NOTHING)
def linkaxes(handles: Any, along: Literal["xy", "x", "y", "off"] = "xy") -> None:
    """Give several axes the same limits, along 'x', 'y' or both."""
    group = graphics_of(handles, "axes")
    for letter in "xy":
        rulers = [axes.ruler(letter) for axes in group]
        link = next(group[0].root.serials) if group and letter in along else None
        for ruler in rulers:
            ruler.set(linked=link)
