"""The schedule of a duel: who moves at each step, where each can then stand, and what that costs.

At a step, every pair of states has a curve: the mover's share of the win, by how far behind they
are. The curves are cut into *strips*, each for a block of the waiting player's states. A strip is
in the order of the mover's states, so what the step before needs from it is one run, a *tile*:

                       the mover's states
    waiting   strip 0 | tile | tile | tile |     A task reads one column of tiles,
    states    strip 1 | tile | tile | tile |     and writes one strip of the step before.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from yacht_solver.chances.target_table import entries_among
from yacht_solver.engine.cost import most_points, open_boxes_of, seconds_for
from yacht_solver.engine.engine import Form
from yacht_solver.rules.links import ILLEGAL
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import decode
from yacht_solver.types import Ints

STATE, LEAST, MOST = range(3)

# Stored tables are cut by these, so changing one changes their format.
_PAIRS_IN_A_STRIP = 2**15
_FEWEST_STRIPS = 8
_NARROWEST_OF_MANY = 32  # Narrower strips of a huge layer would make tiles too small to read.


class Schedule(NamedTuple):
    movers: Sequence[int]  # [step]: a seat. One more step follows, with both cards full.
    layers: Sequence[Sequence[Ints]]  # [seat, open boxes]: states in order, and their totals' range
    tie: float  # Seat 0's share of one.

    def mover(self, step: int) -> int:
        return self.movers[step] if step < len(self.movers) else 0

    def layer(self, step: int, seat: int) -> Ints:
        return self.layers[seat][self.movers[step:].count(seat)]

    def strips(self, step: int) -> list[range]:
        """List the waiting player's states in each strip, by their places in the layer."""
        moving, waiting = (len(self.layer(step, self.mover(step) ^ n)) for n in range(2))
        by_memory = max(_PAIRS_IN_A_STRIP // moving, min(_NARROWEST_OF_MANY, waiting // 256), 1)
        width = min(by_memory, -(-waiting // _FEWEST_STRIPS))
        return [range(start, min(start + width, waiting)) for start in range(0, waiting, width)]

    def places(self, step: int, seat: int, states: Ints, totals: Ints) -> Ints | None:
        """Find states' places in the layer. It is None unless each, with its total, can occur."""
        layer = self.layer(step, seat)
        places: Ints = np.minimum(np.searchsorted(layer[:, STATE], states), len(layer) - 1)
        found, least, most = layer[places].T
        return places if ((found == states) & (least <= totals) & (totals <= most)).all() else None


def layers_ahead(form: Form, start: int, total: int) -> list[Ints]:
    ahead = form.model.space.ahead(start)
    return with_totals(form, list(map(ahead.layer, range(ahead.open_boxes + 1))), start, total)


def with_totals(form: Form, by_open_boxes: list[Ints], start: int, total: int) -> list[Ints]:
    """Leads that can't occur need no values, so each state has its least and its most points."""
    layers: list[Ints] = []
    for states in by_open_boxes:
        never = np.full(len(states), 2**28)
        layers.append(np.column_stack([states, never, -never]).astype(np.int32))
    layers[-1][layers[-1][:, STATE] == start, LEAST:] = total
    for before, after in zip(layers[:0:-1], layers[-2::-1], strict=True):
        children, gains, _ = entries_among(form, before[:, STATE], after[:, STATE].searchsorted)
        rows, entries = np.nonzero(children != ILLEGAL)
        for column, extreme in ((LEAST, np.minimum), (MOST, np.maximum)):
            totals = before[rows, column] + gains[rows, entries]
            extreme.at(after[:, column], children[rows, entries], totals)
    return layers


# These are measured on classic Yacht, and on Yahtzee's endgames.
_SHARE_UNDECIDED = 0.68  # Of the leads that the points left could overturn.
_SHARE_OF_EXTRAS = 0.75, 0.2  # Of a bonus every turn: if the card is armed, or may become so.
_CHANCES_FOR_A_PAIR = 16  # What setting a pair up costs.


class DuelSize(Struct, frozen=True):
    """An estimate of a two-player table: its `pairs` of states, and one core's time over them."""

    pairs: int
    chances: int
    bytes: int
    core_seconds: float


def duel_size(model: Model, starts: Sequence[int], movers: Sequence[int]) -> DuelSize:
    """`starts` has each seat's state, and `movers` the seat that takes each turn."""
    aheads = [model.space.ahead(start) for start in starts]
    left = [ahead.open_boxes for ahead in aheads]
    points = [_points_in_play(model, start) for start in starts]
    a_turn = [most / max(turns, 1) for most, turns in zip(points, left, strict=True)]
    pairs = chances = 0
    for mover in movers:
        to_come = left[0] * a_turn[0] + left[1] * a_turn[1]
        leads = min(_SHARE_UNDECIDED * to_come, sum(points) - to_come + 1)
        here = aheads[0].sizes[left[0]] * aheads[1].sizes[left[1]]
        pairs, chances = pairs + here, chances + int(here * leads)
        left[mover] -= 1
    seconds = seconds_for(model, chances + _CHANCES_FOR_A_PAIR * pairs)
    return DuelSize(pairs, chances, 2 * chances + 12 * pairs, seconds)


def _points_in_play(model: Model, state: int) -> float:
    filled, _, armed, _ = decode(model.space.arrays, state)
    boxes = open_boxes_of(model, state)
    is_scratched = not armed and filled & model.params.arming_bit
    share = 0 if is_scratched else _SHARE_OF_EXTRAS[0 if armed else 1]
    return most_points(model, boxes) - (1 - share) * model.params.extra_bonus * len(boxes)
