"""Pricing and ranking the options of one roll."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec import Struct

from yacht_solver._advice.options import Advice, Keep, Objective, Option, Score
from yacht_solver._advice.turn import Turn
from yacht_solver._arrays.moves import ILLEGAL
from yacht_solver._arrays.states import state_of
from yacht_solver._rules.dice import Dice
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.parts import TIE
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.tables import Tables


class Goal(Struct, frozen=True):
    """Something to play for other than the average.

    `chances` values legal moves from the states that follow them and the points that they gain.
    """

    objective: Objective
    chances: Callable[[Ints, Ints], Floats]
    tolerance: float
    exact: bool = True
    target: int | None = None


class Adviser:
    """Advice for any roll of one card's next turn. A greedy one sees nothing past that turn."""

    def __init__(
        self, tables: Tables, card: Scorecard, goal: Goal | None = None, greedy: bool = False
    ) -> None:
        self.card, self.goal, self.moves = card, goal, tables.layout.moves
        self.children, self.gains = self.moves.from_state(state_of(card))
        self.legal = np.flatnonzero(self.children != ILLEGAL)
        self.later = tables.to_come(self.children[self.legal]) * (not greedy)
        self.by_score = self._turn(self.later + self.gains[self.legal] + (card.total or 0))

    @cached_property
    def by_goal(self) -> Turn:
        if self.goal is None:
            return self.by_score
        return self._turn(self.goal.chances(self.children[self.legal], self.gains[self.legal]))

    def advise(self, dice: Dice, roll: int) -> Advice:
        rules, goal = self.card.rules, self.goal
        lattice, rerolls = rules._lattice, rules.rolls - roll
        hand = lattice.hand_number(dice)
        paid = self.card._points(dice)
        boxes = list(paid)
        moves = self.moves.hand_move[hand].take(boxes)
        keeps = lattice.keeps_from(hand) if rerolls else []

        def priced(turn: Turn) -> list[float]:
            kept = turn.keeps[rerolls].take(keeps).tolist() if rerolls else []
            return [*turn.move_values.take(moves).tolist(), *kept]

        scores = values = priced(self.by_score)
        order = _ranked(list(range(len(scores))), scores, TIE)
        if goal:
            values = [min(max(chance, 0.0), 1.0) for chance in priced(self.by_goal)]
            order = _ranked(order, values, goal.tolerance)

        best, gains = max(values), self.gains.take(moves).tolist()
        options: list[Option] = []
        for n in order:
            loss = best - values[n] if best - values[n] > TIE else 0.0
            if n < len(boxes):
                name, points = rules.boxes[boxes[n]].name, paid[boxes[n]]
                options.append(Score(name, points, gains[n] - points, values[n], loss, scores[n]))
            else:
                kept = lattice.keeps[keeps[n - len(boxes)]]
                options.append(Keep(kept, values[n], loss, scores[n]))
        return Advice(
            rules.name,
            dice,
            roll,
            goal.objective if goal else "expected_score",
            "to_come" if self.card.total is None else "final",
            tuple(options),
            *((goal.exact, goal.tolerance, goal.target) if goal else ()),
        )

    def _turn(self, legal_values: Floats) -> Turn:
        values = np.full(len(self.children), -np.inf)
        values[self.legal] = legal_values
        return Turn(self.moves, values, self.card.rules.rolls - 1)


def _ranked(tie_order: list[int], values: list[float], tolerance: float) -> list[int]:
    """Best first, but in `tie_order` among those within `tolerance` of the best of them."""
    levels = [0.0] * len(values)
    level = np.inf
    for number in sorted(tie_order, key=values.__getitem__, reverse=True):
        if level - values[number] > tolerance:
            level = values[number]
        levels[number] = -level
    return sorted(tie_order, key=levels.__getitem__)
