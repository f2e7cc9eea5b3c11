"""Which Python object an expression is sure to give.

Knowing nothing gives correct code. Knowing more gives plainer code: ``/`` where Python cannot
raise, and no ``array(...)`` around a value that is one already.
"""

from enum import Enum, auto

from nntoolbox.matlab.registry import FUNCTIONS, Gives
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call

COMPARISONS = ("<", "<=", ">", ">=", "==", "~=")
COUNT_BITS = 26  # taken as enough for a size or a loop's counter
DOUBLE_BITS = 53
_LITERAL_BITS = 24  # a larger literal is written as a float


class Form(Enum):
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


SCALARS = frozenset({Form.UNSET, Form.INT, Form.BOOL, Form.SCALAR})
INDEXABLE = frozenset(Form) - {Form.INT, Form.BOOL, Form.SCALAR, Form.UNKNOWN}


def is_small_int(text: str) -> bool:
    """Whether a literal is written as a Python int."""
    return text.isdigit() and len(text) < 9 and int(text).bit_length() <= _LITERAL_BITS


def is_logical(node: Node) -> bool:
    return getattr(node, "operator", "") in (*COMPARISONS, "~", "&", "|", "&&", "||")


def elementwise(*forms: Form) -> Form:
    if Form.ARRAY in forms or Form.UNSET in forms:
        return Form.ARRAY if Form.ARRAY in forms else Form.UNSET
    return Form.SCALAR if SCALARS.issuperset(forms) else Form.UNKNOWN


class Forms:
    """The forms of expressions in a workspace, where a name may turn out to be anything."""

    def of(self, node: Node) -> Form:
        if call := as_call(node):
            return self.called(*call)
        match node:
            case tree.Number(text):
                return Form.INT if is_small_int(text) else Form.SCALAR
            case tree.End():
                return Form.INT
            case Name():
                return self.variable(node)
            case tree.Lambda() | tree.FunctionRef():
                return Form.FUNCTION
            case tree.Unary(operator, operand):
                return self._unary(operator, self.of(operand))
            case tree.Binary(operator, left, right):
                form = self._binary(operator, self.of(left), self.of(right))
                return Form.SCALAR if form is Form.INT and self.bits(node) is None else form
            case tree.Index(base, arguments, False):
                return self.indexed(self.of(base), arguments)
        return Form.VALUE

    def is_scalar(self, node: Node) -> bool:
        return self.of(node) in SCALARS

    def variable(self, name: Name) -> Form:
        return Form.VALUE

    def called(self, name: str, arguments: list[Node]) -> Form:
        return Form.UNKNOWN

    def indexed(self, base: Form, arguments: list[Node]) -> Form:
        return Form.UNKNOWN

    def _unary(self, operator: str, form: Form) -> Form:
        if operator == "~":
            return Form.BOOL if form in SCALARS - {Form.UNSET} else elementwise(form)
        if operator in "+-":
            return form if form is Form.INT else elementwise(form)
        return form if operator == "'" and form in (Form.ARRAY, Form.UNSET) else Form.VALUE

    def _binary(self, operator: str, left: Form, right: Form) -> Form:
        if operator in ("&&", "||"):
            return Form.BOOL
        form = elementwise(left, right)
        if operator in (*COMPARISONS, "&", "|"):
            return (
                Form.BOOL
                if form is Form.SCALAR
                else form
                if operator in COMPARISONS
                else Form.UNKNOWN
            )
        if operator in ("\\", ".\\"):
            return Form.VALUE
        if operator == "*" and form is Form.ARRAY and not {left, right} & SCALARS:
            return Form.VALUE  # a row times a column is a number
        if operator in ("+", "-", "*") and {left, right} <= {Form.INT, Form.UNSET}:
            return Form.INT if left is right is Form.INT else Form.UNSET
        return form

    # Python's ints are exact at any size, and doubles are not.

    def bits(self, node: Node) -> int | None:
        """Return how many bits a value can need if it may be a Python int or bool, or else None."""
        if call := as_call(node):
            gives = FUNCTIONS[call[0]].gives if call[0] in FUNCTIONS else None
            if gives is Gives.INT or call[0] in ("size", "nargin", "nargout"):
                return COUNT_BITS
            return 1 if gives is Gives.BOOL or call[0].startswith(("is", "true", "false")) else None
        match node:
            case _ if is_logical(node):
                return 1
            case tree.Number(text):
                return int(text).bit_length() if is_small_int(text) else None
            case tree.End():
                return COUNT_BITS
            case tree.Unary("+" | "-", operand):
                return self.bits(operand)
            case tree.Binary("^" | ".^", tree.Number(), tree.Number()):
                return _LITERAL_BITS
            case tree.Binary("+" | "-" | "*" | ".*" as operator, left, right):
                needed = self.bits_needed(operator, left, right)
                return needed if needed is None or needed <= DOUBLE_BITS else None
        return None

    def bits_needed(self, operator: str, left: Node, right: Node) -> int | None:
        """Past `DOUBLE_BITS`, a sum or a product must be worked out in floats."""
        if (a := self.bits(left)) is None or (b := self.bits(right)) is None:
            return None
        if "*" in operator:
            return a + b
        # Steps of a fixed size would take years to outgrow a double.
        return max(a, b) + (min(a, b) >= COUNT_BITS)
