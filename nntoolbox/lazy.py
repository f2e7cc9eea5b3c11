"""Packages whose exports load on first use, so that a short script starts quickly."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from typing import Any


def exports_on_demand(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return a package's ``__getattr__`` and ``__dir__``, which load its module ``exports``."""
    namespace = vars(sys.modules[package])

    def load() -> None:
        exports = importlib.import_module(f"{package}.exports")
        namespace.update({name: getattr(exports, name) for name in exports.__all__})
        namespace["__all__"] = exports.__all__

    def attribute(name: str) -> Any:
        if name.isidentifier() and importlib.util.find_spec(f"{package}.{name}"):
            return importlib.import_module(f"{package}.{name}")
        if name == "__all__" or not name.startswith("_"):
            load()
        if name not in namespace:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return namespace[name]

    def names() -> list[str]:
        load()
        return list(namespace)

    return attribute, names
