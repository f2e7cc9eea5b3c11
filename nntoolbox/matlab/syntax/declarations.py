"""Reading ``classdef`` and ``arguments`` blocks, which declare more than they do."""

from typing import Any, Protocol

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Place, Statement

_ACCESS = ("public", "protected", "private", "immutable")
_ATTRIBUTES = {
    "class_definition": "Abstract Sealed",
    "properties": "Access GetAccess SetAccess Constant Dependent Abstract Hidden Transient",
    "methods": "Access Static Abstract Hidden Sealed",
}
# MATLAB calls these by itself, at moments when we do not.
_IMPLICIT_METHODS = ("subsref", "subsasgn", "subsindex", "end", "saveobj", "loadobj", "delete")
_OUR_PARENTS = ("handle", "matlab.mixin.Copyable")


class Reader(Protocol):
    """What this module needs of the parser."""

    def place(self, node: Any) -> Place: ...

    def expression(self, node: Any) -> Node: ...

    def comments(self, node: Any) -> list[Statement]: ...

    def read_function_definition(self, node: Any) -> tree.Function: ...


def _all(node: Any, *kinds: str) -> list[Any]:
    return [child for child in node.named_children if child.type in kinds]


def _words(node: Any) -> str:
    return "".join(node.text.decode().split())


def _declaration(read: Reader, node: Any) -> tree.Declaration:
    """Read ``name (size) class {validators} = default``."""
    name, *kind = map(_words, _all(node, "identifier", "property_name", "ignored_argument"))
    variable, _, option = name.partition(".")
    declared = tree.Declaration(name, kind=kind[0] if kind else "", place=read.place(node))
    for part in _all(node, "dimensions"):
        declared.size = _words(part).strip("()")
    for part in _all(node, "default_value"):
        value = next(x for x in part.named_children if x.type != "line_continuation")
        declared.default = read.expression(value)
    for part in _all(node, "validation_functions"):
        for check in map(read.expression, _all(part, "identifier", "function_call")):
            subject = tree.Field(Name(variable), option) if option else Name(variable)
            declared.checks.append(tree.Index(check, [subject]) if type(check) is Name else check)
    return declared


def read_arguments(read: Reader, function: Any, parameters: list[str]) -> list[Statement]:
    """Return a function's ``arguments`` blocks as the statement that begins its body, if any."""
    if not (blocks := _all(function, "arguments_statement")):
        return []
    place, declared = read.place(blocks[0]), []

    def refused(reason: str) -> list[Statement]:
        return [tree.Evaluate(tree.Unsupported(reason), place=place)]

    for block in blocks:
        found = [_declaration(read, part) for part in _all(block, "property")]
        words = [_words(part).strip("()") for part in _all(block, "attributes")]
        if [(x.name, x.size, x.kind, x.checks) for x in found] == [("varargin", "", "", [])]:
            continue
        if words not in ([], ["Input"]):
            return refused(f"An arguments ({words[0]}) block is not supported")
        if _all(block, "class_property"):
            return refused("Name-value arguments from a class, with .?, are not supported")
        declared += found
    if "varargin" in parameters and any("." in x.name for x in declared):
        return refused("varargin is not supported together with name-value arguments")
    names = list(dict.fromkeys(x.name.partition(".")[0] for x in declared if x.name != "~"))
    if names != [name for name in parameters if name not in ("varargin", "~")]:
        return refused("An arguments block must declare the function's inputs, in their order")
    return [tree.Arguments(declared, place=place)]


class _ClassReader:
    def __init__(self, read: Reader, node: Any) -> None:
        self.read = read
        name = _words(_all(node, "identifier")[0])
        self.found = tree.ClassDefinition(name, place=read.place(node))
        self.found.attributes = self.attributes(node)
        for part in node.named_children:
            if part.type in ("events", "enumeration"):
                self.refuse(part, f"An {part.type} block")
            elif part.type in ("comment", "superclasses", "properties", "methods"):
                getattr(self, part.type)(part)

    def refuse(self, node: Any, what: str) -> None:
        self.found.refusals.append((self.read.place(node), f"{what} is not supported in a class"))

    def attributes(self, block: Any) -> dict[str, str | bool]:
        found: dict[str, str | bool] = {}
        for node in (x for part in _all(block, "attributes") for x in _all(part, "attribute")):
            name, _, value = _words(node).partition("=")
            value = value.strip("'\"").lower() or ("false" if name[0] == "~" else "true")
            name = name.lstrip("~")
            allowed = _ACCESS if name.endswith("Access") else ("true", "false")
            if name not in _ATTRIBUTES[block.type].split() or value not in allowed:
                self.refuse(node, f"The attribute {_words(node)}")
            elif value != "false":
                found[name] = value == "true" or value
        return found

    def comment(self, node: Any) -> None:
        if not self.found.members:
            self.found.comments += self.read.comments(node)

    def superclasses(self, node: Any) -> None:
        names = [*map(_words, _all(node, "property_name"))]
        first, *others = [name for name in names if name != "handle"] or names
        if others or (len(names) > 1 and first not in _OUR_PARENTS):
            self.refuse(node, "More than one superclass")
        elif "." in first and first not in _OUR_PARENTS:
            self.refuse(node, f"The superclass {first}")
        self.found.parent = first

    def properties(self, block: Any) -> None:
        attributes = self.attributes(block)
        for node in _all(block, "property"):
            self.found.members.append(tree.Member(_declaration(self.read, node), attributes))

    def methods(self, block: Any) -> None:
        attributes = self.attributes(block)
        for node in _all(block, "function_definition", "function_signature"):
            name = _words(node.child_by_field_name("name"))
            if node.type == "function_signature":
                if "Abstract" not in attributes:
                    self.refuse(node, f"A method in a file of its own, as {name} is,")
                function = tree.Function(name, [], [], [], place=self.read.place(node))
            else:
                function = self.read.read_function_definition(node)
            kinds = {child.type for child in node.children}
            accessor = "get" if "get." in kinds else "set" if "set." in kinds else ""
            if name in _IMPLICIT_METHODS and not accessor:
                self.refuse(node, f"A method named {name}")
            function.is_constructor = name == self.found.name and not accessor
            self.found.members.append(tree.Member(function, attributes, accessor))


def read_class(read: Reader, node: Any) -> tree.ClassDefinition:
    return _ClassReader(read, node).found
