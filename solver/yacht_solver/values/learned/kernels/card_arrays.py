"""Rules of any shape as arrays, for the kernels that play them with no table."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.by_reference import by_reference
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
_BOX_KEY = 2**24  # It is more than any box holds, so that a box and its points make one key.


@by_reference
class CardArrays(NamedTuple):
    features: Features
    params: RuleParams
    start: Ints  # The empty card.
    # By column:
    column_params: Ints  # Its order, opening total and joker.
    earlier: Ints  # [column, box]
    times: Ints
    announces: Ints
    any_announces: bool
    throws: Ints
    has_throw: Ints  # [throw]: whether a column that isn't announced asks for that.
    bonus: Ints  # [upper total]
    # The entries, as in `Entries`, but with the points that are written.
    usual_entries: int
    alike_runs: int
    box_entries: Ints  # [box]: its first, with one more at the end
    box: Ints
    points: Ints  # [as a joker?, entry]
    amount_of: Ints  # [as a joker?, entry]: the place of its points among the `amounts`
    amounts: Ints  # All the points that each box can hold, end to end.
    box_amounts: Ints  # [box]: its first, with one more at the end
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
    keys = np.concatenate([box * _BOX_KEY + np.array(own) for box, own in enumerate(model.amounts)])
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
        any_announces=any(column.announce for column in columns),
        throws=np.array(throws),
        has_throw=np.array([int(throw in unannounced) for throw in (ANY_HAND, WHOLE, FIRST)]),
        bonus=model.bonus.by_total,
        usual_entries=entries.usual_entries,
        alike_runs=entries.alike_runs,
        box_entries=np.array([*entries.worst_entries, entries.usual_entries]),
        box=entries.box.astype(np.int64),
        points=np.abs(entries.points).astype(np.int64),
        amount_of=keys.searchsorted(entries.box * _BOX_KEY + np.abs(entries.points)),
        amounts=keys % _BOX_KEY,
        box_amounts=keys.searchsorted(np.arange(len(model.boxes) + 1) * _BOX_KEY),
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


def _distinct_keeps(model: Model) -> Ints:
    by_hand = [list(dict.fromkeys(each)) for each in keeps_in_order(model.lattice).T.tolist()]
    return np.array([each + [-1] * (2**model.dice - len(each)) for each in by_hand], np.int32)
