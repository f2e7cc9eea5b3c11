"""``inputParser``, which reads a function's required, optional and named inputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.registry import builtin, method
from nntoolbox.matlab.values.array import cell_of, fields_of, own, struct_of
from nntoolbox.matlab.values.bases import MatlabError, Opaque, Step
from nntoolbox.matlab.values.display import described
from nntoolbox.matlab.values.dtypes import is_text, kind_of, nd, shape_of, text
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.names import is_name

_SWITCHES = {
    "CaseSensitive": False,
    "KeepUnmatched": False,
    "PartialMatching": True,
    "StructExpand": True,
}


class Input(NamedTuple):
    name: str
    default: Any  # None if it is required
    validator: handle | None
    is_named: bool = False


class InputParser(Opaque):
    """The inputs that have been declared, and what the last ``parse`` found."""

    _class = "inputParser"
    _is_handle = True

    def __init__(self) -> None:
        self._inputs: dict[str, Input] = {}
        self._settings: dict[str, Any] = {"FunctionName": "", **_SWITCHES}
        self._given: dict[str, Any] | None = None
        self._unmatched: dict[str, Any] = {}

    def _properties(self) -> dict[str, Any]:
        given, names = self._given or {}, sorted(self._inputs)
        parsed = [] if self._given is None else names
        return self._settings | {
            "Parameters": cell_of(names),
            "Results": struct_of({n: given.get(n, self._inputs[n].default) for n in parsed}),
            "Unmatched": struct_of(self._unmatched),
            "UsingDefaults": cell_of([name for name in parsed if name not in given]),
        }

    def _names(self) -> list[str]:
        return [*self._settings, "Parameters", "Results", "Unmatched", "UsingDefaults"]

    def __getattr__(self, name: str) -> Any:
        if name[0] != "_" and name in self._names():
            return own(self._properties()[name])
        return super().__getattr__(name)

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, name), *rest = steps
        if bracket != "." or rest or name not in self._settings:
            raise MatlabError(f"Of an inputParser, you can set: {', '.join(self._settings)}.")
        self._settings[name] = bool(value) if name in _SWITCHES else text(value)

    def _add(self, new: Input) -> None:
        if not is_name(new.name) or new.name in self._inputs:
            raise MatlabError(f"An input needs a valid name of its own, but got {new.name!r}.")
        if not isinstance(new.validator, handle | None):
            raise MatlabError(f"The validator of {new.name!r} must be a function handle.")
        self._inputs[new.name], self._given = new, None

    def _failure(self, message: str, identifier: str) -> MatlabError:
        function = self._settings["FunctionName"]
        return MatlabError(f"{function}: {message}" if function else message, identifier)

    def _checked(self, declared: Input, value: Any) -> Any:
        invalid = f"The value of {declared.name!r} is invalid."
        try:
            verdict = declared.validator(value, nargout=0) if declared.validator else None
        except MatlabError as error:
            raise self._failure(f"{invalid} {error}", error.identifier) from None
        if verdict is not None and kind_of(verdict) in "bf" and not verdict:
            raise self._failure(
                f"{invalid} It must satisfy the function: {declared.validator!r}.",
                "MATLAB:InputParser:ArgumentFailedValidation",
            )
        return own(value)

    def _matches(self, word: str, may_be_partial: bool = True) -> list[Input]:
        """Return the inputs that a name may stand for. An optional one may be named too."""
        fold = str if self._settings["CaseSensitive"] else str.lower
        inputs = [x for x in self._inputs.values() if x.default is not None]
        exact = [x for x in inputs if fold(x.name) == fold(word)]
        if exact or not (word and may_be_partial and self._settings["PartialMatching"]):
            return exact[:1]
        return [x for x in inputs if x.is_named and fold(x.name).startswith(fold(word))]

    def _expands(self, value: Any) -> bool:
        return (
            self._settings["StructExpand"] and kind_of(value) == "V" and shape_of(value) == (1, 1)
        )

    def _begins_pairs(self, optional: Input, rest: list[Any]) -> bool:
        """Text fills an optional input only if that has a validator, and the text is no name."""
        if is_text(rest[0]):
            is_name = len(rest) > 1 and self._matches(text(rest[0]))
            return bool(is_name or not optional.validator)
        if not self._expands(rest[0]):
            return False
        return not optional.validator or any(map(self._matches, fields_of(nd(rest[0]))))

    def _pairs(self, rest: list[Any]) -> list[tuple[str, Any, bool]]:
        """Return each name, its value, and whether the name may be the start of a longer one."""
        pairs = []
        while rest:
            item = rest.pop(0)
            if self._expands(item):
                pairs += [(name, value, False) for name, value in field_values(item).items()]
            elif not is_text(item):
                raise self._failure(
                    "Expected the name of a parameter, as text.",
                    "MATLAB:InputParser:ParamMustBeChar",
                )
            elif not rest:
                raise self._failure(
                    f"No value was given for {text(item)!r}.",
                    "MATLAB:InputParser:ParamMissingValue",
                )
            else:
                pairs.append((text(item), rest.pop(0), True))
        return pairs

    def __repr__(self) -> str:
        return f"  inputParser with properties:\n\n{described(struct_of(self._properties()))}"


@builtin()
def inputParser() -> InputParser:
    """Make a reader of a function's inputs.

    Declare them with addRequired, addOptional and addParameter. Call parse, and read p.Results.
    """
    return InputParser()


@method(InputParser)
def addRequired(parser: InputParser, name: str, validator: Any = None) -> None:
    if any(x.default is not None and not x.is_named for x in parser._inputs.values()):
        raise MatlabError("A required input cannot follow an optional one.")
    parser._add(Input(name, None, validator))


@method(InputParser)
def addOptional(parser: InputParser, name: str, default: Any, validator: Any = None) -> None:
    parser._add(Input(name, own(default), validator))


@method(InputParser, "addParamValue")
@method(InputParser, refuses="PartialMatchPriority")
def addParameter(parser: InputParser, name: str, default: Any, validator: Any = None) -> None:
    parser._add(Input(name, own(default), validator, is_named=True))


@method(InputParser)
def parse(parser: InputParser, *arguments: Any) -> None:
    given, unmatched, rest = {}, {}, list(arguments)
    for declared in (x for x in parser._inputs.values() if not x.is_named):
        if declared.default is not None and (not rest or parser._begins_pairs(declared, rest)):
            break
        if not rest:
            raise parser._failure("Not enough input arguments.", "MATLAB:minrhs")
        given[declared.name] = parser._checked(declared, rest.pop(0))
    for word, value, may_be_partial in parser._pairs(rest):
        match parser._matches(word, may_be_partial):
            case [declared]:
                given[declared.name] = parser._checked(declared, value)
            case [] if parser._settings["KeepUnmatched"] and is_name(word):
                unmatched[word] = value
            case []:
                names = ", ".join(x.name for x in parser._inputs.values() if x.is_named)
                raise parser._failure(
                    f"{word!r} is not a recognized parameter. The parameters are: {names}.",
                    "MATLAB:InputParser:UnmatchedParameter",
                )
            case several:
                raise parser._failure(
                    f"{word!r} could be any of {', '.join(x.name for x in several)}.",
                    "MATLAB:InputParser:AmbiguousParameter",
                )
    parser._given, parser._unmatched = given, unmatched
