"""`compare` as a search over set-ups."""

import pytest

from nntoolbox import compare, fitnet, simplefit_dataset
from nntoolbox.errors import CallError


def brief(size, performFcn="mse"):
    net = fitnet(size)
    net.performFcn, net.trainParam.epochs = performFcn, 10
    return net


def test_one_network_under_two_names_is_refused():
    net = brief(2)
    with pytest.raises(CallError, match=r"net\.copy\(\)"):
        compare({"a": net, "b": net}, *simplefit_dataset(), runs=1)


def test_the_winner_has_its_name_and_the_table_the_validation_error():
    study = compare({1: brief(1), 8: brief(8)}, *simplefit_dataset(), runs=3)
    assert study.best().name == 8
    assert " of set-up 8: " in repr(study.best())
    assert "Validation error" in repr(study)


def test_unlike_errors_are_labelled():
    table = repr(compare({"a": brief(2), "b": brief(2, "sse")}, *simplefit_dataset(), runs=1))
    assert "a (mse)" in table
    assert "b (sse)" in table
