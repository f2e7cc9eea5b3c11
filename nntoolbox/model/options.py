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
    count = next((k for k, x in enumerate(arguments) if isinstance(x, str)), len(arguments))
    names, values = arguments[count::2], arguments[count + 1 :: 2]
    if count > len(slots):
        raise CallError(f"{function} takes {', '.join(slots)}, but got {count} such arguments.")
    if len(names) != len(values) or not all(isinstance(name, str) for name in names):
        raise CallError(f"{function} expects numbers, then pairs of a name and a value: {names!r}.")
    found = dict.fromkeys(slots) | dict(options) | dict(zip(slots, arguments[:count]))
    for given, value in [*zip(names, values), *keywords.items()]:
        name = spelling(given, found)
        if name is None:
            raise CallError(f"{function} has no option {given!r}.{suggestion(given, found)}")
        if name in slots[:count]:
            raise CallError(f"{function} got {name} twice: by its position, and by its name.")
        found[name] = value
    return found
