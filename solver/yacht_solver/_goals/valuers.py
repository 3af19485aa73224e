"""What every goal can do; the goals that are counted in points; and reaching a target."""

from typing import ClassVar, Literal, NamedTuple

import numpy as np

from yacht_solver._engine.curves import CERTAIN
from yacht_solver._model.model import Model
from yacht_solver._model.moves import ILLEGAL, Listed
from yacht_solver._model.states import decode
from yacht_solver._model.ties import TIE
from yacht_solver._play.goal import Goal
from yacht_solver._play.scorecard import Scorecard, state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution
from yacht_solver._types import Floats, Ints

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
    batches_are_exact = True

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

    def value_batch(self, listed: Listed, cards: Ints, player: int) -> Floats:
        """[game, move] for simulated games, or -inf. `cards[player, game]` is a state and total."""
        return self._values.of_moves(listed)


class GreedyValuer(Valuer):
    """Sees nothing past the end of this turn."""

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        return Valuation(gains + float(seating.card.total or 0))

    def value_batch(self, listed: Listed, cards: Ints, player: int) -> Floats:
        return np.where(listed.children == ILLEGAL, -np.inf, listed.gains)


class ChanceValuer(Valuer):
    """A goal that is worked out from the target table."""

    tolerance = 1 / CERTAIN

    def prepare_tables(self, seating: Seating) -> None:
        self.solution.targets_for(seating.states)

    def prepare_batches(self, players: int) -> None:
        super().prepare_batches(players)
        self._targets = self.solution.whole_targets()


class TargetValuer(ChanceValuer):
    objective = "target"

    def chance(self, card: Scorecard) -> float:
        """Before rolling."""
        return float(self._chances(card, np.array([state_of(card)]), np.zeros(1, int))[0])

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        return Valuation(self._chances(seating.card, children, gains))

    def value_batch(self, listed: Listed, cards: Ints, player: int) -> Floats:
        from yacht_solver._engine.kernels.weigh_chances import add_target_chances

        values = super().value_batch(listed, cards, player)
        needs = (self.goal.target or 0) - cards[player, :, TOTAL]
        add_target_chances(self._targets.arrays(), listed.children, listed.gains, needs, values)
        return values

    def _chances(self, card: Scorecard, states: Ints, gains: Ints) -> Floats:
        need = (self.goal.target or 0) - (card.total or 0)
        chances = self.solution.targets_for([state_of(card)]).chances(states, need - gains)
        least, most = points_range(self.solution.model, states)
        return short_of_certain(chances, gains + most >= need, gains + least < need)


_SLIVER = 1e-7  # Far below the tables' precision, so it changes no ranking.


def points_range(model: Model, states: Ints) -> tuple[Ints, Ints]:
    """Bounds on the points still to come in these states: none fewer, and none more."""
    law = model.law
    filled, upper_total, armed, _ = decode(model.space.arrays, states)
    is_open = ~filled[:, None] >> np.arange(len(model.boxes)) & 1
    least = is_open @ model.scoring.points[0].min(axis=0)
    in_boxes = is_open * np.array([amounts[-1] for amounts in model.amounts])

    highest_upper = upper_total + in_boxes[:, model.upper_boxes].sum(axis=1)
    upper_bonus = model.bonus.at(highest_upper) - model.bonus.at(upper_total)
    turns, may_arm = is_open.sum(axis=1), filled & law.yahtzee_bit == 0
    extra_yahtzees = np.where(armed, turns, may_arm * np.maximum(turns - 1, 0))
    return least, in_boxes.sum(axis=1) + upper_bonus + extra_yahtzees * law.extra_bonus


def short_of_certain(chances: Floats, may_succeed: np.ndarray, may_fail: np.ndarray) -> Floats:
    """Keep "very unlikely" apart from "impossible", though the tables round both to 0."""
    clipped: Floats = np.clip(chances, _SLIVER * may_succeed, 1 - _SLIVER * may_fail)
    return clipped


def drawn(chances: Floats, lots: Floats) -> Ints:
    """The move on which each lot, from 0 to 1, falls."""
    moves: Ints = (chances.cumsum(axis=-1) > lots[:, None]).argmax(axis=-1)
    return moves
