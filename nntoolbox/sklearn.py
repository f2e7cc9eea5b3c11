"""`fitnet` and `patternnet` as scikit-learn estimators. Here, **samples are rows**."""

# ruff: noqa: E402 - the check for the extra comes before its imports

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nntoolbox import releases, streams
from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, DataError, SettingError, import_extra
from nntoolbox.model.data import whole_number
from nntoolbox.model.net import Network
from nntoolbox.toolbox import fitnet, patternnet, train
from nntoolbox.training.trainers import TRAINERS

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["FitnetRegressor", "PatternnetClassifier"]

_ONE_AT_A_TIME = threading.RLock()  # all threads share the release and the stream


@contextmanager
def _apart(random_state: Any) -> Iterator[None]:
    """Work as today's release does after ``rng(seed)``, then put back release and stream."""
    if isinstance(random_state, np.random.Generator | np.random.RandomState | None):
        random_state = np.random.default_rng(random_state).integers(2**32)
    seed = whole_number(random_state, "random_state")
    # A spare stream comes first, or release() would warn of discarding the user's seed.
    with _ONE_AT_A_TIME, streams.using(streams.Stream()), releases.release(releases.TODAY):
        streams.rng(seed)
        yield


class _Estimator(BaseEstimator):
    """The parameters, the training and the simulation that both estimators have."""

    def __init__(
        self,
        hiddenSizes: Any = 10,
        trainFcn: Any = "trainlm",
        *,
        transferFcn: Any = "tansig",
        epochs: int = 1000,
        valRatio: float = 0.15,
        regularization: float = 0.0,
        trainParam: Mapping[str, Any] | None = None,
        random_state: Any = None,
    ) -> None:
        self.hiddenSizes = hiddenSizes
        self.trainFcn = trainFcn
        self.transferFcn = transferFcn
        self.epochs = epochs
        self.valRatio = valRatio
        self.regularization = regularization
        self.trainParam = trainParam
        self.random_state = random_state

    def _network(self) -> Network:
        raise NotImplementedError

    def _train(self, X: Array, T: Array) -> Self:
        if not isinstance(self.trainParam, Mapping | None):
            raise CallError(f"trainParam must be a dict or None, but got {self.trainParam!r}.")
        with _apart(self.random_state):
            net = self._network()
            for i in range(1, net.numLayers):
                net.layers[i].transferFcn = self.transferFcn
            # mapminmax passes a constant on unscaled, and a large one saturates every neuron.
            net.input.processFcns = ["removeconstantrows", "mapminmax"]
            net.performParam.regularization = self.regularization
            net.divideParam.valRatio = self.valRatio
            if net.divideParam.valRatio >= 1:
                raise SettingError(f"valRatio must be below 1, but got {self.valRatio!r}.")
            net.divideParam.trainRatio, net.divideParam.testRatio = 1 - self.valRatio, 0
            param = {"epochs": self.epochs, "showWindow": False, **(self.trainParam or {})}
            for name, value in param.items():
                net.trainParam[name] = value
            self.net_, self.tr_ = train(net, X.T, T.T)
        return self

    def _outputs(self, X: Any) -> Array:
        if not self._is_ready_for(X):
            check_is_fitted(self, "net_")
            X = validate_data(self, X, dtype=np.float64, reset=False)
        return self.net_(X.T).T

    def _is_ready_for(self, X: Any) -> bool:
        """Whether scikit-learn's checks, which outlast most simulations, would pass idly."""
        return (
            hasattr(self, "net_")
            and not hasattr(self, "feature_names_in_")
            and type(X) is np.ndarray
            and X.dtype == np.float64
            and X.shape[1:] == (self.n_features_in_,)
            and len(X) > 0
            and bool(np.isfinite(X).all())
        )


class FitnetRegressor(RegressorMixin, _Estimator):
    """Regression with `fitnet`, for one target or several.

    The network scales the features and targets, and measures each target's errors against its
    range, so their units do not matter.

    Parameters
    ----------
    hiddenSizes
        The number of hidden neurons, or a sequence with one number for each hidden layer.
    trainFcn
        The training function, such as ``"trainlm"``, ``"trainbr"`` or ``"trainscg"``.
    transferFcn
        The transfer function of the hidden layers.
    epochs
        The most epochs to train for.
    valRatio
        The share of samples that is held out to stop training early. trainbr needs none, and
        trains on these too unless `trainParam` sets ``max_fail``.
    regularization
        The share, from 0 to 1, that the squared weights have in the performance.
    trainParam
        Other training parameters, such as ``{"max_fail": 20}``.
    random_state
        An integer, which means what it does in `rng`, or a NumPy generator to draw one from.
        With None, each fit differs. The toolbox's stream and NumPy's are left alone.

    Attributes
    ----------
    net_
        The trained network, which has samples in columns as ever.
    tr_
        The training record.

    Examples
    --------
    >>> X = np.linspace(0, 3, 40).reshape(-1, 1)
    >>> model = FitnetRegressor(5, random_state=0).fit(X, np.sin(X[:, 0]))
    >>> model.predict([[np.pi / 2]]).round(2)
    array([1.])
    """

    def _network(self) -> Network:
        net = fitnet(self.hiddenSizes, self.trainFcn)
        net.performParam.normalization = "standard"  # or small targets meet min_grad at once
        return net

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network on the rows of `X`. `y` is a vector, or has a column per target."""
        X, y = validate_data(
            self, X, y, dtype=np.float64, multi_output=True, y_numeric=True, ensure_min_samples=2
        )
        return self._train(X, y.reshape(len(X), -1))

    def predict(self, X: Any) -> Array:
        """Return the outputs for the rows of `X`, as a vector if there is one target."""
        Y = self._outputs(X)
        return Y[:, 0] if Y.shape[1] == 1 else Y

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class PatternnetClassifier(ClassifierMixin, _Estimator):
    """Classification with `patternnet`, which has a softmax output for each class.

    It minimises the cross-entropy or, under trainlm and trainbr, the squared error.

    Parameters
    ----------
    hiddenSizes, trainFcn, transferFcn, epochs, valRatio, regularization, trainParam, random_state
        As for `FitnetRegressor`, but `trainFcn` defaults to ``"trainscg"``.

    Attributes
    ----------
    classes_
        The labels, in the order of the network's outputs.
    net_, tr_
        The trained network, and the training record.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "other", "other", "same"]
    >>> model = PatternnetClassifier(4, "trainlm", valRatio=0, random_state=0).fit(X, y)
    >>> model.predict([[1, 0]]).tolist()
    ['other']
    """

    def __init__(
        self,
        hiddenSizes: Any = 10,
        trainFcn: Any = "trainscg",
        *,
        transferFcn: Any = "tansig",
        epochs: int = 1000,
        valRatio: float = 0.15,
        regularization: float = 0.0,
        trainParam: Mapping[str, Any] | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            hiddenSizes,
            trainFcn,
            transferFcn=transferFcn,
            epochs=epochs,
            valRatio=valRatio,
            regularization=regularization,
            trainParam=trainParam,
            random_state=random_state,
        )

    def _network(self) -> Network:
        performFcn = "mse" if TRAINERS[self.trainFcn].least_squares else "crossentropy"
        return patternnet(self.hiddenSizes, self.trainFcn, performFcn)

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network on the rows of `X`, and a label for each."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(y)
        classes, numbers = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            raise DataError(f"y holds only one class, {classes[0]}, so there is nothing to learn.")
        self._train(X, np.eye(len(classes))[numbers])
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return, for each row of `X`, the probability of each of `classes_`."""
        return self._outputs(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the most probable label for each row of `X`."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
