"""A static program as an ONNX model in float64, whose inputs and outputs have samples in rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.errors import import_extra
from nntoolbox.files.export.program import Program, Signals
from nntoolbox.files.export.terms import Call, Literal, Name, Operation, Term

OPSETS = range(13, 22)

_SAME_IN_ONNX = {
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "product": "MatMul",
    "negative": "Neg",
    "less": "Less",
    "greater": "Greater",
    "equal": "Equal",
    "abs": "Abs",
    "tanh": "Tanh",
    "exp": "Exp",
    "isnan": "IsNaN",
    "where": "Where",
    "rows": "Gather",
}


class _Graph:
    """The nodes and constants so far. A value is known by its name in the graph."""

    def __init__(self, opset: int) -> None:
        self._onnx = import_extra("onnx", "onnx")
        self._opset = opset
        self.nodes: list[Any] = []
        self.constants: dict[str, Any] = {}

    def node(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{kind}_{len(self.nodes)}"
        self.nodes.append(self._onnx.helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, name: str, value: Any) -> str:
        array = np.asarray(value)
        exact = array.astype(np.int64 if array.dtype.kind == "i" else np.float64)
        self.constants[name] = self._onnx.numpy_helper.from_array(exact, name)
        return name

    def literal(self, value: float | list[int]) -> str:
        return self.constant(str(value), value)

    def value(self, term: Term, scope: Mapping[str, str]) -> str:
        """Add what computes a term, with formulas written out in place."""
        match term:
            case Name(name):
                return scope[name]
            case Literal(float() | int() as number):
                return self.literal(float(number))
            case Call(formula, operands):
                values = [self.value(x, scope) for x in operands]
                return self.value(formula.body, dict(zip(formula.parameters, values)))
            case Operation("zeros", (Literal(int() as rows), columns)):
                shape = self.node(
                    "Concat", self.literal([rows]), self.value(columns, scope), axis=0
                )
                return self.node("Expand", self.literal(0.0), shape)
            case Operation(name, operands):
                values = [self.value(x, scope) for x in operands]
                if name in _SAME_IN_ONNX:
                    return self.node(_SAME_IN_ONNX[name], *values)
                return getattr(self, f"_{name}")(*values)
        raise NotImplementedError(term)

    def _stack(self, *matrices: str) -> str:
        return self.node("Concat", *matrices, axis=0)

    def _width(self, x: str) -> str:
        return self.node("Gather", self.node("Shape", x), self.literal([1]))

    def _column_sum(self, x: str) -> str:
        return self.node("ReduceSum", x, self.literal([0]))

    def _column_max(self, x: str) -> str:
        if self._opset < 18:
            return self.node("ReduceMax", x, axes=[0])
        return self.node("ReduceMax", x, self.literal([0]))

    def _winners(self, n: str) -> str:
        zero, one = self.literal(0), self.literal(1)
        numbers = self.node("Range", zero, self.node("Gather", self.node("Shape", n), zero), one)
        column = self.node("Unsqueeze", numbers, self.literal([1]))
        wins = self.node("Equal", column, self.node("ArgMax", n, axis=0))
        return self.node("Cast", wins, to=self._onnx.TensorProto.DOUBLE)

    def _distances(self, W: str, p: str) -> str:
        # Expanding the square would save memory, but lose half the digits of a small distance.
        differences = self.node("Sub", self.node("Unsqueeze", W, self.literal([2])), p)
        squares = self.node("Mul", differences, differences)
        return self.node("Sqrt", self.node("ReduceSum", squares, self.literal([1]), keepdims=0))


def serialised(program: Program, name: str, opset: int, batch: int | None) -> bytes:
    """Return the model's file. It takes any number of samples, unless `batch` fixes that."""
    onnx, graph = import_extra("onnx", "onnx"), _Graph(opset)
    scope = {x: graph.constant(x, value) for x, value in program.constants.items()}
    scope |= {x: graph.node("Transpose", x, perm=[1, 0]) for x in program.inputs}
    for target, term, _ in program.assignments:
        scope[target] = graph.value(term, scope)
    for y in program.outputs:
        graph.node("Transpose", scope[y], output=y, perm=[1, 0])

    def declared(signals: Signals) -> list[Any]:
        return [
            onnx.helper.make_tensor_value_info(x, onnx.TensorProto.DOUBLE, [batch or "batch", size])
            for x, size in signals.items()
        ]

    ports = declared(program.inputs), declared(program.outputs)
    model = onnx.helper.make_model_gen_version(  # the oldest file version that has this opset
        onnx.helper.make_graph(graph.nodes, name, *ports, list(graph.constants.values())),
        opset_imports=[onnx.helper.make_opsetid("", opset)],
        producer_name="nntoolbox",
        doc_string=f"The network {program.title}",
    )
    return model.SerializeToString()
