"""What every goal can do, and the two that are counted in points."""

from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._model.ties import TIE
from yacht_solver._play.goal import Goal
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution

if TYPE_CHECKING:
    from yacht_solver._engine.kernels.list_moves import Listed

Objective = Literal["expected_score", "target", "win"]

STATE, TOTAL = range(2)  # The columns of a simulated card.


class Valuation(NamedTuple):
    values: Floats  # By legal move.
    exact: bool = True


class Valuer:
    """A goal, put to work on a solved game. This one plays for the best average.

    Goals differ only in what they say a move is worth. A move is given as the state that follows
    it and the points that it gains.
    """

    objective: ClassVar[Objective] = "expected_score"
    tolerance: ClassVar[float] = TIE

    def __init__(self, solution: Solution, goal: Goal) -> None:
        self.solution, self.goal = solution, goal

    def prepare_tables(self, seating: Seating) -> None:
        """Solve now the tables that the rest of this game will need."""

    def prepare(self, seating: Seating) -> None:
        """Do now all the slow work that the rest of this game will need."""
        self.prepare_tables(seating)

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation | None:
        """One player's legal moves. None says that the expected score is the value."""
        return None

    def prepare_batches(self, players: int) -> None:
        """Do the slow work that `value_batch` needs."""
        self._values = self.solution.whole_values()

    def value_batch(self, listed: "Listed", cards: Ints, player: int) -> Floats:
        """[game, move] for simulated games, or -inf. `cards[player, game]` is a state and total."""
        return self._values.of_moves(listed)


class GreedyValuer(Valuer):
    """Sees nothing past the end of this turn."""

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        return Valuation(gains + float(seating.card.total or 0))

    def value_batch(self, listed: "Listed", cards: Ints, player: int) -> Floats:
        return np.where(listed.children == ILLEGAL, -np.inf, listed.gains)
