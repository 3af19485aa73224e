"""Where a roll may go, the Yahtzee bonus that it earns, and the spare rolls that it leaves.

These functions use plain integers alone, so that the kernels compile the very same code.
"""

from typing import Any, NamedTuple

FREE_ORDER, UPPER_FIRST, TOP_DOWN, BOTTOM_UP = range(4)
NO_JOKER, FREE_JOKER, FORCED_JOKER, BEST_JOKER = range(4)

ORDERS = {
    "free": FREE_ORDER,
    "upper-first": UPPER_FIRST,
    "top-down": TOP_DOWN,
    "bottom-up": BOTTOM_UP,
}
JOKERS = {"none": NO_JOKER, "free": FREE_JOKER, "forced": FORCED_JOKER, "best": BEST_JOKER}


class DifferenceBoxes(NamedTuple):
    """The bit of each box of the difference, or 0."""

    plus: int = 0
    minus: int = 0
    times: int = 0


class RuleParams(NamedTuple):
    """The rules of play as numbers, with 0 for "no such rule". Sets of boxes are bit masks."""

    all_boxes: int
    upper_boxes: int
    own_boxes: tuple[int, ...]  # By face - 1: the upper box of that face.
    order: int
    opens_at: int
    yahtzee_bit: int
    extra_bonus: int
    joker: int
    arming_bit: int  # The box of which a state remembers whether it holds points.
    needy_boxes: int  # They pay only if it does.
    rolls: int
    most_spare: int
    saves: int
    difference: DifferenceBoxes


def allowed_boxes(params: RuleParams, filled: int, upper_total: int) -> int:
    """Find the open boxes that the order of play allows now."""
    open_boxes = params.all_boxes & ~filled
    if params.order == TOP_DOWN:
        return open_boxes & -open_boxes
    if params.order == BOTTOM_UP:
        while open_boxes & (open_boxes - 1):
            open_boxes &= open_boxes - 1
        return open_boxes
    lower_is_locked = params.order == UPPER_FIRST and not 0 < params.opens_at <= upper_total
    if lower_is_locked and open_boxes & params.upper_boxes:
        return open_boxes & params.upper_boxes
    return open_boxes


def waiting_boxes(earlier: Any, filled: int) -> int:
    """Find the boxes whose turn in their list has not come. `earlier[box]` is a bit, or 0."""
    waiting = 0
    for box in range(len(earlier)):
        if earlier[box] & ~filled:
            waiting |= 1 << box
    return waiting


def boxes_for_alike(
    params: RuleParams, filled: int, armed: bool, allowed: int, face: int
) -> tuple[int, bool]:
    """Find where a hand that is all one face may go, and whether it is a joker there."""
    if params.joker == NO_JOKER or not filled & params.yahtzee_bit:
        return allowed, False
    if params.joker == BEST_JOKER:
        return allowed, armed
    own_boxes = params.own_boxes[face - 1]
    is_joker = not own_boxes & ~filled
    if params.joker == FORCED_JOKER:
        if allowed & own_boxes:
            return allowed & own_boxes, is_joker
        if allowed & ~params.upper_boxes:
            return allowed & ~params.upper_boxes, is_joker
    return allowed, is_joker


def arms(params: RuleParams, box: int, points: int) -> bool:
    """Say whether these points in this box arm the card."""
    return 1 << box == params.arming_bit and points > 0


def spare_after(params: RuleParams, spare: int, rerolls: int) -> int:
    """Count the spare rolls after a turn that began with `spare` and left so many `rerolls`."""
    return min(rerolls, params.most_spare if params.saves else spare)


def most_spare_after(params: RuleParams, spare: int, turns: int) -> int:
    return min(spare + params.saves * turns * (params.rolls - 1), params.most_spare)


# The rest take ints or arrays.


def pays(params: RuleParams, box: Any, armed: Any) -> Any:
    """Say whether a box can pay. It takes a 0 while the box that it needs holds no points."""
    return (params.needy_boxes >> box & 1) <= armed


def yahtzee_bonus(params: RuleParams, armed: Any) -> Any:
    """Find what a hand that is all one face earns besides its points."""
    return armed * params.extra_bonus


def in_order(params: RuleParams, filled: Any, upper_total: Any) -> Any:
    """Say whether the order of play can lead to these filled boxes."""
    if params.order == TOP_DOWN:
        return filled & (filled + 1) == 0
    if params.order == BOTTOM_UP:
        open_boxes = params.all_boxes & ~filled
        return open_boxes & (open_boxes + 1) == 0
    no_lower_filled = filled & ~params.upper_boxes == 0
    all_upper_filled = filled & params.upper_boxes == params.upper_boxes
    lower_opened = (params.opens_at > 0) & (upper_total >= params.opens_at)
    return (params.order == FREE_ORDER) | no_lower_filled | all_upper_filled | lower_opened
