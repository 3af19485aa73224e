"""A rival's card in short: their totals and open boxes, as one sees them across a table."""

from collections.abc import Mapping, Sequence

from yacht_solver import InputError, Rules, Scorecard
from yacht_solver.errors import Message
from yacht_solver.language import to_say

_ASKED = {
    "upper": to_say("Give the upper total."),
    "yahtzee": to_say("Say which."),
    "spare": to_say("Say how many."),
}


def card_in_short(
    rules: Rules, open_boxes: Sequence[str], totals: Mapping[str, int | None]
) -> Scorecard:
    if totals["score"] is None:
        raise InputError("Their total is missing. Type it in, and tick their open boxes.")
    try:
        card = Scorecard.in_short(
            rules,
            open_boxes,
            score=totals["score"],
            upper=totals["upper"] if rules.upper_bonus else None,
            yahtzee=None if arming_box(rules) in open_boxes else totals["yahtzee"],
            spare=totals["spare"] if rules.spare_rolls else None,
        )
        card.rolls  # noqa: B018 (refuses a card that doesn't know its spare rolls)
    except InputError as error:
        if error.missing not in _ASKED:
            raise
        remedy = Message(_ASKED[error.missing])
        raise InputError("{fault} {remedy}", fault=error.message, remedy=remedy) from None
    return card if card.is_short else Scorecard(rules, card.filled, spare=card.spare)


def arming_box(rules: Rules) -> str | None:
    """Find the box whose points, or 0, decide what later turns can earn."""
    needed = [box.needs for box in rules.boxes if box.needs]
    return rules.extra_yahtzee.box if rules.extra_yahtzee else needed[0] if needed else None
