"""Exact shares of the win: from the whole table, a recent endgame, or a new one."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from yacht_solver.chances.schedule import DuelSize, Schedule, duel_size, layers_ahead
from yacht_solver.chances.stored_duel import StoredDuel
from yacht_solver.chances.strips import Duel, Tallies, solve_strip
from yacht_solver.engine.engine import Engine
from yacht_solver.errors import InputError
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.types import Floats
from yacht_tables import Table

QUICK_SECONDS = 2  # Of one core, as estimated from the size. So much is solved without asking.
MAX_CHANCES = 2_000_000_000

_ENDGAMES_KEPT = 4
_MOST_BYTES_KEPT = 400_000_000  # A bigger endgame keeps only the step that was asked about.


class Contest(NamedTuple):
    """The asker is player 0, and is about to take the first of the turns to come."""

    states: tuple[int, int]
    totals: tuple[int, int]
    movers: tuple[int, ...]
    tie: float  # The asker's share of one.


class Duels:
    def __init__(self, engine: Engine, whole: StoredDuel | None) -> None:
        self._engine, self.whole = engine, whole
        self._recent: tuple[Duel, ...] = ()  # Replaced whole, so threads are safe.
        self._size = lru_cache(8)(partial(duel_size, engine.model))

    def size(self, contest: Contest) -> DuelSize:
        return self._size(contest.states, contest.movers)

    def is_quick(self, contest: Contest) -> bool:
        return self.size(contest).core_seconds <= QUICK_SECONDS

    def stored(self) -> Duel | None:
        return self.whole.duel if self.whole and self.whole.is_stored else None

    def known(self, contest: Contest, after: Tallies) -> Floats | None:
        """The asker's share `after` each way that this turn can end, if nothing need be solved."""
        return next(_answers([*self._recent, *filter(None, [self.stored()])], contest, after), None)

    def job(self, contest: Contest) -> Job:
        size, subject = self.size(contest), (self._engine.model.fingerprint, contest)
        return Job(
            said("Solving the endgame"), "endgame", subject, size.core_seconds, size.bytes // 2
        )

    def solve(self, contest: Contest, after: Tallies) -> Floats:
        if (size := self.size(contest)).chances > MAX_CHANCES:
            raise InputError(
                f"This position is too big to solve exactly: it takes about {size.chances:,} "
                f"chances, and the limit is {MAX_CHANCES:,}. Take the estimate, ask later in the "
                "game, or store the whole game with yacht precompute --duel."
            )
        self._engine.expect(self.job(contest))
        duel = self._endgame(contest)
        older = [each for each in self._recent if each.size.core_seconds <= QUICK_SECONDS]
        self._recent = (duel, *older[: _ENDGAMES_KEPT - 1])
        return next(_answers([duel], contest, after))

    def _endgame(self, contest: Contest) -> Duel:
        """The first turn is left to the adviser."""
        size, movers, solved = self.size(contest), contest.movers, dict[int, list[Table]]()
        keeps_all = size.bytes <= _MOST_BYTES_KEPT

        def strips(step: int, number: int) -> Table:
            return solved[step][number]

        if len(movers) == 1:
            return Duel(Schedule(movers, [], contest.tie), strips, range(1, 2), size)
        warning = f"Solving {size.pairs:,} pairs of cards takes {{}}."
        with self._engine.working(self.job(contest), size.pairs, warning) as (form, workers):
            starts = zip(contest.states, contest.totals, strict=True)
            schedule = Schedule(
                movers, [layers_ahead(form, *start) for start in starts], contest.tie
            )
            for step in reversed(range(1, len(movers))):
                solve = partial(solve_strip, form, schedule, strips, step)
                numbers, solved[step] = range(len(schedule.strips(step))), []
                for arrays in (
                    workers.map(solve, numbers) if numbers[1:] else [solve(0, workers.map)]
                ):
                    solved[step].append(Table(arrays))
                    workers.advance(len(arrays["windows"]))
                if not keeps_all:
                    solved.pop(step + 1, None)
        return Duel(schedule, strips, range(1, len(movers) + 1 if keeps_all else 2), size)


def _answers(duels: Sequence[Duel], contest: Contest, after: Tallies) -> Iterator[Floats]:
    rival = Tallies(np.array(contest.states[1:]), np.array(contest.totals[1:]))
    for duel in duels:
        for step, seat in duel.seats_for(contest.movers[1:]):
            tie = duel.schedule.tie if seat == 0 else 1 - duel.schedule.tie
            if tie == contest.tie and (shares := duel.shares(step, seat, after, rival)) is not None:
                yield shares
