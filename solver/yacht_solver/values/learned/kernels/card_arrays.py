"""Rules of any shape as arrays, for the kernels that play them with no table."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import helper
from yacht_solver.engine.kernels.lanes import CURVE_LANES
from yacht_solver.engine.kernels.machine import MachineCode
from yacht_solver.rules.legal import Law
from yacht_solver.rules.model import Model
from yacht_solver.rules.ties import keeps_in_order
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.features import Features

ANY_HAND, WHOLE, FIRST = range(3)  # What a column asks of a hand.


class CardArrays(NamedTuple):
    features: Features
    law: Law
    start: Ints  # The empty card.
    # By column:
    laws: Ints  # Its order, opening total and joker.
    earlier: Ints  # [column, box]
    times: Ints
    announces: Ints
    throws: Ints
    has_throw: Ints  # [throw]: whether a column that isn't announced asks for that.
    bonus: Ints  # [upper total, up to the cap]
    # The moves, as in `Moves`, but with the points that are written.
    plain_moves: int
    alike_runs: int
    box_moves: Ints  # [box]: its first, with one more at the end
    box: Ints
    points: Ints  # [as a joker?, move]
    plain_like: Ints  # [as a joker?, move]: a plain move that leaves the same card
    hand_rows: Ints  # [served, hand, box]: its move, times the lanes
    served_rolls: int
    served_boxes: int
    # The lattice, and the addresses of its passes.
    first_hand: int
    larger: Ints
    keeps: Ints  # [hand, place], in tie order, each once, and then -1
    chances: Floats  # [hand]
    average_keeps: int
    best_keeps: int


def card_arrays(model: Model, features: Features, start: Ints, code: MachineCode) -> CardArrays:
    moves, lattice, columns = model.moves, model.lattice, [own.column for own in model.columns]
    throws = [(None, "whole", "first").index(column.thrown) for column in columns]
    unannounced = {throw for throw, own in zip(throws, columns, strict=True) if not own.announce}
    points = model.scoring.points
    return CardArrays(
        features=features,
        law=model.law,
        start=start,
        laws=np.array([(own.law.order, own.law.opens_at, own.law.joker) for own in model.columns]),
        earlier=np.array([own.earlier or [0] * len(model.boxes) for own in model.columns]),
        times=np.array([column.times for column in columns]),
        announces=np.array([int(column.announce) for column in columns]),
        throws=np.array(throws),
        has_throw=np.array([int(throw in unannounced) for throw in (ANY_HAND, WHOLE, FIRST)]),
        bonus=model.bonus.at(np.arange(features.cap + 1)),
        plain_moves=moves.plain_moves,
        alike_runs=moves.alike_runs,
        box_moves=np.array([*moves.worst_moves, moves.plain_moves]),
        box=moves.box.astype(np.int64),
        points=np.abs(moves.points).astype(np.int64),
        plain_like=_plain_like(model),
        hand_rows=(moves.hand_move * CURVE_LANES).astype(np.uint32),
        served_rolls=model.scoring.served_rolls,
        served_boxes=sum(
            1 << int(box) for box in np.flatnonzero((points != points[0]).any((0, 1)))
        ),
        first_hand=lattice.first_hand,
        larger=lattice.larger.astype(np.uint32),
        keeps=_distinct_keeps(model),
        chances=(lattice.ways / 6**model.dice).astype(np.float32),
        **code.addresses,
    )


@helper
def law_in(game: CardArrays, column: int) -> Law:
    law = game.law
    return Law(
        law.all_boxes,
        law.upper_boxes,
        law.own_boxes,
        game.laws[column, 0],
        game.laws[column, 1],
        law.yahtzee_bit,
        law.extra_bonus,
        game.laws[column, 2],
        law.arming_bit,
        law.needy_boxes,
        law.rolls,
        law.most_spare,
        law.saves,
    )


def _plain_like(model: Model) -> Ints:
    """A joker may pay what no plain hand does, and then the nearest amount stands in."""
    moves = model.moves
    is_other_box = moves.box[:, None] != moves.box[: moves.plain_moves]
    gaps = np.abs(moves.points[:, :, None] - moves.points[0, : moves.plain_moves])
    like: Ints = np.where(is_other_box, np.inf, gaps).argmin(axis=2)
    return like


def _distinct_keeps(model: Model) -> Ints:
    by_hand = [list(dict.fromkeys(each)) for each in keeps_in_order(model.lattice).T.tolist()]
    return np.array([each + [-1] * (2**model.dice - len(each)) for each in by_hand], np.int32)
