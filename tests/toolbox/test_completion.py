"""Fields complete in IPython, with its default settings."""

import pytest

from nntoolbox import fitnet, train

completer = pytest.importorskip("IPython.core.completer")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("net.", "trainFcn"),
        ("net.trainParam.", "epochs"),
        ("net.trainParam.la", "lambda_"),
        ("net.divideParam.", "valRatio"),
        ("net.performParam.", "regularization"),
        ("net.layers[1].", "transferFcn"),
        ("net.inputs[1].", "processFcns"),
        ("net.outputs[2].", "feedbackMode"),
        ("net.biases[1].", "learnFcn"),
        ("net.inputWeights[1, 1].", "delays"),
        ("tr.", "best_epoch"),
    ],
)
def test_ipython_offers(typed, offered):
    net, tr = train(fitnet(1), [1, 2, 3], [1, 4, 9])
    ipython = completer.IPCompleter(namespace={"net": net, "tr": tr}, use_jedi=True)
    ipython.custom_matchers, ipython.disable_matchers = (
        [],
        [matcher.__qualname__ for matcher in ipython.matchers if "jedi" not in matcher.__name__],
    )
    with completer.provisionalcompleter():
        assert offered in [x.text for x in ipython.completions(typed, len(typed))]
