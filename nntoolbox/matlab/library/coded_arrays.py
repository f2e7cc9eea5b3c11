"""Arrays of objects that are held as an array of numbers, as categories and dates are."""

import math
from collections.abc import Sequence
from typing import Any, Self

from nntoolbox.matlab.registry import FUNCTIONS, method
from nntoolbox.matlab.values.bases import DELETE, MatlabError, Opaque, Step
from nntoolbox.matlab.values.dtypes import class_of, shape_of

MOVING = "reshape repmat repelem permute squeeze transpose circshift flip flipud fliplr"


def works_on_codes(owner: type[Opaque], names: str) -> None:
    """Give a class the functions whose first output is some of the elements of their first input.

    The class has `_codes`, a number for each element, and makes an array from others `_with`.
    """

    def enter(name: str) -> None:
        @method(owner, name)
        def on_codes(x: Any, *more: Any, nargout: int = 1) -> tuple[Any, ...]:
            if not isinstance(x, owner):
                raise MatlabError(f"{name} cannot take a {class_of(x)} and then this object.")
            found = FUNCTIONS[name].call(x._codes, *more, nargout=max(nargout, 1))
            codes, *others = found if nargout > 1 else [found]
            return x._with(codes), *others

    for name in names.split():
        enter(name)


class CodedArray(Opaque):
    """The subscripts of such an array. A subclass says what a number means."""

    _codes: Any = None
    _gap = math.nan  # what the array is padded with when it grows

    def _with(self, codes: Any) -> Self:
        raise NotImplementedError

    def _put(self, key: Any, value: Any) -> None:
        raise NotImplementedError

    def _size(self) -> tuple[int, ...]:
        return shape_of(self._codes)

    def _copy(self) -> Self:
        return self._with(self._codes)

    def _emptied(self) -> Self:
        return self._with(FUNCTIONS["zeros"].call(0))

    def __getitem__(self, key: Any) -> Self:
        return self._with(self._codes[key])

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, key), *rest = steps
        if bracket != "(" or rest:
            raise MatlabError(f"A {self._class} array is assigned with ( ) only.")
        if value is DELETE:
            del self._codes[key]
        else:
            self._put(key, value)

    @property
    def T(self) -> Self:
        return self._with(self._codes.T)


works_on_codes(CodedArray, MOVING + " sort sortrows unique mode")
