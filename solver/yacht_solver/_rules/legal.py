"""Which boxes a roll may go in. A set of boxes is a bit mask, in the rules' box order.

These functions use plain integers alone, so that the kernels compile the very same code.
"""

FREE_ORDER, UPPER_FIRST, TOP_DOWN = range(3)
NO_JOKER, FREE_JOKER, FORCED_JOKER = range(3)

ORDERS = {"free": FREE_ORDER, "upper-first": UPPER_FIRST, "top-down": TOP_DOWN}
JOKERS = {"none": NO_JOKER, "free": FREE_JOKER, "forced": FORCED_JOKER}


def allowed_boxes(order: int, open_boxes: int, upper_boxes: int, lower_unlocked: bool) -> int:
    """The open boxes that the order of play allows now."""
    if order == TOP_DOWN:
        return open_boxes & -open_boxes
    if order == UPPER_FIRST and not lower_unlocked and open_boxes & upper_boxes:
        return open_boxes & upper_boxes
    return open_boxes


def extra_yahtzee_boxes(
    joker: int, open_boxes: int, allowed: int, upper_boxes: int, own_boxes: int
) -> tuple[int, bool]:
    """Where an extra Yahtzee may go, and whether it is a joker there.

    `own_boxes` is the upper box of its face.
    """
    is_joker = joker != NO_JOKER and not open_boxes & own_boxes
    if joker == FORCED_JOKER:
        if allowed & own_boxes:
            return allowed & own_boxes, is_joker
        if allowed & ~upper_boxes:
            return allowed & ~upper_boxes, is_joker
    return allowed, is_joker
