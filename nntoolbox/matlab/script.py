"""The start and the end of a ported script."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import numpy as np

from nntoolbox import releases
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.library import commands, text_files
from nntoolbox.matlab.runtime import registry, statements
from nntoolbox.matlab.runtime.session import ScriptFunctions
from nntoolbox.matlab.values import display
from nntoolbox.state import owned


class ScriptStopped(SystemExit):
    """A script met ``return``, ``quit`` or ``exit``."""


def begin_script(release: str | None = None) -> None:
    """Let arithmetic give Inf and NaN in silence, and select a release if one is named."""
    np.seterr(all="ignore")
    if release:
        releases.release(release)


def end_script() -> None:
    """Finish writing open files, and show the figures."""
    text_files.close_all()
    owned(Figures).finish()


def stop_script() -> NoReturn:
    """MATLAB's ``return`` in a script."""
    end_script()
    raise ScriptStopped


@contextlib.contextmanager
def hosted(pictures: Path | None) -> Iterator[None]:
    """Give a script a newly started MATLAB, and leave no trace of it in this process."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a seed that was set just before is put back afterwards
        started = releases.release(releases.current().name)
    with started, np.errstate(), warnings.catch_warnings():
        owned(Figures).folder = pictures
        warnings.showwarning = commands.show_warning
        try:
            yield
        finally:
            text_files.close_all()
            owned(Figures).close()
            owned(ScriptFunctions).clear()
            vars(statements.GLOBAL).clear()
            statements.PERSISTENT.clear()
            vars(owned(display.Format)).clear()
            vars(commands.state).clear()


registry.define("quit exit", lambda *_: stop_script(), registry.Gives.NOTHING, commands.__name__)
