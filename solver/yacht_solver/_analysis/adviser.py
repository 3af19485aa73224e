"""Pricing and ranking the actions of one turn, in NumPy, so that a query never waits for Numba."""

from collections.abc import Callable

import numpy as np

from yacht_solver._analysis.advice import Advice
from yacht_solver._array_types import Floats
from yacht_solver._engine.turn_values import TurnValues
from yacht_solver._goals.choose import valuer_for
from yacht_solver._model import legal
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._model.ties import TIE
from yacht_solver._play.actions import KeepAction
from yacht_solver._play.goal import Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution

Advisers = Callable[[Seating, Goal], "Adviser"]

_SURE = 1 - 1e-13  # A mean of ones can round to just under 1.


class Adviser:
    """Advice for any roll of one player's next turn. It never changes, so threads can share it."""

    def __init__(self, solution: Solution, seating: Seating, goal: Goal) -> None:
        self.model, self.card, self.goal = solution.model, seating.card, goal
        state = state_of(self.card)
        self.spare = self.model.space.spare_of(state)
        self.children, self.points, self.gains = self.model.moves.from_state(state)
        self.legal = np.flatnonzero(self.children != ILLEGAL)
        children, gains = self.children[self.legal], self.gains[self.legal]
        self.later = solution.values_for(state).at(children)
        self.by_score = self._turn(self.later + gains + (self.card.total or 0))

        self.valuer = valuer_for(goal, solution)
        valuation = self.valuer.value_moves(seating, children, gains)
        self.by_goal = self._turn(valuation.values) if valuation else self.by_score
        self.exact = valuation.exact if valuation else True

    def advise(self, position: Position) -> Advice:
        actions, rules = position.legal_actions(), position.card.rules
        lattice, rerolls = self.model.lattice, position.rerolls
        hand_moves = self.by_score.moves(rerolls, lattice.hand_number(position.dice)).tolist()
        move_of = {box.name: move for box, move in zip(rules.boxes, hand_moves, strict=True)}
        first_keep = len(self.children)
        places = [
            first_keep + lattice.number[a.dice] if isinstance(a, KeepAction) else move_of[a.box]
            for a in actions
        ]
        scores = values = self.by_score.options(rerolls).take(places).tolist()
        if self.by_goal is not self.by_score:
            values = self.by_goal.options(rerolls).take(places).tolist()

        order = list(range(len(actions)))
        if self.goal.is_chance:  # The better average breaks a tie of chances.
            values = [min(max(chance, 0.0), 1.0) for chance in values]
            order = _ranked(order, scores, TIE)
        order = _ranked(order, values, self.valuer.tolerance)
        if self.goal.is_chance:  # No tie gives up a certainty, or the last hope.
            order.sort(key=lambda n: (values[n] < _SURE, values[n] == 0))

        best = max(values)
        losses = [best - value if best - value > TIE else 0.0 for value in values]
        return Advice(
            rules.name,
            position.dice,
            position.roll,
            self.valuer.objective,
            "to_come" if self.card.total is None else "final",
            tuple([actions[n].priced(values[n], losses[n], scores[n]) for n in order]),
            self.exact,
            self.valuer.tolerance,
            self.goal.target,
            spare=min(self.spare, rerolls) if rules.spare_rolls else None,
            spare_after=legal.spare_after(self.model.law, self.spare, rerolls),
        )

    def before_rolling(self) -> float:
        """What the turn is worth for the goal."""
        lattice, rerolls = self.model.lattice, self.by_goal.most_rerolls
        return float(self.by_goal.hands(rerolls) @ lattice.ways / lattice.ways.sum())

    def _turn(self, legal_values: Floats) -> TurnValues:
        values = np.full(len(self.children), -np.inf)
        values[self.legal] = legal_values
        return TurnValues(self.model, values, self.spare)


def _ranked(order: list[int], values: list[float], tolerance: float) -> list[int]:
    """Best first, but in the given `order` among those within `tolerance` of the best of them."""
    levels = [0.0] * len(values)
    level = np.inf
    for number in sorted(order, key=values.__getitem__, reverse=True):
        if level - values[number] > tolerance:
            level = values[number]
        levels[number] = -level
    return sorted(order, key=levels.__getitem__)
