"""Classes: asking for them, converting between them, and comparing values of any."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.formatting import str2double
from nntoolbox.matlab.library.shapes import DTYPES
from nntoolbox.matlab.runtime.registry import Gives, define
from nntoolbox.matlab.values.arithmetic import logical
from nntoolbox.matlab.values.array import contents, fields_of
from nntoolbox.matlab.values.dtypes import (
    Opaque,
    cast,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    num,
    rounded,
    text,
)
from nntoolbox.matlab.values.handles import handle


def _define_conversion(name: str) -> None:
    def convert(x: Any) -> Any:
        if isinstance(x, Opaque) and hasattr(type(x), "_codes"):
            x = x._codes  # type: ignore[attr-defined]
        data = nd(str2double(x)) if kind_of(x) == "T" else nd(x)
        return data if data.dtype.kind == "c" and name == "double" else cast(data, DTYPES[name])

    define(name, convert)


for _name in DTYPES.keys() - {"logical"}:
    _define_conversion(_name)
define("int64", lambda x: rounded(num(x)))
define("logical boolean", lambda x: logical(x))
define("class", lambda x: class_of(x))


_KINDS = {"numeric": "fciu", "float": "fc", "integer": "iu"}
for _name, _kinds in (
    _KINDS
    | {"logical": "b", "char str": "U", "string": "T", "cell": "O", "struct": "V", "real": "fiubU"}
).items():
    define(
        " ".join("is" + name for name in _name.split()),
        (lambda kinds: lambda x: kind_of(x) in kinds)(_kinds),
        Gives.BOOL,
    )
for _name in ("table", "categorical"):
    define("is" + _name, (lambda name: lambda x: class_of(x) == name)(_name), Gives.BOOL)
define("isobject", lambda x: isinstance(x, Opaque) and not isinstance(x, handle), Gives.BOOL)
define("issparse", lambda x: False, Gives.BOOL)
define(
    "iscellstr",
    lambda x: kind_of(x) == "O" and all(kind_of(i) == "U" for i in contents(x)),
    Gives.BOOL,
)
define(
    "isa",
    lambda x, name: class_of(x) == text(name) or kind_of(x) in _KINDS.get(text(name), ""),
    Gives.BOOL,
)


def equal(a: Any, b: Any, nan_too: bool = False) -> bool:
    if isinstance(a, Opaque) or isinstance(b, Opaque):
        if "categorical" in (class_of(a), class_of(b)):
            return bool(a == b)
        return class_of(a) == class_of(b) and (
            a is b or getattr(type(a), "_equals", lambda *_: False)(a, b)
        )
    if is_text(a) and is_text(b) and "T" in (kind_of(a), kind_of(b)):
        return text(a) == text(b)
    left, right = nd(a), nd(b)
    kinds = {left.dtype.kind, right.dtype.kind}
    if left.shape != right.shape or (len(kinds) > 1 and kinds & set("OVT")):
        return False
    if kinds == {"V"}:
        names = set(fields_of(left))
        return names == set(fields_of(right)) and all(
            equal(left[n], right[n], nan_too) for n in names
        )
    if kinds <= set("OT"):
        return all(equal(x, y, nan_too) for x, y in zip(flat(left), flat(right)))
    return np.array_equal(num(left), num(right), equal_nan=nan_too)


define("isequal", lambda a, *others: all(equal(a, b) for b in others), Gives.BOOL)
define("isequaln", lambda a, *others: all(equal(a, b, True) for b in others), Gives.BOOL)
