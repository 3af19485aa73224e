"""Playing for a target, or for the win."""

import numpy as np

from yacht_solver._advice.advise import Goal
from yacht_solver._arrays.curves import CERTAIN, TIE_NODES, TIE_WEIGHTS
from yacht_solver._arrays.states import state_of
from yacht_solver._errors import InputError
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.endgame import MAX_DUEL_BOXES, after_my_turn
from yacht_solver._tables.reach import check_reach
from yacht_solver._tables.tables import Tables
from yacht_solver._tables.targets import Targets

_PRECISION = 1 / CERTAIN


def target_chance(tables: Tables, card: Scorecard, target: int) -> float:
    states, needs = np.array([[state_of(card)], [target - (card.total or 0)]])
    return float(tables.targets_for([card]).chances(states, needs)[0])


def target_goal(tables: Tables, card: Scorecard, target: int) -> Goal:
    targets, need = tables.targets_for([card]), target - (card.total or 0)

    def chances(children: Ints, gains: Ints) -> Floats:
        return targets.chances(children, need - gains)

    return Goal("target", chances, _PRECISION, target=target)


def win_goal(tables: Tables, card: Scorecard, rivals: list[Scorecard]) -> Goal:
    """Exact where the endgame is small enough, and otherwise the estimate."""
    if not rivals:
        raise InputError("There is nobody to beat. Give another player's card, or a target.")
    longest = max(len(each.open_boxes) for each in (card, *rivals))
    if not all(rival.is_full for rival in rivals) and (len(rivals) > 1 or longest > MAX_DUEL_BOXES):
        return estimated_win_goal(tables, card, rivals)

    check_reach(tables.layout, card)
    leader = max(rivals, key=lambda rival: rival.total or 0)
    tie = 1 / (1 + sum(rival.total == leader.total for rival in rivals))
    behind = (leader.total or 0) - (card.total or 0)
    states, curves = after_my_turn(
        tables.layout, state_of(card), state_of(leader), tie, tables.threads, tables.reporter
    )

    def shares(children: Ints, gains: Ints) -> Floats:
        return curves.at(np.searchsorted(states, children), behind - gains)

    return Goal("win", shares, _PRECISION)


def estimated_win_goal(tables: Tables, card: Scorecard, rivals: list[Scorecard]) -> Goal:
    """Treat each player's best-chance curve as the distribution of their final score.

    The idea is from Pawlewicz, "Nearly Optimal Computer Play in Multi-player Yahtzee".
    """
    targets = tables.targets_for([card, *rivals])
    rises = _share_rises(targets, rivals)

    def shares(children: Ints, gains: Ints) -> Floats:
        curves = {child: targets.curve(child) for child in set(children.tolist())}
        totals = ((card.total or 0) + gains).tolist()
        pairs = zip(children.tolist(), totals, strict=True)
        return np.array([_share(rises, total, *curves[child]) for child, total in pairs])

    return Goal("win", shares, _PRECISION, exact=False)


def prepare(tables: Tables, cards: list[Scorecard]) -> None:
    tables.targets_for(cards)
    if len(cards) == 2:  # A small endgame loads the kernel that the real one will use.
        card = Scorecard(tables.rules)
        while len(card.open_boxes) > 1:
            card = card.write(card.allowed_boxes[0], 0)
        win_goal(tables, card, [card])


def win_chances(tables: Tables, cards: list[Scorecard]) -> list[float]:
    targets = tables.targets_for(cards)
    return [
        _share(
            _share_rises(targets, cards[:seat] + cards[seat + 1 :]),
            card.total or 0,
            *targets.curve(state_of(card)),
        )
        for seat, card in enumerate(cards)
    ]


def _share_rises(targets: Targets, rivals: list[Scorecard]) -> Floats:
    """By final score: how much more of the win it takes than one point less."""
    curves = [(rival.total or 0, *targets.curve(state_of(rival))) for rival in rivals]
    end = max((total + first + len(chances) for total, first, chances in curves), default=0) + 2
    products = np.ones((len(TIE_NODES), end - 1))
    for total, first, chances in curves:
        reaches = np.concatenate([np.ones(total + first), chances, np.zeros(end)])[:end]
        products *= 1 - reaches[:-1] - np.outer(TIE_NODES, np.diff(reaches))
    rises: Floats = np.diff(np.array(TIE_WEIGHTS) @ products, prepend=0)
    return rises


def _share(rises: Floats, total: int, first: int, chances: Floats) -> float:
    uncertain = rises[total + first :][: len(chances)]
    return float(rises[: total + first].sum() + uncertain @ chances[: len(uncertain)])
