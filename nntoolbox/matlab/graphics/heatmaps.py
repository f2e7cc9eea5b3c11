"""Heat maps and confusion charts, which take the place of axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.graphics.access import configured
from nntoolbox.matlab.graphics.current import current_axes, graphic_of, lookup, reset
from nntoolbox.matlab.graphics.measures import confusion_shares
from nntoolbox.matlab.graphics.objects import Graphic, lines_of
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import array, cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import class_of, floats, is_text, shape_of, text
from nntoolbox.options import choose


def _split(
    arguments: Sequence[Any], counts: tuple[int, ...]
) -> tuple[Sequence[Any], Sequence[Any]]:
    """Return the data and the pairs. A figure that comes first becomes the current one."""
    count = next((k for k, x in enumerate(arguments) if is_text(x)), len(arguments))
    if count > 1 and (parent := lookup(arguments[0])) and count - 1 in counts:
        parent.window.select()
        return arguments[1:count], arguments[count:]
    if arguments and class_of(arguments[0]) == "table":
        raise UnsupportedError("A chart of a table is not supported. Give it a matrix.")
    if count not in counts:
        raise MatlabError(f"This chart takes {counts[0]} or {counts[1]} arrays, not {count}.")
    return arguments[:count], arguments[count:]


def _numbered(count: int) -> Any:
    return cell_of([str(k + 1) for k in range(count)], (-1, 1))


@builtin(Gives.NOTHING)
def heatmap(*arguments: Any) -> float:
    """Show a matrix as coloured cells with their values: heatmap(xnames, ynames, C)."""
    (*names, values), pairs = _split(arguments, (1, 3))
    if (table := floats(values)).ndim > 2 or not table.size:
        raise MatlabError("A heat map needs a matrix of numbers.")
    x, y = (cell_of(lines_of(each), (-1, 1)) for each in names or map(_numbered, table.shape[::-1]))
    chart = reset(current_axes(), "heatmap").set(colordata=table)
    return configured(chart, ["XData", x, "YData", y, *pairs]).handle


@builtin(Gives.NOTHING)
def confusionchart(*arguments: Any) -> float:
    """Show a confusion matrix: confusionchart(known, predicted), or (counts, names)."""
    data, pairs = _split(arguments, (1, 2))
    if len(data) == 2 and 1 in shape_of(data[0]):
        data = FUNCTIONS["confusionmat"].call(*data, nargout=2)
    counts = floats(data[0])
    if (
        counts.shape != (len(counts),) * 2
        or not counts.size
        or (counts < 0).any()
        or (counts % 1).any()
    ):
        raise MatlabError("A confusion matrix must be square, and hold counts.")
    names = array(data[1])[:] if len(data) == 2 else np.arange(len(counts))[:, np.newaxis] + 1.0
    if len(lines_of(names)) != len(counts):
        raise MatlabError(f"The confusion chart needs {len(counts)} names of classes.")
    chart = reset(current_axes(), "confusionchart").set(counts=counts, classlabels=names)
    return configured(chart, ["XLabel", "Predicted Class", "YLabel", "True Class", *pairs]).handle


def _order(chart: Graphic, order: Any) -> list[int]:
    names = chart.lines("classlabels")
    if not is_text(order):
        if sorted(lines_of(order)) != sorted(names):
            raise MatlabError(f"sortClasses needs each class once: {', '.join(names)}.")
        return [names.index(name) for name in lines_of(order)]
    known = ["auto", "ascending-diagonal", "descending-diagonal"]
    word = choose("sortClasses", text(order), known, ["cluster"])
    if word == "auto":
        numbers = chart.vector("classlabels")
        return list(np.argsort(names if numbers is None else numbers))
    diagonal = confusion_shares(chart).diagonal()
    return list(np.argsort(diagonal if word == known[1] else -diagonal, stable=True))


@builtin(Gives.NOTHING)
def sortClasses(handle: Any, order: Any) -> None:
    """Put a confusion chart's classes in a given order, or in 'descending-diagonal' order."""
    chart = graphic_of(handle, "confusionchart")
    places = _order(chart, order)
    names = array(chart.get("classlabels"))[array(np.add(places, 1.0))]
    chart.set(counts=chart.table("counts")[np.ix_(places, places)], classlabels=names)
