"""``%%matlab``: cells of MATLAB in a Python notebook, after ``%load_ext nntoolbox``."""

import copy
import re
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from IPython.display import Image, display

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.bridge import to_python
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.runtime.session import ScriptStopped, Session


class CellError(ToolboxError):
    """A MATLAB cell failed. IPython shows the message alone, without Python's traceback."""

    def _render_traceback_(self) -> list[str]:
        return f"Error: {self}".splitlines()


def _names(lists: list[list[str]]) -> list[str]:
    return [name for words in lists for name in re.findall(r"[^,\s]+", " ".join(words))]


@magics_class
class MatlabMagics(Magics):
    """The cells of one notebook share a session."""

    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self.namespace, self.session = shell.user_ns, Session()

    @no_var_expand
    @magic_arguments()
    @argument("-i", "--input", action="append", nargs="+", default=[], help="variables to copy in")
    @argument("-o", "--output", action="append", nargs="+", default=[], help="and to copy out")
    @line_cell_magic
    def matlab(self, line: str, cell: str | None = None) -> None:
        """Run MATLAB code: ``%matlab x = 1``, or a cell under ``%%matlab -i a,b -o c``."""
        options = parse_argstring(self.matlab, "" if cell is None else line)
        try:
            self._run(line if cell is None else cell, _names(options.input), _names(options.output))
        except ToolboxError as error:
            raise CellError(str(error)) from None

    def _run(self, code: str, inputs: list[str], outputs: list[str]) -> None:
        session = self.session
        if missing := [name for name in inputs if name not in self.namespace]:
            raise UsageError(f"-i names {missing[0]!r}, but Python has no such variable.")
        for name in inputs:
            session[name] = self.namespace[name]
        try:
            session.execute(code)
        except ScriptStopped:
            pass
        finally:
            with session.running():
                for picture in session.part(Figures).changed_pictures():
                    display(Image(picture))
        if missing := [name for name in outputs if name not in session.variables]:
            raise UsageError(f"-o names {missing[0]!r}, but MATLAB has no such variable.")
        self.namespace.update({name: copy.deepcopy(to_python(session[name])) for name in outputs})
