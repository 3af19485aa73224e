"""Refusing rules whose faults show only once boxes are scored, and solves that are too big."""

from typing import NoReturn

from yacht_solver.errors import InputError, quoted, suggestion
from yacht_solver.language import local_title, said, to_say
from yacht_solver.messages import Message, Name
from yacht_solver.rules.parts import MAX_STATES, MAX_VALUES
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.scoring import Scoring
from yacht_solver.rules.states import StateSpace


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
                "{box} can't be made: no roll of {dice} dice fits it with that total. "
                "Change the total, with the least first in a range.",
                box=Name(f"boxes.{box.name}"),
                dice=rules.dice,
            )
        if box.same_color and not fits.any():
            raise InputError(
                "{box} can't be made: no dice of one colour fit its pattern. "
                "Change the pattern or the colors, or remove same_color.",
                box=Name(f"boxes.{box.name}"),
            )
    tiers = rules.upper_bonus.tiers if rules.upper_bonus else ()
    most = sum(scoring.amounts[n][-1] for n, box in enumerate(rules.boxes) if box.is_upper)
    tiers_key = Name("upper_bonus.tiers")
    for key, total, removal in (
        (
            Name("upper_bonus.threshold"),
            rules.upper_bonus and rules.upper_bonus.threshold,
            "upper_bonus",
        ),
        (
            Message("The last threshold of {key}", key=tiers_key),
            tiers and tiers[-1].threshold,
            tiers_key,
        ),
        (Name("lower_opens_at"), rules.lower_opens_at, "lower_opens_at"),
    ):
        if total and total > most:
            raise InputError(
                "{key} is {total}, but the upper boxes make at most {most}. Lower it, or {remove}.",
                key=key,
                total=total,
                most=most,
                remove=Name(f"set {removal} = false"),
            )


def _refuse(words: str, title: str, **arguments: object) -> NoReturn:
    works = said("Scoring, playing, advice for the average, reviews and simulate all work.")
    raise InputError(f"{said(words, title=local_title(title), **arguments)} {works}")


def check_has_table(title: str, why_not: str | None) -> None:
    if why_not:
        _refuse(
            to_say("{title} has {what}, and so no table, which this needs."),
            title,
            what=said(why_not),
        )


def check_no_difference(title: str, has_difference: bool) -> None:
    """For all that counts on points never being taken away."""
    if has_difference:
        _refuse(to_say("{title} has a difference, which this can't go with."), title)


def check_size(title: str, boxes: int, space: StateSpace) -> None:
    if space.cards > MAX_STATES:
        raise InputError(
            f"{title} is too big to solve: its {boxes} boxes make {space.cards:,} states; the "
            f"limit is {MAX_STATES:,}. Remove some boxes: each one doubles the count."
        )
    if space.size > MAX_VALUES and (space.size >= 2**31 or space.ahead().size > MAX_VALUES):
        raise InputError(
            f"{title} is too big to solve: with their spare rolls, its {boxes} boxes make over "
            f"{MAX_VALUES:,} states, which is the limit. Remove some boxes, or set "
            "spare_rolls.most."
        )
