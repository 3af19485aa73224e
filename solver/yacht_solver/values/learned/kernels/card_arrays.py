"""Rules of any shape as arrays, for the kernels that play them with no table."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import helper
from yacht_solver.engine.kernels.lanes import CURVE_LANES
from yacht_solver.engine.kernels.machine import MachineCode
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.model import Model
from yacht_solver.rules.ties import keeps_in_order
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.features import Features

THROWS = 3
ANY_HAND, WHOLE, FIRST = range(THROWS)  # These are what a column may ask of a hand.


class CardArrays(NamedTuple):
    features: Features
    params: RuleParams
    start: Ints  # The empty card.
    # By column:
    column_params: Ints  # Its order, opening total and joker.
    earlier: Ints  # [column, box]
    times: Ints
    announces: Ints
    throws: Ints
    has_throw: Ints  # [throw]: whether a column that isn't announced asks for that.
    bonus: Ints  # [upper total]
    # The entries, as in `Entries`, but with the points that are written.
    usual_entries: int
    alike_runs: int
    box_entries: Ints  # [box]: its first, with one more at the end
    box: Ints
    points: Ints  # [as a joker?, entry]
    usual_like: Ints  # [as a joker?, entry]: a usual entry that leaves the same card
    hand_rows: Ints  # [served, hand, box]: its entry, times the lanes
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
    entries, lattice, columns = model.entries, model.lattice, model.columns
    throws = [(None, "whole", "first").index(column.thrown) for column in columns]
    unannounced = {throw for throw, own in zip(throws, columns, strict=True) if not own.announce}
    points = model.scoring.points
    return CardArrays(
        features=features,
        params=model.params,
        start=start,
        column_params=np.array(
            [(own.params.order, own.params.opens_at, own.params.joker) for own in model.columns]
        ),
        earlier=np.array([own.earlier or [0] * len(model.boxes) for own in model.columns]),
        times=np.array([column.times for column in columns]),
        announces=np.array([int(column.announce) for column in columns]),
        throws=np.array(throws),
        has_throw=np.array([int(throw in unannounced) for throw in (ANY_HAND, WHOLE, FIRST)]),
        bonus=model.bonus.by_total,
        usual_entries=entries.usual_entries,
        alike_runs=entries.alike_runs,
        box_entries=np.array([*entries.worst_entries, entries.usual_entries]),
        box=entries.box.astype(np.int64),
        points=np.abs(entries.points).astype(np.int64),
        usual_like=_usual_like(model),
        hand_rows=(entries.hand_entry * CURVE_LANES).astype(np.uint32),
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
def params_in(game: CardArrays, column: int) -> RuleParams:
    params = game.params
    return RuleParams(
        params.all_boxes,
        params.upper_boxes,
        params.own_boxes,
        game.column_params[column, 0],
        game.column_params[column, 1],
        params.yahtzee_bit,
        params.extra_bonus,
        game.column_params[column, 2],
        params.arming_bit,
        params.needy_boxes,
        params.rolls,
        params.most_spare,
        params.saves,
        params.difference,
    )


def _usual_like(model: Model) -> Ints:
    """A joker may pay what no plain hand does, and then the nearest amount stands in."""
    entries = model.entries
    is_other_box = entries.box[:, None] != entries.box[: entries.usual_entries]
    gaps = np.abs(entries.points[:, :, None] - entries.points[0, : entries.usual_entries])
    like: Ints = np.where(is_other_box, np.inf, gaps).argmin(axis=2)
    return like


def _distinct_keeps(model: Model) -> Ints:
    by_hand = [list(dict.fromkeys(each)) for each in keeps_in_order(model.lattice).T.tolist()]
    return np.array([each + [-1] * (2**model.dice - len(each)) for each in by_hand], np.int32)
