"""A program as a Python module that needs only NumPy."""

import builtins
import keyword
import math
from typing import Any

from numpy.typing import NDArray

from nntoolbox.files.export.program import Program
from nntoolbox.files.export.syntax import (
    WIDTH,
    Syntax,
    cells_manual,
    folded,
    formulas_of,
    indented,
    listed,
    matrices_manual,
    sizes,
)


def _number(value: float) -> str:
    text = str(value)  # the shortest that reads back as the same number
    return text if math.isfinite(value) else text.replace("nan", "np.nan").replace("inf", "np.inf")


_SYNTAX = Syntax(
    operations={
        "add": "{} + {}",
        "subtract": "{} - {}",
        "multiply": "{} * {}",
        "divide": "{} / {}",
        "product": "{} @ {}",
        "negative": "-{}",
        "less": "{} < {}",
        "greater": "{} > {}",
        "equal": "{} == {}",
        "abs": "abs({})",
        "tanh": "np.tanh({})",
        "exp": "np.exp({})",
        "isnan": "np.isnan({})",
        "where": "np.where({all})",
        "column_sum": "np.sum({}, axis=0)",
        "column_max": "np.max({}, axis=0)",
        "winners": "_winners({})",
        "distances": "_dist({all})",
        "stack": "np.vstack([{all}])",
        "rows": "{}[{}]",
        "width": "{}.shape[1]",
        "zeros": "np.zeros(({all}))",
        "delayed": "_delayed({all})",
    },
    helpers={
        "winners": """\
def _winners(n):
    return 1.0 * (np.arange(len(n))[:, np.newaxis] == n.argmax(axis=0))""",
        "distances": """\
def _dist(W, p):
    return np.sqrt(sum((W[:, [r]] - p[r]) ** 2 for r in range(len(p))))""",
        "delayed": '''\
def _delayed(history, delays, oldest, Q):
    """Stack some time steps of a history that begins `oldest` steps ago."""
    return np.vstack([history[:, (oldest - d) * Q : (oldest - d + 1) * Q] for d in delays])''',
    },
    number=_number,
    prefix="_",
    comment="#",
    terminator="",
)

_MATRIX = '''\
def _matrix(x, name, rows, columns=None):
    """Check a matrix. A vector is a row, unless it has one element for each row."""
    x = np.asarray(x, dtype=float)
    if x.ndim < 2:
        x = x.reshape((rows, 1) if x.size == rows else (1, -1))
    wanted = (rows, x.shape[1] if columns is None else columns)
    if x.shape != wanted:
        raise ValueError(f"{name} must have shape {wanted}, not {x.shape}. Samples are columns.")
    return x'''

_CELLS = '''\
def _cell(data):
    """Return a 2-D array of objects for such an array or an nntoolbox Cell, and else None."""
    data = getattr(data, "elements", data)
    return np.atleast_2d(data) if isinstance(data, np.ndarray) and data.dtype == object else None


def _signals(data, name, sizes, columns=None):
    """Return a matrix for each signal, with its time steps side by side."""
    cell = _cell(data)
    if cell is not None:
        rows = zip(cell, sizes if len(cell) == len(sizes) else [sum(sizes)] * len(cell))
        data = np.block([[_matrix(x, name, size) for x in row] for row, size in rows])
    return np.split(_matrix(data, name, sum(sizes), columns), np.cumsum(sizes)[:-1])


def _like(X, signals, steps=None):
    """Return signals in the form that X has."""
    if _cell(X) is None:
        y = np.vstack(signals or [np.zeros((0, 0))])
        return y.ravel() if np.ndim(X) < 2 and 1 in y.shape else y
    cell = np.empty((len(signals), _cell(X).shape[1] if steps is None else steps), dtype=object)
    for i, t in np.ndindex(cell.shape):
        Q = signals[i].shape[1] // cell.shape[1]
        cell[i, t] = signals[i][:, t * Q : (t + 1) * Q]
    return cell if isinstance(X, np.ndarray) else type(X)(cell)'''

_STATES = '''\
def _is_empty(data):
    return data is None or not np.size(getattr(data, "elements", data))


def _states(data, name, sizes, columns):
    """Return the earlier time steps of each signal."""
    if _is_empty(data):
        return [np.zeros((size, columns)) for size in sizes]
    return _signals(data, name, sizes, columns)'''

_SIMULATE = '''\
def _simulate(x, xi, ai, Q, TS):
    """Run TS time steps of Q samples. Return the outputs and the final states, as three lists."""
    x = [np.hstack(pair) for pair in zip(xi, x)] or x
    y = [np.empty((size, TS * Q)) for size in {outputs}]
    for t in range(TS):
        results = _step(*[each[:, t * Q : (t + {window}) * Q] for each in x], *ai, Q)
        for each, now in zip(y, results):
            each[:, t * Q : (t + 1) * Q] = now
        ai = [np.hstack(pair)[:, Q:] for pair in zip(ai, results[len(y) :])]
    return y, [each[:, TS * Q :] for each in x[: len(xi)]], ai'''


def can_name(name: str, program: Program) -> bool:
    """Whether a module and its function can be called `name`, and hide nothing that they use."""
    taken = {*keyword.kwlist, *vars(builtins), "np", "numpy", *program.constants}
    return name.isidentifier() and not name.startswith("_") and name not in taken


def source(program: Program, name: str, matrix_only: bool) -> str:
    """Return the module. What a reader looks for comes first, and the numbers last."""
    step = [*_SYNTAX.assignments(program), f"return [{listed(program.results)}]"]
    blocks = [
        '"""A neural network that nntoolbox has written out. It needs only NumPy."""\n\n'
        f"import numpy as np\n\n# The network's name is {program.title}.",
        (_matrices_form if matrix_only else _cells_form)(program, name),
        '@np.errstate(all="ignore")\n' + _function("_step", program.parameters, "\n\n".join(step)),
        *(
            _function(
                f"_{formula.name}", formula.parameters, f"return {_SYNTAX.text(formula.body)}"
            )
            for formula in formulas_of(program)
        ),
        *_SYNTAX.helpers_of(program),
    ]
    if not program.is_static:
        blocks.append(
            _SIMULATE.format(outputs=sizes(program.outputs), window=program.input_delays + 1)
        )
    blocks.append(_MATRIX)
    if not matrix_only:
        blocks += [_CELLS] if program.is_static else [_CELLS, _STATES]
    blocks.append("\n".join(_constant(*pair) for pair in program.constants.items()))
    return "\n\n\n".join(blocks).rstrip() + "\n"


def _function(name: str, parameters: list[str], *body: str) -> str:
    return f"def {name}({listed(parameters)}):\n{indented(*body)}"


def _docstring(lines: list[str]) -> str:
    return '"""' + "\n".join([*lines, '"""'])


def _cells_form(program: Program, name: str) -> str:
    manual = [
        *cells_manual(program),
        "",
        "A cell is a NumPy array of objects, or an nntoolbox Cell.",
    ]
    inputs = f'_signals(X, "X", {sizes(program.inputs)})'
    if program.is_static:
        return _function(name, ["X"], _docstring(manual), f"return _like(X, _step(*{inputs}))")

    input_delays, layer_delays = program.input_delays, program.layer_delays
    layers = sizes(program.layer_states)
    if program.inputs:
        reading = [
            "TS = 1 if _cell(X) is None else _cell(X).shape[1]",
            f"x = {inputs}",
            "Q = x[0].shape[1] // TS",
        ]
    else:
        reading = [
            "if _cell(X) is None:",
            '    raise TypeError("X must be a cell of TS steps: np.empty((0, TS), dtype=object).")',
            "x, TS = [], _cell(X).shape[1]",
            f'columns = 0 if _is_empty(Ai) else _signals(Ai, "Ai", {layers})[0].shape[1]',
            f"Q = max(columns // {layer_delays}, 1)",
        ]
    return _function(
        name,
        ["X", "Xi=None", "Ai=None", "nargout=1"],
        _docstring([*manual, "This returns Y, or the first `nargout` of Y, Xf and Af."]),
        *reading,
        f'xi = _states(Xi, "Xi", {sizes(program.input_states)}, {input_delays} * Q)',
        f'ai = _states(Ai, "Ai", {layers}, {layer_delays} * Q)',
        "y, xf, af = _simulate(x, xi, ai, Q, TS)",
        f"results = _like(X, y), _like(X, xf, {input_delays}), _like(X, af, {layer_delays})",
        "return results[0] if nargout == 1 else results[:nargout]",
    )


def _matrices_form(program: Program, name: str) -> str:
    manual, outputs = matrices_manual(program), listed(program.outputs)
    checks = [
        f'{x} = _matrix({x}, "{x}", {rows}{"" if x == "x1" else ", x1.shape[1]"})'
        for x, rows in program.inputs.items()
    ]
    inputs = listed(program.inputs)
    if program.is_static:
        body = *checks, f"[{outputs}] = _step({inputs})", f"return {outputs}"
        return _function(name, [*program.inputs], _docstring(manual), *body)

    states = (
        (program.input_states, program.input_delays),
        (program.layer_states, program.layer_delays),
    )
    for signals, delays in states:
        checks += [f'{x} = _matrix({x}, "{x}", {rows}, {delays})' for x, rows in signals.items()]
    results = listed([*program.outputs, *program.final_states])
    lists = listed(f"[{listed(x)}]" for x in (program.inputs, *(signals for signals, _ in states)))
    return _function(
        name,
        [
            *(program.inputs or ["TS"]),
            *program.input_states,
            *program.layer_states,
            f"nargout={len(program.outputs)}",
        ],
        _docstring([*manual, "", f"This returns the first `nargout` of {results}."]),
        *checks,
        f"y, xf, af = _simulate({lists}, 1, {'x1.shape[1]' if program.inputs else 'TS'})",
        "return y[0] if nargout == 1 else (*y, *xf, *af)[:nargout]",
    )


def _constant(name: str, value: NDArray[Any]) -> str:
    if not value.size:
        return f"{name} = np.zeros({value.shape}, np.{value.dtype})"
    if value.ndim == 1:
        lines = folded(map(str, value.tolist()))
    else:
        rows = ("\n ".join(folded(map(_number, row))) for row in value.tolist())
        lines = ",\n".join(f"[{row}]" for row in rows).splitlines()
    short = f"{name} = np.array([{' '.join(lines)}])"
    return short if len(short) <= WIDTH else f"{name} = np.array([\n{indented(*lines)}\n])"
