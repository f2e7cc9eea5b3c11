"""`netequation`: the program that `genFunction` exports, written out number by number."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nntoolbox.errors import SettingError, TooBigError
from nntoolbox.files.export.program import Program
from nntoolbox.files.export.terms import Call, Literal, Name, Operation, Term
from nntoolbox.files.source import FileName
from nntoolbox.model.data import whole_number
from nntoolbox.model.net import Network
from nntoolbox.study import scalars, tables
from nntoolbox.study.names import input_names, output_names
from nntoolbox.study.scalars import Scalar
from nntoolbox.study.weight_table import require_configured

MOST_WEIGHTS = 100_000

Column = list[Scalar]


class _Expansion:
    """Runs a program on one sample of symbols, and notes a line for each value that it names."""

    def __init__(self, net: Network, digits: int | None) -> None:
        program, self._digits = Program(net), digits
        self.lines: list[tuple[Scalar, Scalar]] = []
        self._named: dict[str, Scalar] = {}  # by the text of the value
        self._counts: dict[str, int] = {}
        self._values: dict[str, Any] = {"Q": 1, **program.constants}
        for name, size in program.inputs.items():
            self._values[name] = [self._symbol("x") for _ in range(size)]
        self.inputs = [x for name in program.inputs for x in self._values[name]]

        last = {target: k for k, (target, _, _) in enumerate(program.assignments)}
        for k, (target, term, _) in enumerate(program.assignments):
            column = self._column(self._evaluate(term, self._values))
            if target in program.outputs and k == last[target]:
                self._values[target] = [self._define("y", x) for x in column]
            else:
                letter = target[0] if target[0] in "pa" else "u"
                self._values[target] = self._name_each(letter, column)
        self.outputs = [y for name in program.outputs for y in self._values[name]]

    def _symbol(self, letter: str) -> Scalar:
        self._counts[letter] = self._counts.get(letter, 0) + 1
        return scalars.symbol(letter, self._counts[letter])

    def _define(self, letter: str, value: Scalar) -> Scalar:
        self.lines.append((self._symbol(letter), value))
        return self.lines[-1][0]

    def _name_each(self, letter: str, column: Column) -> Column:
        for x in column:
            if not x.is_single and x.text not in self._named:
                self._named[x.text] = self._define(letter, x)
        return [self._named.get(x.text, x) for x in column]

    def _column(self, value: Any) -> Column:
        if isinstance(value, list):
            return value
        return [scalars.number(x, self._digits) for x in np.ravel(value).tolist()]

    def _evaluate(self, term: Term, values: Mapping[str, Any]) -> Any:
        """Return a column of symbols, or a constant as it is."""
        match term:
            case Name(name):
                return values[name]
            case Literal(value):
                return value
            case Call(formula, operands):
                bound = {}
                for name, operand in zip(formula.parameters, operands):
                    value = self._evaluate(operand, values)
                    repeats = isinstance(value, list) and _uses(formula.body, name) > 1
                    bound[name] = self._name_each("n", value) if repeats else value
                return self._evaluate(formula.body, bound)
            case Operation("where", (_, Literal(float(x)), usual)) if not math.isfinite(x):
                return self._evaluate(usual, values)  # an equation leaves out what is undefined
            case Operation(name, operands):
                return self._apply(name, [self._evaluate(x, values) for x in operands])
        raise NotImplementedError(term)

    def _apply(self, name: str, operands: list[Any]) -> Column:
        first = operands[0]
        match name:
            case "zeros":
                return self._column(np.zeros(first))
            case "width":
                return self._column(1)
            case "rows":
                return [first[k] for k in operands[1]]
            case "product":
                return [scalars.dot(self._column(row), operands[1]) for row in first]
            case "distances":
                return [scalars.distance(self._column(row), operands[1]) for row in first]
        columns = [self._column(x) for x in operands]
        match name:
            case "stack":
                return [x for column in columns for x in column]
            case "column_sum":
                return self._name_each("s", [scalars.total(first)])
            case "column_max":
                return self._name_each("m", [scalars.largest(first)])
            case "winners":
                return scalars.winners(first, *self._apply("column_max", [first]))
        count = max(map(len, columns)) if all(columns) else 0
        rows = zip(*(column * count if len(column) == 1 else column for column in columns))
        return [scalars.OPERATIONS[name](*row) for row in rows]


def _uses(body: Term, parameter: str) -> int:
    """Count the uses of a parameter in a formula's own body."""
    if isinstance(body, Call | Operation):
        return sum(_uses(operand, parameter) for operand in body.operands)
    return int(body == Name(parameter))


@dataclass(frozen=True, eq=False, repr=False)
class Equation:
    """A network's outputs in terms of its inputs. It prints, and shows in a notebook."""

    meanings: Sequence[tuple[Scalar, str]]  # of those inputs and outputs that have names
    definitions: Sequence[tuple[Scalar, Scalar]]

    @property
    def lines(self) -> list[str]:
        """The assignments, in order. Each is both MATLAB and Python."""
        return [f"{symbol.text} = {value.text}" for symbol, value in self.definitions]

    def to_text(self, filename: FileName | None = None) -> str:
        """Return the equation as plain text, and write it to a file if one is named."""
        meanings = [f"% {x.text}: {tables.one_line(name)}" for x, name in self.meanings]
        return tables.saved("\n".join([*meanings, *self.lines, ""]), filename)

    def to_latex(self, filename: FileName | None = None) -> str:
        """Return LaTeX that needs no package and breaks its own lines, and write it if asked."""
        lines = [f"${x.latex}$: {tables.latex_text(name)}" for x, name in self.meanings]
        body = " \\\\\n".join([*lines, *self._formulas()])
        return tables.saved(f"\\begin{{flushleft}}\n{body}\n\\end{{flushleft}}\n", filename)

    def _formulas(self) -> list[str]:
        return [f"${symbol.latex} = {value.latex}$" for symbol, value in self.definitions]

    def __repr__(self) -> str:
        return self.to_text().rstrip()

    def _repr_markdown_(self) -> str:
        lines = [f"${x.latex}$: {tables.markdown_text(name)}" for x, name in self.meanings]
        return "\n\n".join([*lines, *self._formulas()])


def netequation(
    net: Network, *, digits: int | None = None, inputNames: Any = None, outputNames: Any = None
) -> Equation:
    """Write out what a network computes, with its scaling, for a paper or a spreadsheet.

    The inputs are x1, x2, … and the outputs y1, y2, …, in the units of the data. Between them are
    the scaled inputs p and the neurons a. No input may be missing.

    Parameters
    ----------
    net
        A trained network without delays, whose functions are built in.
    digits
        Round each number to so many significant digits. By default none is rounded, so the
        equation gives what `sim` gives. Large weights that nearly cancel need many digits.
    inputNames, outputNames
        A name for each row of the inputs and of the targets. By default, the network's own.

    Returns
    -------
    Equation
        It prints, and has `lines`, `to_text` and `to_latex`.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net = setwb(newff([[0, 1], [0, 1]], [1, 1], ["logsig", "purelin"]), [1, 2, -3, 4, 5])
    >>> netequation(net, inputNames=["sand", "water"])
    % x1: sand
    % x2: water
    a1 = 1 / (1 + exp(-(2 * x1 - 3 * x2 + 1)))
    y1 = 5 * a1 + 4
    """
    design = require_configured(net, "netequation").design
    if any(design.memory):
        raise SettingError("netequation takes networks without delays. genFunction exports any.")
    if design.size > MOST_WEIGHTS:
        raise TooBigError(
            f"An equation of {design.size:,} weights is over the limit of {MOST_WEIGHTS:,}. "
            "genFunction exports a network of any size."
        )
    if not np.isfinite(net.flat).all():
        raise SettingError("The network has no equation, since not all its weights are finite.")
    found = _Expansion(net, None if digits is None else whole_number(digits, "digits", 1))
    names = [*input_names(net, inputNames), *output_names(net, outputNames)]
    meanings = [(x, name) for x, name in zip(found.inputs + found.outputs, names) if name != x.text]
    return Equation(meanings, _tidied(found.lines))


def _tidied(lines: list[tuple[Scalar, Scalar]]) -> list[tuple[Scalar, Scalar]]:
    """Drop what no output needs, and make one line of ``a3 = …`` and ``y1 = a3``."""
    uses: Counter[str] = Counter()
    needed: dict[Scalar, Scalar] = {}
    for symbol, value in reversed(lines):
        if symbol.text.startswith("y") or uses[symbol.text]:
            needed[symbol] = value
            uses.update(scalars.symbols_in(value))
    aliased = {value for value in needed.values() if value in needed and uses[value.text] == 1}
    return [
        (symbol, needed[value] if value in aliased else value)
        for symbol, value in reversed(needed.items())
        if symbol not in aliased
    ]
