"""The exact win between two sides: from the stored table, a recent endgame, or a new one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from yacht_solver.chances.contest import Contest, banked_on
from yacht_solver.chances.evaluator import STATE, TOTAL, AddChances, ChanceEvaluator
from yacht_solver.chances.schedule import DuelSize, Schedule, duel_size, layers_ahead
from yacht_solver.chances.stored_duel import StoredDuel
from yacht_solver.chances.strips import Duel, Tallies, solve_strip
from yacht_solver.chances.targets import is_covered
from yacht_solver.engine.curves import POINTS_FOR_CERTAINTY
from yacht_solver.errors import InputError, RefusedError
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.states import decode
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import children_of, state_of
from yacht_tables import Table

QUICK_SECONDS = 2  # Of one core, as estimated from the size. So much is solved without asking.
MAX_CHANCES = 2_000_000_000

_ENDGAMES_KEPT = 4
_MOST_BYTES_KEPT = 400_000_000  # A bigger endgame keeps only the step that was asked about.


class _Pairing(NamedTuple):
    """A race between the asker, who is player 0, and the one rival that matters."""

    states: tuple[int, int]
    totals: tuple[int, int]
    movers: tuple[int, ...]
    tie: float  # This is the asker's share of a tie.

    @staticmethod
    def of(contest: Contest) -> "_Pairing":
        leader, tie = contest.leading_rival
        states = state_of(contest.card), state_of(leader)
        return _Pairing(states, (banked_on(contest.card), banked_on(leader)), contest.movers, tie)


class DuelEvaluator(ChanceEvaluator):
    def __init__(self, solution: Solution) -> None:
        self._rules, self._engine, store = solution.rules, solution.engine, solution.store
        self.stored = StoredDuel(self._engine, store, self._rules.name) if store else None
        self._recent: tuple[Duel, ...] = ()  # It is replaced whole, so threads are safe.
        self._size = lru_cache(8)(partial(duel_size, solution.model))

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        if contest.target is not None or not contest.has_two_sides:
            return None
        pairing = _Pairing.of(contest)
        after = Tallies(children_of(ends), pairing.totals[0] + ends.gains)
        for shares in _answers([*self._recent, *filter(None, [self._full])], pairing, after):
            return shares
        size = self._size(pairing.states, pairing.movers)
        is_like_a_target = not any(pairing.movers) and is_covered(contest)
        if not (at_any_cost or is_like_a_target or size.core_seconds <= QUICK_SECONDS):
            return None
        if size.chances > MAX_CHANCES:
            raise InputError(
                f"This position is too big to solve exactly: it takes about {size.chances:,} "
                f"chances, and the limit is {MAX_CHANCES:,}. Take the estimate, ask later in the "
                "game, or store the whole game with yacht precompute --duel."
            )
        duel = self._endgame(pairing, size)
        older = [each for each in self._recent if each.size.core_seconds <= QUICK_SECONDS]
        self._recent = (duel, *older[: _ENDGAMES_KEPT - 1])
        return next(_answers([duel], pairing, after))

    def prepare(self, contest: Contest) -> bool:
        return len(contest.cards) == 2 and bool(self._full)

    def warm_up(self) -> None:
        """Solve a small endgame, which loads the kernels that a real one will use."""
        card = Scorecard(self._rules)
        while card.open_count > 2:
            card = card.write(card.allowed_boxes[0], 0, spare=0)
        with suppress(RefusedError):
            self.after(Contest((card, card)), Ends(card))

    def in_bulk(self, players: int, target: int | None) -> AddChances | None:
        if players != 2 or (duel := self._full) is None:
            return None

        def add_chances(listed: Listed, cards: Ints, player: int, values: Floats) -> None:
            """The games of a batch are all at the same step."""
            filled, *_ = decode(self._engine.model.space.arrays, cards[:, 0, STATE])
            step = int(np.bitwise_count(filled).sum())
            games, entries = legal = np.nonzero(listed.children != ILLEGAL)
            after = Tallies(
                listed.children[legal], cards[player, games, TOTAL] + listed.gains[legal]
            )
            shares = duel.shares(step + 1, step % 2, after, Tallies(*cards[1 - player, games].T))
            assert shares is not None, "The full table has every game."
            values[games, entries] += POINTS_FOR_CERTAINTY * shares

        return add_chances

    @property
    def _full(self) -> Duel | None:
        return self.stored.duel if self.stored and self.stored.is_stored else None

    def _endgame(self, pairing: _Pairing, size: DuelSize) -> Duel:
        """The first turn is left to the adviser."""
        movers, solved = pairing.movers, dict[int, list[Table]]()
        subject = self._rules.fingerprint, pairing
        job = Job(
            said("Solving the endgame"), "endgame", subject, size.core_seconds, size.bytes // 2
        )
        self._engine.expect(job)
        keeps_all = size.bytes <= _MOST_BYTES_KEPT

        def strips(step: int, number: int) -> Table:
            return solved[step][number]

        if len(movers) == 1:
            return Duel(Schedule(movers, [], pairing.tie), strips, range(1, 2), size)
        warning = f"Solving {size.pairs:,} pairs of cards takes {{}}."
        with self._engine.working(job, size.pairs, warning) as (form, workers):
            starts = zip(pairing.states, pairing.totals, strict=True)
            schedule = Schedule(
                movers, [layers_ahead(form, *start) for start in starts], pairing.tie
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


def _answers(duels: Sequence[Duel], pairing: _Pairing, after: Tallies) -> Iterator[Floats]:
    rival = Tallies(np.array(pairing.states[1:]), np.array(pairing.totals[1:]))
    for duel in duels:
        for step, seat in duel.seats_for(pairing.movers[1:]):
            tie = duel.schedule.tie if seat == 0 else 1 - duel.schedule.tie
            if tie == pairing.tie and (shares := duel.shares(step, seat, after, rival)) is not None:
                yield shares
