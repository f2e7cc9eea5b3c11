"""MATLAB's own warnings, which a script can switch off."""

import sys

from nntoolbox.state import owned


class Warnings:
    """Which warnings are switched off, and the last one with its identifier."""

    def __init__(self) -> None:
        self.states = {"all": "on"}  # by identifier
        self.last = "", ""

    def state_of(self, identifier: str) -> str:
        return self.states.get(identifier, self.states["all"])

    def set(self, identifier: str, state: str) -> None:
        self.states = {"all": state} if identifier == "all" else self.states | {identifier: state}


def issue_warning(said: str, identifier: str) -> None:
    """Give one of MATLAB's own warnings, which ``warning off`` hides and ``lastwarn`` returns."""
    kept = owned(Warnings)
    kept.last = said, identifier
    if said and kept.state_of(identifier) == "on":
        print(f"Warning: {said}", file=sys.stderr)
