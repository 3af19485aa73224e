"""Refusing settings that are each valid, but together make no playable game."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING

from yacht_solver.errors import InputError, Message, Name, listed, quoted, suggestion
from yacht_solver.rules.names import fold
from yacht_solver.rules.parts import (
    AT,
    MAX_BOXES,
    MAX_COLUMNS,
    MAX_POINTS,
    MAX_SPARE,
    MAX_UPPER_BOXES,
)
from yacht_solver.rules.schema import LOWER_ONLY, PATTERNS, Settings
from yacht_solver.rules.scoring import Scoring

if TYPE_CHECKING:
    from yacht_solver.rules.rules import Rules


def check_settings(settings: Settings) -> None:
    boxes = settings.get("boxes", {})
    if not boxes:
        raise InputError('boxes is empty. Add a box, or start from extends = "yahtzee".')
    upper = sum("face" in box for box in boxes.values())
    for count, limit, kind in ((len(boxes), MAX_BOXES, ""), (upper, MAX_UPPER_BOXES, "upper ")):
        if count > limit:
            raise InputError(f"boxes has {count} {kind}boxes; the limit is {limit}. Remove some.")
    counted = settings.get("counted") or settings["dice"]
    if counted > settings["dice"]:
        raise InputError(
            "{key} is {counted}, but there are only {dice} dice. Lower it, or set counted = false.",
            key=Name("counted"),
            counted=counted,
            dice=settings["dice"],
        )
    seen: dict[str, str] = {}
    for name, box in boxes.items():
        _check_box(name, box, counted)
        _check_served(name, box.get("served", 0), settings)
        if (twin := seen.setdefault(fold(name), name)) != name:
            raise InputError(f"boxes.{name} reads the same as boxes.{twin}. Use one spelling.")

    if "lower_opens_at" in settings and settings["order"] != "upper-first":
        raise InputError(
            '{key} needs order = "upper-first". Set that, or remove it.', key=Name("lower_opens_at")
        )
    if "upper_bonus" in settings:
        _check_bonus(settings["upper_bonus"])
    _check_colors(boxes, settings.get("colors", ()))
    spare = settings.get("spare_rolls", {})
    if spare.get("start", 0) > spare.get("most", MAX_SPARE):
        raise InputError(
            "{start} is more than {most}. Lower it, or raise most.",
            start=Name("spare_rolls.start"),
            most=Name("spare_rolls.most"),
        )
    _check_needs(boxes, settings.get("extra_yahtzee"))
    if "difference" in settings:
        _check_difference(settings["difference"], boxes, settings.get("extra_yahtzee"))
    _check_columns(settings)


def check_most_points(settings: Settings) -> None:
    """Releases up to 0.4.0 let some boxes past this limit, so a stored game is not held to it."""
    for name, box in settings["boxes"].items():
        points, served = box.get("points"), box.get("served", 0)
        most = points if isinstance(points, int) else 6 * settings["dice"]
        extras = box.get("plus", 0) + (served if isinstance(served, int) else max(served))
        if most * box.get("times", 1) + extras > MAX_POINTS:
            keys = listed(key for key in ("points", "times", "plus", "served") if box.get(key))
            fault = f"has {keys} that make over {MAX_POINTS}, the limit. Lower one"
            raise InputError("{box} {fault}.", box=Name(f"boxes.{name}"), fault=fault)


def _check_served(name: str, served: int | Sequence[int], settings: Settings) -> None:
    if isinstance(served, int) or len(served) == 1:
        return
    if len(served) > settings["rolls"]:
        fault = f"is for {len(served)} rolls, but a turn has {settings['rolls']}. Shorten it"
    elif any(later > earlier for earlier, later in pairwise(served)):
        fault = "pays more for a later roll than for an earlier one. Put the first roll's first"
    elif settings.get("spare_rolls"):
        fault = "goes by the roll, which can't go with spare_rolls. Give one number, for the first"
    else:
        return
    raise InputError("{key} {fault}.", key=Name(f"boxes.{name}.served"), fault=fault)


def _check_difference(difference: Settings, boxes: Settings, extra: Settings | None) -> None:
    for key in ("plus", "minus"):
        if key not in difference:
            raise InputError(f"difference.{key} is missing. Name the boxes for plus and for minus.")
    arming = {extra and extra.get("box", "yahtzee"), *(box.get("needs") for box in boxes.values())}
    for key, name in difference.items():
        box = boxes.get(name, {})
        has_conditions = any(map(box.get, (*PATTERNS, "total", "same_color", "needs", "served")))
        if name not in boxes:
            fault = f"there is no such box.{suggestion(name, boxes) or ' Name a box.'}"
        elif list(difference.values()).count(name) > 1:
            fault = "another key of the difference is too. Name a different box for each."
        elif key != "times" and (has_conditions or box.get("points") != "sum"):
            fault = 'it must take any roll. Name a box with points = "sum" and no pattern.'
        elif key != "times" and name in arming:
            fault = "that is the extra_yahtzee box, or one that another needs. Name another."
        else:
            continue
        raise InputError(f"difference.{key} is {quoted(name)}, but {fault}")


def _check_bonus(bonus: Settings) -> None:
    tiers = [bonus, *bonus.get("tiers", ())]
    for tier, key in product(tiers, ("threshold", "points")):
        if key not in tier:
            place = (
                f"upper_bonus.{key}" if tier is bonus else f"In upper_bonus.tiers, a tier's {key}"
            )
            raise InputError("{key} is missing. Give both threshold and points.", key=Name(place))
    for lower, higher in pairwise(tiers):
        if higher["threshold"] <= lower["threshold"]:
            raise InputError(
                "{tiers} is out of order: {higher} follows {lower}. "
                "Give rising thresholds, all above {first}.",
                tiers=Name("upper_bonus.tiers"),
                higher=higher["threshold"],
                lower=lower["threshold"],
                first=Name("upper_bonus.threshold"),
            )
        if higher["points"] < lower["points"]:
            raise InputError(
                "{tiers} pays {points} at {threshold}, less than the {before} before it. "
                "Give each tier's whole bonus, not what it adds.",
                tiers=Name("upper_bonus.tiers"),
                points=higher["points"],
                threshold=higher["threshold"],
                before=lower["points"],
            )


def _check_colors(boxes: Settings, colors: Sequence[Sequence[int]]) -> None:
    faces = [face for color in colors for face in color]
    if twice := [face for face in faces if faces.count(face) > 1]:
        raise InputError(f"colors has {twice[0]} twice. Give each face one colour.")
    for name, box in boxes.items():
        if box.get("same_color") and not colors:
            raise InputError(
                f"boxes.{name} has same_color, but the dice have no colors. Above the first "
                "[section], add a line like colors = [[1, 6], [2, 5], [3, 4]]."
            )


def _check_needs(boxes: Settings, extra: Settings | None) -> None:
    """A state remembers of only one box whether it holds points."""
    the_one = extra and extra.get("box", "yahtzee")
    for name, box in boxes.items():
        if (needed := box.get("needs")) is None:
            continue
        if needed not in boxes:
            fault = f"there is no such box.{suggestion(needed, boxes) or ' Name a lower box.'}"
        elif needed == name or "face" in boxes[needed]:
            fault = "it must be another box, and a lower one. Name one."
        elif the_one and needed != the_one:
            fault = (
                f"only one box can be needed, or be the extra_yahtzee box, and {the_one} is. "
                "Name that one, or remove this."
            )
        else:
            the_one = needed
            continue
        key = f"boxes.{name}.needs"
        raise InputError(f"{key} is {quoted(needed)}, but {fault}")


def _check_box(name: str, box: Settings, dice: int) -> None:
    patterns = [key for key in PATTERNS if key in box]
    faces = box.get("faces", ())
    face_sets = [each for each in faces if isinstance(each, tuple)]
    needs = sum(box.get("groups", ())) + box.get("run", 0) + max(map(len, face_sets or [faces]))
    lower_keys = [key for key in LOWER_ONLY if box.get(key)]
    if not any(map(str.isalpha, name)):
        fault = "has no letter in its name, so it would read as dice or points. Rename it"
    elif len(patterns) > 1:
        fault = f"has {listed(patterns)}, but a box has at most one pattern. Keep one"
    elif "face" in box and box.get("points", "matched") != "matched":
        fault = "has face, so it pays the sum of that face. Remove its points"
    elif "face" in box and lower_keys:
        fault = f"is an upper box, and {lower_keys[0]} is only for lower ones. Remove it"
    elif 0 < len(face_sets) < len(faces):
        fault = "has faces that mix numbers and lists. Put each alternative in a list of its own"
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
    raise InputError("{box} {fault}.", box=Name(f"boxes.{name}"), fault=fault)


def check_yahtzee_box(rules: "Rules", scoring: Scoring) -> None:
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


def check_reachable(rules: "Rules", scoring: Scoring) -> None:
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


def _check_columns(settings: Settings) -> None:
    columns, boxes = settings.get("columns", {}), settings["boxes"]
    if len(columns) > MAX_COLUMNS:
        raise InputError(
            f"columns has {len(columns)} columns; the limit is {MAX_COLUMNS}. Remove some."
        )
    is_plain = len(columns) < 2 and not any(
        each.get("announce") or each.get("thrown") for each in columns.values()
    )
    if settings.get("spare_rolls") and not is_plain:
        raise InputError(
            "{columns} can't go with {spare_rolls}. Keep one or the other.",
            columns=Name("columns"),
            spare_rolls=Name("spare_rolls"),
        )
    if len(columns) > 1 and (name := next((name for name in boxes if AT in name), None)):
        raise InputError(f"boxes.{name} has an {AT} in its name, as only a cell may. Rename it.")
    seen: dict[str, str] = {}
    for name, column in columns.items():
        if not fold(name) or re.search(f"[{AT},;:=]", name):
            raise InputError(
                f"columns.{name} can't be typed in a cell. Give it a name of letters or digits, "
                f"with none of {AT} , ; : =."
            )
        if (twin := seen.setdefault(fold(name), name)) != name:
            raise InputError(f"columns.{name} reads the same as columns.{twin}. Use one spelling.")
        if isinstance(column.get("order"), tuple):
            _check_lists(f"columns.{name}.order", column["order"], boxes)


def _check_lists(key: str, lists: Sequence[Sequence[str]], boxes: Settings) -> None:
    times = Counter(name for each in lists for name in each)
    for name in [*times, *boxes]:
        if name not in boxes:
            fault = f"names {quoted(name)}, but there is no such box.{suggestion(name, boxes)}"
        elif times[name] != 1:
            fault = f"names {name} twice." if times[name] else f"leaves out {name}."
        else:
            continue
        raise InputError(f"{key} {fault} Its lists must name every box once.")
