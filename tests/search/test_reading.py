import numpy as np
import pytest

from nntoolbox.search.agreement import Agreement, Output, _in_order, comparable
from nntoolbox.search.reading import figures_in


def values(text):
    return [figure.printed.value for figure in figures_in(text)]


def agreement(theirs, ours):
    output = Output("R14", 0, ours, 0)
    return Agreement(comparable(figures_in(theirs), output.words), output)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("% TRAINLM, Epoch 25/500, MSE 5.86095e-005/0", [25, 500, 5.86095e-5, 0]),
        ("Epoch 3/10, Time 0.015, Performance 2.5/0", [3, 10, 2.5, 0]),
        ("TRAINGD, Epoch 0/9, Time 0.0%, MSE 1.5", [0, 9, 1.5]),
        ("Elapsed time is 1.234567 seconds.\n时间已过 0.52 秒。\nIt took 3.25 s", []),
        ("2013-05-06 12:30:01, section 3.3.2, https://x.org/1.25", []),
        ("W1 =\n  −0.5  NaN  .25\nR2 = 0.9", [-0.5, 0.25, 0.9]),
        ("误差为０．０１２５，3.5×10^-4", [0.0125, 3.5e-4]),
        ("y =\n  1.0e+003 *\n\n  1.2500  -0.0010\nb =\n 2.5", [1250, -1, 2.5]),
        ("Columns 1 through 2\n1 2\n4 5\n\nColumn 3\n3\n6\nColumns 1 through 2\n7 8", range(1, 9)),
        ("列 1 至 2\n1 2\n4 5\n列 3\n3\n6", range(1, 7)),
        ("1 至 2 列\n1 2\n4 5\n3 列\n3\n6\n7", range(1, 8)),
    ],
)
def test_numbers_as_they_are_pasted(text, expected):
    assert values(text) == list(expected)


@pytest.mark.parametrize(
    ("theirs", "ours", "is_full"),
    [
        ("R = 0.911", "R = 0.91107", True),
        ("R = 0.9110", "R = 0.91107", False),
        ("mse 5.16583", "mse 5.1658", True),
        ("mse 0.748123", "mse 0.75", False),
        ("mse 1", "mse 1.2", False),
        ("Epoch 25, MSE 0.125", "Epoch 50, MSE 0.125", False),
        ("y =\n1 2 2", "y =\n2 1 2", False),
        ("y =\n1250.0 1.0", "y =\n1.0e+03 *\n1.2500 0.0010", True),
        ("1.2500 0.0010", "y =\n1.0e+03 *\n1.2500 0.0010", True),
        ("In Table 3 of 2013, at rate 0.05:\nmse 0.125", "mse 0.125", True),
        ("mse 0.125\nand a bias of 0.4321", "mse 0.125", False),
        ("Test gave 0.4321, and training 0.1234.", "a 0.1234\nb 0.4321", True),
    ],
)
def test_what_counts_as_agreement(theirs, ours, is_full):
    assert agreement(theirs, ours).is_full == is_full


def test_figures_are_paired_as_a_plain_table_of_lengths_would_pair_them():
    random = np.random.default_rng(0)
    for _ in range(200):
        marks = random.random(random.integers(1, 12, 2)) < 0.25
        lengths = np.zeros(np.add(marks.shape, 1), int)
        for (i, j), mark in np.ndenumerate(marks):
            lengths[i + 1, j + 1] = max(lengths[i, j] + mark, lengths[i, j + 1], lengths[i + 1, j])
        pairs = sorted(_in_order(list(marks), marks.shape[1]).items())
        assert len(pairs) == lengths[-1, -1]
        assert all(marks[pair] for pair in pairs)
        assert np.all(np.diff([column for _, column in pairs]) > 0)
