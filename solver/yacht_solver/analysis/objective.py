"""What is played for, as the worth of each way that a turn can end."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from msgspec import Struct

from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import Seating
from yacht_solver.rules.ties import TIE
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends

if TYPE_CHECKING:
    from yacht_solver.analysis.advice import Advice
    from yacht_solver.analysis.adviser import Adviser

ObjectiveName = Literal["expected_score", "target", "win"]


class Valuation(NamedTuple):
    values: Floats  # For each of the ends.
    exact: bool = True


class Objective(Struct, frozen=True):
    """This one is the best average. Equal objectives share their advisers."""

    name: ClassVar[ObjectiveName] = "expected_score"
    tolerance: ClassVar[float] = TIE
    is_chance: ClassVar[bool] = False  # Then the better average breaks its ties.

    @property
    def score_to_reach(self) -> int | None:
        return None

    def seating(
        self, card: Scorecard, opponents: Iterable[Scorecard] | None, seat: int | None
    ) -> Seating:
        """Only the cards that matter, so that like questions share their work."""
        return Seating((card,))

    def prepare_tables(self, seating: Seating) -> None:
        """Solve now the tables that the rest of this game will need."""

    def insist_on_exact(self, seating: Seating) -> bool:
        """Solve what would be estimated, however long that takes. Returns whether any could be."""
        return False

    def value(self, seating: Seating, ends: Ends, later: Floats) -> Valuation | None:
        """`later` has the points to come. None says that the expected score is the value."""
        return None

    def corrected(self, adviser: "Adviser", position: Position, in_order: bool) -> "Advice":
        """Where `value` is not exact. `in_order` asks only that the best move be right."""
        return adviser.advise(position)
