"""Options: the words and name-value pairs at the end of a call, which may be keywords too.

A function declares them in its signature, and `Declaration` reads them, in any letter case and
by any start that fits only one::

    def sort(x, dimension=None, *,
             direction: Word[Literal["ascend", "descend"]] = "ascend",   # a word on its own
             stable: Word[bool] = False,                                 # the word 'stable'
             MissingPlacement: Literal["auto", "first", "last"] = "auto",  # a name and a value
             Delimiter: str = ","): ...

A value declared as ``str``, ``int``, ``float`` or ``bool`` arrives as one, and any other as it
was given. One declared as `Numbers`, ``int`` or ``float`` may not be text, so that a word is never
taken for its character codes. ``[]`` leaves an optional ``int``, ``float`` or ``Literal`` at its
default. In a function with options, text begins them, unless it falls on a required argument, or
on one that is declared as `Text`, ``str`` or a ``Literal``.
"""

import inspect
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from nntoolbox.dialect import literal
from nntoolbox.errors import CallError, UnsupportedError, suggestion
from nntoolbox.fields import spelling

T = TypeVar("T")
Word = Annotated[T, "word"]
Text = Annotated[Any, "text"]
Numbers = Annotated[Any, "numbers"]

_NOT_OPTIONS = ("nargout", "names")
_SWITCH = {"on": True, "off": False, "true": True, "false": False, "yes": True, "no": False}

# These choose where MATLAB computes, and have no effect on the result.
COMPUTING = dict.fromkeys(["useParallel", "useGPU", "showResources", "reduction"])


def choose(function: str, given: str, known: Collection[str], refused: Collection[str] = ()) -> str:
    """Return the one of `known` that `given` is, or is the start of, in any letter case."""
    start, names = given.lower(), [*known, *refused]
    exact = [name for name in names if name.lower() == start]
    fitting = exact[:1] or [name for name in names if start and name.lower().startswith(start)]
    if len(fitting) > 1:
        raise CallError(f"{function}: {given!r} could be any of {', '.join(fitting)}.")
    takes = f"It takes: {', '.join(known)}." if known else "It takes none."
    if not fitting:
        raise CallError(f"{function} has no option {given!r}.{suggestion(given, known)} {takes}")
    if fitting[0] not in known:
        raise UnsupportedError(f"{function}: the option {fitting[0]!r} is not supported. {takes}")
    return fitting[0]


def require_count(function: str, count: int, least: int, most: float) -> None:
    """Raise unless a function takes so many positional arguments."""
    if not least <= count <= most:
        enough, limit = ("Not enough", least) if count < least else ("Too many", most)
        raise CallError(f"{enough} inputs: {function} takes {limit}, but got {count}.")


class Readers(NamedTuple):
    """How one interface tells text from other values, and converts a value to a Python type."""

    is_text: Callable[[Any], bool]
    convert: Mapping[Any, Callable[[Any], Any]]
    is_empty: Callable[[Any], bool] = lambda value: value is None


def _required(annotation: Any) -> Any:
    """Drop the ``| None`` of an annotation."""
    is_union = get_origin(annotation) in (Union, UnionType)
    others = [x for x in get_args(annotation) if x is not NoneType] if is_union else []
    return others[0] if len(others) == 1 else annotation


class Declaration:
    """The arguments and options that one function's signature declares."""

    def __init__(self, function: str, body: Callable[..., Any], refuses: str = "") -> None:
        self.function, self.refused = function, refuses.split()
        self.slots: list[Any] = []  # the annotation of each positional argument
        self.defaults: dict[int, Any] = {}  # by position, for those that [] leaves out
        self.rest: Any = None  # that of *arguments
        self.words: dict[str, tuple[str, Any]] = {}  # to the keyword that it sets, and the value
        self.names: dict[str, tuple[str, Any]] = {}  # to the keyword, and its annotation
        self.least = 0
        for parameter in inspect.signature(body, eval_str=True).parameters.values():
            self._declare(parameter)
        self.has_options = bool(self.words or self.names or self.refused)
        self.most = math.inf if self.rest else len(self.slots)
        # Up to this many arguments are passed on as they are, so that usual calls are quick.
        self._unconverted = self._count_before(_is_converted)  # if none of them is text
        self.unchecked = min(
            self._unconverted,
            self._count_before(lambda kind: kind is Numbers),
            self.least if self.has_options else self.most,
        )

    def _count_before(self, stops: Callable[[Any], bool]) -> float:
        return next((k for k, x in enumerate([*self.slots, self.rest]) if stops(x)), self.most)

    def _declare(self, parameter: inspect.Parameter) -> None:
        keyword, kind = parameter.name, _required(parameter.annotation)
        if parameter.kind is parameter.VAR_POSITIONAL:
            self.rest = kind
        elif parameter.kind is parameter.VAR_KEYWORD or keyword in _NOT_OPTIONS:
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and keyword != "nargout":
                self._declare_slot(parameter, kind)
        elif parameter.kind is not parameter.KEYWORD_ONLY:
            self._declare_slot(parameter, kind)
        elif getattr(kind, "__metadata__", ()) != ("word",):
            self.names[keyword.removesuffix("_")] = keyword, kind
        elif (inner := _required(kind.__origin__)) is bool:
            self.words[keyword.removesuffix("_")] = keyword, True
        else:
            self.words |= {word: (keyword, word) for word in get_args(inner)}

    def _declare_slot(self, parameter: inspect.Parameter, kind: Any) -> None:
        if parameter.default is parameter.empty:
            self.least += 1
        elif kind in (int, float) or get_origin(kind) is Literal:
            self.defaults[len(self.slots)] = parameter.default
        self.slots.append(kind)

    def read(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], readers: Readers
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Return a call's positional arguments and its keywords, as the function takes them."""
        is_plain = self.least <= len(arguments) <= self._unconverted
        if is_plain and not any(map(readers.is_text, arguments)):
            return tuple(arguments), dict(keywords)
        count = self._positional_count(arguments, readers)
        require_count(self.function, count, self.least, self.most)
        given = [
            self.defaults[k]
            if k in self.defaults and readers.is_empty(x)
            else self._converted(x, self.slot(k), readers)
            for k, x in enumerate(arguments[:count])
        ]
        options, rest = dict(keywords), iter(arguments[count:])
        for item in rest:
            if not readers.is_text(item):
                raise CallError(f"{self.function} expects the name of an option after its data.")
            word = readers.convert[str](item)
            name = choose(self.function, word, [*self.words, *self.names], self.refused)
            if name in self.words:
                keyword, value = self.words[name]
                if options.setdefault(keyword, value) != value:
                    raise CallError(
                        f"{self.function} takes {options[keyword]!r} or {name!r}, not both."
                    )
            elif (value := next(rest, None)) is None:
                raise CallError(f"{self.function} needs a value after {name!r}.")
            else:
                keyword, kind = self.names[name]
                options[keyword] = self._converted(value, kind, readers)
        return tuple(given), options

    def slot(self, position: int) -> Any:
        """Return the annotation of the argument at a position."""
        return self.slots[position] if position < len(self.slots) else self.rest

    def _positional_count(self, arguments: Sequence[Any], readers: Readers) -> int:
        for position in range(self.least, len(arguments)) if self.has_options else ():
            if readers.is_text(arguments[position]):
                kind = self.slot(position)
                if not (kind in (Text, str) or get_origin(kind) is Literal):
                    return position
                if spelling(
                    readers.convert[str](arguments[position]),
                    [*self.words, *self.names, *self.refused],
                ):
                    return position
        return len(arguments)

    def _converted(self, value: Any, kind: Any, readers: Readers) -> Any:
        if kind is Any:
            return value
        if get_origin(kind) is Literal:
            return choose(self.function, readers.convert[str](value), get_args(kind), self.refused)
        if kind in (int, float, bool, Numbers) and readers.is_text(value):
            word = readers.convert[str](value)
            if kind is bool:
                return _SWITCH[choose(self.function, word, _SWITCH)]
            raise CallError(f"{self.function} expects a number where it got the text {word!r}.")
        return readers.convert[kind](value) if _is_converted(kind) else value


def _is_converted(kind: Any) -> bool:
    return kind in (str, int, float, bool) or get_origin(kind) is Literal


def split_pairs(
    function: str,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    slots: Sequence[str],
    options: Mapping[str, Any] = {},
    refused: Collection[str] = (),
) -> dict[str, Any]:
    """Return a call's values by name. Arguments fill `slots` until the first that is text.

    Slots that are not given are None, and options keep their defaults.
    """
    texts = (k for k, x in enumerate(arguments) if isinstance(x, str))
    count = next(texts, len(arguments)) if slots else 0
    names, values = arguments[count::2], arguments[count + 1 :: 2]
    if count > len(slots):
        raise CallError(f"{function} takes {', '.join(slots)}, but got {count} such arguments.")
    if len(names) != len(values) or not all(isinstance(name, str) for name in names):
        first = "numbers, then " if slots else "its options as "
        given = ", ".join(literal(name)[:40] for name in names)
        raise CallError(f"{function} expects {first}pairs of a name and a value: {given}.")
    found = dict.fromkeys(slots) | dict(options) | dict(zip(slots, arguments[:count]))
    for given, value in [*zip(names, values), *keywords.items()]:
        name = choose(function, given.removesuffix("_"), found, refused)
        if name in slots[:count]:
            raise CallError(f"{function} got {name} twice: by its position, and by its name.")
        found[name] = value
    return found


def read_options(
    function: str, pairs: Sequence[Any], keywords: Mapping[str, Any], *names: str
) -> list[Any]:
    """Return the value given for each of `names`, as a pair or a keyword, or else None."""
    return list(split_pairs(function, pairs, keywords, [], dict.fromkeys(names)).values())
