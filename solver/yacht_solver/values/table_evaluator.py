"""The solved table as an evaluator, and the state that stands for a card in any table."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from yacht_solver.errors import RefusedError
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, pending_on
from yacht_solver.values.evaluator import Evaluator
from yacht_solver.values.solution import Solution

_FEW_STATES = 5_000_000  # Every preset of five dice has fewer.


class TableEvaluator(Evaluator):
    def __init__(self, solution: Solution) -> None:
        self._solution = solution

    def points_to_come(self, cards: Sequence[Scorecard]) -> list[float]:
        values_for = self._solution.values_for
        unbanked = [float(values_for(state).at(np.array([state]))[0]) for state in states_of(cards)]
        if not self._solution.model.params.difference.plus:
            return unbanked
        return [points + pending_on(card) for points, card in zip(unbanked, cards, strict=True)]

    def is_exact(self, card: Scorecard) -> bool:
        return True

    def is_cheap(self) -> bool:
        return self._solution.model.space.size <= _FEW_STATES

    def is_at_hand(self) -> bool:
        return self._solution.has_full_values

    def after(self, ends: Ends) -> Floats:
        state = state_of(ends.card)
        children = self._solution.model.space.children(state, ends.exits, ends.spares)
        return ends.to_come(self._solution.values_for(state).at(children))

    def bonus_after(self, ends: Ends) -> Floats | None:
        from yacht_solver.values.bonus import unsettled

        children = children_of(ends)
        if not len(unsettled(self._solution.model, children)):
            return np.zeros(len(children))
        with suppress(RefusedError):  # A front end may refuse the solve.
            if chances := self._solution.bonus_for(state_of(ends.card)):
                return chances.at(children)
        return None


def state_of(card: Scorecard) -> int:
    filled, upper, armed, _, _ = card.columns[0].state
    return int(card.rules.model.space.encode(filled, upper, armed, card.known_spare))


def states_of(cards: Iterable[Scorecard]) -> list[int]:
    return [state_of(card) for card in cards]


def children_of(ends: Ends) -> Ints:
    return ends.card.rules.model.space.children(state_of(ends.card), ends.exits, ends.spares)
