"""Refusing rules whose faults show only once their boxes are scored."""

from yacht_solver._errors import InputError, quoted, suggestion
from yacht_solver._model.scoring import Scoring
from yacht_solver._rules.base import BaseRules
from yacht_solver._rules.parts import MAX_STATES


def check_yahtzee_box(rules: BaseRules, scoring: Scoring) -> None:
    if rules.extra_yahtzee is None:
        return
    names = [box.name for box in rules.boxes]
    name = rules.extra_yahtzee.box
    if name not in names:
        raise InputError(
            f"extra_yahtzee.box is {quoted(name)}, but there is no such box."
            f"{suggestion(name, names)} Name a box, or set extra_yahtzee = false."
        )
    number = names.index(name)
    if rules.boxes[number].is_upper or not scoring.fits[scoring.alike_hands, number].any():
        raise InputError(
            f"extra_yahtzee.box is {quoted(name)}, which is not a lower box that a Yahtzee fits. "
            "Name the box for all dice alike."
        )


def check_totals(rules: BaseRules, scoring: Scoring) -> None:
    most = sum(scoring.amounts[n][-1] for n, box in enumerate(rules.boxes) if box.is_upper)
    for key, total, removal in (
        ("upper_bonus.threshold", rules.upper_bonus and rules.upper_bonus.threshold, "upper_bonus"),
        ("lower_opens_at", rules.lower_opens_at, "lower_opens_at"),
    ):
        if total and total > most:
            raise InputError(
                f"{key} is {total}, but the upper boxes make at most {most}. "
                f"Lower it, or set {removal} = false."
            )


def check_size(rules: BaseRules, states: int) -> None:
    if states > MAX_STATES:
        raise InputError(
            f"These {len(rules.boxes)} boxes make {states:,} states; the limit is {MAX_STATES:,}. "
            "Remove some boxes: each one doubles the count."
        )
