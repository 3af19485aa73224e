"""Which boxes a roll may go in, and the bonuses that it earns.

These functions use plain integers alone, so that the kernels compile the very same code.
"""

from typing import Any, NamedTuple

FREE_ORDER, UPPER_FIRST, TOP_DOWN = range(3)
NO_JOKER, FREE_JOKER, FORCED_JOKER = range(3)

ORDERS = {"free": FREE_ORDER, "upper-first": UPPER_FIRST, "top-down": TOP_DOWN}
JOKERS = {"none": NO_JOKER, "free": FREE_JOKER, "forced": FORCED_JOKER}


class Law(NamedTuple):
    """The rules of play as numbers, with 0 for "no such rule". Sets of boxes are bit masks."""

    all_boxes: int
    upper_boxes: int
    own_boxes: tuple[int, ...]  # By face - 1: the upper box of that face.
    order: int
    opens_at: int
    threshold: int
    upper_points: int
    yahtzee_bit: int
    extra_bonus: int
    joker: int


def allowed_boxes(law: Law, filled: int, upper_total: int) -> int:
    """The open boxes that the order of play allows now."""
    open_boxes = law.all_boxes & ~filled
    if law.order == TOP_DOWN:
        return open_boxes & -open_boxes
    lower_is_locked = law.order == UPPER_FIRST and not 0 < law.opens_at <= upper_total
    if lower_is_locked and open_boxes & law.upper_boxes:
        return open_boxes & law.upper_boxes
    return open_boxes


def boxes_for_alike(law: Law, filled: int, allowed: int, face: int) -> tuple[int, bool]:
    """Where a hand that is all one face may go, and whether it is a joker there."""
    if law.joker == NO_JOKER or not filled & law.yahtzee_bit:
        return allowed, False
    own_boxes = law.own_boxes[face - 1]
    is_joker = not own_boxes & ~filled
    if law.joker == FORCED_JOKER:
        if allowed & own_boxes:
            return allowed & own_boxes, is_joker
        if allowed & ~law.upper_boxes:
            return allowed & ~law.upper_boxes, is_joker
    return allowed, is_joker


def arms(law: Law, box: int, points: int) -> bool:
    """Whether these points in this box make later Yahtzees earn the bonus."""
    return 1 << box == law.yahtzee_bit and points > 0 and law.extra_bonus > 0


# The rest take ints or arrays.


def yahtzee_bonus(law: Law, armed: Any) -> Any:
    """What a hand that is all one face earns besides its points."""
    return armed * law.extra_bonus


def upper_bonus(law: Law, upper_total: Any) -> Any:
    return (upper_total >= law.threshold) * law.upper_points


def in_order(law: Law, filled: Any, upper_total: Any) -> Any:
    """Whether the order of play can lead to these filled boxes."""
    if law.order == TOP_DOWN:
        return filled & (filled + 1) == 0
    no_lower_filled = filled & ~law.upper_boxes == 0
    all_upper_filled = filled & law.upper_boxes == law.upper_boxes
    lower_opened = (law.opens_at > 0) & (upper_total >= law.opens_at)
    return (law.order == FREE_ORDER) | no_lower_filled | all_upper_filled | lower_opened
