"""Kinds of values, and the rules for shapes, against what the operators really give."""

import itertools

import numpy as np
import pytest

from nntoolbox.matlab import kinds
from nntoolbox.matlab.kinds import Kind
from nntoolbox.matlab.values import arithmetic, subscripts
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import nd

SHAPES = [(1, 1), (1, 3), (3, 1), (3, 3), (2, 3), (1, 1, 3), (2, 3, 2)]


@pytest.mark.parametrize(
    ("rule", "operation"),
    [
        (kinds.expanded, lambda a, b: arithmetic.elementwise(np.add, a, b)),
        (kinds.product, arithmetic.product),
        (kinds.picked, subscripts.read),
    ],
)
def test_rules_give_the_real_shapes(rule, operation):
    for a, b in itertools.product(SHAPES, repeat=2):
        try:
            expected = nd(operation(np.ones(a), np.ones(b))).shape
        except MatlabError:
            with pytest.raises(kinds.ShapeError):
                rule(a, b)
        else:
            assert rule(a, b) == expected


def test_a_join_admits_both_kinds():
    values = [1.0, True, "ab", 1j, np.zeros((0, 0)), *map(np.ones, SHAPES)]
    for a, b in itertools.product(map(Kind.of, values), repeat=2):
        assert a.join(b) == b.join(a)
        assert a.join(b).admits(a)


def test_a_row_that_began_empty_is_a_row():
    kind = kinds.NOTHING.join(kinds.NUMBER).join(Kind.of(np.ones((1, 2))))
    assert (kind.form, kind.or_empty) == ("row", True)
    assert kinds.concatenated([kinds.EMPTY, kind.shape, kinds.SCALAR], 1) == (1, None)
