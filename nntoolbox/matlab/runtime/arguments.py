"""``arguments`` blocks: the sizes, classes, validators and defaults of a function's inputs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.workspace import Workspace, set_variable
from nntoolbox.matlab.values.array import contents, own, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import class_of, is_text, kind_of, shape_of, text
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.options import choose

# The classes that a value of another class is converted to, by the function of that name.
CONVERSIONS = frozenset(
    """double single logical char string categorical datetime int8 int16 int32 int64 uint8 uint16
    uint32 uint64""".split()  # noqa: SIM905
)


@dataclass(eq=False)
class declared:
    """An argument or a property: ``name (size) kind {checks} = default``.

    The fields with capitals are the attributes of a property's block.
    """

    name: str
    size: str = ""
    kind: str = ""
    default: Callable[[Workspace], Any] | None = None
    checks: Callable[[Workspace], Any] | None = None
    Access: str = "public"
    GetAccess: str = ""
    SetAccess: str = ""
    Constant: bool = False
    Dependent: bool = False
    Abstract: bool = False
    Hidden: bool = False
    Transient: bool = False

    @property
    def restricts(self) -> bool:
        return bool(self.size or self.kind or self.checks)

    def admit(self, value: Any, ws: Workspace, what: str) -> None:
        """Put a value in a workspace, converted as declared, and run the validators on it."""
        try:
            value = self._sized(self._converted(own(value), ws))
            variable, _, option = self.name.partition(".")
            if option:
                ws._assign([(".", variable), (".", option)], value)
            else:
                set_variable(ws, variable, value)
            if self.checks:
                self.checks(ws)
        except MatlabError as error:
            raise MatlabError(f"Invalid value for {what}. {error}", error.identifier) from None

    def _converted(self, value: Any, ws: Workspace) -> Any:
        if not self.kind or FUNCTIONS["isa"].call(value, self.kind):
            return value
        is_convertible = self.kind in CONVERSIONS and kind_of(value) != "V"
        if kind_of(value) == "O" and self.kind not in ("string", "char", "categorical", "datetime"):
            is_convertible = False
        if is_convertible or ws._scope.own_function(self.kind, ws):
            return ws._scope.function(self.kind, ws)(value)
        raise MatlabError(
            f"It must be a {self.kind}, but is a {class_of(value)}.",
            "MATLAB:validation:UnableToConvert",
        )

    def _sized(self, value: Any) -> Any:
        """As in MATLAB, one element is repeated to fit, and a vector is turned to fit."""
        if not self.size:
            return value
        wanted, shape = self.size.split(","), shape_of(value)

        def fits(shape: Sequence[int]) -> bool:
            padded = [*shape, *[1] * (len(wanted) - len(shape))]
            pairs = zip(wanted, padded)
            return len(padded) == len(wanted) and all(w in (":", str(n)) for w, n in pairs)

        if fits(shape):
            return value
        if shape == (1, 1):
            return FUNCTIONS["repmat"].call(value, *(1 if n == ":" else int(n) for n in wanted))
        if len(shape) == 2 and 1 in shape and fits(shape[::-1]):
            return FUNCTIONS["transpose"].call(value)
        if shape == (0, 0) and not math.prod(self.least_size):
            return FUNCTIONS["reshape"].call(value, *self.least_size)
        raise MatlabError(
            f"Its size must be ({self.size}), but is {shape_text(shape)}.",
            "MATLAB:validation:IncompatibleSize",
        )

    @property
    def least_size(self) -> list[int]:
        return [0 if n == ":" else int(n) for n in (self.size or ":,:").split(",")]


def check_arguments(ws: Workspace, *declarations: declared) -> None:
    """Run the ``arguments`` blocks of the function whose workspace this is."""
    positional = [x for x in declarations if "." not in x.name]
    options = {x.name.partition(".")[2]: x for x in declarations if "." in x.name}
    named = _take_pairs(ws, positional, list(options)) if options else {}
    function = ws._frame.name
    for position, argument in enumerate(positional):
        if argument.name == "~":
            continue
        if position < ws._frame.nargin:
            value = vars(ws)[to_attribute(argument.name)]
        elif argument.default:
            value = argument.default(ws)
        else:
            raise MatlabError(
                f"Not enough input arguments: {function} needs {argument.name!r}.", "MATLAB:minrhs"
            )
        argument.admit(value, ws, f"the argument {argument.name!r} of {function}")
    for option in options.values():
        set_variable(ws, option.name.partition(".")[0], struct_of({}))
    for name, option in options.items():
        if name in named or option.default:
            value = named[name] if name in named else option.default(ws)  # type: ignore[misc]
            option.admit(value, ws, f"the option {name!r} of {function}")


def _take_pairs(ws: Workspace, positional: list[declared], names: list[str]) -> dict[str, Any]:
    """Remove the name-value pairs from a call's inputs, where they may stand for optional ones."""
    frame, variables = ws._frame, vars(ws)
    slots = frame.inputs[:-1]
    given = [variables.get(slot) for slot in slots[: frame.nargin]] + contents(ws.varargin)

    def begins_pairs(position: int) -> bool:
        word = text(given[position]).lower() if is_text(given[position]) else ""
        return bool(word) and any(name.lower().startswith(word) for name in names)

    required = sum(not argument.default for argument in positional)
    starts = filter(begins_pairs, range(required, min(len(slots), len(given) - 1)))
    frame.nargin = count = next(starts, min(len(slots), len(given)))
    for slot in frame.inputs[count:]:
        variables.pop(slot, None)
    words, values = given[count::2], given[count + 1 :: 2]
    if len(words) != len(values) or not all(map(is_text, words)):
        raise MatlabError(
            f"{frame.name} takes {len(slots)} inputs, and then pairs of a name and a value."
        )
    return {choose(frame.name, text(word), names): value for word, value in zip(words, values)}
