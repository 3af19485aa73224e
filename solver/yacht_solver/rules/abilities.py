"""What some rules can do, and why not. No other file decides that from a rule set.

    ability       is needed for                      is ruled out by
    table         exact values from the first turn   columns, a multiplied difference, or size
    odds          tables of chances, and bulk work   columns, or any difference
    short cards   cards as open boxes and totals     the same
    guide         finding a guide                    the same, or a huge table
    listing       listing every state                the same
    kernels       the work that only Numba can do    pay for being served after the first roll

`engine/cost.py` says whether the work for a particular card is too much.
"""

from typing import TYPE_CHECKING, Literal

from yacht_solver.errors import InputError, NoNumbaError
from yacht_solver.language import local_title, said
from yacht_solver.rules.parts import MAX_STATES, MAX_VALUES

if TYPE_CHECKING:
    from yacht_solver.rules.model import Model

Ability = Literal["table", "odds", "short cards", "guide", "listing", "kernels"]


def can(model: "Model", ability: Ability) -> bool:
    return why_not(model, ability) is None


def require(model: "Model", ability: Ability) -> None:
    if error := why_not(model, ability):
        raise error


def why_not(model: "Model", ability: Ability) -> InputError | None:
    if ability == "kernels":
        return _served_late(model)
    if ability == "short cards":
        return _too_much_for_a_short_card(model)
    if what := _beyond_any_table(model):
        fault = said(
            "{title} has {what}, and so no table, which this needs.",
            title=local_title(model.title),
            what=what,
        )
        return _with_what_works(fault)
    if (error := _too_many_states(model)) or ability == "table":
        return error
    if model.params.difference.plus:  # The tables of chances count on no points being taken away.
        title = local_title(model.title)
        return _with_what_works(
            said("{title} has a difference, which this can't go with.", title=title)
        )
    if ability == "guide" and model.is_huge:
        return InputError(
            "{title} has too many states for a guide. Use fewer boxes or spare rolls.",
            title=local_title(model.title),
        )
    if ability == "listing" and model.is_huge:
        return InputError(f"{model.title} has too many states to list. Ask option_values for some.")
    return None


def _beyond_any_table(model: "Model") -> str | None:
    if model.columns[1:]:
        return said("several columns")
    if model.params.difference.times:
        return said("a difference that is multiplied")
    return None if model.has_one_usual_column else said("a column with rules of its own")


def _with_what_works(fault: str) -> InputError:
    works = said("Scoring, playing, advice for any goal and reviews all work.")
    return InputError(f"{fault} {works}")


def _too_many_states(model: "Model") -> InputError | None:
    title, boxes, space = model.title, len(model.boxes), model.unchecked_space
    if space.cards > MAX_STATES:
        return InputError(
            f"{title} is too big to solve: its {boxes} boxes make {space.cards:,} states; the "
            f"limit is {MAX_STATES:,}. Remove some boxes: each one doubles the count."
        )
    if space.size > MAX_VALUES and (space.size >= 2**31 or space.ahead().size > MAX_VALUES):
        return InputError(
            f"{title} is too big to solve: with their spare rolls, its {boxes} boxes make over "
            f"{MAX_VALUES:,} states, which is the limit. Remove some boxes, or set "
            "spare_rolls.most."
        )
    return None


def _too_much_for_a_short_card(model: "Model") -> InputError | None:
    if not (_beyond_any_table(model) or model.params.difference.plus):
        return None
    return InputError(
        "{title} has {what}, so its open boxes and totals don't say enough. "
        "Give the card box by box.",
        title=local_title(model.title),
        what=_beyond_any_table(model) or said("a difference"),
    )


def _served_late(model: "Model") -> InputError | None:
    if model.scoring.served_rolls < 2:
        return None
    return NoNumbaError(
        "{title} pays for being served after the first roll too, which this can't go with. "
        "Advice, playing and reviews all work.",
        title=local_title(model.title),
    )
