"""Functions that run text as code, or find a function by its name."""

import re
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.formatting import NUMBER, as_float
from nntoolbox.matlab.runtime.registry import builtin, define
from nntoolbox.matlab.runtime.session import callable_of
from nntoolbox.matlab.values.dtypes import Data, text, texts
from nntoolbox.matlab.values.handles import handle


@builtin()
def str2num(x: Any) -> Data:
    """MATLAB's ``str2num``, for text that holds numbers only."""
    lines = re.split(r"[;\n]", ";".join(texts(x)).strip().removeprefix("[").removesuffix("]"))
    rows = [words for line in lines if (words := line.replace(",", " ").split())]
    if not all(re.fullmatch(NUMBER, word) for row in rows for word in row):
        if re.search(r"[-+*/^:(]", text(x)):
            raise UnsupportedError(f"str2num does not work out expressions, such as {text(x)!r}.")
        rows = []
    is_table = len({len(row) for row in rows}) == 1
    return (
        np.array([[as_float(word) for word in row] for row in rows])
        if is_table
        else np.zeros((0, 0))
    )


@builtin()
def feval(function: Any, *arguments: Any, nargout: int) -> Any:
    return callable_of(function)(*arguments, nargout=nargout)


define("str2func", lambda name: handle(callable_of(name)))
define("func2str", lambda function: function._source or repr(function)[1:])
