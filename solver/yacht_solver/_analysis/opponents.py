"""Opponents who play like people, and their plain names."""

from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from yacht_solver._analysis.advice import Advice
from yacht_solver._analysis.adviser import Advisers
from yacht_solver._play.actions import Action
from yacht_solver._play.goal import AVERAGE, GUIDE_LINES, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution

if TYPE_CHECKING:
    from yacht_solver._guide.guide import Guide

_SHARES_LOST = {"Beginner": 0.2, "Casual": 0.1, "Keen": 0.05}


class Opponent(Struct, frozen=True):
    """A `strategy` by a plain name, and the points that it gives away in a game.

    The guide's `loss` is None until it has been found.

    >>> Solver.load("yahtzee").opponents()[1]
    Opponent(name='Casual', strategy='casual:25', loss=25)
    """

    name: str
    strategy: str
    loss: float | None


def stored_guide(solution: Solution) -> "Guide | None":
    if not solution.has_finding("guide", GUIDE_LINES):
        return None
    from yacht_solver._guide.guide import guide_of

    return guide_of(solution)


def opponents(solution: Solution) -> list[Opponent]:
    """From easy to perfect. Nothing is searched for, or played."""
    losses = {name: max(round(share * solution.optimal), 1) for name, share in _SHARES_LOST.items()}
    guide = stored_guide(solution)
    return [
        *(Opponent(name, f"casual:{loss}", loss) for name, loss in losses.items()),
        Opponent("Studious", "guide", guide.loss if guide else None),
        Opponent("Perfect", "expected", 0),
    ]


def as_played_by(
    solution: Solution, advisers: Advisers, goal: Goal, position: Position, lot: str
) -> Advice:
    """Advice by the average, with this opponent's move first. A `lot` always falls the same way."""
    alone = Seating((position.card,))
    action: Action
    if goal.kind == "casual":
        action = advisers(alone, goal).advise(position).best
    elif goal.kind == "guide":
        from yacht_solver._guide.guide import guide_of

        action, _ = guide_of(solution).follow(position)
    else:
        action = Random(f"{lot} {position}").choice(position.legal_actions())
    advice = advisers(alone, AVERAGE).advise(position)
    options = sorted(advice.options, key=lambda option: option.choice != action.choice)
    return structs.replace(advice, options=tuple(options))
