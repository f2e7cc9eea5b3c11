"""The comparison of set-ups and the tables of a paper. MATLAB has none of these functions."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox import study as studies
from nntoolbox.cells import Cell
from nntoolbox.fields import Struct
from nntoolbox.matlab.bridge import Foreign, from_python, to_python
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin, method
from nntoolbox.matlab.toolboxes.nnet.positions import to_toolbox
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.handles import arguments_of, handle
from nntoolbox.model.net import Network
from nntoolbox.options import choose
from nntoolbox.study.size_chart import hidden_size


class PaperResult(Foreign):
    """Something that displays itself, and can be exported."""

    __slots__ = ()
    _properties: tuple[str, ...] = ()

    def _method(self, name: str) -> Callable[..., Any] | None:
        tables = (getattr(kind, "_methods", {}) for kind in type(self).__mro__)
        return next((methods[name] for methods in tables if name in methods), None)

    def __getattr__(self, name: str) -> Any:
        if name in self._properties:
            return from_python(getattr(self._object, name))
        return super(Foreign, self).__getattr__(name)  # a method, as in study.best


class Tabular(PaperResult):
    """A result that consists of tables."""

    __slots__ = ()


class ScriptComparison(Tabular):
    """What `compare` gives."""

    __slots__ = ()
    _class = "Comparison"


class ScriptEquation(PaperResult):
    """What `netequation` gives."""

    __slots__ = ()
    _class, _properties = "Equation", ("lines",)


class ScriptTable(Tabular):
    """``results.RMSE`` is a column, and ``results('Test', 'RMSE')`` a part of one."""

    __slots__ = ()
    _class, _properties = "ResultTable", ("values", "headings", "note")

    def _columns(self) -> dict[str, Any]:
        """Return each column under a name of its own that can follow a dot."""
        table, columns = self._object, {}
        labels = np.array(table.labels, dtype=object).T
        named = [*zip(table.label_headings, labels), *zip(table.headings, table.values.T)]
        if table.deviations is not None:
            named += [(f"{x}_SD", column) for x, column in zip(table.headings, table.deviations.T)]
        for heading, column in named:
            name = re.sub(r"\W", "", heading.replace("²", "2")) or "x"
            while name in columns:
                name += "_"
            columns[name] = from_python(column[:, np.newaxis])
        return columns

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in (columns := self._columns()):
            return columns[name]
        return super().__getattr__(name)

    def __call__(self, *labels: Any, nargout: int = 1) -> Any:
        if not labels:
            return self
        *rows, heading = (str(to_toolbox(label)) for label in labels)
        headings = dict(
            zip(self._columns(), [*self._object.label_headings, *self._object.headings])
        )
        found = self._object[*rows, headings.get(heading, heading)]
        return from_python(found[:, np.newaxis] if isinstance(found, np.ndarray) else found)

    def __getitem__(self, key: Any) -> Any:
        return self(*arguments_of(key))


def _called(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call with the toolbox's values. An option that was not given keeps its default."""
    given = {name: to_toolbox(value) for name, value in options.items() if value is not None}
    return function(*map(to_toolbox, arguments), **given)


def _setup(value: Any) -> Any:
    if isinstance(value, handle):
        return lambda: to_python(value())
    return value.copy() if isinstance(value, Network) else value


def _setups(nets: Any) -> Any:
    """Name the networks of a cell by what tells them apart."""
    if isinstance(nets, Struct):
        return {name: _setup(net) for name, net in dict(nets).items()}
    if not isinstance(nets, Cell):
        return _setup(nets)
    listed = [_setup(net) for net in nets.elements.ravel("F")]
    if all(isinstance(net, Network) for net in listed):
        trainers, sizes = [str(net.trainFcn) for net in listed], [*map(hidden_size, listed)]
        for names in (trainers, sizes, [f"{a} {b}" for a, b in zip(trainers, sizes)]):
            if len(set(names)) == len(listed):
                return dict(zip(names, listed))
    return dict(enumerate(listed, start=1))


@builtin()
def compare(
    nets: Any,
    P: Any,
    T: Any,
    Pi: Any = None,
    Ai: Any = None,
    EW: Any = None,
    *,
    VV: Any = None,
    TV: Any = None,
    runs: Any = None,
    folds: Any = None,
    seed: Any = None,
    n_jobs: Any = None,
) -> ScriptComparison:
    """Train a network, or a struct or cell of them, many times, and tabulate the results.

    study = compare({fitnet(2), fitnet(5)}, x, t, 'runs', 20) trains each from 20 starts.
    'folds', 5 cross-validates. See best, measures, plot, plot_sizes, to_csv and to_latex.
    """
    options = {"VV": VV, "TV": TV, "runs": runs, "folds": folds, "seed": seed, "n_jobs": n_jobs}
    setups = _setups(to_python(nets))
    return ScriptComparison(_called(studies.compare, setups, P, T, Pi, Ai, EW, **options))


@builtin()
def perftable(
    T: Any, Y: Any, tr: Any = None, *, kind: Any = None, outputNames: Any = None
) -> ScriptTable:
    """Tabulate R, R2, RMSE, MAE and MAPE, or accuracy, precision, recall, F1 and AUC.

    results = perftable(t, net(x), tr) has rows for each set and output. results('Test', 'RMSE')
    picks numbers out. See table, writetable, to_csv, to_latex and to_markdown.
    """
    return ScriptTable(_called(studies.perftable, T, Y, tr, kind=kind, outputNames=outputNames))


@builtin()
def weighttable(
    net: Any, layer: Any = None, *, inputNames: Any = None, outputNames: Any = None
) -> ScriptTable:
    """Tabulate a network's weights and biases, or those into one layer."""
    names = {"inputNames": inputNames, "outputNames": outputNames}
    return ScriptTable(_called(studies.weighttable, net, layer, **names))


@builtin()
def netequation(
    net: Any, *, digits: Any = None, inputNames: Any = None, outputNames: Any = None
) -> ScriptEquation:
    """Write out what a network computes, with its scaling. See to_text and to_latex."""
    names = {"inputNames": inputNames, "outputNames": outputNames}
    return ScriptEquation(_called(studies.netequation, net, digits=digits, **names))


@builtin()
def inputimportance(
    net: Any,
    P: Any = None,
    T: Any = None,
    *,
    method: Any = None,
    repeats: Any = None,
    seed: Any = None,
    inputNames: Any = None,
    outputNames: Any = None,
) -> ScriptTable:
    """Tabulate how much each input matters: by Garson's and Olden's methods, and by permutation.

    Permutation needs the samples P and T. plot draws the result.
    """
    names = {"inputNames": inputNames, "outputNames": outputNames}
    options = {"method": method, "repeats": repeats, "seed": seed}
    return ScriptTable(_called(studies.inputimportance, net, P, T, **options, **names))


@builtin()
def inputsensitivity(
    net: Any, P: Any, *, points: Any = None, inputNames: Any = None, outputNames: Any = None
) -> ScriptTable:
    """Tabulate the outputs as each input crosses its range. plot draws the curves."""
    names = {"inputNames": inputNames, "outputNames": outputNames}
    return ScriptTable(_called(studies.inputsensitivity, net, P, points=points, **names))


@builtin(Gives.STRUCT)
def readdataset(
    filename: str, target: Any, *, inputs: Any = None, classes: bool = False, sheet: Any = None
) -> Any:
    """Read a spreadsheet as a struct of P, T, inputNames and outputNames.

    The target and the inputs are headings or column numbers. A target of text holds classes.
    """
    data = _called(
        studies.readdataset, filename, target, inputs=inputs, classes=classes, sheet=sheet
    )
    return from_python(
        {name: getattr(data, name) for name in ("P", "T", "inputNames", "outputNames")}
    )


@method(ScriptComparison)
def best(study: Any, name: Any = None) -> tuple[Any, ...]:
    """Give [net, tr, name] of the run with the least validation error."""
    run = _called(study._object.best, name)
    return from_python(run.net.copy()), from_python(run.tr), from_python(run.name)


@method(ScriptComparison)
def values(study: Any, name: Any, figure: str) -> Any:
    """Give one figure, such as 'epochs' or 'best_vperf', for each run of a set-up."""
    return from_python(_called(study._object.values, name, figure))


@method(ScriptComparison)
def measures(
    study: Any, *, kind: Any = None, each_run: bool = False, outputNames: Any = None
) -> ScriptTable:
    """Tabulate perftable's measures for each set-up."""
    options = {"kind": kind, "each_run": each_run, "outputNames": outputNames}
    return ScriptTable(_called(study._object.measures, **options))


def _draw_result(result: Any, *, fig: Any = None) -> None:
    result.plot(fig)


def _draw_sizes(study: Any, *, fig: Any = None) -> None:
    study.plot_sizes(fig)


def _on_figure(draw: Callable[..., None], result: PaperResult, nargout: int) -> Any:
    from nntoolbox.matlab.toolboxes.nnet.plotting import record_other

    window = record_other(draw, [result])
    return window if nargout else None


@method(ScriptComparison)
def plot_sizes(study: Any, *, nargout: int) -> Any:
    """Draw the errors against the number of hidden neurons."""
    return _on_figure(_draw_sizes, study, nargout)


@method(Tabular)
def plot(result: Any, *, nargout: int) -> Any:
    """Draw a comparison, the importance of inputs or the sensitivity to them."""
    if not hasattr(result._object, "plot"):
        raise MatlabError("This table has no plot. Plot a column of it, such as results.RMSE.")
    return _on_figure(_draw_result, result, nargout)


def _exported(export: Callable[..., str], file: str | None, nargout: int, **options: Any) -> Any:
    """A statement that writes a file does not print the text too."""
    for name in (name for name, value in options.items() if value is not None):
        choose(export.__name__, name, list(export.__kwdefaults__ or ()))
    exported = _called(export, file, **options)
    return exported if nargout or file is None else None


@method(PaperResult)
def to_latex(result: Any, file: str | None = None, *, digits: Any = None, nargout: int) -> Any:
    """Give a result as LaTeX, and write it to a file if one is named."""
    return _exported(result._object.to_latex, file, nargout, digits=digits)


@method(Tabular)
def to_markdown(result: Any, file: str | None = None, *, digits: Any = None, nargout: int) -> Any:
    """Give a result as Markdown, and write it to a file if one is named."""
    return _exported(result._object.to_markdown, file, nargout, digits=digits)


@method(Tabular)
def to_csv(result: Any, file: str | None = None, *, each_run: Any = None, nargout: int) -> Any:
    """Give a result as CSV, and write it to a file if one is named."""
    return _exported(result._object.to_csv, file, nargout, each_run=each_run)


@method(ScriptEquation)
def to_text(equation: Any, file: str | None = None, *, nargout: int) -> Any:
    """Give an equation as plain text, and write it to a file if one is named."""
    return _exported(equation._object.to_text, file, nargout)


@method(ScriptTable)
def table(result: Any) -> Any:
    """Make a MATLAB table of the labels and the numbers."""
    columns = result._columns()
    return FUNCTIONS["table"].call(*columns.values(), "VariableNames", from_python(list(columns)))


@method(ScriptTable)
def writetable(result: Any, *arguments: Any) -> None:
    """Write the labels and the numbers to a spreadsheet or a text file."""
    FUNCTIONS["writetable"].call(table(result), *arguments, nargout=0)
