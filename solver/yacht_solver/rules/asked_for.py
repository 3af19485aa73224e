"""Recognising what a rule file asks for in words of its own, to say how to write it, if at all."""

import re

from yacht_solver.errors import InputError, quoted

TIERS_EXAMPLE = "[{ threshold = 71, points = 55 }]"


def _beyond(what: str) -> str:
    return (
        f"{what} can't be expressed in these rules. "
        "Leave that out, or solve the nearest game without it."
    )


# What real games have, and people try to write. No near miss is offered for these.
_COLUMNS = (
    "several columns have a key of their own. "
    "Write columns = 3, or a table for each, like columns.called = { announce = true }."
)
_SUBTRACTED = (
    "one box can be taken from another, and no box costs points in any other way. "
    'Write difference = { plus = "maximum", minus = "minimum" }, with two boxes that pay the sum.'
)
_OTHER_DICE = _beyond("dice with other than six faces")
_MULTIPLIED = "a lower box's points are multiplied by its key times. Write boxes.NAME.times = 2."
_IN_TIERS = f"higher bonuses are a list of their own. Write upper_bonus.tiers = {TIERS_EXAMPLE}."

# Words in an unknown key that show what it asks for.
_ASKED_FOR = {
    r"column|^cards$|^triple|^announce": _COLUMNS,
    r"multipl|^double|^factor|^times$": _MULTIPLIED,
    r"subtract|minus|negativ|penalt|difference|deduct|^sign$": _SUBTRACTED,
    r"tier|bonuses|thresholds|^levels?$|^steps?$|bonus_?\d|second_bonus|per_point": _IN_TIERS,
    r"sides|sided|^d\d+$|^die$|(die|dice|num|n)_faces|faces_per|dice_type|die_type": _OTHER_DICE,
}


def refuse_other_wording(path: str, key: str, value: object, is_known: bool) -> None:
    if why := _by_value(path, key, value) if is_known else _by_name(path, str(key).lower()):
        raise InputError(f"{path}{key} can't be {quoted(value)}: {why}") from None


def _by_name(path: str, key: str) -> str | None:
    if path.startswith(("columns.", "difference.")):
        return None
    if key == "faces" and not path:
        return _OTHER_DICE
    if key == "triple" and path.startswith("boxes."):
        return _MULTIPLIED
    return next((what for words, what in _ASKED_FOR.items() if re.search(words, key)), None)


def _by_value(path: str, key: str, value: object) -> str | None:
    is_list = isinstance(value, list | tuple)
    items = value if isinstance(value, list | tuple) else [value]
    numbers = [each for each in items if isinstance(each, int)]
    if is_list and "upper_bonus" in (key, path.removesuffix(".")) and key != "tiers":
        return _IN_TIERS
    if key in ("points", "plus", "served", "times") and path.startswith("boxes."):
        is_difference = isinstance(value, str) and re.search("-|minus|subtract", value)
        return _SUBTRACTED if is_difference or min(numbers, default=0) < 0 else None
    if key in ("face", "faces", "wild") and max(numbers, default=0) > 6:
        return _OTHER_DICE
    return _OTHER_DICE if key == "dice" and re.fullmatch(r"\d*d\d+", str(value)[:20]) else None
