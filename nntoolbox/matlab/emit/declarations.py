"""What ``classdef`` and ``arguments`` blocks declare, as Python."""

from collections.abc import Mapping

from nntoolbox.matlab.emit.code import Code, call, quoted
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.syntax import tree


def keywords(settings: Mapping[str, str | bool]) -> list[str]:
    """Write the settings that are not empty or false."""
    return [
        f"{name}={quoted(value) if isinstance(value, str) else value}"
        for name, value in settings.items()
        if value
    ]


def declared(write: Expressions, node: tree.Declaration, *attributes: str) -> Code:
    """Write an argument or a property. Its default and its validators run only when needed."""
    parts = [quoted(node.name), *keywords({"size": node.size, "kind": node.kind})]
    if node.default:
        parts.append(f"default=lambda ws: {write.value(node.default)}")
    if node.checks:
        calls = ", ".join(write.call(check, nargout=0) for check in node.checks)
        parts.append(f"checks=lambda ws: [{calls}]")
    return call("declared", *parts, *attributes)


def inputs_of(function: tree.Function) -> list[str]:
    """Return a function's inputs, among which name-value arguments arrive as ``varargin``."""
    declarations = (x for s in function.body if type(s) is tree.Arguments for x in s.declarations)
    structs = {x.name.partition(".")[0] for x in declarations if "." in x.name}
    if not structs:
        return function.parameters
    return [x for x in function.parameters if x not in structs] + ["varargin"]
