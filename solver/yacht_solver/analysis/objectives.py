"""The objectives that are counted in points, and reaching a target. `win.py` has the last."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from yacht_solver.analysis.asking import cards_with_totals
from yacht_solver.analysis.objective import Objective, Valuation
from yacht_solver.engine.curves import CERTAIN
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import Seating
from yacht_solver.rules import abilities
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import decode
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import Solution
from yacht_solver.values.table_evaluator import children_of, state_of, states_of

STATE, TOTAL = range(2)  # The columns of a simulated card.


class InBulk(NamedTuple):
    """An objective for simulated games, in which `cards[player, game]` is a state and a total."""

    value: Callable[[Listed, Ints, int], Floats]  # From those and the player: [game, move], or -inf
    sees_score: bool = False  # If not, games in one state share a turn's solution.
    exact: bool = True


class Average(Objective, frozen=True):
    """Simulation needs the tables, and so every objective here knows where they are."""

    solution: Solution

    def in_bulk(self, players: int) -> InBulk:
        values = self.solution.full_values()
        return InBulk(lambda listed, cards, player: values.of_entries(listed))


class MostNow(Average, frozen=True):
    """Sees nothing past the end of this turn."""

    def value(self, seating: Seating, ends: Ends, later: Floats) -> Valuation:
        return Valuation(ends.banked + float(seating.card.total or 0))

    def in_bulk(self, players: int) -> InBulk:
        return InBulk(
            lambda listed, *_: np.where(listed.children == ILLEGAL, -np.inf, listed.gains)
        )


class Chance(Average, frozen=True):
    """One that is worked out from the target table."""

    tolerance = 1 / CERTAIN
    is_chance = True

    def __post_init__(self) -> None:
        abilities.require(self.solution.model, "odds")

    def prepare_tables(self, seating: Seating) -> None:
        self.solution.targets_for(states_of(seating.cards))


class Target(Chance, frozen=True):
    name = "target"

    score: int

    @property
    def score_to_reach(self) -> int:
        return self.score

    def seating(
        self, card: Scorecard, opponents: Iterable[Scorecard] | None, seat: int | None
    ) -> Seating:
        return Seating(cards_with_totals(card.rules, [card]))

    def chance(self, card: Scorecard) -> float:
        """Before rolling."""
        return float(self._chances(card, np.array([state_of(card)]), np.zeros(1, int))[0])

    def value(self, seating: Seating, ends: Ends, later: Floats) -> Valuation:
        return Valuation(self._chances(seating.card, children_of(ends), ends.gains))

    def in_bulk(self, players: int) -> InBulk:
        from yacht_solver.engine.kernels.weigh_chances import add_target_chances

        averages, targets = self.solution.full_values(), self.solution.full_targets()

        def value(listed: Listed, cards: Ints, player: int) -> Floats:
            values, needs = averages.of_entries(listed), self.score - cards[player, :, TOTAL]
            add_target_chances(targets.arrays(), listed.children, listed.gains, needs, values)
            return values

        return InBulk(value, sees_score=True)

    def _chances(self, card: Scorecard, states: Ints, gains: Ints) -> Floats:
        need = self.score - (card.total or 0)
        chances = self.solution.targets_for([state_of(card)]).chances(states, need - gains)
        least, most = points_range(self.solution.model, states)
        return short_of_certain(chances, gains + most >= need, gains + least < need)


_SLIVER = 1e-7  # Far below the tables' precision, so it changes no ranking.


def points_range(model: Model, states: Ints) -> tuple[Ints, Ints]:
    """Bounds on the points still to come in these states: none fewer, and none more."""
    params = model.params
    filled, upper_total, armed, _ = decode(model.space.arrays, states)
    is_open = ~filled[:, None] >> np.arange(len(model.boxes)) & 1
    may_not_pay = ~armed[:, None] & (params.needy_boxes >> np.arange(len(model.boxes)) & 1 > 0)
    least = (is_open & ~may_not_pay) @ model.scoring.points[0].min(axis=0)
    in_boxes = is_open * np.array([amounts[-1] for amounts in model.amounts])

    highest_upper = upper_total + in_boxes[:, model.upper_boxes].sum(axis=1)
    upper_bonus = model.bonus.by_total[highest_upper] - model.bonus.by_total[upper_total]
    turns, may_arm = is_open.sum(axis=1), filled & params.yahtzee_bit == 0
    extra_yahtzees = np.where(armed, turns, may_arm * np.maximum(turns - 1, 0))
    return least, in_boxes.sum(axis=1) + upper_bonus + extra_yahtzees * params.extra_bonus


def short_of_certain(chances: Floats, may_succeed: np.ndarray, may_fail: np.ndarray) -> Floats:
    """Keep "very unlikely" apart from "impossible", though the tables round both to 0."""
    clipped: Floats = np.clip(chances, _SLIVER * may_succeed, 1 - _SLIVER * may_fail)
    return clipped


def drawn(chances: Floats, draws: Floats) -> Ints:
    """The move on which each draw, from 0 to 1, falls."""
    moves: Ints = (chances.cumsum(axis=-1) > draws[:, None]).argmax(axis=-1)
    return moves
