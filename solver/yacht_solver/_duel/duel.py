"""A solved duel, and solving an endgame in memory."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._duel.course import Course, layers_ahead
from yacht_solver._duel.size import DuelSize
from yacht_solver._engine.engine import Engine
from yacht_solver._tables.targets import Targets
from yacht_tables import Table

ENDGAME = "Solving the endgame"

_MOST_BYTES_KEPT = 400_000_000  # A bigger endgame keeps only the step that was asked about.


class Standing(NamedTuple):
    """Arrays of states, and of the totals that go with them."""

    states: Ints
    totals: Ints


class Duel(NamedTuple):
    course: Course
    strips: Callable[[int, int], Table]
    steps: range  # Those that are at hand.
    size: DuelSize

    def seats_for(self, movers: Sequence[int]) -> list[tuple[int, int]]:
        """Each step, and seat for player 0, from which the turns to come are these `movers`'."""
        step = len(self.course.movers) - len(movers)
        if step not in self.steps:
            return []
        rest = list(self.course.movers[step:])
        return [(step, seat) for seat in range(2) if [seat ^ each for each in movers] == rest]

    def shares(self, step: int, seat: int, mine: Standing, rival: Standing) -> Floats | None:
        """This seat's share of the win in each contest; None if any can't occur in this duel."""
        course, behind = self.course, rival.totals - mine.totals
        if step == len(course.movers):
            tie = course.tie if seat == 0 else 1 - course.tie
            return np.where(behind == 0, tie, behind < 0)
        own, other = course.places(step, seat, *mine), course.places(step, 1 - seat, *rival)
        if own is None or other is None:
            return None
        if course.mover(step) == seat:
            return self._of_mover(step, *np.broadcast_arrays(own, other, behind))
        return 1 - self._of_mover(step, *np.broadcast_arrays(other, own, -behind))

    def _of_mover(self, step: int, moving: Ints, waiting: Ints, behind: Ints) -> Floats:
        blocks, shares = self.course.strips(step), np.empty(len(behind))
        numbers = waiting // len(blocks[0])
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            here, block = np.flatnonzero(numbers == number), blocks[number]
            rows = moving[here] * len(block) + waiting[here] - block.start
            shares[here] = Targets(self.strips(step, number), True).chances(rows, behind[here])
        return shares


def solve_endgame(
    engine: Engine,
    starts: Sequence[tuple[int, int]],
    movers: Sequence[int],
    tie: float,
    size: DuelSize,
) -> Duel:
    """From each seat's state and total. The first turn is left to the adviser."""
    solved: dict[int, list[Table]] = {}
    keeps_all = size.bytes <= _MOST_BYTES_KEPT

    def strips(step: int, number: int) -> Table:
        return solved[step][number]

    if len(movers) == 1:
        return Duel(Course(movers, [], tie), strips, range(1, 2), size)
    with engine.workers(ENDGAME, size.pairs) as workers:
        from yacht_solver._duel.strips import solve_strip

        course = Course(movers, [layers_ahead(engine.model, *start) for start in starts], tie)
        for step in reversed(range(1, len(movers))):
            solve = partial(solve_strip, engine, course, strips, step)
            numbers, solved[step] = range(len(course.strips(step))), []
            for arrays in workers.map(solve, numbers) if numbers[1:] else [solve(0, workers.map)]:
                solved[step].append(Table(arrays))
                workers.advance(len(arrays["windows"]))
            if not keeps_all:
                solved.pop(step + 1, None)
    return Duel(course, strips, range(1, len(movers) + 1 if keeps_all else 2), size)
