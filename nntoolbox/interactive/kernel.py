"""A Jupyter kernel that runs MATLAB code. Jupyter starts it as ``python -m`` this module."""

import base64
import builtins
import contextlib
import json
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from nntoolbox import __version__
from nntoolbox.errors import ToolboxError, import_extra
from nntoolbox.interactive.completion import completions
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.library.helping import help_text
from nntoolbox.matlab.runtime.lookup import is_function
from nntoolbox.matlab.runtime.session import ScriptStopped, Session
from nntoolbox.matlab.syntax.spacing import open_blocks

import_extra("ipykernel", "notebook")

from ipykernel.kernelapp import IPKernelApp  # noqa: E402
from ipykernel.kernelbase import Kernel  # noqa: E402
from jupyter_client.kernelspec import KernelSpecManager  # noqa: E402
from traitlets import Unicode  # noqa: E402

NAME = "nntoolbox"


class MatlabKernel(Kernel):
    """Each cell runs in one session, and the figures that it changes are shown below it."""

    implementation, implementation_version = NAME, __version__
    banner = f"nntoolbox {__version__}"
    language_info: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "name": "matlab",
        "mimetype": "text/x-matlab",
        "file_extension": ".m",
        "codemirror_mode": "octave",
        "pygments_lexer": "matlab",
    }
    release = Unicode("").tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.matlab = Session(release=self.release or None)  # Kernel has a `session` of its own

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: Any = None,
        allow_stdin: bool = False,
        **_: Any,
    ) -> dict[str, Any]:
        self._allow_stdin = allow_stdin
        failure = None
        for step in (lambda: self.matlab.execute(code), self._show_figures):
            with self._connected():
                failure = _failure_of(step) or failure
        reply = {"execution_count": self.execution_count}
        if failure is None:
            return reply | {"status": "ok", "payload": [], "user_expressions": {}}
        self.send_response(self.iopub_socket, "error", failure)
        return reply | failure | {"status": "error"}

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        """Send what is printed to the cell, and take ``input`` from the notebook."""
        streams: Sequence[Any] = sys.stdout, sys.stderr
        for stream in streams:
            stream.set_parent(self.get_parent())
        before, builtins.input = builtins.input, self._ask  # type: ignore[assignment]
        try:
            yield
        finally:
            builtins.input = before
            for stream in streams:
                stream.flush()

    def _ask(self, question: str = "") -> str:
        if not self._allow_stdin:
            raise EOFError
        return self.raw_input(question)

    def _show_figures(self) -> None:
        with self.matlab.running():
            pictures = self.matlab.part(Figures).changed_pictures()
        for picture in pictures:
            data = {"image/png": base64.b64encode(picture).decode(), "text/plain": "<Figure>"}
            self.send_response(self.iopub_socket, "display_data", {"data": data, "metadata": {}})

    async def do_complete(self, code: str, cursor_pos: int) -> dict[str, Any]:
        typed, words = completions(self.matlab, code[:cursor_pos])
        span = {"cursor_start": cursor_pos - typed, "cursor_end": cursor_pos}
        return span | {"status": "ok", "matches": words, "metadata": {}}

    async def do_inspect(self, code: str, cursor_pos: int, *_: Any, **__: Any) -> dict[str, Any]:
        rest = re.split(r"\W", code[cursor_pos:])[0]
        name = re.split(r"\W", (code[:cursor_pos] + rest).rstrip("("))[-1]
        with self.matlab.active():
            data = {"text/plain": help_text(name)} if name and is_function(name) else {}
        return {"status": "ok", "found": bool(data), "data": data, "metadata": {}}

    async def do_is_complete(self, code: str) -> dict[str, Any]:
        depth = open_blocks(code)
        return (
            {"status": "incomplete", "indent": "    " * depth} if depth else {"status": "complete"}
        )

    async def do_shutdown(self, restart: bool) -> dict[str, Any]:
        self.matlab.close()
        return {"status": "ok", "restart": restart}


def _failure_of(step: Any) -> dict[str, Any] | None:
    """Take a step, and return Jupyter's description of its error, if it has one."""
    try:
        step()
    except ScriptStopped:
        pass
    except KeyboardInterrupt:
        return {"ename": "Interrupted", "evalue": "", "traceback": ["Interrupted."]}
    except ToolboxError as error:
        return {"ename": "Error", "evalue": str(error), "traceback": f"Error: {error}".splitlines()}
    return None


def install(release: str | None = None, prefix: str | None = None) -> str:
    """Tell Jupyter of the kernel, for this user or under `prefix`, and return its folder."""
    options = [f"--MatlabKernel.release={release}"] if release else []
    spec = {
        "argv": [sys.executable, "-m", __name__, "-f", "{connection_file}", *options],
        "display_name": f"{NAME} (MATLAB {release or 'language'})",
        "language": "matlab",
        "env": {"MPLBACKEND": "Agg"},
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # the installed copy keeps this
        Path(folder, "kernel.json").write_text(json.dumps(spec, indent=1))
        return KernelSpecManager().install_kernel_spec(folder, NAME, user=not prefix, prefix=prefix)


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=MatlabKernel)
