"""Chances to win as they are shown: with the two-player estimate's error taken out.

If the estimate were exact, a turn would on average leave it where it was. What a turn adds on
average is known exactly, from the chance of each move; and over the rest of a game those additions
make up the estimate's whole error. They hold none of the dice's luck, so a few games will do.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from yacht_solver._analysis.advice import Advice
from yacht_solver._analysis.adviser import Adviser, Advisers
from yacht_solver._analysis.explain import averager
from yacht_solver._engine.curves import POINTS_FOR_CERTAINTY, StoredCurves
from yacht_solver._engine.engine import Engine
from yacht_solver._goals.valuers import STATE, TOTAL, drawn
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._model.ties import ranked
from yacht_solver._play.actions import Option, Score
from yacht_solver._play.goal import WIN, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import Seating
from yacht_solver._reporter import Job
from yacht_solver._tables.solution import Solution
from yacht_solver._types import Floats, Ints

# How many games are played out. A review needs a standing for every turn.
_FOR_ADVICE, _FOR_A_STANDING = 256, 64
_IN_A_PIECE = 128  # Games that one thread plays out.
_CLOSE, _MOST_RIVALS = 0.015, 3
_SECONDS_A_TURN = 3e-5


def corrected(
    solution: Solution,
    adviser: Adviser,
    seating: Seating,
    position: Position,
    in_order: bool = False,
) -> Advice:
    """Advice by the estimate, less its error. `in_order` asks only that the best move be right.

    The error is measured after the best option, and taken to be alike after most others. But it
    depends on which boxes stay open, so each box that is a close rival gets its own.
    """
    from yacht_solver._goals.win import contest_of

    advice = adviser.advise(position)
    best, contest = advice.best, contest_of(seating)
    close = [
        each
        for each in advice.options[1:]
        if isinstance(best, Score) and isinstance(each, Score) and each.loss < _CLOSE
    ]
    close = close[:_MOST_RIVALS] if _CLOSE < best.value < 1 - _CLOSE else []
    if contest is None or (in_order and not close):
        return advice
    is_move = np.arange(len(adviser.children))[:, None] == adviser.legal
    endings_after = averager(adviser, position, is_move.astype(float))

    def drift_after(option: Option) -> float:
        lots = (np.arange(_FOR_ADVICE) + 0.5) / _FOR_ADVICE
        moves = adviser.legal[drawn(endings_after(option), lots)]
        cards = _repeated(contest.states, contest.totals, _FOR_ADVICE)
        cards[0, :, STATE] = adviser.children[moves]
        cards[0, :, TOTAL] += adviser.gains[moves]
        targets, believed = solution.targets_for(seating.states), adviser.by_goal.options(0)[moves]
        return mean_drift(solution.engine, targets, cards, contest.movers[1:], believed)

    plain = np.array([each.value for each in advice.options])
    values = shifted(plain, best.value, drift_after(best))
    for rival in close:
        place = advice.options.index(rival)
        values[place] = shifted(plain, rival.value, drift_after(rival))[place]
    most = float(values.max())
    options = [
        structs.replace(option, value=value, loss=most - value)
        if close or advice.shortfall(option)
        else structs.replace(option, value=value)
        for option, value in zip(advice.options, values.tolist(), strict=True)
    ]
    if close:
        averages = np.array([each.expected_score for each in options])
        options = [options[place] for place in ranked(values, advice.tolerance, averages)]
    return structs.replace(advice, options=tuple(options))


def win_chances(
    solution: Solution, advisers: Advisers, cards: tuple[Scorecard, ...], next_seat: int
) -> list[float]:
    """Between turns. For two players it is exact where the next turn's advice is."""
    from yacht_solver._goals.win import contest_of, estimated_shares

    seating = Seating(cards, next_seat)
    if all(card.is_full for card in cards):
        totals = [card.total or 0 for card in cards]
        return [(total == max(totals)) / totals.count(max(totals)) for total in totals]
    if len(cards) != 2 or (contest := contest_of(seating)) is None:
        return estimated_shares(solution.targets_for(seating.states), cards)

    adviser = advisers(seating, WIN)
    share = min(max(float(adviser.by_goal.before_rolling()), 0.0), 1.0)
    if not adviser.exact:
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


def mean_drift(
    engine: Engine, targets: StoredCurves, cards: Ints, movers: Sequence[int], believed: Floats
) -> float:
    """How much more player 0's share is than `believed`, from `cards[player, game]` on.

    The same cards always give the same answer.
    """
    count, random = cards.shape[1], np.random.default_rng(0)
    job = Job("Checking the estimate", ("drift",), count * len(movers) * _SECONDS_A_TURN, 0)
    if engine.would_take_numba(job):
        # Kernels read the whole table. Checking it takes half as long as importing Numba.
        with targets.table.checked_meanwhile():
            engine.expect(job)
        targets.arrays()  # If it is damaged, rebuild it now and not in each thread.
    else:
        engine.expect(job)
    form = engine.form_for(job)
    turns = [(mover, (random.permutation(count) + 0.5) / count) for mover in movers]

    def play_out(games: slice) -> Floats:
        before = np.broadcast_to(believed, count)[games]
        rows, drifts = np.arange(len(before)), np.zeros(len(before))
        for mover, lots in turns:
            own, rival = cards[mover, games], cards[1 - mover, games]
            children, gains, spares = listed = form.list_moves(own[:, STATE])
            is_legal = children != ILLEGAL
            values = np.where(is_legal, 0.0, -np.inf)
            form.add_win_shares(targets, listed, own, rival[None], values)
            chances = form.move_chances(values, spares)

            shares = np.where(is_legal, values / POINTS_FOR_CERTAINTY, 0)
            shares = 1 - shares if mover else shares
            drifts += (chances * shares).sum(axis=1) - before
            made = drawn(chances, lots[games])
            before = shares[rows, made]
            own[:, STATE] = children[rows, made]
            own[:, TOTAL] += gains[rows, made]
        return drifts

    pieces = [slice(first, first + _IN_A_PIECE) for first in range(0, count, _IN_A_PIECE)]
    with engine.workers_for(job, len(pieces)) as workers:
        return float(np.concatenate(list(workers.map(play_out, pieces))).mean())


def shifted(shares: Floats, plain: float, drift: float) -> Floats:
    """Moved alike in odds, so that `plain` gains `drift` and no order changes."""
    if not 0 < plain < 1:
        return shares
    better = min(max(plain + drift, plain / 4), 1 - (1 - plain) / 4)
    weighted = shares * better / plain
    return np.asarray(weighted / (weighted + (1 - shares) * (1 - better) / (1 - plain)))


def decided(
    solution: Solution, advisers: Advisers, seating: Seating, goal: Goal, position: Position
) -> Advice:
    """Advice with the same best move as a player is shown, at the least cost."""
    adviser = advisers(seating, goal)
    if adviser.exact:
        return adviser.advise(position)
    return corrected(solution, adviser, seating, position, in_order=True)
