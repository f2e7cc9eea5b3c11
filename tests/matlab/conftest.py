import pytest

from nntoolbox.porter import port


@pytest.fixture
def run(tmp_path):
    """Run MATLAB source in a folder of its own, and return the variables."""

    def run(source):
        (tmp_path / "main.m").write_text(source, encoding="utf-8")
        return port(tmp_path / "main.m", "utf-8").run(tmp_path / "figures")

    return run
