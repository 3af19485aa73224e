"""The evaluator for rules that have no table: learned, until the rest can be solved exactly."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from yacht_solver.game.scorecard import Scorecard
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.rules.transition import ColumnState
from yacht_solver.types import Floats
from yacht_solver.values.ending import STEPS_A_SECOND, ExactEnding
from yacht_solver.values.ends import Ends, pending_on
from yacht_solver.values.learned.evaluator import LearnedEvaluator
from yacht_solver.values.solution import Solution

_SOLVED_KEPT = 16  # One serves a player to the end of a game, and takes under a megabyte.

_Question = tuple[tuple[ColumnState, ...], int]  # With the spare rolls.


class EndingEvaluator(LearnedEvaluator):
    def __init__(self, solution: Solution) -> None:
        super().__init__(solution.learning)
        self._model, self._reporter = solution.model, solution.engine.reporter
        # The newest is first. It is replaced whole, so threads are safe.
        self._solved: tuple[ExactEnding, ...] = ()
        self._planned = lru_cache(_SOLVED_KEPT)(partial(ExactEnding.within_reach, self._model))

    def points_to_come(self, cards: Sequence[Scorecard]) -> Floats:
        return np.array([self._to_come(card) for card in cards])

    def is_exact(self, card: Scorecard) -> bool:
        question = _question_of(card)
        return card.is_full or bool(self._holding(question) or self._planned(*question))

    def after(self, ends: Ends) -> Floats:
        if (found := self._ending_for(ends.card)) is None:
            return super().after(ends)
        ending, number = found
        return ends.to_come(ending.entry_values(number, ends.spare)[ends.entries] - ends.banked)

    def _to_come(self, card: Scorecard) -> float:
        if (found := self._ending_for(card)) is None:
            return float(super().points_to_come([card])[0])
        ending, number = found
        return ending.value(number, card.spare or 0) + pending_on(card)

    def _holding(self, question: _Question) -> tuple[ExactEnding, int] | None:
        found = ((ending, ending.card_of(*question)) for ending in self._solved)
        return next(((ending, number) for ending, number in found if number is not None), None)

    def _ending_for(self, card: Scorecard) -> tuple[ExactEnding, int] | None:
        if found := self._holding(question := _question_of(card)):
            return found
        if (ending := self._planned(*question)) is None:
            return None
        subject, seconds = (self._model.fingerprint, question), ending.steps / STEPS_A_SECOND
        self._reporter.plan(Job(said("Solving the last turns"), "ending", subject, seconds))
        ending.solve()
        self._solved = (ending, *self._solved[: _SOLVED_KEPT - 1])
        return ending, 0


def _question_of(card: Scorecard) -> _Question:
    return tuple(part.state for part in card.columns), card.known_spare
