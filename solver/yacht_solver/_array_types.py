"""Short names for the types of NumPy arrays."""

from typing import Any

import numpy as np

Ints = np.ndarray[tuple[Any, ...], np.dtype[np.integer]]
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.floating]]
