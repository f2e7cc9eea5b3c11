from collections import defaultdict

import numpy as np
import pytest
from numpy import nan

from nntoolbox import *

T, Y = ind2vec([1, 1, 1, 2, 2, 3]), ind2vec([1, 1, 2, 2, 2, 2], 3)


def cells(ax):
    """The words in each cell, by row and column."""
    found = defaultdict(list)
    for text in ax.texts:
        x, y = text.get_position()
        found[round(y), round(x)].append(text.get_text())
    return found


def test_outputs_are_rows_and_the_margins_are_precision_and_recall():
    [ax] = plotconfusion(T, Y).axes
    words = cells(ax)
    assert (words[1, 0], words[0, 1]) == (["1", "16.7%"], ["0", "0.0%"])
    assert [words[i, 3][0] for i in range(3)] == ["100.0%", "50.0%", "–"]
    assert [words[3, j][0] for j in range(3)] == ["66.7%", "100.0%", "0.0%"]
    assert words[3, 3] == ["66.7%", "33.3%"]
    red, green, _ = np.moveaxis(ax.images[0].get_array()[:3, :3], 2, 0)
    assert np.array_equal(green > red, np.eye(3))


def test_each_masked_set_has_its_own_matrix():
    first, second = plotconfusion(T * [1, 1, *[nan] * 4], Y, "Test", T * nan, Y, "None").axes
    assert first.get_title() == "Test Confusion Matrix"
    assert (cells(first)[0, 0], cells(second)[3, 3]) == (["2", "100.0%"], ["–", "–"])


@pytest.mark.parametrize("name", ["R2010b", "R2020a"])
def test_the_classes_of_one_row_are_labelled_in_either_order(name):
    with release(name):
        [ax] = plotconfusion([0, 1, 1, 1], [0.1, 0.9, 0.8, 0.7]).axes
    counts = {x.get_text(): cells(ax)[k, k][0] for k, x in enumerate(ax.get_xticklabels())}
    assert counts == {"0": "1", "1": "3"}


def test_many_classes_show_less_in_each_cell():
    words = cells(plotconfusion(np.eye(26), np.eye(26)).axes[0])
    assert (words[4, 4], words[4, 5], words[26, 26]) == (["1"], [], ["100%"])
    [ax] = plotconfusion(np.eye(200), np.eye(200)).axes
    assert not ax.texts
    assert ax.get_title() == "Confusion Matrix, 100.0% Correct"


def test_the_area_under_a_curve_is_the_share_of_pairs_in_order(named):
    t, y = rand(1, 50)[0] > 0.5, rand(1, 50)[0]
    y[np.flatnonzero(~t)[0]] = 0  # no threshold lets this one through
    fpr, tpr = named(plotroc(t, y).axes[0], "Class 1").get_data()
    assert np.trapezoid(tpr, fpr) == pytest.approx(np.mean(y[t, None] > y[~t]))


def test_a_class_without_samples_has_no_curve(keys):
    whole, part = plotroc(T, Y, "All", T[:, :5], Y[:, :5], "Test").axes
    assert keys(whole) == ["Class 1", "Class 2", "Class 3"]
    assert (keys(part), part.get_title()) == (["Class 1", "Class 2"], "Test ROC")
