"""Expressions in a scope whose variables are plain Python ones."""

import re
from collections.abc import Sequence
from typing import Protocol

from nntoolbox.matlab.emit.code import ATOM, Code, call, quoted
from nntoolbox.matlab.emit.expressions import (
    PYTHON_ATTRIBUTES,
    Context,
    Expressions,
    argument_names,
    exact_integer,
)
from nntoolbox.matlab.emit.forms import SCALARS, Form
from nntoolbox.matlab.registry import Gives
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call, literal_words, root, walk
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.porter.inference import Facts

_CONSTANTS = {
    "pi": "pi", "Inf": "Inf", "inf": "Inf", "NaN": "NaN", "nan": "NaN", "true": "True",
    "false": "False",
}  # fmt: skip
_NETWORK_SETTING = re.compile(
    r"\.\w+|\.\w+param\.\w+|\.(input|output)\.\w+|\.(iw|lw|b)\{\}"
    r"|\.(layers|inputs|outputs|biases|inputweights|layerweights)\{\}\.\w+"
)


class StaticContext(Context, Protocol):
    """What such a scope needs from its module, besides."""

    keeps_sources: bool  # of anonymous functions, to display or to save

    def variable_name(self, name: str) -> str: ...

    def function_name(self, name: str) -> str | None: ...

    def why_not(self, name: str) -> str: ...

    def persistents_key(self, function: tree.Function) -> str: ...

    def gives_value(self, name: str, has_arguments: bool = False) -> bool: ...

    def minds_no_outputs(self, name: str) -> bool: ...


class StaticExpressions(Expressions):
    """Writes each name as the Python variable or function that it is proved to be."""

    module: StaticContext

    def __init__(self, module: StaticContext, facts: Facts) -> None:
        super().__init__(module, facts, ())
        self.facts, self.scope = facts, facts.scope
        self._in_lambda: set[str] = set()  # names that an anonymous function has taken over

    def variable(self, name: str) -> Code:
        word = None if name in self._in_lambda else self.scope.shared.get(name)
        if word == "persistent" and self.scope.function:
            key = quoted(self.module.persistents_key(self.scope.function))
            return Code(f"PERSISTENT[{key}].{to_attribute(name)}")
        return Code(f"GLOBAL.{to_attribute(name)}" if word else self.module.variable_name(name))

    def handle(self, name: str) -> Code:
        if not (spelt := self.module.function_name(name)):
            return self.unsupported(self.module.why_not(name))
        return call("handle", spelt)

    def field(self, node: tree.Field) -> Code:
        form = self.facts.of(node.base)
        is_unsure = form in (*SCALARS, Form.UNKNOWN) or (
            node.name in PYTHON_ATTRIBUTES and form is not Form.STRUCT
        )
        if isinstance(node.name, Node) or is_unsure:
            name = quoted(node.name) if isinstance(node.name, str) else self.argument(node.name)
            return call("field", self.value(node.base), name)
        return Code(f"{self.value(node.base).at(ATOM)}.{to_attribute(node.name)}")

    def call(self, node: Node, nargout: int | str = 1) -> Code:
        count = [f"nargout={nargout}"] if nargout != 1 else []
        if not (named := as_call(node)):
            if not isinstance(node, tree.Index) or node.braces or not count:
                return self.value(node)
            if nargout == 0 and self.facts.of(node.base) in (*SCALARS, Form.ARRAY, Form.UNKNOWN):
                return self.value(node)
            return call(self.value(node.base).at(ATOM), *self.arguments(node), *count)
        name, arguments = named
        if not self.module.is_own(name) and (code := self._special(name, arguments)):
            return code
        if not (spelt := self.module.function_name(name)):
            return self.unsupported(self.module.why_not(name))
        if not nargout and not self.module.minds_no_outputs(name):
            count = []
        names = [] if self.module.is_own(name) else argument_names(name, arguments)
        return call(spelt, *map(self.argument, arguments), *count, *names)

    def _special(self, name: str, arguments: list[Node]) -> Code | None:
        """Write the calls that are not ordinary ones in Python."""
        if name in _CONSTANTS and not arguments:
            self.module.builtin(_CONSTANTS[name])
            return Code(_CONSTANTS[name])
        if exact := exact_integer(name, arguments):
            return self.runtime(name, exact)
        if name in ("Inf", "NaN"):
            return self.runtime(name.lower(), *map(self.argument, arguments))
        if name in ("nargin", "nargout") and self.scope.function and not arguments:
            return Code(name)
        if name == "clear":
            return call("clear", "globals()")
        if name == "save":
            listed = dict.fromkeys(literal_words(arguments[1:]) or ())
            given = [f"{x}={x}" for x in listed if self.variable(x) == x]
            others = [f"{quoted(x)}: {self.variable(x)}" for x in listed if self.variable(x) != x]
            given += [f"**{{{', '.join(others)}}}"] if others else []
            return self.runtime(name, self.argument(arguments[0]), *given)
        return None

    def is_called(self, node: tree.Index) -> bool:
        return super().is_called(node) or self.facts.of(node.base) in (Form.FUNCTION, Form.NETWORK)

    def target(self, node: Node, as_path: bool = False) -> str:
        name = root(node)
        if not isinstance(name, Name):
            return "_"
        base: str = self.variable(name.id)
        if as_path or (node is not name and not _is_direct(node, self.facts.of(name))):
            base = call("into", base)
        return self.path(node, base)

    def binary(self, operator: str, left: Node, right: Node) -> Code:
        is_one = isinstance(left, tree.Number) and left.text in ("1", "1.")
        if operator == "./" and is_one and (x := self._logit(right)):
            return call("logistic", self.value(x))
        scalars = self.facts.is_scalar(left), self.facts.is_scalar(right)
        if (operator == ".*" and any(scalars)) or (operator == "./" and scalars[1]):
            operator = operator[1]
        return super().binary(operator, left, right)

    def _logit(self, divisor: Node) -> Node | None:
        """Return the x of ``1 + exp(-x)``."""
        match divisor:
            case tree.Binary("+", tree.Number("1"), tree.Index(_, [tree.Unary("-", x)]) as term):
                if self._calls(term, "exp"):
                    return x
        return None

    def _calls(self, node: Node, *names: str) -> bool:
        name, _ = as_call(node) or ("", [])
        return name in names and not self.module.is_own(name)

    def is_nonzero(self, node: Node) -> bool:
        match node:
            case tree.Binary("*", tree.Number() as left, right):
                return self.is_nonzero(left) and self._calls(right, "pi")
            case tree.Binary("+", tree.Number() as left, right):
                return self.is_nonzero(left) and self._calls(right, "exp", "abs")
        return self._calls(node, "pi") or super().is_nonzero(node)

    def anonymous(self, node: tree.Lambda) -> Code:
        used = {
            n.id: n.key for n in walk(node.body) if isinstance(n, Name) and n.role == "variable"
        }
        outer_parameters = {
            n.id for n in walk(node.body) if isinstance(n, Name) and n.role == "parameter"
        } & self._in_lambda
        kept = []
        for name in [*used, *sorted(outer_parameters.difference(node.parameters))]:
            now = self.variable(name)
            captured = call("copy", now) if used.get(name) in self.facts.changed else now
            kept.append(f"{self.module.variable_name(name)}={captured}")
        outer, self._in_lambda = self._in_lambda, self._in_lambda | {*used, *node.parameters}
        if self._may_give_several(node.body):
            body = self.call(node.body, "nargout")
            kept += ["nargout=1"] * body.endswith("nargout=nargout)")
        else:
            body = self.value(node.body)
        self._in_lambda = outer
        parameters = self.parameters(node.parameters)
        if "varargin" in node.parameters:
            body = call(f"(lambda varargin: {body})", "cells(varargin)")
        elif kept:
            parameters.append("*")
        header = f"lambda {', '.join(parameters + kept)}".strip()
        return call(
            "handle", f"{header}: {body}", *[quoted(node.source)] * self.module.keeps_sources
        )

    def _may_give_several(self, body: Node) -> bool:
        """Whether an anonymous function must pass on the count of outputs that it is asked for."""
        if not isinstance(body, tree.Index) or body.braces:
            return False
        if called := as_call(body):
            return self.facts.gives(called[0]) is not Gives.SAME
        return self.facts.of(body.base) not in (*SCALARS, Form.ARRAY, Form.UNKNOWN)

    def parameters(self, names: Sequence[str]) -> list[str]:
        spelt = {"varargin": "*varargin"}
        return [
            f"_{k}" if name == "~" else spelt.get(name) or self.module.variable_name(name)
            for k, name in enumerate(names, 1)
        ]


def _is_direct(target: Node, form: Form) -> bool:
    """Whether Python's own assignment does what MATLAB's does."""
    if isinstance(target, tree.Index) and isinstance(target.base, Name):
        return True
    if form is Form.STRUCT and isinstance(target, tree.Field) and isinstance(target.base, Name):
        return isinstance(target.name, str) and target.name not in ("at", "field_")
    return form is Form.NETWORK and _is_network_setting(target)


def _is_network_setting(target: Node) -> bool:
    """Whether a network's own attributes carry this assignment back to it."""
    path = ""
    while isinstance(target, tree.Index | tree.Field):
        if isinstance(target, tree.Index):
            path = ("{}" if target.braces and not tree.is_comma_list(target) else "()") + path
        else:
            path = f".{target.name if isinstance(target.name, str) else '?'}{path}"
        target = target.base
    return isinstance(target, Name) and bool(_NETWORK_SETTING.fullmatch(path.lower()))
