"""Strips: reading shares of the win from them, and solving one from the step that follows it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from yacht_solver.chances.schedule import LEAST, MOST, STATE, DuelSize, Schedule
from yacht_solver.chances.target_table import CHUNK_CHANCES, entries_among, room_for_a_curve
from yacht_solver.engine.curves import (
    CERTAIN,
    LENGTH,
    START,
    Packed,
    Questions,
    StoredCurves,
    joined,
)
from yacht_solver.engine.engine import Form
from yacht_solver.types import Floats, Ints
from yacht_tables import Arrays, Table


class Tallies(NamedTuple):
    """Arrays of states, and of the totals that go with them."""

    states: Ints
    totals: Ints


class Duel(NamedTuple):
    schedule: Schedule
    strips: Callable[[int, int], Table]
    steps: range  # Those that are at hand.
    size: DuelSize = DuelSize(0, 0, 0, 0.0)

    def seats_for(self, movers: Sequence[int]) -> list[tuple[int, int]]:
        """List each step, with player 0's seat, from which these `movers` take the rest."""
        step = len(self.schedule.movers) - len(movers)
        if step not in self.steps:
            return []
        rest = list(self.schedule.movers[step:])
        return [(step, seat) for seat in range(2) if [seat ^ each for each in movers] == rest]

    def shares(self, step: int, seat: int, mine: Tallies, rival: Tallies) -> Floats | None:
        """Return [contest]: this seat's share of the win. It is None if any can't occur here."""
        schedule, behind = self.schedule, rival.totals - mine.totals
        if step == len(schedule.movers):
            tie = schedule.tie if seat == 0 else 1 - schedule.tie
            return np.where(behind == 0, tie, behind < 0)
        own, other = schedule.places(step, seat, *mine), schedule.places(step, 1 - seat, *rival)
        if own is None or other is None:
            return None
        if schedule.mover(step) == seat:
            return self._of_mover(step, *np.broadcast_arrays(own, other, behind))
        return 1 - self._of_mover(step, *np.broadcast_arrays(other, own, -behind))

    def _of_mover(self, step: int, moving: Ints, waiting: Ints, behind: Ints) -> Floats:
        blocks, shares = self.schedule.strips(step), np.empty(len(behind))
        numbers = waiting // len(blocks[0])
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            here, block = np.flatnonzero(numbers == number), blocks[number]
            rows = moving[here] * len(block) + waiting[here] - block.start
            shares[here] = StoredCurves(self.strips(step, number), True).chances(rows, behind[here])
        return shares


Strips = Callable[[int, int], Table]  # From a step and a strip's number.
Mapper = Callable[[Callable[[Any], Packed], Iterable[Any]], Iterable[Packed]]

_NEGLIGIBLE = 0.5 / CERTAIN  # It would be stored as 0.
_CURVES_AT_ONCE = 1024  # Unpacked, they stay in the processor's cache.


def solve_strip(
    form: Form, schedule: Schedule, strips: Strips, step: int, number: int, each: Mapper = map
) -> Arrays:
    """Solve one strip. This is the task that threads and clusters share."""
    seat, block = schedule.mover(step), schedule.strips(step)[number]
    moving = schedule.layer(step, seat)
    waiting = schedule.layer(step, 1 - seat)[block.start : block.stop]
    following = schedule.layer(step + 1, seat)[:, STATE]
    listed = entries_among(form, moving[:, STATE], following.searchsorted)
    windows, chances = _column(schedule, strips, step + 1, seat, block)

    def against(some: range) -> list[Packed]:
        rows = slice(some.start * len(following), some.stop * len(following))
        after = form.unpacked(Packed(windows[rows], chances))
        rival, mine = np.divmod(np.arange(len(some) * len(moving)), len(moving))
        behind = waiting[some.start + rival][:, [LEAST, MOST]] - moving[mine][:, [MOST, LEAST]]
        needs, offsets = behind.astype(int, order="C"), rival * len(following)
        room = room_for_a_curve(form.model, after)

        def solve(chunk: slice) -> Packed:
            asked = Questions(mine[chunk], offsets[chunk], needs[chunk], _NEGLIGIBLE)
            return form.packed(form.solve_curves(listed, asked, after, room))

        size = CHUNK_CHANCES // room + 1
        return list(each(solve, (slice(n, n + size) for n in range(0, len(mine), size))))

    rivals, at_once = range(len(block)), _CURVES_AT_ONCE // len(following) + 1
    pieces = [piece for n in rivals[::at_once] for piece in against(rivals[n : n + at_once])]
    windows, chances = joined(pieces)
    by_mover = windows.reshape(len(block), len(moving), 3).swapaxes(0, 1).reshape(-1, 3)
    return form.in_order(Packed(np.ascontiguousarray(by_mover), chances))._asdict()


def _column(schedule: Schedule, strips: Strips, step: int, seat: int, rivals: range) -> Packed:
    """Gather a step's curves as this seat sees them, by the rival's state and then its own."""
    own_states = len(schedule.layer(step, seat))
    if step == len(schedule.movers):
        share = schedule.tie if seat == 0 else 1 - schedule.tie
        at_a_tie = np.tile(np.array([0, 0, 1], np.int32), (len(rivals) * own_states, 1))
        return Packed(at_a_tie, np.array([round(share * CERTAIN)], np.uint16))

    blocks = schedule.strips(step)
    if schedule.mover(step) != seat:
        tiles = [_tile(strips(step, n), rivals, len(block)) for n, block in enumerate(blocks)]
        rival = np.concatenate([np.arange(len(rivals)).repeat(len(block)) for block in blocks])
        windows, chances = Packed(*joined(tiles)).flipped()
    else:  # The same player moves again, as when the other has finished.
        near = [n for n, each in enumerate(blocks) if set(each) & set(rivals)]
        tiles = [_tile(strips(step, n), range(own_states), len(blocks[n])) for n in near]
        rival = np.concatenate([np.tile(blocks[n], own_states) for n in near]) - rivals.start
        windows, chances = joined(tiles)
    order = np.argsort(rival, kind="stable")
    is_wanted = (rival[order] >= 0) & (rival[order] < len(rivals))
    return Packed(windows[order[is_wanted]].astype(np.int32), chances)


def _tile(strip: Table, movers: range, width: int) -> Packed:
    windows = strip.read("windows", slice(movers.start * width, movers.stop * width)).copy()
    start, end = int(windows[0, START]), int(windows[-1, START] + windows[-1, LENGTH])
    windows[:, START] -= start
    return Packed(windows, strip.read("chances", slice(start, end)))
