"""What a plain port may import, and the few functions that it may define for itself."""

IMPORTS = {
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "math": "import math",
    "sys": "import sys",
    "warnings": "import warnings",
    "Any": "from typing import Any",
    "Callable": "from collections.abc import Callable",
    "Path": "from pathlib import Path",
    "deepcopy": "from copy import deepcopy",
    "perf_counter": "from time import perf_counter",
    "process_time": "from time import process_time",
    "lfilter": "from scipy.signal import lfilter",
    "cdist": "from scipy.spatial.distance import cdist",
    **{
        name: f"from nntoolbox.matlab.exchange import {name}"
        for name in ("evaluate", "execute", "is_true", "show_figures")
    },
}

LOCAL_FUNCTIONS = {
    "rounded": '''def rounded(x: Any) -> Any:
    """Round halves away from zero, where Python's round would choose the even number."""
    return np.trunc(x + np.copysign(0.5, x))''',
    "confusion_matrix": '''def confusion_matrix(true: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Count the samples of each true class (rows) by the class that they were given (columns)."""
    classes = np.union1d(true, given)
    return (true == classes[:, None]).astype(int) @ (given[:, None] == classes)''',
    "most_common": '''def most_common(x: np.ndarray) -> Any:
    """Return the smallest of the values that occur most often."""
    values, counts = np.unique(x, return_counts=True)
    return values[np.argmax(counts)]''',
    "grown": '''def grown(array: np.ndarray, *shape: int) -> np.ndarray:
    """Return an array padded with zeros to at least this shape."""
    return np.pad(array, [(0, max(new - old, 0)) for old, new in zip(array.shape, shape)])''',
}
