"""Short names for arrays, a base for values that never change, and late imports."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

Ints = np.ndarray[tuple[Any, ...], np.dtype[np.integer]]
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.floating]]


class Frozen:
    def _set(self, **fields: object) -> None:
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} can't be changed; make a new one.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)


def on_demand(package: str) -> Callable[[str], object]:
    """A package's `__getattr__`, so that a query imports only the modules that it comes to use."""

    def module(name: str) -> object:
        if name.startswith("_") or find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"{package} has no module {name}.")
        return import_module(f"{package}.{name}")

    return module
