import numpy as np
import pytest


@pytest.fixture
def named():
    """Find the one line that has a label."""

    def find(ax, label):
        [line] = [line for line in ax.lines if line.get_label() == label]
        return line

    return find


@pytest.fixture
def keys():
    """Read the legend."""
    return lambda ax: [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.fixture
def corners():
    """Read a collection as an array that is indexed by polygon, corner and coordinate."""
    return lambda polygons: np.array([path.vertices[:-1] for path in polygons.get_paths()])
