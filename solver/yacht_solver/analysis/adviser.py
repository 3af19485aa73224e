"""Pricing and ranking the actions of one turn, in NumPy, so that a query never waits for Numba."""

from collections.abc import Callable

import numpy as np

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.objective import Objective
from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.game.seating import Seating
from yacht_solver.rules import legal
from yacht_solver.rules.ties import TIE, ranked
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends
from yacht_solver.values.evaluator import Evaluator


class Adviser:
    """Advice for any roll of one player's next turn. It never changes, so threads can share it."""

    def __init__(self, evaluator: Evaluator, seating: Seating, objective: Objective) -> None:
        self.seating, self.card, self.objective = seating, seating.card, objective
        self.model, self.ends = self.card.rules.model, Ends(self.card)
        self.evaluator, self.later = evaluator, evaluator.after(self.ends)
        scores = self.later + self.ends.gains + (self.card.total or 0)
        self.by_score = self._turn(scores)

        valuation = objective.value(seating, self.ends, self.later)
        self.values = valuation.values if valuation else scores  # By end.
        self.by_goal = self._turn(valuation.values) if valuation else self.by_score
        self.needs_correcting = bool(valuation and not valuation.exact)
        knows_later = evaluator.is_exact(self.card) or self.card.open_count == 1
        self.exact = valuation.exact if valuation else knows_later
        is_a_guess = not (valuation or knows_later)
        self._tolerance = max(objective.tolerance, evaluator.error(self.card) if is_a_guess else 0)

    def advise(self, position: Position) -> Advice:
        actions, rules, rerolls = position.legal_actions(), position.card.rules, position.rerolls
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
        return Advice(
            rules.name,
            position.dice,
            position.roll,
            self.objective.name,
            "to_come" if self.card.total is None else "final",
            tuple([actions[n].priced(values[n], losses[n], scores[n]) for n in order]),
            self.exact,
            self._tolerance,
            self.objective.score_to_reach,
            spare=min(self.ends.spare, rerolls) if rules.spare_rolls else None,
            spare_after=legal.spare_after(self.model.params, self.ends.spare, rerolls),
        )

    def averager(
        self, position: Position, by_end: Floats, by_average: bool = False
    ) -> Callable[[Move], Floats]:
        """For any action, the mean of some facts about the way that the turn ends.

        The later rolls are played just as this would advise, or else `by_average`.
        """
        by_entry = np.zeros((self.ends.count, by_end.shape[1]))
        by_entry[self.ends.entries] = by_end
        if by_average or not self.objective.is_chance:
            return (self.by_score if by_average else self.by_goal).averager(position, by_entry)
        return self.by_goal.averager(position, by_entry, self.objective.tolerance, self.by_score)

    def _turn(self, legal_values: Floats) -> TurnValues:
        values = np.full(self.ends.count, -np.inf)
        values[self.ends.entries] = legal_values
        cells = slice(None) if self.model.is_plain else np.unique(self.ends.cells)
        return TurnValues(self.model, values, self.ends.spare, cells)
