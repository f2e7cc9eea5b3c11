"""MATLAB's names as Python attributes."""

import keyword

_KEYWORDS = frozenset(keyword.kwlist)


def is_name(word: str) -> bool:
    """Whether MATLAB allows this as the name of a variable, a function or a field."""
    return word.isascii() and word.isidentifier() and word[0] != "_"


def to_attribute(name: str) -> str:
    """Return a name as an attribute. No two names give the same one.

    >>> [to_attribute(name) for name in ("rate", "rate_", "lambda", "lambda_")]
    ['rate', 'rate_', 'lambda_', 'lambda__']
    """
    return name + "_" if name.rstrip("_") in _KEYWORDS else name


def from_attribute(attribute: str) -> str:
    """Undo `to_attribute`."""
    is_marked = attribute[-1:] == "_" and attribute.rstrip("_") in _KEYWORDS
    return attribute[:-1] if is_marked else attribute
