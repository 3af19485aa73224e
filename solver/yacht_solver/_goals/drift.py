"""Measuring the error of the two-player estimate, by playing games out with it.

If the estimate were exact, a turn would on average leave it where it was. What a turn adds on
average is known exactly, from the chance of each move; and over the rest of a game those additions
make up the estimate's whole error. They hold none of the dice's luck, so a few games will do.
"""

from collections.abc import Sequence

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.engine import Engine
from yacht_solver._engine.kernels.list_moves import moves_from
from yacht_solver._engine.kernels.policy import scratch
from yacht_solver._engine.kernels.spread_scores import move_chances
from yacht_solver._engine.kernels.weigh_chances import POINTS_FOR_CERTAINTY, add_win_shares
from yacht_solver._goals.valuer import STATE, TOTAL
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._tables.targets import Targets


def mean_drift(
    engine: Engine, targets: Targets, cards: Ints, movers: Sequence[int], believed: Floats
) -> float:
    """How much more player 0's share is than `believed`, from `cards[player, game]` on.

    The same cards always give the same answer.
    """
    random, games, drift = np.random.default_rng(0), np.arange(cards.shape[1]), 0.0
    table, turn = targets.arrays(), engine.turn("decisions")
    steps, mass = np.empty((2, targets.widest + 4), np.uint32), np.zeros(turn.first_move)
    for mover in movers:
        own, rival = cards[mover], cards[1 - mover]
        children, gains, spares = moves_from(engine.model, own[:, STATE])
        is_legal, rows = children != ILLEGAL, children.copy()
        rows[is_legal] = targets.rows(children[is_legal])
        leads = np.stack([targets.rows(rival[:, STATE]), rival[:, TOTAL] - own[:, TOTAL]], axis=1)
        values, chances = np.where(is_legal, 0.0, -np.inf), np.zeros(children.shape)
        add_win_shares(table, rows, gains, leads[:, None].astype(np.int32), steps, values)
        move_chances(turn, engine.choices, values, spares, chances, mass, scratch(turn))

        shares = np.where(is_legal, values / POINTS_FOR_CERTAINTY, 0)
        shares = 1 - shares if mover else shares
        drift += float(((chances * shares).sum(axis=1) - believed).mean())
        made = drawn(chances, (random.permutation(games) + 0.5) / len(games))
        believed = shares[games, made]
        own[:, STATE] = children[games, made]
        own[:, TOTAL] += gains[games, made]
    return drift


def drawn(chances: Floats, lots: Floats) -> Ints:
    """The move on which each lot, from 0 to 1, falls."""
    moves: Ints = (chances.cumsum(axis=-1) > lots[:, None]).argmax(axis=-1)
    return moves


def shifted(shares: Floats, plain: float, drift: float) -> Floats:
    """Moved alike in odds, so that `plain` gains `drift` and no order changes."""
    if not 0 < plain < 1:
        return shares
    better = min(max(plain + drift, plain / 4), 1 - (1 - plain) / 4)
    weighted = shares * better / plain
    return np.asarray(weighted / (weighted + (1 - shares) * (1 - better) / (1 - plain)))
