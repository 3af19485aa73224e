"""Rules that real games have and that can't be expressed, so that no near miss is offered."""

import re

from yacht_solver._errors import InputError, quoted

_COLUMNS = "several columns, as in Triple Yahtzee and Yamb,"
_SUBTRACTED = "boxes that are subtracted, or cost points,"
_TIERS = "bonuses in several tiers"
_OTHER_DICE = "dice with other than six faces"

# Words in an unknown key that show what it asks for.
_ASKED_FOR = {
    r"column|multipl|^cards$|^triple|^double$|^factor|^times$|^announce": _COLUMNS,
    r"subtract|minus|negativ|penalt|difference|deduct|^sign$": _SUBTRACTED,
    r"tier|bonuses|thresholds|^levels?$|^steps?$|bonus_?\d|second_bonus|per_point": _TIERS,
    r"sides|sided|^d\d+$|^die$|(die|dice|num|n)_faces|faces_per|dice_type|die_type": _OTHER_DICE,
}


def refuse_if_beyond(path: str, key: str, value: object, is_known: bool) -> None:
    what = _by_value(path, key, value) if is_known else _by_name(path, str(key).lower())
    if what:
        raise InputError(
            f"{path}{key} can't be {quoted(value)}: {what} can't be expressed in these rules. "
            "Leave that out, or solve the nearest game without it."
        )


def _by_name(path: str, key: str) -> str | None:
    if key == "faces" and not path:
        return _OTHER_DICE
    return next((what for words, what in _ASKED_FOR.items() if re.search(words, key)), None)


def _by_value(path: str, key: str, value: object) -> str | None:
    is_list = isinstance(value, list | tuple)
    items = value if isinstance(value, list | tuple) else [value]
    numbers = [each for each in items if isinstance(each, int)]
    if is_list and "upper_bonus" in (key, path.removesuffix(".")):
        return _TIERS
    if key in ("points", "plus", "served") and path.startswith("boxes."):
        is_difference = isinstance(value, str) and re.search("-|minus|subtract", value)
        return _SUBTRACTED if is_difference or min(numbers, default=0) < 0 else None
    if key in ("face", "faces", "wild") and max(numbers, default=0) > 6:
        return _OTHER_DICE
    return _OTHER_DICE if key == "dice" and re.fullmatch(r"\d*d\d+", str(value)[:20]) else None
