"""Estimating shares of the win from the target table.

Each player's best-chance curve is treated as the distribution of their final score. The idea is
from Pawlewicz, "Nearly Optimal Computer Play in Multi-player Yahtzee".
"""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import TIE_NODES, TIE_WEIGHTS
from yacht_solver._play.scorecard import Scorecard, state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.targets import Targets


def estimated_shares(targets: Targets, cards: tuple[Scorecard, ...]) -> list[float]:
    """Each card's, before rolling."""
    rises = [_share_rises(targets, Seating(cards, seat).rivals) for seat in range(len(cards))]
    return [
        _share(own_rises, card.total or 0, *targets.curve(state_of(card)))
        for own_rises, card in zip(rises, cards, strict=True)
    ]


def estimated_move_shares(
    targets: Targets, seating: Seating, children: Ints, gains: Ints
) -> Floats:
    rises = _share_rises(targets, seating.rivals)
    curves = {child: targets.curve(child) for child in set(children.tolist())}
    totals = ((seating.card.total or 0) + gains).tolist()
    moves = zip(children.tolist(), totals, strict=True)
    return np.array([_share(rises, total, *curves[child]) for child, total in moves])


def _share_rises(targets: Targets, rivals: list[Scorecard]) -> Floats:
    """By final score: how much more of the win it takes than one point less."""
    curves = [(rival.total or 0, *targets.curve(state_of(rival))) for rival in rivals]
    end = max((total + first + len(chances) for total, first, chances in curves), default=0) + 2
    products = np.ones((len(TIE_NODES), end - 1))
    for total, first, chances in curves:
        reaches = np.concatenate([np.ones(total + first), chances, np.zeros(end)])[:end]
        below, level = 1 - reaches[:-1], -np.diff(reaches)
        products *= below + np.outer(TIE_NODES, level)
    rises: Floats = np.diff(np.array(TIE_WEIGHTS) @ products, prepend=0)
    return rises


def _share(rises: Floats, total: int, first: int, chances: Floats) -> float:
    certain, uncertain = rises[: total + first], rises[total + first :][: len(chances)]
    return float(certain.sum() + uncertain @ chances[: len(uncertain)])
