"""A program as a function file for MATLAB, from R2016b on, or GNU Octave."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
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

_KEYWORDS = re.compile(
    "break|case|catch|classdef|continue|do|else|elseif|end|end(for|function|if|switch|while)|for|"
    "function|global|if|otherwise|parfor|persistent|return|spmd|switch|try|until|while"
)

_SYNTAX = Syntax(
    operations={
        "add": "{} + {}",
        "subtract": "{} - {}",
        "multiply": "{} .* {}",
        "divide": "{} ./ {}",
        "product": "{} * {}",
        "negative": "-{}",
        "less": "{} < {}",
        "greater": "{} > {}",
        "equal": "{} == {}",
        "abs": "abs({})",
        "tanh": "tanh({})",
        "exp": "exp({})",
        "isnan": "isnan({})",
        "where": "where({all})",
        "column_sum": "sum({}, 1)",
        "column_max": "max({}, [], 1)",
        "winners": "winners({})",
        "distances": "dist({all})",
        "stack": "vertcat({all})",
        "rows": "{}({}, :)",
        "width": "size({}, 2)",
        "zeros": "zeros({all})",
        "delayed": "delayed({all})",
    },
    helpers={
        "where": """\
function result = where(condition, yes, no)
    spread = ones(size(condition + yes + no));
    chosen = condition & spread;
    values = yes .* spread;
    result = no .* spread;
    result(chosen) = values(chosen);
end""",
        "winners": """\
function a = winners(n)
    [~, first] = max(n, [], 1);
    a = double((1:size(n, 1))' == first);
end""",
        "distances": """\
function z = dist(W, p)
    z = zeros(size(W, 1), size(p, 2));
    for r = 1:size(p, 1)
        z = z + (W(:, r) - p(r, :)) .^ 2;
    end
    z = sqrt(z);
end""",
        "delayed": """\
function taps = delayed(history, delays, oldest, Q)
    % Stack some time steps of a history that begins OLDEST steps ago.
    picked = history(:, (oldest - delays') * Q + (1:Q));
    taps = reshape(picked, size(history, 1) * numel(delays), Q);
end""",
    },
    number=str,
    prefix="",
    comment="%",
    terminator=";",
)

_MATRIX = """\
function x = checked(x, label, height, width)
    if nargin < 4, width = size(x, 2); end
    if ~isequal(size(x), [height, width])
        error('%s must be %d x %d, not %d x %d. Samples are columns.', ...
            label, height, width, size(x));
    end
    x = double(full(x));
end"""

_CELLS = """\
function x = from_form(given, label, heights, varargin)
    % Return a matrix for each signal, with its time steps side by side.
    if iscell(given), given = cell2mat(given); end
    x = mat2cell(checked(given, label, sum(heights), varargin{:}), heights, size(given, 2));
end

function Y = in_form(X, y, TS)
    % Return signals in the form that X has.
    Y = vertcat(y{:});
    if iscell(X) && isempty(y)
        Y = {};
    elseif iscell(X)
        Y = mat2cell(Y, cellfun('size', y, 1), repmat(size(Y, 2) / TS, 1, TS));
    end
end"""

_STATES = """\
function x = from_states(given, label, heights, width)
    if isempty(given), given = zeros(sum(heights), width); end
    x = from_form(given, label, heights, width);
end"""


def can_name(name: str, program: Program) -> bool:
    """Whether the function can be called `name`, and hide nothing that it uses."""
    if not re.fullmatch(r"[A-Za-z]\w{0,62}", name, re.ASCII) or _KEYWORDS.fullmatch(name):
        return False
    code = "".join(_code(program, "", matrix_only, "") for matrix_only in (False, True))
    return name not in re.findall(r"\w+", re.sub(r"'[^'\n]*'|%.*", "", code))


def source(program: Program, name: str, matrix_only: bool) -> str:
    """Return the function file."""
    constants = "\n".join(_constant(*pair) for pair in program.constants.items())
    return _code(program, name, matrix_only, constants)


def _code(program: Program, name: str, matrix_only: bool, constants: str) -> str:
    step = "\n\n".join([constants, *_SYNTAX.assignments(program)])
    blocks = [
        (_matrices_form if matrix_only else _cells_form)(program, name),
        *([] if program.is_static else [_simulate(program)]),
        _function(program.results, "one_step", program.parameters, step),
        *(
            _function(["result"], x.name, x.parameters, f"result = {_SYNTAX.text(x.body)};")
            for x in formulas_of(program)
        ),
        *_SYNTAX.helpers_of(program),
        _MATRIX,
    ]
    if not matrix_only:
        blocks += [_CELLS] if program.is_static else [_CELLS, _STATES]
    return "\n\n".join(blocks) + "\n"


def _call(results: Iterable[str], name: str, arguments: Iterable[str]) -> str:
    targets = list(results)
    left = targets[0] if len(targets) == 1 else f"[{listed(targets)}]"
    return f"{left} = {name}({listed(arguments)})"


def _function(results: Iterable[str], name: str, parameters: Iterable[str], *body: str) -> str:
    return f"function {_call(results, name, parameters)}\n{indented(*body)}\nend"


def _help(program: Program, lines: list[str]) -> str:
    origin = f"The network's name is {program.title}.", "Written by nntoolbox; it needs no toolbox."
    return "\n".join(f"% {line}".rstrip() for line in [*lines, "", *origin]) + "\n"


def _simulate(program: Program) -> str:
    """The loop over time. It has no cells, which code generators dislike."""
    states = [*program.input_states, *program.layer_states]
    layers = program.results[len(program.outputs) :]
    windows = [f"{x}(:, (t - 1) * Q + 1:(t + {program.input_delays}) * Q)" for x in program.inputs]
    targets = [*(f"{y}(:, present)" for y in program.outputs), *layers]
    ends = [f"{x}(:, TS * Q + 1:end)" for x, _ in zip(program.inputs, program.input_states)]
    return _function(
        [*program.outputs, *program.final_states],
        "over_time",
        [*program.inputs, *states, "Q", "TS"],
        *(f"{x} = [{xi}, {x}];" for x, xi in zip(program.inputs, program.input_states)),
        *(f"{y} = zeros({rows}, TS * Q);" for y, rows in program.outputs.items()),
        "for t = 1:TS",
        indented(
            "present = (t - 1) * Q + 1:t * Q;",
            _call(targets, "one_step", [*windows, *program.layer_states, "Q"]) + ";",
            *(f"{ai} = [{ai}(:, Q + 1:end), {a}];" for ai, a in zip(program.layer_states, layers)),
        ),
        "end",
        *(f"{x} = {end};" for x, end in zip(program.final_states, [*ends, *program.layer_states])),
    )


def _cells_form(program: Program, name: str) -> str:
    steps = "TS = 1;\nif iscell(X), TS = size(X, 2); end"
    inputs = f"x = from_form(X, 'X', {sizes(program.inputs)});"
    outputs = f"Y = in_form(X, {{{listed(program.outputs)}}}, TS);"
    manual = _help(program, cells_manual(program))
    if program.is_static:
        step = _call(program.outputs, "one_step", ["x{:}"]) + ";"
        body = manual, steps, inputs, step, outputs, "Xf = {};", "Af = {};"
        return _function(["Y", "Xf", "Af"], name, ["X", "~", "~"], *body)

    lines = [manual, "if nargin < 2, Xi = []; end", "if nargin < 3, Ai = []; end"]
    if program.inputs:
        lines += [steps, inputs, "Q = size(x{1}, 2) / TS;"]
    else:
        lines += [
            "if ~iscell(X), error('X must be a cell of TS time steps: cell(0, TS).'); end",
            "TS = size(X, 2);",
            "if iscell(Ai), Ai = cell2mat(Ai); end",
            f"Q = max(floor(size(Ai, 2) / {program.layer_delays}), 1);",
        ]
    arguments, finals = ["x{:}"] if program.inputs else [], []
    for kind, states, delays in [
        ("x", program.input_states, program.input_delays),
        ("a", program.layer_states, program.layer_delays),
    ]:
        given, ends = f"{kind.upper()}i", (x for x in program.final_states if x.startswith(kind))
        finals.append(f"{kind.upper()}f = in_form(X, {{{listed(ends)}}}, {delays});")
        if states:
            lines.append(
                f"{kind}i = from_states({given}, '{given}', {sizes(states)}, {delays} * Q);"
            )
            arguments.append(f"{kind}i{{:}}")
    run = _call([*program.outputs, *program.final_states], "over_time", [*arguments, "Q", "TS"])
    return _function(
        ["Y", "Xf", "Af"], name, ["X", "Xi", "Ai"], *lines, run + ";", outputs, *finals
    )


def _matrices_form(program: Program, name: str) -> str:
    states = [*program.input_states, *program.layer_states]
    results = [*program.outputs, *program.final_states]
    count = "Q" if program.is_static else "TS"
    lines = [f"{count} = size(x1, 2);"] if program.inputs else []
    for signals, columns in [
        (program.inputs, count),
        (program.input_states, program.input_delays),
        (program.layer_states, program.layer_delays),
    ]:
        lines += [f"{x} = checked({x}, '{x}', {rows}, {columns});" for x, rows in signals.items()]
    if program.is_static:
        run = _call(results, "one_step", program.inputs)
    else:
        run = _call(results, "over_time", [*program.inputs, *states, "1", "TS"])
    manual = _help(program, matrices_manual(program))
    return _function(
        results, name, [*(program.inputs or ["TS"]), *states], manual, *lines, run + ";"
    )


def _constant(name: str, value: NDArray[Any]) -> str:
    matrix = value[np.newaxis] + 1 if value.ndim == 1 else value  # positions count from 1
    if not matrix.size:
        return f"{name} = zeros{matrix.shape};"
    rows = [folded(map(str, row)) for row in matrix.tolist()]
    short = f"{name} = [{'; '.join(' '.join(row) for row in rows)}];"
    if len(short) <= WIDTH - 4:
        return short
    lines = (" ...\n    ".join(row) for row in rows)
    return f"{name} = [\n{indented(*lines)}\n];"
