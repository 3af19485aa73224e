"""What is played for, as the worth of each way that a turn can end."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Self

import numpy as np
from msgspec import Struct

from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.ties import TIE
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import Solution

if TYPE_CHECKING:
    from yacht_solver.chances.evaluator import ChanceEvaluator

ObjectiveName = Literal["expected_score", "target", "win"]


class Valuation(NamedTuple):
    values: Floats  # These are by end.
    estimator: "ChanceEvaluator | None" = None  # It is None if they are exact.
    tolerance: float = 0.0  # Within this, the estimator can't tell two of them apart.


class InBulk(NamedTuple):
    """An objective for simulated games, in which `cards[player, game]` is a state and a total."""

    value: Callable[[Listed, Ints, int], Floats]  # It returns [game, entry] for a player's turn.
    sees_score: bool = False  # If not, games in one state share a turn's solution.
    exact: bool = True


class Objective(Struct, frozen=True):
    """This one is the best average. Equal objectives share their advisers."""

    tolerance: ClassVar[float] = TIE
    is_chance: ClassVar[bool] = False  # If so, the better average breaks its ties.

    solution: Solution

    @property
    def name(self) -> ObjectiveName:
        return "expected_score"

    @property
    def score_to_reach(self) -> int | None:
        return None

    def against(self, card: Scorecard, rivals: Iterable[Scorecard], seat: int | None) -> Self:
        """Take in the other cards, if they matter. If not, like questions share their work."""
        return self

    def in_a_game(self) -> Self:
        """Do without any long solve that would hold a game up."""
        return self

    def prepare(self, cards: tuple[Scorecard, ...]) -> None:
        """Solve now the tables that the rest of this game will need."""

    def insist_on_exact(self, card: Scorecard) -> bool:
        """Solve what would be estimated, however long that takes, and say if anything could be."""
        return False

    def value(self, ends: Ends, later: Floats) -> Valuation | None:
        """`later[end]` has the points to come. None says that the expected score is the value."""
        return None

    def in_bulk(self, players: int) -> InBulk:
        values = self.solution.full_values()
        return InBulk(lambda listed, cards, player: values.of_entries(listed))


class MostNow(Objective, frozen=True):
    """This one sees nothing past the end of the turn."""

    def value(self, ends: Ends, later: Floats) -> Valuation:
        return Valuation(ends.banked + float(ends.card.total or 0))

    def in_bulk(self, players: int) -> InBulk:
        return InBulk(
            lambda listed, *_: np.where(listed.children == ILLEGAL, -np.inf, listed.gains)
        )
