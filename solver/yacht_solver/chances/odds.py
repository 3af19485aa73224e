"""`Odds`: the chance of a target or of the win, from the best evaluator that is within reach."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from yacht_solver.chances.contest import Contest, contenders
from yacht_solver.chances.duels import DuelEvaluator
from yacht_solver.chances.endings import MOST_STEPS, EndingDuelEvaluator, EndingEstimator
from yacht_solver.chances.estimate import EstimateEvaluator
from yacht_solver.chances.evaluator import AddChances, ChanceEvaluator
from yacht_solver.chances.learned import LearnedEstimator
from yacht_solver.chances.multiplayer import MultiplayerEvaluator
from yacht_solver.chances.targets import TargetEvaluator
from yacht_solver.errors import InputError, RefusedError
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import next_seat
from yacht_solver.rules import abilities
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import Solution

if TYPE_CHECKING:
    from yacht_solver.game.game import Game

Found = TypeVar("Found")

# These shares of the usual work take a phone about a second.
_LIGHT_ENDINGS, _LIGHT_MULTIPLAYER = 0.3, 0.004
_STANDINGS_KEPT = 16  # An estimate takes a moment, and every phone at a table asks for it.


class Standings(NamedTuple):
    """Each player's chance between turns, in seat order."""

    chances: tuple[float, ...]
    exact: bool


class Odds:
    """Those that are `light` go as far as a phone can in a moment, and use no table of chances."""

    def __init__(self, solution: Solution, light: bool = False) -> None:
        self._solution, self.is_light = solution, light
        self._has_tables = abilities.can(solution.model, "odds")
        reporter = solution.engine.reporter
        most_steps = int(MOST_STEPS * (_LIGHT_ENDINGS if light else 1))
        # The first that can answer does, so the exact ones come first.
        evaluators: list[ChanceEvaluator]
        if self._has_tables and not light:
            estimate = EstimateEvaluator(solution.engine, self.targets)
            evaluators = [self.targets, self.duels, MultiplayerEvaluator(solution), estimate]
        else:
            evaluators = [EndingDuelEvaluator(reporter, most_steps)]
            if self._has_tables:
                evaluators.append(MultiplayerEvaluator(solution, _LIGHT_MULTIPLAYER))
            evaluators.append(EndingEstimator(reporter, most_steps))
        self._evaluators = [*evaluators, LearnedEstimator(solution)]
        self.forget()

    @cached_property
    def targets(self) -> TargetEvaluator:
        return TargetEvaluator(self._solution)

    @cached_property
    def duels(self) -> DuelEvaluator:
        return DuelEvaluator(self._solution)

    def warm_up(self) -> None:
        """Load the kernels that the end of a duel will need."""
        if self._has_tables and not self.is_light:
            self.duels.warm_up()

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
        least, most = live.bounds_after(ends)
        if (least == most).all():
            return least, None
        evaluators = [each for each in self._evaluators if each.is_exact or not at_any_cost]
        chances, source = _first(evaluators, lambda each: each.after(live, ends, at_any_cost))
        return chances.clip(least, most), None if source.is_exact else source

    def of_target(self, card: Scorecard, target: int) -> Standings:
        """Find the best chance of a target, before rolling."""
        contest = Contest((card,), target=target, can_wait=True)
        [least], [most] = contest.bounds()
        if least == most:
            return Standings((float(least),), exact=True)
        chances, source = _first(self._evaluators, lambda each: each.before(contest))
        return Standings(tuple(chances), source.is_exact)

    def in_game(self, game: "Game", at_a_glance: bool = True) -> Standings:
        """Find each seat's chance between turns. Those who are not in play have none."""
        chances, exact = self.standings(game.cards_in_play, game.seat_in_play, at_a_glance)
        by_name = dict(zip(game.in_play, chances, strict=True))
        return Standings(tuple(by_name.get(name, 0.0) for name in game.players), exact)

    def prepare(self, contest: Contest) -> None:
        """Solve now the tables that the rest of this game will need."""
        _first(self._evaluators, lambda each: each.prepare(contest) or None)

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
    raise refusal or InputError(
        "This position is too big to solve exactly. Take the estimate, or ask later in the game."
    )


def _standings(
    evaluators: Sequence[ChanceEvaluator],
    cards: tuple[Scorecard, ...],
    seat: int | None,
    at_a_glance: bool,
) -> Standings:
    """Say who is winning before `seat` rolls. It is exact where that turn's advice is."""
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
