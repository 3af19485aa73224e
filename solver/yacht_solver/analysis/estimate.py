"""Chances to win as they are shown: with the estimate's error taken out.

If the estimate were exact, a turn would on average leave it where it was. What a turn adds on
average is known exactly, from the chance of each move; and over the rest of a game those additions
make up the estimate's whole error. They hold none of the dice's luck, so a few games will do.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.contests import crowd_of, estimated_shares, in_contention
from yacht_solver.analysis.objectives import STATE, TOTAL, drawn
from yacht_solver.chances.multiplayer import Crowd
from yacht_solver.engine.curves import POINTS_FOR_CERTAINTY, StoredCurves
from yacht_solver.engine.engine import Engine
from yacht_solver.game.move import Option
from yacht_solver.game.position import Position
from yacht_solver.game.seating import Seating
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.rules.links import ILLEGAL
from yacht_solver.rules.ties import ranked
from yacht_solver.types import Floats, Ints
from yacht_solver.values.solution import Solution
from yacht_solver.values.table_evaluator import children_of, states_of

# How many games of two are played out. A review needs a standing for every turn.
_FOR_ADVICE, _FOR_A_STANDING = 256, 64
_IN_A_PIECE = 128  # Games that one thread plays out.
_CLOSE, _MOST_RIVALS = 0.015, 3
_SECONDS_A_TURN = 3e-5


def corrected(solution: Solution, adviser: Adviser, position: Position, in_order: bool) -> Advice:
    """Advice by the estimate, less its error. `in_order` asks only that the best move be right.

    The error is measured after the best option, and taken to be alike after most others. But it
    depends on which boxes stay open, so for two players each box that is a close rival gets its
    own. For more, that would take long and gain next to nothing.
    """
    advice, ends = adviser.advise(position), adviser.ends
    best, seating = advice.best, in_contention(adviser.seating)
    close = [
        each
        for each in advice.options[1:]
        if best.action == "score" and each.action == "score" and each.loss < _CLOSE
    ]
    is_open_duel = seating and len(seating.cards) == 2 and _CLOSE < best.value < 1 - _CLOSE
    close = close[:_MOST_RIVALS] if is_open_duel else []
    if seating is None or (in_order and not close):
        return advice
    crowd = crowd_of(seating)
    games = 2 * _FOR_ADVICE // len(crowd.states)
    endings_after = adviser.averager(position, np.eye(len(ends.entries)))

    def drift_after(option: Option) -> float:
        made = drawn(endings_after(option), (np.arange(games) + 0.5) / games)
        cards = _repeated(crowd, games)
        cards[0, :, STATE] = children_of(ends)[made]
        cards[0, :, TOTAL] += ends.gains[made]
        targets = solution.targets_for(states_of(adviser.seating.cards))
        believed = adviser.values[made]
        return float(mean_drifts(solution.engine, targets, cards, crowd.movers[1:], believed)[0])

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


def before_rolling(solution: Solution, adviser: Adviser) -> float:
    """The share of the player who is about to, in a contest of two."""
    share = min(max(float(adviser.by_goal.before_rolling()), 0.0), 1.0)
    if adviser.exact:
        return share
    believed = np.array([share])
    drift, _ = _drifts_from(solution, adviser.seating, believed, _FOR_A_STANDING)
    return float(shifted(believed, share, drift)[0])


def of_crowd(solution: Solution, seating: Seating, at_a_glance: bool) -> list[float]:
    """Everyone's share, round the table from the player who is about to roll.

    A glance is taken after every turn, and so many players' games are too long to play out then.
    """
    cards = (seating.card, *seating.rivals)
    plain = np.array(estimated_shares(solution.targets_for(states_of(cards)), cards))
    if at_a_glance:
        return [float(share) for share in plain]
    drifts = _drifts_from(solution, seating, plain[:1], 2 * _FOR_ADVICE // len(cards))
    shares = [shifted(plain, plain[player], drift)[player] for player, drift in enumerate(drifts)]
    return [float(share / sum(shares)) for share in shares]


def _drifts_from(solution: Solution, seating: Seating, believed: Floats, games: int) -> Floats:
    crowd, targets = crowd_of(seating), solution.targets_for(states_of(seating.cards))
    return mean_drifts(solution.engine, targets, _repeated(crowd, games), crowd.movers, believed)


def _repeated(crowd: Crowd, games: int) -> Ints:
    return np.array([crowd.states, crowd.totals], np.int32).T[:, None].repeat(games, axis=1)


def mean_drifts(
    engine: Engine, targets: StoredCurves, cards: Ints, movers: Sequence[int], believed: Floats
) -> Floats:
    """How much more each player's share is than its estimate, from `cards[player, game]` on.

    For two, it saves time to be told what player 0's is `believed` to be. The same cards always
    give the same answer.
    """
    count, random = cards.shape[1], np.random.default_rng(0)
    seconds = count * len(movers) * _SECONDS_A_TURN * len(cards) / 2
    job = Job(said("Checking the estimate"), "drift", None, seconds)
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
        rows, drifts = np.arange(len(before)), np.zeros((len(before), len(cards)))
        for mover, draws in turns:
            own, rivals = cards[mover, games], np.delete(cards[:, games], mover, 0)
            children, gains, spares = listed = form.list_entries(own[:, STATE])
            is_legal = children != ILLEGAL
            values = np.where(is_legal, 0.0, -np.inf)
            form.add_win_shares(targets, listed, own, rivals, values)
            chances = form.entry_chances(values, spares)
            made = drawn(chances, draws[games])

            if len(cards) > 2:
                drifts += form.share_changes(targets, listed, chances, cards[:, games], mover)
            else:  # What one of two loses, the other gains.
                shares = np.where(is_legal, values / POINTS_FOR_CERTAINTY, 0)
                shares = 1 - shares if mover else shares
                drifts += np.outer((chances * shares).sum(axis=1) - before, (1, -1))
                before = shares[rows, made]
            own[:, STATE] = children[rows, made]
            own[:, TOTAL] += gains[rows, made]
        return drifts

    pieces = [slice(first, first + _IN_A_PIECE) for first in range(0, count, _IN_A_PIECE)]
    with engine.workers_for(job, len(pieces)) as workers:
        return np.asarray(np.concatenate(list(workers.map(play_out, pieces))).mean(axis=0))


def shifted(shares: Floats, plain: float, drift: float) -> Floats:
    """Moved alike in odds, so that `plain` gains `drift` and no order changes."""
    if not 0 < plain < 1:
        return shares
    better = min(max(plain + drift, plain / 4), 1 - (1 - plain) / 4)
    weighted = shares * better / plain
    return np.asarray(weighted / (weighted + (1 - shares) * (1 - better) / (1 - plain)))
