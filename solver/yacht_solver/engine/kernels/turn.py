"""A model's turn as machine code, and the buffer that it works on."""

from functools import cache, partial
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from yacht_solver.engine import plan
from yacht_solver.engine.kernels.lanes import ROW_BYTES
from yacht_solver.engine.kernels.machine import MachineCode, Passes
from yacht_solver.rules.lattice import lattice_of
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints

# Values start from exits in float64, decisions from entries in float64, and curves in float32.
Use = Literal["values", "decisions", "curves"]


class TurnCode(NamedTuple):
    """It tells kernels the address of each pass of `plan.py`, and where its rows are."""

    average_keeps: int
    best_keeps: int
    best_boxes: int
    best_alike: int
    first_roll: int
    params: RuleParams
    has_served: bool
    entries: int
    usual_entries: int
    yahtzee_entry: int  # An entry of the Yahtzee box, if there are alike entries.
    first_hand: int
    first_entry: int
    first_exit: int
    rows: int
    alike_hands: Ints  # [face - 1]: its row


class CompiledTurn:
    """It owns the code that `turn` points to, so keep it for as long as that is used."""

    def __init__(self, model: Model, use: Use) -> None:
        bits, rows = 32 if use == "curves" else 64, plan.Rows.of(model)
        passes: Passes = {
            "best_boxes": partial(plan.best_boxes, model, from_exits=use == "values"),
            "best_alike": partial(plan.best_alike, model),
            "first_roll": partial(plan.first_roll, model, from_exits=use == "values"),
        }
        self._code = MachineCode(f"{use} {model.fingerprint}", passes, bits)
        self._shared_code = lattice_code(model.dice, bits)
        self.turn = TurnCode(
            **self._shared_code.addresses,
            **self._code.addresses,
            params=model.params,
            has_served=model.scoring.has_served,
            entries=len(model.entries),
            usual_entries=model.entries.usual_entries,
            yahtzee_entry=model.entries.worst_entries[model.params.yahtzee_bit.bit_length() - 1],
            first_hand=rows.first_hand,
            first_entry=rows.first_entry,
            first_exit=rows.first_exit,
            rows=rows.end,
            alike_hands=np.array(model.scoring.alike_hands, np.uint32) + rows.first_hand,
        )


@cache
def lattice_code(dice: int, bits: int) -> MachineCode:
    """All rules with this many dice share it."""
    passes: Passes = {
        "average_keeps": lambda: plan.average_keeps(lattice_of(dice)),
        "best_keeps": lambda: plan.best_keeps(lattice_of(dice)),
    }
    return MachineCode(f"{dice} dice", passes, bits)


def work_buffer(rows: int) -> Floats:
    return aligned_zeros((rows * ROW_BYTES // 4,)).view(np.float64)


def aligned_zeros(shape: tuple[int, ...]) -> Floats:
    """Make float32 zeros that start on a cache line."""
    size = 4 * prod(shape)
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(np.float32).reshape(shape)
