"""Pricing and ranking the moves of one turn, in NumPy, so that a query never waits for Numba."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.objectives import Objective, Valuation
from yacht_solver.game.move import Move, Option
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules import legal
from yacht_solver.rules.ties import TIE, ranked
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends
from yacht_solver.values.evaluator import Evaluator, expected_score
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import TableEvaluator

if TYPE_CHECKING:
    from yacht_solver.chances.odds import Odds

_TURNS_KEPT = 128  # The rolls of a turn share their work. Each turn takes some 40 kB.
_ESTIMATES_KEPT = 16  # Correcting one takes a moment, and every phone at a table asks for it.


class Adviser:
    """Advice for any roll of one player's next turn. It never changes, so threads can share it."""

    def __init__(self, evaluator: Evaluator, card: Scorecard, objective: Objective) -> None:
        self.evaluator, self.card, self.objective = evaluator, card, objective
        self.ends = Ends(card)
        self.later = evaluator.after(self.ends)
        scores = self.later + self.ends.gains + (card.total or 0)
        is_exact = evaluator.is_exact(card) or card.open_count == 1
        self.by_score = self.ends.turn(scores, estimates=not is_exact)

        own = objective.value(self.ends, self.later)
        self.valuation = own or Valuation(scores)
        self.exact = not own.estimator if own else is_exact
        self.by_goal = self.ends.turn(own.values, not self.exact) if own else self.by_score

    def advise(self, position: Position) -> Advice:
        rules, rerolls = position.card.rules, position.rerolls
        error = 0.0 if self.exact else self._error
        return Advice(
            rules.name,
            position.dice,
            position.roll,
            self.objective.name,
            "to_come" if self.card.total is None else "final",
            self.options(position),
            self.exact,
            max(self.objective.tolerance, self.valuation.tolerance, error),
            self.objective.score_to_reach,
            spare=min(self.ends.spare, rerolls) if rules.spare_rolls else None,
            spare_after=legal.spare_after(rules.model.params, self.ends.spare, rerolls),
        )

    def options(self, position: Position) -> tuple[Option, ...]:
        """Price the legal moves, and put the best first."""
        actions = position.legal_actions()
        by_goal = by_score = self.by_score.prices(position, actions)
        if self.by_goal is not self.by_score:
            by_goal = self.by_goal.prices(position, actions)
        if self.objective.is_chance:
            by_goal = by_goal.clip(0, 1)
        order = ranked(
            by_goal, self.objective.tolerance, by_score if self.objective.is_chance else None
        )

        scores = by_score.tolist()
        values = scores if by_goal is by_score else by_goal.tolist()
        best = max(values)
        losses = [best - value if best - value > TIE else 0.0 for value in values]
        return tuple([actions[n].priced(values[n], losses[n], scores[n]) for n in order])

    @cached_property
    def _error(self) -> float:
        """It takes as long as the prices, and a grade has no use for it."""
        is_by_score = self.by_goal is self.by_score
        return self.evaluator.error_of_turn(self.card, self.by_score) if is_by_score else 0.0

    def averager(
        self, position: Position, by_end: Floats, by_average: bool = False
    ) -> Callable[[Move], Floats]:
        """Return a function that gives the mean of `by_end[end, fact]` after any move.

        The later rolls are played just as this would advise, or else `by_average`.
        """
        by_entry = np.zeros((self.ends.count, by_end.shape[1]))
        by_entry[self.ends.entries] = by_end
        if by_average or not self.objective.is_chance:
            return (self.by_score if by_average else self.by_goal).averager(position, by_entry)
        return self.by_goal.averager(position, by_entry, self.objective.tolerance, self.by_score)


class AdviceCache:
    """An evaluator, with the work that questions about it share. Threads can share it.

    By default, the evaluator is the solution's table if it has one.
    """

    def __init__(self, solution: Solution, evaluator: Evaluator | None = None) -> None:
        self.solution, self.evaluator = solution, evaluator or _own_evaluator(solution)
        self.given_evaluator, self.average = evaluator, Objective(solution)
        self._odds: dict[bool, Odds] = {}
        self.forget()

    def forget(self) -> None:
        """Call this when what was estimated has been solved. No cache refers back to `self`."""
        self.adviser = lru_cache(_TURNS_KEPT)(partial(Adviser, self.evaluator))
        self._corrected = lru_cache(_ESTIMATES_KEPT)(_corrected)
        for odds in self._odds.values():
            odds.forget()

    @property
    def odds(self) -> "Odds":
        """A phone has the light ones, if it has the learned curves that they begin with."""
        solution = self.solution
        return self.odds_of(solution.engine.reporter.is_on_a_phone and solution.learning.has_curves)

    def odds_of(self, light: bool) -> "Odds":
        if light not in self._odds:
            from yacht_solver.chances.odds import Odds

            self._odds[light] = Odds(self.solution, light)
        return self._odds[light]

    @cached_property
    def learned(self) -> "AdviceCache":
        """This one goes by the learned value alone, to the last turn."""
        from yacht_solver.values.learned.evaluator import LearnedEvaluator

        return AdviceCache(self.solution, LearnedEvaluator(self.solution.learning))

    def worth(self, card: Scorecard) -> float:
        return expected_score(self.evaluator, card)

    def must_learn(self, card: Scorecard) -> bool:
        """Say whether a question about this card would first have to train a value."""
        is_ready = self.solution.goes_by_table or self.evaluator.is_at_hand()
        return not (is_ready or self.evaluator.is_exact(card))

    def by_average(self, card: Scorecard) -> Adviser:
        return self.adviser(card, self.average)

    def advice(self, adviser: Adviser, position: Position, only_the_best: bool = False) -> Advice:
        """Advise, with any estimate corrected. It is quicker to get `only_the_best` move right."""
        estimator = adviser.valuation.estimator
        if not (estimator and estimator.measures_its_error):
            return adviser.advise(position)
        return self._corrected(adviser, position, only_the_best)


def _corrected(adviser: Adviser, position: Position, only_the_best: bool) -> Advice:
    from yacht_solver.analysis.playing_for_odds import corrected

    return corrected(adviser, position, only_the_best)


def _own_evaluator(solution: Solution) -> Evaluator:
    if solution.goes_by_table:
        return TableEvaluator(solution)
    from yacht_solver.values.ending_evaluator import EndingEvaluator

    return EndingEvaluator(solution)
