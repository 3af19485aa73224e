"""One turn as lists of rows to combine, for the kernels.

A kernel works on one buffer that stays in the processor's cache. Each row is 128 bytes of
*lanes* (16 float64 or 32 float32), and every lane is a separate question:

    keeps | hands | moves | exits | maxima that several hands share

Rows are given by their offset in units of 8 bytes, which an address can use as it is.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._model.lattice import Lattice
from yacht_solver._model.model import Model

ROW = 16
LANES = 16
CURVE_LANES = 32
END = 2**16 - 1  # Closes each step in a list of offsets.

_UPPER_GROUP = 3  # Three faces have 56 distinct rows of counts, where six have 252.

Step = tuple[int, ...]  # The row to write, then the rows to take the maximum of.


class Plan(NamedTuple):
    rolls: int
    first_hand: int
    first_move: int
    first_exit: int
    rows: int
    alike_hands: Ints  # [face]: its row number
    larger: Ints  # [keep, face]
    best_box: Ints  # Hands from plain moves.
    best_alike: Ints  # All-alike hands from their own moves.
    best_keep: Ints  # Each keep from itself and the keeps with one die fewer.
    best_part: Ints  # The same, short of the hands.
    first_roll: Ints  # The hands' steps, with a weight in place of the row to write.
    total_weight: int  # Weights are whole numbers, which keeps a chance of 1 exact in float32.


def plan_turn(model: Model) -> Plan:
    lattice, moves, alike_hands = model.lattice, model.moves, model.scoring.alike_hands
    first_move = len(lattice.keeps)
    first_exit = first_move + len(moves)
    best_box, rows = _best_box(model, first_move, first_exit + len(model.space.exits))
    best_alike = [
        (lattice.first_hand + hand, *(first_move + moves.hand_move[hand]).tolist())
        for hand in alike_hands
        if model.law.yahtzee_bit
    ]
    *best_parts, best_hands = _best_keeps(lattice)
    first_roll = [
        (ways, hand, *smaller) if model.rolls > 1 else (ways, hand)
        for ways, (_, hand, *smaller) in zip(lattice.ways.tolist(), best_hands, strict=True)
    ]
    return Plan(
        rolls=model.rolls,
        first_hand=lattice.first_hand,
        first_move=first_move,
        first_exit=first_exit,
        rows=rows,
        alike_hands=np.array(alike_hands, np.uint32) + lattice.first_hand,
        larger=(lattice.larger * ROW).astype(np.uint16),
        best_box=_maxima(best_box),
        best_alike=_maxima([best_alike]),
        best_keep=_maxima([*best_parts, best_hands]),
        best_part=_maxima(best_parts),
        first_roll=_maxima([first_roll]),
        total_weight=6**model.dice * ROW,
    )


def work_buffer(rows: int) -> Floats:
    """Rows that start on a cache line."""
    raw = np.zeros((rows + 1) * ROW)
    start = -raw.ctypes.data % 128 // 8
    return raw[start : start + rows * ROW]


def _best_keeps(lattice: Lattice) -> list[list[Step]]:
    """A stage for each size of keep, from one die up."""
    smaller: list[list[int]] = [[] for _ in lattice.keeps]
    for keep, larger in enumerate(lattice.larger.tolist()):
        for grown in larger:
            smaller[grown].append(keep)
    steps = [(keep, keep, *sources) for keep, sources in enumerate(smaller)]
    return [steps[size] for size in lattice.sizes[1:]]


def _best_box(model: Model, first_move: int, free_row: int) -> tuple[list[list[Step]], int]:
    """Find the best box of each group of boxes once for all the hands that score alike there."""
    moves, upper, lower = model.moves, model.upper_boxes, model.lower_boxes
    shared: dict[Step, int] = {}

    def row_of(sources: Step) -> int:
        if len(sources) == 1:
            return sources[0]
        return shared.setdefault(sources, free_row + len(shared))

    columns = []
    first_stage = 0
    if lower:
        # Points in a lower box always beat a 0 there, so one row can stand for all the zeros.
        zeros = [first_move + moves.zero_moves[box] for box in lower]
        zero, first_stage, is_zero = row_of(tuple(zeros)), len(shared), set(zeros)
        hands = (first_move + moves.plain_move[:, lower]).tolist()
        columns.append([row_of((zero, *[m for m in hand if m not in is_zero])) for hand in hands])
    for start in range(0, len(upper), _UPPER_GROUP):
        hands = (first_move + moves.plain_move[:, upper[start : start + _UPPER_GROUP]]).tolist()
        columns.append([row_of(tuple(hand)) for hand in hands])

    groups = [(row, *sources) for sources, row in shared.items()]
    whole = list(zip(range(model.lattice.first_hand, first_move), *columns, strict=True))
    return [groups[:first_stage], groups[first_stage:], whole], free_row + len(shared)


def _maxima(stages: Iterable[Iterable[Step]]) -> Ints:
    """Steps within a stage are independent; sorted by length, their branches are predictable."""
    steps = [step for stage in stages for step in sorted(stage, key=len)]
    rows = np.array([row for step in steps for row in (*step, -1)])
    assert rows.max(initial=0) * ROW < END, "The limit on boxes keeps offsets within 16 bits."
    return np.where(rows < 0, END, rows * ROW).astype(np.uint16)
