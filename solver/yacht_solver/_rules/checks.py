"""Refusing settings that are each valid, but together make no playable game."""

from typing import TYPE_CHECKING

from yacht_solver._errors import InputError, listed, quoted, suggestion
from yacht_solver._rules.names import fold
from yacht_solver._rules.parts import MAX_BOXES, MAX_STATES, MAX_UPPER_BOXES
from yacht_solver._rules.schema import PATTERNS, Settings

if TYPE_CHECKING:
    from yacht_solver._rules.rules import Rules


def check_settings(settings: Settings) -> None:
    """What can be seen without scoring a roll."""
    boxes = settings.get("boxes", {})
    if not boxes:
        raise InputError('boxes is empty. Add a box, or start from extends = "yahtzee".')
    upper = sum("face" in box for box in boxes.values())
    for count, limit, kind in ((len(boxes), MAX_BOXES, ""), (upper, MAX_UPPER_BOXES, "upper ")):
        if count > limit:
            raise InputError(f"boxes has {count} {kind}boxes; the limit is {limit}. Remove some.")
    seen: dict[str, str] = {}
    for name, box in boxes.items():
        _check_box(name, box, settings["dice"])
        if (twin := seen.setdefault(fold(name), name)) != name:
            raise InputError(f"boxes.{name} reads the same as boxes.{twin}. Use one spelling.")

    if "lower_opens_at" in settings and settings["order"] != "upper-first":
        raise InputError('lower_opens_at needs order = "upper-first". Set that, or remove it.')
    for key in ("threshold", "points"):
        if "upper_bonus" in settings and key not in settings["upper_bonus"]:
            raise InputError(f"upper_bonus.{key} is missing. Give both threshold and points.")


def _check_box(name: str, box: Settings, dice: int) -> None:
    patterns = [key for key in PATTERNS if key in box]
    needs = sum(box.get("groups", ())) + box.get("run", 0) + len(box.get("faces", ()))
    if not any(map(str.isalpha, name)):
        fault = "has no letter in its name, so it would read as dice or points. Rename it"
    elif len(patterns) > 1:
        fault = f"has {listed(patterns)}, but a box has at most one pattern. Keep one"
    elif "face" in box and box.get("points", "matched") != "matched":
        fault = "has face, so it pays the sum of that face. Remove its points"
    elif "face" not in box and "points" not in box:
        fault = 'has no points. Give it points = a number, "sum" or "matched"'
    elif box.get("points") == "matched" and not patterns:
        fault = 'pays "matched" but has no pattern to match. Add one, or use points = "sum"'
    elif box.get("same_face") and "groups" not in box:
        fault = "has same_face, which only applies to groups. Remove it"
    elif needs > dice:
        fault = (
            f"needs {needs} dice, so no roll of {dice} can fit it. "
            f"Change its {patterns[0]}, or remove it with boxes.{name} = false"
        )
    else:
        return
    raise InputError(f"boxes.{name} {fault}.")


def check_yahtzee_box(rules: "Rules") -> None:
    if rules.extra_yahtzee is None:
        return
    names = [box.name for box in rules.boxes]
    name = rules.extra_yahtzee.box
    if name not in names:
        raise InputError(
            f"extra_yahtzee.box is {quoted(name)}, but there is no such box."
            f"{suggestion(name, names)} Name a box, or set extra_yahtzee = false."
        )
    number, scoring = names.index(name), rules._scoring
    if rules.boxes[number].is_upper or not scoring.fits[scoring.alike_hands, number].any():
        raise InputError(
            f"extra_yahtzee.box is {quoted(name)}, which is not a lower box that a Yahtzee fits. "
            "Name the box for all dice alike."
        )


def check_totals(rules: "Rules") -> None:
    most = sum(rules._scoring.amounts[n][-1] for n, box in enumerate(rules.boxes) if box.is_upper)
    for key, total, removal in (
        ("upper_bonus.threshold", rules.upper_bonus and rules.upper_bonus.threshold, "upper_bonus"),
        ("lower_opens_at", rules.lower_opens_at, "lower_opens_at"),
    ):
        if total and total > most:
            raise InputError(
                f"{key} is {total}, but the upper boxes make at most {most}. "
                f"Lower it, or set {removal} = false."
            )


def check_size(rules: "Rules") -> None:
    states = len(rules._upper) * rules._lower.size
    if states > MAX_STATES:
        raise InputError(
            f"These {len(rules.boxes)} boxes make {states:,} states; the limit is {MAX_STATES:,}. "
            "Remove some boxes: each one doubles the count."
        )
