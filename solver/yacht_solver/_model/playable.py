"""Refusing rules whose faults show only once their boxes are scored."""

from yacht_solver._errors import InputError, quoted, suggestion
from yacht_solver._model.scoring import Scoring
from yacht_solver._model.states import StateSpace
from yacht_solver._rules.parts import MAX_STATES, MAX_VALUES
from yacht_solver._rules.rules import Rules


def check_yahtzee_box(rules: Rules, scoring: Scoring) -> None:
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


def check_reachable(rules: Rules, scoring: Scoring) -> None:
    for box, fits in zip(rules.boxes, scoring.fits.T, strict=True):
        if box.total and not fits.any():
            raise InputError(
                f"boxes.{box.name} can't be made: no roll of {rules.dice} dice fits it with that "
                "total. Change the total, with the least first in a range."
            )
        if box.same_color and not fits.any():
            raise InputError(
                f"boxes.{box.name} can't be made: no dice of one colour fit its pattern. "
                "Change the pattern or the colors, or remove same_color."
            )
    tiers = rules.upper_bonus.tiers if rules.upper_bonus else ()
    most = sum(scoring.amounts[n][-1] for n, box in enumerate(rules.boxes) if box.is_upper)
    for key, total, removal in (
        ("upper_bonus.threshold", rules.upper_bonus and rules.upper_bonus.threshold, "upper_bonus"),
        (
            "The last threshold of upper_bonus.tiers",
            tiers and tiers[-1].threshold,
            "upper_bonus.tiers",
        ),
        ("lower_opens_at", rules.lower_opens_at, "lower_opens_at"),
    ):
        if total and total > most:
            raise InputError(
                f"{key} is {total}, but the upper boxes make at most {most}. "
                f"Lower it, or set {removal} = false."
            )


def check_size(rules: Rules, space: StateSpace) -> None:
    if space.cards > MAX_STATES:
        raise InputError(
            f"These {len(rules.boxes)} boxes make {space.cards:,} states; the limit is "
            f"{MAX_STATES:,}. Remove some boxes: each one doubles the count."
        )
    if space.size > MAX_VALUES and (space.size >= 2**31 or space.ahead().size > MAX_VALUES):
        raise InputError(
            f"With their spare rolls, these {len(rules.boxes)} boxes make over {MAX_VALUES:,} "
            "states, which is the limit. Remove some boxes, or set spare_rolls.most."
        )
