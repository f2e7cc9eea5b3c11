"""Python that `port` wrote in 0.1.0 keeps running."""

from pathlib import Path

import numpy as np
import pytest

from nntoolbox.matlab import GLOBAL, Session


@pytest.mark.filterwarnings("default:Cannot save 'f'")  # 0.1.0 kept no text for its handles
def test_a_port_by_0_1_0(tmp_path):
    found = {}
    with Session(tmp_path) as session, session.active():
        exec(Path(__file__).with_name("ported_by_0_1_0.txt").read_text(), found)
        assert GLOBAL.total == 19
    assert np.asarray(found["runs"][2].loss).tolist() == [[1.5, 2]]
    assert np.asarray(found["y"]).tolist() == [[4, 8]]
    assert np.asarray(found["s"].lambda_).item() == 3j
    assert found["n"] == 11
    assert "Too many inputs" in repr(found["said"])
