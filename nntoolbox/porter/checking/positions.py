"""Which of a script's variables are positions, which a port may count from 0."""

from collections.abc import Callable, Iterable

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node

# Functions that give positions, with the first of their outputs that is one.
_FIRST_POSITION = {"find": 0, "randperm": 0, "max": 1, "min": 1, "sort": 1, "sortrows": 1}
_FIRST_POSITION |= {"randi": 0, "setdiff": 0, "unique": 1, "ind2sub": 0, "sub2ind": 0}
_FIRST_POSITION |= dict.fromkeys(["dividerand", "divideblock", "divideint", "divideind"], 0)
RECORD_POSITIONS = ("trainind", "valind", "testind")


def gives_positions(value: Node, output: int, is_position: Callable[[Name], bool]) -> bool:
    """Whether an output of an expression holds positions, given which variables do."""
    match value:
        case tree.Index(Name(name), _, False) if name in _FIRST_POSITION:
            return output >= _FIRST_POSITION[name]
        case tree.Index(part, _, False) | tree.Unary("'" | ".'", part):
            return gives_positions(part, 0, is_position)
        case tree.Field(_, str(name)):
            return name.lower() in RECORD_POSITIONS
        case tree.Range():
            return True
    return isinstance(value, Name) and is_position(value)


def position_names(statements: Iterable[Node]) -> set[str]:
    """Return the variables of loops over ranges, and those that functions give as positions."""
    names: set[str] = set()
    for node in tree.walk(*statements):
        targets: list[Node] = [node.variable] if isinstance(node, tree.For) else []
        for k, target in enumerate(getattr(node, "targets", targets)):
            value = getattr(node, "values", None) or node.value  # type: ignore[attr-defined]
            if isinstance(target, Name) and gives_positions(value, k, lambda x: x.id in names):
                names.add(target.id)
    return names
