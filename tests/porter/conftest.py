import textwrap

import pytest

from nntoolbox.porter import port


@pytest.fixture
def ported(tmp_path):
    """Port a script, with the function files that are given by name beside it."""

    def ported(source, **functions):
        for name, text in {"main": source, **functions}.items():
            (tmp_path / f"{name}.m").write_text(textwrap.dedent(text), encoding="utf-8")
        return port(tmp_path / "main.m")

    return ported


@pytest.fixture
def run(ported, tmp_path):
    return lambda source, **functions: ported(source, **functions).run(tmp_path / "figures")
