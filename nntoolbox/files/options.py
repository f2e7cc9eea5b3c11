"""Name-value options."""

from typing import Any

from nntoolbox.errors import CallError, suggestion
from nntoolbox.fields import spelling


def options(
    caller: str, pairs: tuple[Any, ...], keywords: dict[str, Any], *names: str
) -> list[Any]:
    """Return the value given for each of `names`, as a pair or a keyword, or else None."""
    if len(pairs) % 2:
        raise CallError(f"{caller} takes its options as pairs of a name and a value.")
    values: dict[str, Any] = dict.fromkeys(names)
    for name, value in [*zip(pairs[::2], pairs[1::2]), *keywords.items()]:
        known = spelling(str(name), names)
        if known is None:
            hint = suggestion(str(name), names) or f" Its options are {', '.join(names)}."
            raise CallError(f"{caller} has no option {name!r}.{hint}")
        values[known] = value
    return list(values.values())
