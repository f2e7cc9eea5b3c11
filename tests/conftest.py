import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of files that MATLAB wrote. Most state no licence, so they are not in the repo."""
    folder = os.environ.get("NNTOOLBOX_REFERENCE")
    if not folder:
        pytest.skip("NNTOOLBOX_REFERENCE is not set")
    return Path(folder)
