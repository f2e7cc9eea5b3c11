"""Reading and assigning one property of a graphics object, as a script names it."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.graphics import geometry, schema
from nntoolbox.matlab.graphics.current import graphic_of, lookup
from nntoolbox.matlab.graphics.derived import DERIVED, UNSET, listed_plots
from nntoolbox.matlab.graphics.objects import Graphic, lines_of
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.values import nested_assignment
from nntoolbox.matlab.values.array import EMPTY, Matrix, Scalar, array, cell_of, own
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, class_of, flat, floats, is_text, kind_of, nd, text

# Setting the first of each row by hand undoes the rest.
_OVERRIDES = {
    "numbins": ("binedges", "binwidth"),
    "binwidth": ("binedges", "numbins"),
    "binmethod": ("binedges", "numbins", "binwidth"),
    "binlimits": ("binedges",),
    "levelstep": ("levellist",),
    "levellist": ("is_spread",),
    "location": ("position",),
    "xdata": ("is_counted",),
    "ticklabels": ("is_padded",),
}
_CHARTS = ("heatmap", "confusionchart")


def coordinates(ruler: Graphic, value: Any) -> Any:
    """Return dates or categories as numbers along a ruler, which then labels them."""
    if isinstance(value, Categorical):
        known = ruler.lines("categories")
        names = list(dict.fromkeys([*known, *value._categories]))
        ruler.set(categories=cell_of(names))
        return value._recoded(names)
    if class_of(value) == "duration":
        numbers, unit = value._along_axis(ruler.word("time_unit"))
        ruler.set(time_unit=unit, ticklabelformat=f"%g {unit}")
        return numbers
    if kind_of(value) == "?" and (as_days := value._method("datenum")):
        ruler.set(dates=ruler.get("dates") or "auto")
        return as_days(value)
    return value


def _owner(graphic: Graphic, given: str) -> tuple[Graphic, str]:
    """Return the object that really holds a property, and the property's name there."""
    name = schema.property_name(graphic.kind, given)
    if graphic.kind == "axes" and name[0] in "XYZ" and name[1:] in schema.OF_RULER:
        if graphic.has("is_polar"):
            raise MatlabError(f"Polar axes have no {name}. Use rlim for their limits.")
        letter, name = name[0].lower(), schema.OF_RULER[name[1:]]
        # Scripts hide the x ticks of plotyy's second axes, which are not drawn here at all.
        is_spare = graphic is not graphic.main and letter == "x" and name.startswith("Tick")
        return graphic.part("xaxis") if is_spare else graphic.ruler(letter), name
    return graphic, name


def part_of(graphic: Graphic, name: str) -> Graphic:
    """Return the title, a label, the legend or a ruler of an object."""
    if graphic.kind == "axes" and name[1:] in ("label", "axis"):
        ruler = graphic.ruler(name[0])
        return ruler if name.endswith("axis") else ruler.part("label")
    return graphic.main.part(name)


def name_plots(key: Graphic, labels: Sequence[str]) -> None:
    """Give a legend's labels to the plots in turn.

    The rest are kept for plots to come, and for the toolbox's, which have several entries.
    """
    spare, is_known = list(labels), True
    for plot in listed_plots(key):
        is_known &= plot.kind != "toolbox"
        plot.set(displayname=spare.pop(0) if spare and is_known else None)
    key.set(spare=cell_of(spare))


def _default_of(given: str) -> tuple[str, str] | None:
    """Read a name such as 'DefaultAxesFontSize' as a kind of object and its property."""
    if not given.lower().startswith("default"):
        return None
    if not (found := re.fullmatch(f"default({'|'.join(schema.KINDS)})(.+)", given.lower())):
        raise UnsupportedError(f"The property {given!r} is not supported.")
    return found[1], schema.property_name(found[1], found[2])


def value_of(graphic: Graphic, given: str) -> Any:
    if default := _default_of(given):
        kind, name = default[0], default[1].lower()
        usual = schema.settable(kind)[name].default if name in schema.settable(kind) else None
        return own(graphic.defaults.get(kind, {}).get(name, EMPTY if usual is None else usual))
    graphic, spelt = _owner(graphic, given)
    name = spelt.lower()
    key = f"{graphic.kind}.{name}"
    if derive := DERIVED.get(key) or DERIVED.get(name):
        return own(derive(graphic))
    if spelt in schema.PARTS.get(graphic.kind, ()):
        part = part_of(graphic, name)
        return own(part.get("string") if graphic.kind in _CHARTS else part.handle)
    if schema.settable(graphic.kind).get(name) is schema.MODE:
        return "manual" if graphic.has(name.removesuffix("mode")) else "auto"
    value = UNSET[key](graphic) if key in UNSET and not graphic.has(name) else graphic.get(name)
    if value is not None and name.endswith("position"):
        value = flat(floats(value)) / geometry.unit(graphic, name)
    return EMPTY if value is None else value if type(value) is str else own(value)


def _checked(kind: str, spelt: str, value: Any) -> Any:
    if not (declared := schema.settable(kind).get(spelt.lower())):
        raise MatlabError(f"The property {spelt} of {kind} objects cannot be set.")
    if (read := declared.read(value)) is None:
        given = f", not '{text(value)}'" if is_text(value) else ""
        raise MatlabError(f"The property {spelt} must be {declared.expects}{given}.")
    return read


def assign(graphic: Graphic, given: str, value: Any) -> None:
    if default := _default_of(given):
        kind, spelt = default
        defaults = graphic.defaults.setdefault(kind, {})
        defaults.pop(spelt.lower(), None)
        if not (is_text(value) and text(value) in ("remove", "factory")):
            defaults[spelt.lower()] = own(_checked(kind, spelt, value))
        return None
    graphic, spelt = _owner(graphic, given)
    name = spelt.lower()
    if spelt in schema.PARTS.get(graphic.kind, ()) and part_of(graphic, name).kind == "text":
        return assign(part_of(graphic, name), "String", value)
    if graphic.kind == "ruler" and name in ("limits", "tickvalues"):
        value = coordinates(graphic, value)
    if name == "parent":
        return _move(graphic, graphic_of(value))
    if name == "children":
        return _reorder(graphic.side, flat(floats(value)).tolist())
    value = _checked(graphic.kind, spelt, value)
    if schema.settable(graphic.kind)[name] is schema.MODE:
        name = name.removesuffix("mode")
        is_kept = value == "manual"
        value = value_of(graphic, name) if is_kept else None
    if name in ("currentfigure", "currentaxes"):
        graphic_of(value).select()
    elif graphic.kind == "legend" and name == "string":
        name_plots(graphic, lines_of(value))
    else:
        _store(graphic, name, value)
    return None


def _store(graphic: Graphic, name: str, value: Any) -> None:
    if value is not None and name.endswith("position") and kind_of(value) in "fiu":
        value = flat(floats(value)) * geometry.unit(graphic, name)
    if graphic.kind == "heatmap" and name[1:] in ("data", "displaylabels"):
        needed = graphic.table("colordata").shape[name[0] == "x"]
        if (count := len(lines_of(value))) != needed:
            raise MatlabError(f"The heat map needs {needed} {name[0]} labels, but got {count}.")
    graphic.set(**dict.fromkeys(_OVERRIDES.get(name, ())) | {name: value})
    if name == "autoupdate":
        graphic.set(last_listed=next(graphic.root.serials) if value == "off" else None)
    if name == "limits" and graphic.has("linked"):
        for other in graphic.root.family():
            if other.number("linked") == graphic.number("linked"):
                other.set(limits=value)


def _move(graphic: Graphic, parent: Graphic) -> None:
    if parent is not graphic.parent:
        raise UnsupportedError("An object cannot be moved to another parent. Use copyobj.")


def _reorder(graphic: Graphic, handles: list[float]) -> None:
    if sorted(handles) != sorted(child.handle for child in graphic.children):
        raise MatlabError("Children can only be put in another order.")
    graphic.children.sort(key=lambda child: -handles.index(child.handle))
    graphic.set()


def pairs_of(arguments: Sequence[Any]) -> list[tuple[str, Any]]:
    """Read name-value pairs, or a struct of them."""
    if arguments and kind_of(arguments[0]) == "V":
        fields = nd(arguments[0])
        return [*field_values(fields).items(), *pairs_of(arguments[1:])]
    if not all(map(is_text, arguments[::2])):
        raise MatlabError("Too many inputs: expected the name of a property.")
    if len(arguments) % 2:
        raise MatlabError(f"'{text(arguments[-1])}' is no option here, or it lacks its value.")
    return [(text(name), value) for name, value in zip(arguments[::2], arguments[1::2])]


def configured(graphic: Graphic, pairs: Sequence[Any]) -> Graphic:
    """Assign a script's name-value pairs."""
    for name, value in pairs_of(pairs):
        assign(graphic, name, value)
    return graphic


def created(parent: Graphic, kind: str, pairs: Sequence[Any], /, **values: Any) -> Graphic:
    """Add an object with our values and then the script's pairs, or none if a pair is wrong."""
    graphic = parent.add(kind).set(**values)
    try:
        return configured(graphic, pairs)
    except Exception:
        graphic.delete()
        raise


def _graphic_at(handle: Any, name: str) -> Graphic:
    if not (graphic := lookup(handle)):
        raise MatlabError(f"A number has no field {name!r}.")
    return graphic


def _assign_field(handle: Data, steps: Sequence[nested_assignment.Step], value: Any) -> None:
    """Carry out ``h.Name = value``, ``h.Name(k) = value`` or ``h.Title.Name = value``."""
    (_, name), *rest = steps
    graphic = _graphic_at(handle, name)
    if rest:
        held = array(value_of(graphic, name))
        if any(bracket == "." for bracket, _ in rest) and kind_of(held) == "f":
            picked = held if rest[0][0] == "." else held[rest.pop(0)[1]]
            return _assign_field(nd(picked), rest, value)
        nested_assignment.assign(held, rest, value)
        value = held
    return assign(graphic, name, value)


def _read_field(handle: Any, name: str) -> Any:
    return value_of(_graphic_at(handle, name), name)


Scalar.read_field = staticmethod(_read_field)
Scalar.write_field = staticmethod(_assign_field)
# A variable whose fields are assigned holds a Matrix, which a __getattr__ would slow down.
for _name in {name for kind in schema.KINDS for name in schema.spellings(kind)}:
    setattr(Matrix, _name, property(functools.partial(_read_field, name=_name)))
