"""`Odds`: the chance of a target or of the win, from the best evaluator that is within reach."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

import numpy as np

from yacht_solver.chances.contest import Contest, check_reach, contenders
from yacht_solver.chances.duels import DuelEvaluator
from yacht_solver.chances.estimate import EstimateEvaluator
from yacht_solver.chances.evaluator import AddChances, ChanceEvaluator
from yacht_solver.chances.multiplayer import MultiplayerEvaluator
from yacht_solver.chances.targets import TargetEvaluator
from yacht_solver.errors import RefusedError
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import next_seat
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import children_of

Found = TypeVar("Found")

_STANDINGS_KEPT = 16  # An estimate takes a moment, and every phone at a table asks for it.


class Standings(NamedTuple):
    """Each player's share of the win between turns, in seat order."""

    chances: tuple[float, ...]
    exact: bool


class Odds:
    def __init__(self, solution: Solution) -> None:
        self.targets, self.duels = TargetEvaluator(solution), DuelEvaluator(solution)
        # The first that can answer does, so the exact ones come first.
        self._evaluators: list[ChanceEvaluator] = [
            self.targets,
            self.duels,
            MultiplayerEvaluator(solution),
            EstimateEvaluator(solution.engine, self.targets),
        ]
        self.forget()

    def forget(self) -> None:
        """Call this when what was estimated has been solved."""
        self.standings = lru_cache(_STANDINGS_KEPT)(partial(_standings, self._evaluators))

    def after(
        self, contest: Contest, ends: Ends, at_any_cost: bool = False
    ) -> tuple[Floats, ChanceEvaluator | None]:
        """Return [end]: the asker's chance. With it comes its evaluator, unless that is exact."""
        live = contest.among_contenders()
        if live is None or (live.target is None and not live.rivals):
            return np.full(len(ends.entries), 0.0 if live is None else 1.0), None
        evaluators = [each for each in self._evaluators if each.is_exact or not at_any_cost]
        chances, source = _first(evaluators, lambda each: each.after(live, ends, at_any_cost))
        chances = live.short_of_certain(children_of(ends), ends.gains, chances)
        return chances, None if source.is_exact else source

    def of_target(self, card: Scorecard, target: int) -> float:
        """Find the best chance of a target, before rolling."""
        check_reach(card)
        contest = Contest((card,), target=target)
        [chance], _ = _first(self._evaluators, lambda each: each.before(contest))
        return chance

    def prepare(self, contest: Contest) -> None:
        """Solve now the tables that the rest of this game will need."""
        any(each.prepare(contest) for each in self._evaluators)

    def in_bulk(self, players: int, target: int | None, estimates: bool) -> tuple[AddChances, bool]:
        """Find how to simulate, and whether that is exact. One that `estimates` must not be."""
        evaluators = [each for each in self._evaluators if not (estimates and each.is_exact)]
        add_chances, source = _first(evaluators, lambda each: each.in_bulk(players, target))
        return add_chances, source.is_exact


def _first(
    evaluators: Sequence[ChanceEvaluator], ask: Callable[[ChanceEvaluator], Found | None]
) -> tuple[Found, ChanceEvaluator]:
    """If a front end refuses one evaluator's work, the next may still do."""
    refusal = None
    for evaluator in evaluators:
        try:
            if (found := ask(evaluator)) is not None:
                return found, evaluator
        except RefusedError as error:
            refusal = error
    assert refusal, "Some evaluator takes every kind of question."
    raise refusal


def _standings(
    evaluators: Sequence[ChanceEvaluator],
    cards: tuple[Scorecard, ...],
    seat: int | None,
    at_a_glance: bool,
) -> Standings:
    """Say who is winning before `seat` rolls. It is exact where that turn's advice is."""
    check_reach(*cards)
    seats = contenders(cards)
    live = tuple(cards[each] for each in seats)
    if len(live) == 1 or all(card.is_full for card in live):
        shares, exact = [1 / len(live)] * len(live), True
    else:
        is_next = seat in seats and not cards[seat].is_full
        mover = seats.index(seat or 0) if is_next else next_seat([card.open_count for card in live])
        from_mover, source = _first(
            evaluators, lambda e: e.before(Contest(live, mover), at_a_glance)
        )
        shares, exact = np.roll(from_mover, mover).tolist(), source.is_exact
    by_seat = dict(zip(seats, shares, strict=True))
    return Standings(tuple(by_seat.get(each, 0.0) for each in range(len(cards))), exact)
