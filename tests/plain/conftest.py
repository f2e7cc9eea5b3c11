import textwrap

import pytest

from nntoolbox.porter.checking import check
from nntoolbox.porter.plain import port_plain


@pytest.fixture
def folder(tmp_path):
    """A script's folder. What lies beside it is mirrored too, so it has a parent of its own."""
    (folder := tmp_path / "work").mkdir()
    return folder


@pytest.fixture
def write(folder):
    def write(name, text):
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return folder / name

    return write


@pytest.fixture
def checked(write):
    """Check Python source against MATLAB source."""
    return lambda script, port, **how: check(write("main.m", script), write("main.py", port), **how)


@pytest.fixture
def plain(write):
    """Port a script, write the result beside it, and return that with its text as `code`."""

    def plain(script, **functions):
        for name, text in functions.items():
            write(f"{name}.m", text)
        ported = port_plain(write("main.m", script))
        ported.code = ported.write(force=True)[0].read_text(encoding="utf-8")
        return ported

    return plain
