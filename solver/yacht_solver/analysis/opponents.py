"""The plain names of a few opponents."""

from typing import TYPE_CHECKING

from msgspec import Struct

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.strategy import GUIDE_LINES
from yacht_solver.values.solution import Solution

if TYPE_CHECKING:
    from yacht_solver.analysis.guide.guide import Guide

_SHARES_LOST = {"Beginner": 0.2, "Casual": 0.1, "Keen": 0.05}


class Opponent(Struct, frozen=True):
    """A `strategy` by a plain name, and the points that it gives away in a game.

    The guide's `loss` is None until it has been found.
    """

    name: str
    strategy: str
    loss: float | None


def stored_guide(solution: Solution) -> "Guide | None":
    from yacht_solver.analysis.guide.guide import guide_of

    return guide_of(solution) if solution.has_finding("guide", GUIDE_LINES) else None


def opponents(cache: AdviceCache) -> list[Opponent]:
    """List the opponents from easy to perfect. Nothing is searched for, or played."""
    solution, empty = cache.solution, Scorecard(cache.solution.rules)
    best = cache.worth(empty)
    losses = {name: max(round(share * best), 1) for name, share in _SHARES_LOST.items()}
    if not solution.goes_by_table and solution.learning.is_at_hand:
        most = int(solution.learning.value().careless_losses[-1][1])
        losses = {name: max(min(loss, most), 1) for name, loss in losses.items()}
    found = [Opponent(name, f"casual:{loss}", loss) for name, loss in losses.items()]
    if solution.goes_by_table and solution.rules.has_odds:
        guide = stored_guide(solution)
        found.append(Opponent("Studious", "guide", guide.loss if guide else None))
    return [*found, Opponent("Perfect" if solution.goes_by_table else "Strongest", "expected", 0)]
