"""Pricing and ranking the actions of one turn, in NumPy, so that a query never waits for Numba."""

from collections.abc import Callable

import numpy as np

from yacht_solver._analysis.advice import Advice
from yacht_solver._engine.turn_values import TurnValues
from yacht_solver._goals.valuers import GreedyValuer, TargetValuer, Valuer
from yacht_solver._model import legal
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._model.ties import TIE, ranked
from yacht_solver._play.actions import KeepAction
from yacht_solver._play.goal import Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution
from yacht_solver._types import Floats, Ints

Advisers = Callable[[Seating, Goal], "Adviser"]


class Adviser:
    """Advice for any roll of one player's next turn. It never changes, so threads can share it."""

    def __init__(self, solution: Solution, seating: Seating, goal: Goal) -> None:
        self.model, self.card, self.goal = solution.model, seating.card, goal
        state = state_of(self.card)
        self.spare = self.model.space.spare_of(state)
        self.children, self.points, self.gains = self.model.moves.from_state(state)
        [self.legal] = (self.children != ILLEGAL).nonzero()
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
        by_goal = by_score = self.by_score.options(rerolls).take(places)
        if self.by_goal is not self.by_score:
            by_goal = self.by_goal.options(rerolls).take(places)
        if self.goal.is_chance:
            by_goal = by_goal.clip(0, 1)
        order = ranked(by_goal, self.valuer.tolerance, by_score if self.goal.is_chance else None)

        scores = by_score.tolist()
        values = scores if by_goal is by_score else by_goal.tolist()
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

    def choices(self, rerolls: int) -> Ints:
        """The option that `advise` puts first, for every hand at once."""
        averages = self.by_score if self.goal.is_chance else None
        return self.by_goal.choices(rerolls, self.valuer.tolerance, averages)

    def _turn(self, legal_values: Floats) -> TurnValues:
        values = np.full(len(self.children), -np.inf)
        values[self.legal] = legal_values
        return TurnValues(self.model, values, self.spare)


def valuer_for(goal: Goal, solution: Solution) -> Valuer:
    if goal.kind == "target":
        return TargetValuer(solution, goal)
    if goal.is_chance:
        from yacht_solver._goals.win import WinValuer

        return WinValuer(solution, goal)
    if goal.kind == "casual":
        from yacht_solver._goals.casual import CasualValuer

        return CasualValuer(solution, goal)
    return GreedyValuer(solution, goal) if goal.kind == "greedy" else Valuer(solution, goal)
