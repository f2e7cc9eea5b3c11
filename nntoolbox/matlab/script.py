"""The start and the end of a ported script, when Python runs it."""

import sys
from typing import NoReturn

import numpy as np

from nntoolbox import releases
from nntoolbox.matlab.runtime.session import ScriptStopped, current
from nntoolbox.matlab.runtime.workspace import Workspace


def begin_script(release: str | None = None) -> Workspace:
    """Let arithmetic give Inf and NaN in silence, and select a release if one is named.

    Returns the base workspace, through which the calling module's functions can be found.
    """
    np.seterr(all="ignore")
    if release:
        releases.release(release)
    session = current()
    scope = session.scope_of(sys._getframe(1).f_globals)
    object.__setattr__(session.base, "__class__", scope.workspace_class)
    return session.base


def end_script() -> None:
    """Show the figures, and close the files that are open."""
    try:
        current().finish_figures()
    finally:
        current().close()


def stop_script() -> NoReturn:
    """MATLAB's ``return`` in a script."""
    end_script()
    raise ScriptStopped
