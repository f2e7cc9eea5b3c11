"""The properties that a script may give each kind of graphics object, with their defaults.

Those in `KINDS` are honoured. Those in `NO_EFFECT` cannot change what a picture says, and are
only stored. Any other is an error.
"""

import functools

from nntoolbox.errors import UnsupportedError, suggestion
from nntoolbox.matlab.graphics.property_types import (
    ANYTHING,
    COLOUR_TABLE,
    DATA,
    INCREASING,
    LIMITS,
    LINES,
    MODE,
    OFF,
    ON,
    TEXT,
    PropertyType,
    colour,
    location,
    number,
    numbers,
    positive,
    row,
    share,
    words,
)
from nntoolbox.matlab.values.bases import MatlabError

BLACK, DARK, WHITE = [0, 0, 0], [0.15, 0.15, 0.15], [1, 1, 1]
COLOUR_ORDER = [
    [0, 0.447, 0.741], [0.85, 0.325, 0.098], [0.929, 0.694, 0.125], [0.494, 0.184, 0.556],
    [0.466, 0.674, 0.188], [0.301, 0.745, 0.933], [0.635, 0.078, 0.184],
]  # fmt: skip
_SIDES = "east west north south"
_COMPASS = f"northeast northwest southeast southwest {_SIDES} best"
_LENGTHS = "inches centimeters points"
_INTERPRETER = words("tex latex none")
_DASHES = words("- -- : -. none")
_BOX = numbers("[left bottom width height]", lambda x: x.size == 4 and x[2:].min() >= 0)

_FONT = {
    "FontSize": positive(10), "FontName": TEXT._replace(default="Helvetica"),
    "FontWeight": words("normal bold light demi"), "FontAngle": words("normal italic oblique"),
    "FontUnits": words("points"),
}  # fmt: skip
_PLACED = {"Position": _BOX, "Units": words(f"normalized pixels {_LENGTHS}")}
_STROKE = {"LineStyle": _DASHES, "LineWidth": positive(0.5)}
_PLOTTED = {"DisplayName": LINES, "XData": DATA, "YData": DATA}
_MARKED = {
    "Marker": words("none o + * . x _ | square diamond ^ v > < pentagram hexagram"),
    "MarkerSize": positive(6),
    "MarkerEdgeColor": colour("auto", "auto none flat"),
    "MarkerFaceColor": colour("none", "auto none flat"),
}
_CURVE = _PLOTTED | _STROKE | _MARKED | {"Color": colour(BLACK)}
_FILLED = _STROKE | {
    "FaceColor": colour("flat", "none flat interp auto"), "FaceAlpha": share(),
    "EdgeColor": colour(BLACK, "none flat interp auto"), "EdgeAlpha": share(),
}  # fmt: skip
_WRITTEN = _FONT | {"String": LINES, "Interpreter": _INTERPRETER, "Color": colour(BLACK)}
_FRAMED_TEXT = _WRITTEN | _STROKE | {
    "HorizontalAlignment": words("left center right"),
    "VerticalAlignment": words("middle top bottom baseline cap"),
    "BackgroundColor": colour("none"), "EdgeColor": colour("none"),
}  # fmt: skip
_CHART = _FONT | _PLACED | {"FontColor": colour(DARK), "Interpreter": _INTERPRETER}
_ARROW = _STROKE | {"X": row(2), "Y": row(2), "Color": colour(BLACK)}

# An axes' XLim is the Limits of its x ruler, and so on.
OF_RULER = {
    "Lim": "Limits", "LimMode": "LimitsMode", "LimitMethod": "LimitMethod", "Tick": "TickValues",
    "TickMode": "TickValuesMode", "TickLabel": "TickLabels", "TickLabelMode": "TickLabelsMode",
    "TickLabelRotation": "TickLabelRotation", "Scale": "Scale", "Dir": "Direction",
    "Color": "Color", "MinorTick": "MinorTick",
}  # fmt: skip
_RULER = _FONT | {
    "Limits": LIMITS, "LimitsMode": MODE, "LimitMethod": words("tickaligned tight padded"),
    "TickValues": INCREASING, "TickValuesMode": MODE, "TickLabels": LINES, "TickLabelsMode": MODE,
    "TickLabelRotation": number(0), "TickLabelFormat": TEXT, "TickLabelInterpreter": _INTERPRETER,
    "Exponent": number(0), "Scale": words("linear log"), "Direction": words("normal reverse"),
    "Color": colour(DARK), "MinorTick": OFF,
}  # fmt: skip

KINDS: dict[str, dict[str, PropertyType]] = {
    "root": {"CurrentFigure": number(), "Units": words(f"pixels normalized {_LENGTHS}")},
    "figure": {
        "Name": TEXT, "Color": colour(WHITE), "Colormap": COLOUR_TABLE, "CurrentAxes": number(),
        "Position": _BOX._replace(default=[680, 558, 560, 420]),
        "Units": words(f"pixels normalized {_LENGTHS}"), "PaperPosition": _BOX,
        "PaperUnits": words(_LENGTHS), "PaperPositionMode": MODE,
        "WindowState": words("normal maximized fullscreen minimized"),
    },
    "tiledlayout": {},
    "axes": _FONT | _PLACED | {
        **{letter + name: _RULER[own] for letter in "XYZ" for name, own in OF_RULER.items()},
        **{letter + grid: OFF for letter in "XYZ" for grid in ("Grid", "MinorGrid")},
        "XAxisLocation": words("bottom top origin"), "YAxisLocation": words("left right origin"),
        "GridLineStyle": _DASHES, "GridColor": colour(DARK), "GridAlpha": share(0.15),
        "Box": ON, "Color": colour(WHITE), "LineWidth": positive(0.5),
        "TickDir": words("in out both none"), "TickLabelInterpreter": _INTERPRETER,
        "CLim": LIMITS, "CLimMode": MODE, "Colormap": COLOUR_TABLE,
        "ColorScale": words("linear log"),
        "ColorOrder": COLOUR_TABLE._replace(default=COLOUR_ORDER),
        "ColorOrderIndex": positive(1), "LineStyleOrder": LINES._replace(default="-"),
        "NextPlot": words("replace add replacechildren replaceall"),
        "View": row(2, default=[0, 90]), "DataAspectRatio": row(3), "DataAspectRatioMode": MODE,
        "PlotBoxAspectRatio": row(3), "PlotBoxAspectRatioMode": MODE,
    },
    "ruler": _RULER,
    "text": _FRAMED_TEXT | {
        "Position": row(2, 3, default=[0, 0, 0]), "Units": words("data normalized"),
        "Rotation": number(0), "Clipping": OFF,
    },
    "legend": _FONT | _PLACED | {
        "String": LINES, "Interpreter": _INTERPRETER, "TextColor": colour(BLACK), "Box": ON,
        "Location": location(f"{_COMPASS} {_COMPASS.replace(' ', 'outside ')}outside none"),
        "Orientation": words("vertical horizontal"), "NumColumns": positive(1), "AutoUpdate": ON,
        "Color": colour(WHITE), "EdgeColor": colour(DARK),
    },
    "colorbar": _FONT | _PLACED | {
        "Location": location(f"{_SIDES.replace(' ', 'outside ')}outside {_SIDES}"),
        "Limits": LIMITS, "Ticks": INCREASING, "TickLabels": LINES,
        "TickLabelInterpreter": _INTERPRETER, "Direction": words("normal reverse"),
    },
    "line": _CURVE | {"ZData": DATA, "MarkerIndices": DATA, "MaximumNumPoints": positive()},
    "stair": _CURVE,
    "stem": _CURVE | {"ZData": DATA, "BaseValue": number(0)},
    "errorbar": _CURVE | {
        "CapSize": number(6),
        **{f"{letter}{side}Delta": DATA for letter in "XY" for side in ("Negative", "Positive")},
    },
    "constantline": _STROKE | _FONT | {
        "DisplayName": LINES, "Value": number(), "Color": colour(DARK), "Alpha": share(0.7),
        "Label": LINES, "Interpreter": _INTERPRETER,
        "LabelHorizontalAlignment": words("right left center"),
        "LabelVerticalAlignment": words("top middle bottom"),
        "LabelOrientation": words("aligned horizontal"),
    },
    "scatter": _PLOTTED | {
        "ZData": DATA, "CData": DATA, "SizeData": DATA._replace(default=36),
        "Marker": _MARKED["Marker"]._replace(default="o"), "LineWidth": positive(0.5),
        "MarkerEdgeColor": colour("flat", "none flat"), "MarkerEdgeAlpha": share(),
        "MarkerFaceColor": colour("none", "none flat auto"), "MarkerFaceAlpha": share(),
    },
    "bar": _PLOTTED | _FILLED | {
        "BarWidth": positive(0.8), "BarLayout": words("grouped stacked"), "BaseValue": number(0),
        "Horizontal": OFF, "CData": DATA,
    },
    "histogram": _FILLED | {
        "DisplayName": LINES, "Data": DATA, "NumBins": positive(), "BinEdges": INCREASING,
        "BinWidth": positive(), "BinLimits": LIMITS, "BinCounts": DATA, "BarWidth": positive(1),
        "BinMethod": words("auto scott fd integers sturges sqrt"),
        "Normalization": words("count probability percentage pdf countdensity cumcount cdf"),
        "DisplayStyle": words("bar stairs"), "Orientation": words("vertical horizontal"),
    },
    "area": _PLOTTED | _FILLED | {"BaseValue": number(0)},
    "patch": _PLOTTED | _FILLED | {"ZData": DATA, "CData": DATA},
    "rectangle": _FILLED | {
        "FaceColor": colour("none"), "Position": _BOX._replace(default=[0, 0, 1, 1]),
        "Curvature": row(1, 2, default=[0, 0]),
    },
    "quiver": _PLOTTED | {
        "UData": DATA, "VData": DATA, "Color": colour(BLACK), "LineWidth": positive(0.5),
        "LineStyle": _DASHES, "AutoScale": ON, "AutoScaleFactor": positive(0.9),
        "ShowArrowHead": ON,
    },
    "surface": _PLOTTED | _FILLED | {"ZData": DATA, "CData": DATA},
    "contour": _PLOTTED | _STROKE | {
        "ZData": DATA, "LevelList": DATA, "LevelStep": positive(), "Fill": OFF, "ShowText": OFF,
        "LineColor": colour("flat", "none flat"), "TextList": DATA,
    },
    "image": {
        "XData": DATA, "YData": DATA, "CData": DATA, "CDataMapping": words("direct scaled"),
        "AlphaData": DATA._replace(default=1),
    },
    "heatmap": _CHART | {
        "XData": LINES, "YData": LINES, "XDisplayLabels": LINES, "YDisplayLabels": LINES,
        "ColorData": DATA, "Colormap": COLOUR_TABLE, "ColorLimits": LIMITS, "ColorbarVisible": ON,
        "ColorScaling": words("scaled scaledcolumns scaledrows log"), "GridVisible": ON,
        "CellLabelFormat": TEXT._replace(default="%0.4g"),
        "CellLabelColor": colour("auto", "auto none"), "MissingDataColor": colour(DARK),
    },
    "confusionchart": _CHART | {
        "Normalization": words("absolute row-normalized column-normalized total-normalized"),
        "RowSummary": words("off absolute row-normalized total-normalized"),
        "ColumnSummary": words("off absolute column-normalized total-normalized"),
        "DiagonalColor": colour(COLOUR_ORDER[0]), "OffDiagonalColor": colour(COLOUR_ORDER[1]),
        "GridVisible": ON,
    },
    "textboxshape": _FRAMED_TEXT | _PLACED | {
        "EdgeColor": colour(BLACK), "FitBoxToText": ON, "FaceAlpha": share(),
        "VerticalAlignment": words("top middle bottom baseline cap"),
    },
    "arrowshape": _ARROW | _WRITTEN | {"TextColor": colour(BLACK)},
    "boxshape": _STROKE | _PLACED | {
        "Color": colour(BLACK), "FaceColor": colour("none"), "FaceAlpha": share(),
    },
    "toolbox": _STROKE | _MARKED | {"Color": colour(), "DisplayName": LINES},
    "annotation": {},
    "legendentry": {"IconDisplayStyle": ON},
    "undrawn": {"Name": TEXT},
}  # fmt: skip
_COMMON = {"Visible": ON, "HandleVisibility": words("on off callback"), "Tag": TEXT}

_FOR_THE_MOUSE = "UserData ButtonDownFcn CreateFcn DeleteFcn HitTest PickableParts Interruptible"
_LIGHTING = (
    "FaceLighting EdgeLighting BackFaceLighting AmbientStrength DiffuseStrength SpecularStrength "
    "SpecularExponent"
)
NO_EFFECT = {
    "root": "ShowHiddenHandles RecursionLimit",
    "figure": "NumberTitle MenuBar ToolBar Resize Renderer RendererMode DoubleBuffer WindowStyle "
    "DockControls GraphicsSmoothing Pointer PaperSize PaperType PaperOrientation NextPlot "
    "KeyPressFcn CloseRequestFcn IntegerHandle BackingStore InvertHardcopy",
    "tiledlayout": "TileSpacing Padding",
    "axes": "TickLength Layer LooseInset FontSmoothing MinorGridLineStyle MinorGridColor "
    "MinorGridAlpha GridLineWidth TitleFontWeight TitleFontSizeMultiplier LabelFontSizeMultiplier "
    "BoxStyle Projection SortMethod Clipping ActivePositionProperty PositionConstraint Toolbar "
    "TickDirMode DrawMode",
    "ruler": "TickLength TickDirection LineWidth",
    "text": "Margin FontSmoothing EraseMode",
    "legend": "LineWidth ItemTokenSize IconColumnWidth BackgroundAlpha",
    "colorbar": "LineWidth TickLength TickDirection Box Color AxisLocation",
    "line": "LineJoin AlignVertexCenters EraseMode Clipping LineSmoothing MeshDensity",
    "bar": "ShowBaseLine",
    "stem": "ShowBaseLine",
    "area": "ShowBaseLine",
    "patch": _LIGHTING,
    "surface": f"{_LIGHTING} MeshStyle",
    "contour": "LabelSpacing",
    "quiver": "MaxHeadSize",
    "image": "Interpolation",
    "textboxshape": "Margin",
    "arrowshape": "HeadLength HeadWidth HeadStyle TextMargin",
    "undrawn": "Position Color Style WindowStyle CreateCancelBtn",
}
# Other names of a property, most of them from older releases.
_SYNONYMS = {
    "figure": {"OuterPosition": "Position", "InnerPosition": "Position"},
    "axes": {"InnerPosition": "Position"},
    "colorbar": {
        letter + name: OF_RULER[name].replace("TickValues", "Ticks")
        for letter in "XY"
        for name in ("Lim", "Tick", "TickLabel", "Dir")
    },
    "contour": {"Color": "LineColor", "EdgeColor": "LineColor"},
    "errorbar": {"LData": "YNegativeDelta", "UData": "YPositiveDelta"},
    "heatmap": {"CLim": "ColorLimits"},
    "boxshape": {"EdgeColor": "Color"},
}

# The objects within an object that its properties give, and the kind of each.
_LABELS = {"Title": "text", "XLabel": "text", "YLabel": "text"}
PARTS = {
    "axes": _LABELS | {"ZLabel": "text", "Subtitle": "text", "Legend": "legend"}
    | dict.fromkeys(["XAxis", "YAxis", "ZAxis"], "ruler"),
    "tiledlayout": _LABELS | {"Subtitle": "text"},
    "heatmap": _LABELS,
    "confusionchart": _LABELS,
    "legend": {"Title": "text"},
    "colorbar": _LABELS | {"Label": "text"},
    "ruler": {"Label": "text"},
    "annotation": {"LegendInformation": "legendentry"},
    **{kind: {"Annotation": "annotation"} for kind in KINDS if "DisplayName" in KINDS[kind]},
}  # fmt: skip
READ_ONLY = {
    "root": "ScreenSize MonitorPositions ScreenPixelsPerInch",
    "figure": "Number",
    "tiledlayout": "GridSize",
    "axes": "TightInset",
    "bar": "XEndPoints YEndPoints XOffset",
    "histogram": "Values",
    "contour": "ContourMatrix",
    "confusionchart": "NormalizedValues ClassLabels",
}


@functools.cache
def settable(kind: str) -> dict[str, PropertyType]:
    """Return the properties that can be set, by their names in lower case."""
    stored = dict.fromkeys(f"{_FOR_THE_MOUSE} {NO_EFFECT.get(kind, '')}".split(), ANYTHING)
    return {name.lower(): value for name, value in (stored | _COMMON | KINDS[kind]).items()}


@functools.cache
def spellings(kind: str) -> dict[str, str]:
    """Return every name that can be read, with the property that it stands for."""
    others = f"{_FOR_THE_MOUSE} {NO_EFFECT.get(kind, '')} {READ_ONLY.get(kind, '')}".split()
    names = [*KINDS[kind], *_COMMON, *PARTS.get(kind, ()), *others, "Type", "Parent", "Children"]
    return {name: name for name in names} | _SYNONYMS.get(kind, {})


def has_property(kind: str, name: str) -> bool:
    return name.lower() in map(str.lower, spellings(kind))


@functools.cache
def property_name(kind: str, given: str) -> str:
    """Return the property that `given` is, or is the start of, in any letter case."""
    known, start = spellings(kind), given.strip().lower()
    fitting = sorted({name for name in known if start and name.lower().startswith(start)})
    # The shortest is meant if the others only lengthen it, as XLim is beside XLimMode.
    if fitting and (fitting[0].lower() == start or all(n.startswith(fitting[0]) for n in fitting)):
        return known[fitting[0]]
    if exact := [name for name in fitting if name.lower() == start]:
        return known[exact[0]]
    if fitting:
        raise MatlabError(f"The property {given!r} could be any of {', '.join(fitting)}.")
    raise UnsupportedError(
        f"{kind.capitalize()} objects have no property {given!r}, or it is not supported."
        f"{suggestion(given, known)}"
    )
