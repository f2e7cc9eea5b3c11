"""Machine code for loops over numbers, made with LLVM if the extra ``fast`` is installed.

Describe a `Function`, then `load` it. llvmlite is imported only by the first `load`.

>>> import numpy as np
>>> x = np.array([1.0, 2.0, 3.0])
>>> code = Function()
>>> numbers = code.pointer_to(x)
>>> with code.loop(3) as i:
...     numbers[i] = numbers[i] * numbers[i] + 1
>>> if is_enabled():
...     status = load(code)()
...     assert x.tolist() == [2, 5, 10]
"""

from nntoolbox.native.function import Function, Variable
from nntoolbox.native.loading import is_enabled, load
from nntoolbox.native.values import INTEGER, REAL, TRUTH, Number, Pointer, Value, type_of
