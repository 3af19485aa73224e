"""Between curves as they are solved and as they are stored."""

import numpy as np

from yacht_solver._array_types import Ints
from yacht_solver._engine.curves import CERTAIN, FIRST, LENGTH, PADDING, START, Curves, Packed
from yacht_solver._engine.kernels.jit import kernel


def packed(curves: Curves) -> Packed:
    windows, chances = np.empty_like(curves.windows), np.empty(len(curves.chances), np.uint16)
    return Packed(windows, chances[: _pack(curves, windows, chances)].copy())


def unpacked(curves: Packed) -> Curves:
    windows = _laid_out(curves.windows, PADDING)
    room = int(windows[-1, START] + windows[-1, LENGTH]) + PADDING
    out = Curves(windows, np.empty(room, np.float32))
    _unpack(curves, out)
    return out


def in_order(curves: Packed) -> Packed:
    """The same curves, with their chances in the order of their windows."""
    windows = _laid_out(curves.windows, 0)
    out = Packed(windows, np.empty(windows[:, LENGTH].sum(), np.uint16))
    _copy(curves, out)
    return out


def _laid_out(windows: Ints, padding: int) -> Ints:
    laid_out, lengths = windows.copy(), windows[:, LENGTH]
    laid_out[:, START] = (lengths + 2 * padding).cumsum() - lengths - padding
    return laid_out


@kernel
def _unpack(curves: Packed, out: Curves) -> None:
    for n in range(len(out.windows)):
        source, length = curves.chances[curves.windows[n, START] :], out.windows[n, LENGTH]
        target = out.chances[out.windows[n, START] - PADDING :]
        for place in range(PADDING):
            target[place], target[np.uint64(PADDING + length + place)] = 1, 0
        for place in range(length):
            target[np.uint64(PADDING + place)] = np.float32(source[place]) / np.float32(CERTAIN)


@kernel
def _copy(curves: Packed, out: Packed) -> None:
    for n in range(len(out.windows)):
        source = curves.chances[curves.windows[n, START] :]
        target = out.chances[out.windows[n, START] :]
        for place in range(out.windows[n, LENGTH]):
            target[place] = source[place]


@kernel
def _pack(curves: Curves, windows: Ints, packed: Ints) -> int:
    """Round to uint16, without padding or what rounds to 0 or 1. Returns the room used."""
    used = 0
    for n in range(len(windows)):
        start = curves.windows[n, START]
        low, high = start, start + curves.windows[n, LENGTH]
        while low < high and curves.chances[low] * CERTAIN >= CERTAIN - 0.5:
            low += 1
        while low < high and curves.chances[high - 1] * CERTAIN < 0.5:
            high -= 1
        source, target = curves.chances[low:high], packed[used : used + high - low]
        for place in range(len(source)):
            target[place] = np.int32(source[place] * CERTAIN + 0.5)
        windows[n, START], windows[n, LENGTH] = used, high - low
        windows[n, FIRST] = curves.windows[n, FIRST] + low - start
        used += high - low
    return used
