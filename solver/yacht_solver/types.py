"""Short names for arrays, and a base for values that never change."""

from typing import Any

import numpy as np

Ints = np.ndarray[tuple[Any, ...], np.dtype[np.integer]]
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.floating]]


class Frozen:
    """Its own methods set fields through `vars`, while they make a new one."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} can't be changed; make a new one.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)
