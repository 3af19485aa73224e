"""How much of a game can be solved with a whole curve for each state."""

from collections.abc import Iterable

from yacht_solver._errors import InputError
from yacht_solver._model.model import Model
from yacht_solver._model.states import decode

MAX_CHANCES = 600_000_000


def chances_ahead(model: Model, states: Iterable[int]) -> int:
    """About how many chances lie ahead: on average, a state has half the points left to score."""
    return sum(
        model.space.ahead(state).size * most_points(model, open_boxes_of(model, state)) // 2
        for state in set(states)
    )


def check_reach(model: Model, states: list[int]) -> None:
    """The limit is on the whole question, which never needs more than the whole game."""
    chances = min(chances_ahead(model, states), chances_ahead(model, [model.space.start]))
    if chances > MAX_CHANCES:
        open_boxes, cards = (
            max(len(open_boxes_of(model, each)) for each in states),
            len(set(states)),
        )
        fitting = max(n for n in range(open_boxes) if _always_fits(model, n, MAX_CHANCES // cards))
        raise InputError(
            f"With {open_boxes} boxes open, {model.title} is too big for this: it takes "
            f"about {chances:,} chances, and the limit is {MAX_CHANCES:,}. "
            f"It can be answered once every card has at most {fitting} boxes open."
        )


def open_boxes_of(model: Model, state: int) -> list[int]:
    filled, *_ = decode(model.space.arrays, state)
    return model.boxes_in(~int(filled))


def most_points(model: Model, boxes: list[int]) -> int:
    in_boxes = sum(model.amounts[box][-1] for box in boxes)
    return in_boxes + model.law.upper_points + model.law.extra_bonus * len(boxes)


def _always_fits(model: Model, open_boxes: int, limit: int) -> bool:
    """Whether `chances_ahead` is within a limit for every card with so many boxes open."""
    upper, lower = (
        sorted(boxes, key=lambda box: -model.amounts[box][-1])
        for boxes in (model.upper_boxes, model.lower_boxes)
    )
    for open_upper in range(max(0, open_boxes - len(lower)), min(len(upper), open_boxes) + 1):
        open_lower = open_boxes - open_upper
        states = model.space.most_ahead(open_upper, open_lower, model.dice)
        richest_boxes = upper[:open_upper] + lower[:open_lower]
        if states * most_points(model, richest_boxes) // 2 > limit:
            return False
    return True
