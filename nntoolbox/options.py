"""Name-value pairs, which MATLAB puts at the end of a call and Python as keywords."""

from collections.abc import Mapping, Sequence
from typing import Any

from nntoolbox.errors import CallError, suggestion
from nntoolbox.fields import spelling

# These choose where MATLAB computes, and have no effect on the result.
COMPUTING = dict.fromkeys(
    ["useParallel", "useGPU", "showResources", "reduction", "CheckpointFile", "CheckpointDelay"]
)


def split_pairs(
    function: str,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    slots: Sequence[str],
    options: Mapping[str, Any] = {},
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
        raise CallError(f"{function} expects {first}pairs of a name and a value: {names!r}.")
    found = dict.fromkeys(slots) | dict(options) | dict(zip(slots, arguments[:count]))
    for given, value in [*zip(names, values), *keywords.items()]:
        name = spelling(given, found)
        if name is None:
            hint = suggestion(given, found) or f" It takes: {', '.join(found) or 'none'}."
            raise CallError(f"{function} has no option {given!r}.{hint}")
        if name in slots[:count]:
            raise CallError(f"{function} got {name} twice: by its position, and by its name.")
        found[name] = value
    return found


def read_options(
    function: str, pairs: Sequence[Any], keywords: Mapping[str, Any], *names: str
) -> list[Any]:
    """Return the value given for each of `names`, as a pair or a keyword, or else None."""
    return list(split_pairs(function, pairs, keywords, [], dict.fromkeys(names)).values())
