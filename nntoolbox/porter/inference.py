"""What each plain Python variable is sure to hold, and how it is used.

Knowing more gives plainer code: ``range`` for a loop, ``*`` for ``.*`` with a number.
"""

from collections.abc import Callable, Iterator

from nntoolbox.matlab.emit.forms import COUNT_BITS, INDEXABLE, SCALARS, Form, Forms, elementwise
from nntoolbox.matlab.registry import Gives
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call, root, walk
from nntoolbox.porter.lifetimes import separate
from nntoolbox.porter.scopes import Scope

_GIVEN = {gives: Form[gives.name] for gives in Gives if gives.name in Form.__members__}
_BARE = dict.fromkeys(["pi", "Inf", "inf", "NaN", "nan", "eps", "rand", "randn"], Form.SCALAR)
_BARE |= {"true": Form.BOOL, "false": Form.BOOL, "nargin": Form.INT, "nargout": Form.INT}


def join(a: Form, b: Form) -> Form:
    if a is b or Form.UNSET in (a, b):
        return b if a is Form.UNSET else a
    return Form.SCALAR if {a, b} <= SCALARS else Form.VALUE if {a, b} <= INDEXABLE else Form.UNKNOWN


class Facts(Forms):
    """The forms of one scope's variables, and which of them need to be arrays or copies."""

    def __init__(self, scope: Scope, gives: Callable[[str], Gives | None]) -> None:
        self.scope, self.gives = scope, gives
        self.nodes = list(walk(*(s for s in scope.body if not isinstance(s, tree.Function))))
        separate(scope)
        self.subscripted: set[str] = set()
        self.resized: set[str] = set()  # assigned by subscript
        self.changed: set[str] = set(scope.shared)  # assigned in part, in any way
        self.with_fields: set[str] = set()  # which may be structs
        self.whole: set[str] = set()  # which may be Python's ints
        for node in self.nodes:
            self._note(node)
        self.outlived = {
            n for n in self.nodes if isinstance(n, tree.For) and self._is_read_after(n)
        }
        while more := set(self._whole_variables()) - self.whole:
            self.whole |= more
        keys = {node.key for node in self.nodes if isinstance(node, Name) and node.group}
        self.forms = dict.fromkeys(scope.variables | keys, Form.UNSET)
        self._settle()
        self.forms = {n: Form.UNKNOWN if f is Form.UNSET else f for n, f in self.forms.items()}
        self._settle()

    def _note(self, node: Node) -> None:
        if isinstance(node, tree.Index) and isinstance(node.base, Name):
            self.subscripted.add(node.base.key)
        if isinstance(node, tree.Field) and isinstance(name := root(node), Name):
            self.with_fields.add(name.key)
        for target in node.targets if isinstance(node, tree.Assign) else ():
            if not isinstance(name := root(target), Name):
                continue
            if name is not target:
                self.changed.add(name.key)
            elif parts := tree.appended_parts(name, node.value):  # type: ignore[attr-defined]
                self.changed |= {name.key, parts[0].key}  # type: ignore[attr-defined]
            if name is not target and isinstance(first_step(target), tree.Index):
                self.resized.add(name.key)

    def _is_read_after(self, loop: tree.For) -> bool:
        """Whether it could be seen that a loop with no pass leaves its variable empty."""
        key, function = loop.variable.key, self.scope.function
        inside = {
            n
            for s in self.nodes
            if isinstance(s, tree.For) and s.variable.key == key
            for n in walk(s.variable, *s.body)
        }
        is_named = any(isinstance(n, Name) and n.key == key and n not in inside for n in self.nodes)
        is_kept = key in self.scope.shared or bool(
            function and loop.variable.id in function.outputs
        )
        return (is_named or is_kept) and tree.may_be_empty(loop.values)

    def _whole_variables(self) -> Iterator[str]:
        for node in self.nodes:
            match node:
                case tree.Assign(targets, value) if (self.bits(value) or 0) <= COUNT_BITS:
                    if self.bits(value) is not None:
                        yield from (target.key for target in targets if isinstance(target, Name))
                case tree.For(variable, tree.Range()):
                    yield variable.key

    def bits(self, node: Node) -> int | None:
        if isinstance(node, Name) and node.role == "variable":
            return COUNT_BITS if node.key in self.whole else None
        return super().bits(node)

    def could_outgrow(self, value: Node) -> bool:
        """Whether a value must be made a float before a variable keeps it."""
        return (self.bits(value) or 0) > COUNT_BITS

    def _settle(self) -> None:
        while True:
            before = dict(self.forms)
            for name, form in self._definitions():
                self.forms[name] = join(self.forms[name], self.stored(name, form))
            if self.forms == before:
                return

    def _definitions(self) -> Iterator[tuple[str, Form]]:
        scope = self.scope
        outside = [*scope.shared, *(scope.function.parameters if scope.function else ())]
        loaded = [name for names in scope.loads.values() for name in names]
        yield from ((name, Form.VALUE) for name in [*outside, *loaded])
        for name, target in (
            pair for created in scope.created.values() for pair in created.items()
        ):
            is_struct = isinstance(first_step(target), tree.Field)
            yield (
                name,
                Form.STRUCT if is_struct else Form.VALUE if has_field(target) else Form.ARRAY,
            )
        for node in self.nodes:
            match node:
                case tree.Assign(targets, value):
                    for target, form in zip(targets, self.outputs(value, len(targets))):
                        if isinstance(target, Name):
                            yield target.key, form
                case tree.For(variable, values):
                    yield variable.key, self.loop_form(values)
                    if node in self.outlived:
                        yield variable.key, Form.ARRAY
                case tree.Try(_, Name() as variable):
                    yield variable.key, Form.VALUE

    def needs_array(self, name: str, form: Form) -> bool:
        """Whether a value of this form must go through ``array`` on its way into a variable."""
        if name in self.scope.shared:
            return False
        if name in self.resized or (name in self.changed and form is not Form.NETWORK):
            return form not in (Form.ARRAY, Form.STRUCT, Form.UNSET)
        return name in self.subscripted and form not in INDEXABLE

    def stored(self, name: str, form: Form) -> Form:
        if not self.needs_array(name, form):
            return form
        return Form.ARRAY if form in SCALARS or name not in self.with_fields else Form.VALUE

    def outputs(self, value: Node, count: int) -> list[Form]:
        name, _ = as_call(value) or ("", [])
        if count == 1:
            form = self.of(value)
            return [Form.SCALAR if form is Form.INT and self.could_outgrow(value) else form]
        if name == "size" and self.gives(name):
            return [Form.INT] * count
        return [_GIVEN.get(self.gives(name) or Gives.VALUE, Form.VALUE)] + [Form.VALUE] * (
            count - 1
        )

    def loop_form(self, values: Node) -> Form:
        if not isinstance(values, tree.Range):
            return Form.VALUE
        start = {self.of(values.first), self.of(values.step or values.first)}
        if Form.UNSET in start | {self.of(values.last)}:
            return Form.UNSET
        return Form.INT if start | {self.of(values.last)} == {Form.INT} else Form.SCALAR

    def of(self, node: Node) -> Form:
        match node:
            case tree.Text() | tree.Range():
                return Form.ARRAY
            case tree.Brackets(rows, braces):
                is_plain = (
                    braces or not rows or any(self.of(x) in (*SCALARS, Form.ARRAY) for x in rows[0])
                )
                return Form.ARRAY if is_plain or not self.with_fields else Form.VALUE
        return super().of(node)

    def variable(self, name: Name) -> Form:
        return self.forms[name.key] if name.role == "variable" else Form.VALUE

    def indexed(self, base: Form, arguments: list[Node]) -> Form:
        if base is Form.UNSET:
            return base
        if base is Form.ARRAY and tree.has_range(arguments):
            return Form.ARRAY
        if (
            base is Form.ARRAY
            and arguments
            and all(self.of(x) in SCALARS - {Form.BOOL} for x in arguments)
        ):
            return Form.SCALAR
        if base in (Form.STRUCT, Form.NETWORK, Form.FUNCTION) or tree.has_range(arguments):
            return Form.VALUE
        return Form.UNKNOWN

    def called(self, name: str, arguments: list[Node]) -> Form:
        gives = self.gives(name)
        if gives and not arguments and name in _BARE:
            return _BARE[name]
        if gives and name == "size" and len(arguments) == 2:
            return Form.INT if isinstance(arguments[1], tree.Number) else Form.UNKNOWN
        if gives is Gives.SAME:
            return elementwise(*map(self.of, arguments))
        return _GIVEN.get(gives or Gives.VALUE, Form.VALUE)


def first_step(target: Node) -> Node:
    """Return the ``s(k)`` of ``s(k).a.b``."""
    while isinstance(target, tree.Index | tree.Field) and not isinstance(target.base, Name):
        target = target.base
    return target


def has_field(target: Node) -> bool:
    while isinstance(target, tree.Index):
        target = target.base
    return isinstance(target, tree.Field)
