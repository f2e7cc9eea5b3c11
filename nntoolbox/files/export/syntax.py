"""Terms as text: what writing Python and writing MATLAB have in common."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from nntoolbox.errors import counted
from nntoolbox.files.export.program import Program, Signals
from nntoolbox.files.export.terms import Call, Formula, Literal, Name, Operation, Term

WIDTH = 96

# How tightly each operator binds, which is the same in both languages.
_BINDING = {
    **dict.fromkeys(["less", "greater", "equal"], 1),
    **dict.fromkeys(["add", "subtract"], 2),
    **dict.fromkeys(["multiply", "divide", "product"], 3),
    "negative": 4,
}


class Syntax(NamedTuple):
    """How a language writes expressions."""

    operations: Mapping[str, str]  # a format for each operation's operands
    helpers: Mapping[str, str]  # the source code that some of those formats call
    number: Callable[[float], str]
    prefix: str  # of a formula's name
    comment: str
    terminator: str

    def text(self, term: Term, binding: int = 0) -> str:
        """Write a term, in parentheses if it binds less tightly than `binding`."""
        match term:
            case Name(name):
                return name
            case Literal(value):
                return str(list(value)) if isinstance(value, tuple) else self.number(value)
            case Call(formula, operands):
                return f"{self.prefix}{formula.name}({listed(map(self.text, operands))})"
            case Operation(name, operands) if name in _BINDING:
                own = _BINDING[name]  # a + (b + c) keeps its parentheses: it rounds differently
                texts = [self.text(x, own + k) for k, x in enumerate(operands)]
                text = self.operations[name].format(*texts)
                return f"({text})" if own < binding else text
            case Operation(name, operands):
                texts = [self.text(x) for x in operands]
                return self.operations[name].format(*texts, all=listed(texts))
        raise NotImplementedError(term)

    def assignments(self, program: Program) -> Iterator[str]:
        """Yield each assignment, below its remark."""
        for target, value, remark in program.assignments:
            yield f"{self.comment} {remark}\n{target} = {self.text(value)}{self.terminator}"

    def helpers_of(self, program: Program) -> list[str]:
        """Return the source code of the helpers that a program calls."""
        used = {term.name for term in program.terms() if isinstance(term, Operation)}
        return [code for name, code in self.helpers.items() if name in used]


def formulas_of(program: Program) -> list[Formula]:
    """Return the formulas that a program calls, each once."""
    return list(dict.fromkeys(x.formula for x in program.terms() if isinstance(x, Call)))


def listed(items: Iterable[object]) -> str:
    """Join items with commas."""
    return ", ".join(map(str, items))


def indented(*lines: str, by: int = 4) -> str:
    """Join lines, or blocks of them, and move them to the right."""
    return textwrap.indent("\n".join(lines), " " * by)


def folded(items: Iterable[str]) -> list[str]:
    """Join items with commas, in as many lines as they need."""
    texts = list(items)
    count = (WIDTH - 4) // (max(map(len, texts)) + 2)
    lines = (", ".join(texts[k : k + count]) for k in range(0, len(texts), count))
    return ",\n".join(lines).split("\n")


def sizes(signals: Signals) -> str:
    """Write the numbers of rows as a list."""
    return str(list(signals.values()))


def _heights(signals: Signals) -> str:
    *others, last = signals.values()
    return f"{listed(others)} and {last} rows" if others else counted(last, "row")


def matrices_manual(program: Program) -> list[str]:
    """Describe the arguments and results of the form that takes a matrix for each signal."""
    columns, unit = ("Q", "samples") if program.is_static else ("TS", "time steps")
    groups = [
        (program.inputs, columns, "input"),
        (program.input_states, program.input_delays, "earlier values of input"),
        (program.layer_states, program.layer_delays, "earlier outputs of layer"),
        (program.outputs, columns, "output"),
    ]
    lines = [f"Simulate the network for {columns} {unit}, which are columns.", ""]
    for signals, count, meaning in groups:
        for k, (name, rows) in enumerate(signals.items(), start=1):
            lines.append(f"{name}: {rows} x {count}, {meaning} {k}")
    if program.final_states:
        lines.append(f"{listed(program.final_states)}: the states to go on from, oldest first")
    return lines


def cells_manual(program: Program) -> list[str]:
    """Describe the arguments and results of the form that `sim` has."""
    takes = f"the inputs, of {_heights(program.inputs)}" if program.inputs else "a 0 x TS cell"
    lines = [
        "Simulate the network.",
        "",
        "Data are a matrix whose columns are samples, or a cell of such matrices with a row for",
        "each signal and a column for each time step. The results take the form that X has.",
        "",
        f"X: {takes}",
    ]
    if program.input_states:
        lines.append(f"Xi: {program.input_delays} earlier steps of the inputs, or else zeros")
    if program.layer_states:
        layers = f"the layers, of {_heights(program.layer_states)}"
        lines.append(f"Ai: {program.layer_delays} earlier steps of {layers}, or else zeros")
    lines.append(f"Y: the outputs, of {_heights(program.outputs)}")
    return lines if program.is_static else [*lines, "Xf, Af: the states to go on from"]
