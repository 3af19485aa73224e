"""Chances to win as they are shown: with the two-player estimate's error taken out."""

import numpy as np
from msgspec import structs

from yacht_solver._analysis.advice import Advice
from yacht_solver._analysis.adviser import Adviser, Advisers
from yacht_solver._analysis.explain import averager
from yacht_solver._array_types import Ints
from yacht_solver._goals.contests import contest_of
from yacht_solver._goals.estimate import estimated_shares
from yacht_solver._goals.valuer import STATE, TOTAL
from yacht_solver._play.goal import WIN
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution

# How many games are played out. A review needs a standing for every turn.
_FOR_ADVICE, _FOR_A_STANDING = 256, 64


def corrected(solution: Solution, adviser: Adviser, seating: Seating, position: Position) -> Advice:
    """The error is measured after the best option, and taken to be alike after the others."""
    advice = adviser.advise(position)
    if (contest := contest_of(seating)) is None:
        return advice
    from yacht_solver._goals.drift import drawn, mean_drift, shifted

    is_move = np.arange(len(adviser.children))[:, None] == adviser.legal
    endings = averager(adviser, position, is_move.astype(float))(advice.best)
    moves = adviser.legal[drawn(endings, (np.arange(_FOR_ADVICE) + 0.5) / _FOR_ADVICE)]
    cards = _repeated(contest.states, contest.totals, _FOR_ADVICE)
    cards[0, :, STATE] = adviser.children[moves]
    cards[0, :, TOTAL] += adviser.gains[moves]
    targets, believed = solution.targets_for(seating.states), adviser.by_goal.options(0)[moves]
    drift = mean_drift(solution.engine, targets, cards, contest.movers[1:], believed)

    values = shifted(np.array([each.value for each in advice.options]), advice.best.value, drift)
    losses = np.where(
        [advice.shortfall(each) > 0 for each in advice.options], values.max() - values, 0
    )
    options = [
        structs.replace(option, value=value, loss=loss or option.loss)
        for option, value, loss in zip(
            advice.options, values.tolist(), losses.tolist(), strict=True
        )
    ]
    return structs.replace(advice, options=tuple(options))


def win_chances(
    solution: Solution, advisers: Advisers, cards: tuple[Scorecard, ...], next_seat: int
) -> list[float]:
    """Between turns. For two players it is exact where the next turn's advice is."""
    seating = Seating(cards, next_seat)
    if all(card.is_full for card in cards):
        totals = [card.total or 0 for card in cards]
        return [(total == max(totals)) / totals.count(max(totals)) for total in totals]
    if len(cards) != 2 or (contest := contest_of(seating)) is None:
        return estimated_shares(solution.targets_for(seating.states), cards)

    adviser = advisers(seating, WIN)
    share = min(max(adviser.before_rolling(), 0.0), 1.0)
    if not adviser.exact:
        from yacht_solver._goals.drift import mean_drift, shifted

        starts, believed = (
            _repeated(contest.states, contest.totals, _FOR_A_STANDING),
            np.array([share]),
        )
        targets = solution.targets_for(seating.states)
        drift = mean_drift(solution.engine, targets, starts, contest.movers, believed)
        share = float(shifted(believed, share, drift)[0])
    return [share, 1 - share] if next_seat == 0 else [1 - share, share]


def _repeated(states: tuple[int, int], totals: tuple[int, int], games: int) -> Ints:
    return np.array([states, totals], np.int32).T[:, None].repeat(games, axis=1)
