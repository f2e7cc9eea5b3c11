import runpy
import shutil
import sys
from pathlib import Path

import pytest

from nntoolbox.matlab import Session
from nntoolbox.matlab.runtime.session import current
from nntoolbox.porter import port
from nntoolbox.state import State


@pytest.fixture
def folder(tmp_path):
    """A copy of the programs, with their classes."""
    return shutil.copytree(Path(__file__).parent / "programs", tmp_path / "programs")


@pytest.fixture
def session(folder):
    with Session(folder) as session:
        yield session


@pytest.fixture
def run_ported(folder, tmp_path, monkeypatch):
    """Port a program, and let Python run it where there is no .m file."""

    def run_ported(name):
        result, output = port(folder / name), tmp_path / "python"
        assert result.unsupported == []
        paths = result.write(output)
        monkeypatch.chdir(output)
        monkeypatch.syspath_prepend(output)
        try:
            with State().active(), current().active():
                runpy.run_path(str(paths[0]), run_name="__main__")
        finally:
            for path in paths:
                sys.modules.pop(path.stem, None)

    return run_ported
