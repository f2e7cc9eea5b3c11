"""Set-ups that MATLAB would accept in silence, though they cannot be what was meant."""

import pytest

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, ToolboxWarning


@pytest.mark.parametrize("unit", [1e-5, 1e8])
def test_extreme_units_are_named_and_the_advice_works(unit):
    x, t = simplefit_dataset()
    with pytest.warns(ToolboxWarning, match="too soon.*normalization"):
        train(fitnet(10), x, t * unit)
    net = fitnet(10)
    net.performParam.normalization = "standard"
    assert regression(t, train(net, x, t * unit)(x), nargout=1) > 0.999


def test_positions_without_divideind_are_reported():
    net = fitnet(2)
    net.divideParam.trainInd = range(70)
    with pytest.warns(ToolboxWarning, match="trainInd has no effect.*'divideind'"):
        train(net, *simplefit_dataset())


def test_class_numbers_are_refused_under_crossentropy():
    x, t = iris_dataset()
    with pytest.raises(DataError, match="ind2vec"):
        train(patternnet(3), x, vec2ind(t))


@pytest.mark.parametrize("use", [lambda r: 100 * r, lambda r: r**2, lambda r: 1 - r, float])
def test_arithmetic_on_several_outputs_says_to_unpack_them(use):
    with pytest.raises(CallError, match="Unpack"):
        use(regression([1, 2, 3], [1, 2, 4]))


def test_refitting_does_not_forget_that_an_input_has_gaps():
    x, t = [[1, float("nan"), 3, 4], [2, 1, 0, 5]], [1, 2, 3, 4]
    net = fitnet(2)
    net.input.processFcns = ["fixunknowns", "mapminmax"]
    net = configure(net, x, t)
    net.input.processParams[1].ymin = 0
    assert train(net, x, t).input.processedSize == 3
