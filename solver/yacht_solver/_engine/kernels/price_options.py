"""The value of every option in many positions."""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.choices import Choices
from yacht_solver._engine.kernels.jit import kernel
from yacht_solver._engine.kernels.lanes import (
    LANES,
)
from yacht_solver._engine.kernels.policy import Scratch, first_move, is_served, value_turns
from yacht_solver._engine.kernels.turn import Turn


@kernel
def price_options(
    turn: Turn,
    choices: Choices,
    move_values: Floats,
    spares: Ints,
    dice: Ints,
    rerolls: Ints,
    out: Floats,
    buffers: Scratch,
) -> None:
    kept, everything = buffers[1], 2 ** dice.shape[1] - 1
    for start in range(0, len(move_values), LANES):
        for lane in range(value_turns(turn, move_values, spares, start, buffers)):
            n, keep = start + lane, 0
            for places in range(everything + 1):
                code = 0
                for die in range(dice.shape[1]):
                    code += (places >> die & 1) * choices.face_codes[np.uint64(dice[n, die] - 1)]
                keep = choices.by_code[code]
                is_option = rerolls[n] > 0 and places < everything
                out[n, places] = kept[rerolls[n], keep * LANES + lane] if is_option else np.nan
            served, first = (
                is_served(turn, spares[n], rerolls[n]),
                first_move(turn, spares[n], rerolls[n]),
            )
            moves = choices.hand_move[np.uint8(served), keep - turn.first_hand]
            for box in range(len(moves)):
                value = move_values[n, first + moves[box]]
                out[n, everything + 1 + box] = value if value > -np.inf else np.nan
