"""Random numbers for simulated games.

Each is a hash of where it falls, so no order of work can change a game. The functions take arrays
as well as single numbers, and the kernels compile the last two.
"""

from typing import Any

import numpy as np

# The constants of SplitMix64, by Steele, Lea and Flood, with Stafford's mixer.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))

_TURNS_IN_A_GAME, _DRAWS_IN_A_TURN = np.uint64(256), np.uint64(2**16)


def stream_key(seed: int, *stream: int) -> np.uint64:
    """Each `stream` of a seed has draws of its own."""
    [key] = np.random.SeedSequence(seed, spawn_key=stream).generate_state(1, np.uint64)
    return np.uint64(key)


def draw_place(game: Any, turn: Any, number: Any) -> Any:
    """Say where one of a turn's draws falls. A roll's draw has the number of that roll."""
    turns_before = np.uint64(game) * _TURNS_IN_A_GAME + np.uint64(turn)
    return turns_before * _DRAWS_IN_A_TURN + np.uint64(number)


def random_bits(key: Any, place: Any) -> Any:
    """Return 48 random bits. As a fraction in base 6, their first digits are the dice of a roll."""
    bits = key + place * _GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * _MIX[0]
    bits = (bits ^ bits >> np.uint64(27)) * _MIX[1]
    return (bits ^ bits >> np.uint64(31)) >> np.uint64(16)
