"""What `load` returns for values that have no other Python type."""

from typing import Any, NoReturn

from nntoolbox.cells import Cell
from nntoolbox.errors import FieldError, FileError, suggestion
from nntoolbox.fields import Struct


class Workspace(Struct):
    """The variables of a MAT-file: ``ws.net`` or ``ws["net"]``. Letter case matters."""

    def _spelling(self, name: str) -> str | None:
        return name if name in self._fields else None

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise FieldError(
                f"There is no variable {name!r}.{suggestion(str(name), self)} "
                f"The file holds: {', '.join(self) or 'nothing'}."
            )
        return self._fields[name]


class StructArray(Cell):
    """MATLAB's struct array, as a `Cell` of structs that all have the same fields."""


class Unreadable:
    """Stands for a stored object that cannot be read, and says why when it is used."""

    def __init__(self, classname: str, cause: str = "") -> None:
        self.classname = classname
        self._cause = cause or "nntoolbox has no such class."

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise FileError(f"This MATLAB {self.classname!r} object could not be read: {self._cause}")

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # copy, pickle and notebooks probe for such names
            raise AttributeError(name)
        self._refuse()

    __call__ = __getitem__ = __iter__ = __array__ = __float__ = __neg__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __matmul__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rmatmul__ = _refuse

    def __repr__(self) -> str:
        return f"<unreadable MATLAB {self.classname!r} object: {self._cause}>"
