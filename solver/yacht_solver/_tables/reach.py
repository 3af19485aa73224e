"""How much of a game can be solved with a whole curve for each state."""

from math import comb

from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.states import state_of
from yacht_solver._errors import InputError
from yacht_solver._rules.rules import Rules
from yacht_solver._rules.scorecard import Scorecard

MAX_CHANCES = 500_000_000


def chances_ahead(layout: Layout, card: Scorecard) -> int:
    """About how many chances lie ahead: on average, a state has half the points left to score."""
    boxes = [layout.rules._names.find(name) for name in card.open_boxes]
    return layout.moves.ahead(state_of(card)).size * _most_points(layout.rules, boxes) // 2


def check_reach(layout: Layout, card: Scorecard) -> None:
    if (chances := chances_ahead(layout, card)) > MAX_CHANCES:
        rules = layout.rules
        boxes = max(n for n in range(len(card.open_boxes)) if _always_fits(rules, n))
        raise InputError(
            f"With {len(card.open_boxes)} boxes open, {rules.title} is too big for this: it takes "
            f"about {chances:,} chances, and the limit is {MAX_CHANCES:,}. "
            f"It can be answered once every card has at most {boxes} boxes open."
        )


def _most_points(rules: Rules, boxes: list[int]) -> int:
    in_boxes = sum(rules._amounts[box][-1] for box in boxes)
    return in_boxes + rules._upper_points + rules._extra_bonus * len(boxes)


def _always_fits(rules: Rules, open_boxes: int) -> bool:
    """Whether `chances_ahead` is within the limit for every card with so many boxes open."""
    upper, lower = (
        sorted(boxes, key=lambda box: -rules._amounts[box][-1])
        for boxes in (rules._upper.boxes, rules._lower.boxes)
    )
    for uppers in range(max(0, open_boxes - len(lower)), min(len(upper), open_boxes) + 1):
        lowers = open_boxes - uppers
        totals = [min((rules.dice + 1) ** n, rules._upper.cap + 1) for n in range(uppers + 1)]
        states = min(len(rules._upper), sum(comb(uppers, n) * t for n, t in enumerate(totals)))
        states *= min(rules._lower.size, 2**lowers * (3 if rules._extra_bonus else 2) // 2)
        if states * _most_points(rules, upper[:uppers] + lower[:lowers]) // 2 > MAX_CHANCES:
            return False
    return True
