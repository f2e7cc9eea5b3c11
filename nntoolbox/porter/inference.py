"""What each variable is sure to hold, and how it is used.

Knowing nothing gives correct code. Knowing more gives plainer code: ``range`` for a loop,
``*`` for ``.*`` with a number, no ``array(...)`` around a value that is one already.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto

from nntoolbox.matlab.runtime.registry import Gives
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call, root, walk
from nntoolbox.porter.lifetimes import separate
from nntoolbox.porter.scopes import Scope

COMPARISONS = ("<", "<=", ">", ">=", "==", "~=")
LARGEST_INT = 2**24  # products of larger literals must round as doubles do


class Kind(Enum):
    UNSET = auto()
    INT = auto()  # a Python int
    BOOL = auto()  # one logical value
    SCALAR = auto()  # one element, as a Python number or otherwise
    ARRAY = auto()  # an Array
    STRUCT = auto()
    NETWORK = auto()
    FUNCTION = auto()
    VALUE = auto()  # anything that takes subscripts
    UNKNOWN = auto()


SCALARS = frozenset({Kind.UNSET, Kind.INT, Kind.BOOL, Kind.SCALAR})
INDEXABLE = frozenset(
    {Kind.UNSET, Kind.ARRAY, Kind.STRUCT, Kind.NETWORK, Kind.FUNCTION, Kind.VALUE}
)

_KIND_GIVEN = {gives: Kind[gives.name] for gives in Gives if gives.name in Kind.__members__}
_BARE = dict.fromkeys(
    ["pi", "Inf", "inf", "NaN", "nan", "eps", "rand", "randn", "i", "j"], Kind.SCALAR
)
_BARE |= {"true": Kind.BOOL, "false": Kind.BOOL, "nargin": Kind.INT, "nargout": Kind.INT}


def join(a: Kind, b: Kind) -> Kind:
    if a is b or Kind.UNSET in (a, b):
        return b if a is Kind.UNSET else a
    return Kind.SCALAR if {a, b} <= SCALARS else Kind.VALUE if {a, b} <= INDEXABLE else Kind.UNKNOWN


def _elementwise(*kinds: Kind) -> Kind:
    if Kind.ARRAY in kinds or Kind.UNSET in kinds:
        return Kind.ARRAY if Kind.ARRAY in kinds else Kind.UNSET
    return Kind.SCALAR if SCALARS.issuperset(kinds) else Kind.UNKNOWN


class Facts:
    """The kinds of one scope's variables, and which of them need to be arrays or copies."""

    def __init__(self, scope: Scope, gives: Callable[[str], Gives | None]) -> None:
        self.scope, self.gives = scope, gives
        self.nodes = list(walk(*scope.body))
        separate(scope)
        self.subscripted: set[str] = set()
        self.resized: set[str] = set()  # assigned by subscript
        self.changed: set[str] = set(scope.shared)  # assigned in part, in any way
        self.compounded: set[str] = set()  # as in p = p * k, where an int would never overflow
        self.with_fields: set[str] = set()  # which may be structs
        self.graphics: set[str] = set()  # handles, which are numbers that have fields
        for node in self.nodes:
            self._note(node)
        keys = {node.key for node in self.nodes if isinstance(node, Name) and node.group}
        self.kinds = dict.fromkeys(scope.variables | keys, Kind.UNSET)
        self._settle()
        self.kinds = {n: Kind.UNKNOWN if k is Kind.UNSET else k for n, k in self.kinds.items()}
        self._settle()

    def _note(self, node: Node) -> None:
        if isinstance(node, tree.Index) and isinstance(node.base, Name):
            self.subscripted.add(node.base.key)
        if isinstance(node, tree.Field) and isinstance(name := root(node), Name):
            self.with_fields.add(name.key)
        if isinstance(node, tree.Assign):
            for target in node.targets:
                self._note_assignment(target, node.value)

    def _note_assignment(self, target: Node, value: Node) -> None:
        if not isinstance(name := root(target), Name):
            return
        if (called := as_call(value)) and self.gives(called[0]) is Gives.NOTHING:
            self.graphics.add(name.key)
        if name is not target:
            self.changed.add(name.key)
            if isinstance(first_step(target), tree.Index):
                self.resized.add(name.key)
        elif _is_factor(name.key, value):
            self.compounded.add(name.key)

    def _settle(self) -> None:
        while True:
            before = dict(self.kinds)
            for name, kind in self._definitions():
                self.kinds[name] = join(self.kinds[name], self.stored(name, kind))
            if self.kinds == before:
                return

    def _definitions(self) -> Iterator[tuple[str, Kind]]:
        scope = self.scope
        outside = (
            scope.variables
            if scope.is_open
            else [*scope.shared, *(scope.function.parameters if scope.function else ())]
        )
        yield from ((name, Kind.VALUE) for name in outside)
        for created in scope.created.values():
            for name, target in created.items():
                yield (
                    name,
                    Kind.STRUCT
                    if isinstance(first_step(target), tree.Field)
                    else Kind.VALUE
                    if has_field(target)
                    else Kind.ARRAY,
                )
        for node in self.nodes:
            match node:
                case tree.Assign(targets, value):
                    for target, kind in zip(targets, self.outputs(value, len(targets))):
                        if isinstance(target, Name):
                            yield target.key, kind
                case tree.For(variable, values):
                    yield variable.key, self.loop_kind(values)
                case tree.Try(_, Name() as variable):
                    yield variable.key, Kind.STRUCT
                case tree.Load(_, names):
                    yield from ((name, Kind.VALUE) for name in names or ())

    def needs_array(self, name: str, kind: Kind) -> bool:
        """Whether a value of this kind must go through ``array`` on its way into a variable."""
        if name in self.scope.shared:
            return False
        if name in self.resized:
            return kind not in (Kind.ARRAY, Kind.STRUCT, Kind.UNSET)
        return name in self.subscripted and kind not in INDEXABLE

    def stored(self, name: str, kind: Kind) -> Kind:
        if self.needs_array(name, kind):
            return Kind.ARRAY if kind in SCALARS or name not in self.with_fields else Kind.VALUE
        return Kind.SCALAR if kind is Kind.INT and name in self.compounded else kind

    def outputs(self, value: Node, count: int) -> list[Kind]:
        name, _ = as_call(value) or ("", [])
        if count == 1:
            return [self.kind(value)]
        if name == "size" and self.gives(name):
            return [Kind.INT] * count
        first = _KIND_GIVEN.get(self.gives(name) or Gives.VALUE, Kind.VALUE)
        return [first] + [Kind.VALUE] * (count - 1)

    def loop_kind(self, values: Node) -> Kind:
        if not isinstance(values, tree.Range):
            return Kind.VALUE
        return self._arithmetic(
            "+", self.kind(values.first), self.kind(values.step or values.first), Kind.SCALAR
        )

    def is_scalar(self, node: Node) -> bool:
        return self.kind(node) in SCALARS

    def kind(self, node: Node) -> Kind:
        if call := as_call(node):
            return self._called(*call)
        match node:
            case tree.Number(text):
                return (
                    Kind.INT
                    if text.isdigit() and len(text) < 9 and int(text) < LARGEST_INT
                    else Kind.SCALAR
                )
            case tree.End():
                return Kind.INT
            case Name(_, role):
                return self.kinds[node.key] if role == "variable" else Kind.VALUE
            case tree.Text() | tree.Range():
                return Kind.ARRAY
            case tree.Brackets(rows, braces):
                plain = (
                    braces
                    or not rows
                    or any(self.kind(x) in (*SCALARS, Kind.ARRAY) for x in rows[0])
                )
                return Kind.ARRAY if plain or not self.with_fields else Kind.VALUE
            case tree.Lambda() | tree.FunctionRef():
                return Kind.FUNCTION
            case tree.Unary(operator, operand):
                return self._unary(operator, self.kind(operand))
            case tree.Binary(operator, left, right):
                return self._binary(operator, self.kind(left), self.kind(right))
            case tree.Index(base, arguments, False):
                return self._indexed(self.kind(base), arguments)
        return Kind.VALUE

    def _indexed(self, base: Kind, arguments: list[Node]) -> Kind:
        if base is Kind.UNSET:
            return base
        if base is Kind.ARRAY and tree.has_range(arguments):
            return Kind.ARRAY
        if (
            base is Kind.ARRAY
            and arguments
            and all(self.kind(x) in SCALARS - {Kind.BOOL} for x in arguments)
        ):
            return Kind.SCALAR
        if base in (Kind.STRUCT, Kind.NETWORK, Kind.FUNCTION) or tree.has_range(arguments):
            return Kind.VALUE
        return Kind.UNKNOWN

    def _called(self, name: str, arguments: list[Node]) -> Kind:
        gives = self.gives(name)
        if gives and not arguments and name in _BARE:
            return _BARE[name]
        if gives and name == "size" and len(arguments) == 2:
            return Kind.INT if isinstance(arguments[1], tree.Number) else Kind.UNKNOWN
        if gives and name in ("rand", "randn") and len(arguments) > 1:
            return Kind.ARRAY
        if gives is Gives.SAME:
            return _elementwise(*map(self.kind, arguments))
        return _KIND_GIVEN.get(gives or Gives.VALUE, Kind.VALUE)

    def _unary(self, operator: str, kind: Kind) -> Kind:
        if operator == "~":
            return Kind.BOOL if kind in SCALARS - {Kind.UNSET} else _elementwise(kind)
        if operator in "+-":
            return kind if kind is Kind.INT else _elementwise(kind)
        if operator == "'" and kind in (Kind.ARRAY, Kind.UNSET):
            return kind
        return Kind.VALUE

    def _binary(self, operator: str, left: Kind, right: Kind) -> Kind:
        if operator in ("&&", "||"):
            return Kind.BOOL
        kind = _elementwise(left, right)
        if operator in (*COMPARISONS, "&", "|"):
            return (
                Kind.BOOL
                if kind is Kind.SCALAR
                else kind
                if operator in COMPARISONS
                else Kind.UNKNOWN
            )
        if operator in ("\\", ".\\"):
            return Kind.VALUE
        if operator == "*" and kind is Kind.ARRAY and not {left, right} & SCALARS:
            return Kind.VALUE  # a row times a column is a number
        return self._arithmetic(operator, left, right, kind)

    def _arithmetic(self, operator: str, left: Kind, right: Kind, otherwise: Kind) -> Kind:
        if operator in ("+", "-", "*") and {left, right} <= {Kind.INT, Kind.UNSET}:
            return Kind.INT if left is right is Kind.INT else Kind.UNSET
        return otherwise


def first_step(target: Node) -> Node:
    """Return the ``s(k)`` of ``s(k).a.b``."""
    while isinstance(target, tree.Index | tree.Field) and not isinstance(target.base, Name):
        target = target.base
    return target


def has_field(target: Node) -> bool:
    while isinstance(target, tree.Index):
        target = target.base
    return isinstance(target, tree.Field)


def _is_factor(name: str, value: Node) -> bool:
    if isinstance(value, tree.Binary) and value.operator in ("*", ".*", "+", "-"):
        sides = (value.left, value.right)
        is_side = any(isinstance(side, Name) and side.key == name for side in sides)
        return (is_side and "*" in value.operator) or any(_is_factor(name, side) for side in sides)
    return False
