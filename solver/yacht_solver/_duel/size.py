"""What a duel takes, known at once from the sizes of its layers."""

from collections.abc import Sequence

from msgspec import Struct

from yacht_solver._model.model import Model
from yacht_solver._model.states import decode
from yacht_solver._tables.reach import most_points, open_boxes_of

# These are measured on classic Yacht, and on Yahtzee's endgames.
_SHARE_UNDECIDED = 0.68  # Of the leads that the points left could overturn.
_SHARE_OF_EXTRAS = 0.75, 0.2  # Of a bonus every turn: if the card is armed, or may become so.
_STEPS_A_SECOND = 5.5e9  # Chances times keeps times rolls, on one core of the benchmark machine.
_CHANCES_FOR_A_PAIR = 16  # What setting a pair up costs.


class DuelSize(Struct, frozen=True):
    """An estimate of a two-player table: its `pairs` of states, and one core's time over them.

    >>> size = Solver.duel_size("yacht-classic")
    >>> size.pairs, round(size.bytes / 1e9)
    (5200299, 2)
    """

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
    rolls = model.rolls + model.law.most_spare // 3
    steps = (chances + _CHANCES_FOR_A_PAIR * pairs) * len(model.lattice.keeps) * rolls
    return DuelSize(pairs, chances, 2 * chances + 12 * pairs, steps / _STEPS_A_SECOND)


def _points_in_play(model: Model, state: int) -> float:
    filled, _, armed, _ = decode(model.space.arrays, state)
    boxes = open_boxes_of(model, state)
    share = (
        _SHARE_OF_EXTRAS[0] if armed else _SHARE_OF_EXTRAS[1] * (not filled & model.law.arming_bit)
    )
    return most_points(model, boxes) - (1 - share) * model.law.extra_bonus * len(boxes)
