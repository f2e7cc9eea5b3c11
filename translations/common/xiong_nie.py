"""Xiong and Nie's data, network and Table 1. See xiong_nie_digits.py for the listing itself."""

import numpy as np

from nntoolbox import minmax, newff

_DIGITS = """
#####  ..#..  #####  #####  #...#  #####  #####  #####  #####  #####
#...#  ..#..  ....#  ....#  #...#  #....  #....  ...#.  #...#  #...#
#...#  ..#..  #####  #####  #####  #####  #####  ..#..  #####  #####
#...#  ..#..  #....  ....#  ....#  ....#  #...#  .#...  #...#  ....#
#####  ..#..  #####  #####  ....#  #####  #####  #....  #####  #####
"""

# For each trainer: the epoch limit, and the epochs and final mse as the paper prints them.
TABLE_1 = {
    "traingd": (10000, 6842, "0.0999982"),
    "traingda": (5000, 130, "0.0971766"),
    "traingdm": (20000, 18373, "0.0999995"),
    "traingdx": (5000, 156, "0.0957755"),
    "trainlm": (5000, 7, "0.0994116"),
}


def columns_of(drawing):
    """Return pictures that are drawn side by side as columns, each read row by row."""
    pictures = zip(*(line.split() for line in drawing.strip().splitlines()))
    return np.array([[pixel == "#" for pixel in "".join(rows)] for rows in pictures], float).T


P = columns_of(_DIGITS)
T = np.array([[int(bit) for bit in f"{digit:04b}"] for digit in range(10)]).T


def listing(trainFcn, epochs, goal=0.1, hidden=10, P=P):
    """Return a new network, set up as in the listing. It trains without printing.

    The listing also sets `mm` and `er`. They are not parameters, so they are left out here.
    """
    net = newff(minmax(P), [hidden, 4], ["logsig", "logsig"], trainFcn)
    net.trainParam.epochs = epochs
    net.trainParam.goal = goal
    net.trainParam.lr = 0.01
    net.trainParam.show = np.nan
    net.trainParam.showWindow = False
    return net


def read_correctly(Y):
    """Tell for each column of outputs, the ten digits over and over, if it rounds to its code."""
    return ((Y > 0.5) == np.tile(T, Y.shape[1] // 10)).all(axis=0)
