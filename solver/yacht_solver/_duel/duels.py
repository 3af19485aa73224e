"""Exact shares of the win: from the whole table, a recent endgame, or a new one."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Floats
from yacht_solver._duel.duel import ENDGAME, Duel, Standing, solve_endgame
from yacht_solver._duel.size import DuelSize, duel_size
from yacht_solver._duel.whole import WholeDuel
from yacht_solver._engine.engine import Engine
from yacht_solver._errors import InputError

QUICK_SECONDS = 2  # Of one core, as estimated from the size. So much is solved without asking.
MAX_CHANCES = 2_000_000_000

_ENDGAMES_KEPT = 4


class Contest(NamedTuple):
    """The asker is player 0, and is about to take the first of the turns to come."""

    states: tuple[int, int]
    totals: tuple[int, int]
    movers: tuple[int, ...]
    tie: float  # The asker's share of one.


class Duels:
    def __init__(self, engine: Engine, whole: WholeDuel | None) -> None:
        self._engine, self.whole = engine, whole
        self._recent: tuple[Duel, ...] = ()  # Replaced whole, so threads are safe.
        self._size = lru_cache(8)(partial(duel_size, engine.model))

    def size(self, contest: Contest) -> DuelSize:
        return self._size(contest.states, contest.movers)

    def is_quick(self, contest: Contest) -> bool:
        return self.size(contest).core_seconds <= QUICK_SECONDS

    def stored(self) -> Duel | None:
        return self.whole.duel if self.whole and self.whole.is_stored else None

    def known(self, contest: Contest, after: Standing) -> Floats | None:
        """The asker's share `after` each way that this turn can end, if nothing need be solved."""
        return next(_answers([*self._recent, *filter(None, [self.stored()])], contest, after), None)

    def solve(self, contest: Contest, after: Standing) -> Floats:
        from yacht_solver._engine.workers import long_wait

        size, engine = self.size(contest), self._engine
        if size.chances > MAX_CHANCES:
            raise InputError(
                f"This position is too big to solve exactly: it takes about {size.chances:,} "
                f"chances, and the limit is {MAX_CHANCES:,}. Take the estimate, ask later in the "
                "game, or store the whole game with yacht precompute --duel."
            )
        engine.reporter.expect(ENDGAME, size.core_seconds, size.bytes // 2)
        if not self.is_quick(contest):
            wait = long_wait(size.core_seconds, engine.threads) or "a second or two"
            engine.reporter.announce(f"Solving {size.pairs:,} pairs of cards takes {wait}.")
        starts = list(zip(contest.states, contest.totals, strict=True))
        duel = solve_endgame(engine, starts, contest.movers, contest.tie, size)
        older = [each for each in self._recent if each.size.core_seconds <= QUICK_SECONDS]
        self._recent = (duel, *older[: _ENDGAMES_KEPT - 1])
        return next(_answers([duel], contest, after))


def _answers(duels: Sequence[Duel], contest: Contest, after: Standing) -> Iterator[Floats]:
    rival = Standing(np.array(contest.states[1:]), np.array(contest.totals[1:]))
    for duel in duels:
        for step, seat in duel.seats_for(contest.movers[1:]):
            tie = duel.course.tie if seat == 0 else 1 - duel.course.tie
            if tie == contest.tie and (shares := duel.shares(step, seat, after, rival)) is not None:
                yield shares
