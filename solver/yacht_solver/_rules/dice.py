"""Dice as people type them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from yacht_solver._errors import InputError, listed, quoted, whole_number

Dice = tuple[int, ...]
DiceLike = str | int | Iterable[int]

FACES = range(1, 7)

_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
_PUNCTUATION = str.maketrans("", "", ",;-–—−+/|.()[]{}<>'\"")


def parse_dice(given: DiceLike, count: int) -> Dice:
    dice = _faces(given)
    if len(dice) != count:
        raise InputError(
            f"{quoted(given)} is {len(dice)} {'die' if len(dice) == 1 else 'dice'}, but these "
            f"rules use {count}. Give every die, like {'441263'[:count]}."
        )
    return dice


def parse_reroll(given: DiceLike, kept: Dice, count: int) -> Dice:
    """The hand after a roll, from all its dice or from just the new ones."""
    if not kept:
        return parse_dice(given, count)
    dice = _faces(given)
    if len(dice) == count - len(kept):
        return tuple(sorted(kept + dice))
    if len(dice) != count or not _holds(dice, kept):
        raise InputError(
            f"{quoted(given if isinstance(given, str) else packed(dice))} can't follow keeping "
            f"{spaced(kept)}. Give the kept dice and the {count - len(kept)} rerolled."
        )
    return dice


def parse_keep(given: DiceLike, dice: Dice) -> Dice:
    """Some of `dice`, but not all."""
    keep = () if names_no_dice(given) else _faces(given)
    if not _holds(dice, keep):
        raise InputError(
            f"Can't keep {quoted(given)} from {spaced(dice)}. Keep only dice that were rolled."
        )
    if len(keep) == len(dice):
        raise InputError(f"Keeping all of {quoted(given)} leaves nothing to roll. Fill a box.")
    return keep


def names_no_dice(given: DiceLike) -> bool:
    return isinstance(given, str) and given.strip().casefold() in ("none", "nothing")


def spaced(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def packed(dice: Iterable[int]) -> str:
    return "".join(map(str, dice))


def _holds(dice: Dice, part: Dice) -> bool:
    return all(part.count(face) <= dice.count(face) for face in part)


def _faces(given: DiceLike) -> Dice:
    if isinstance(given, str) and not given.strip("123456"):  # As nearly all dice are written.
        return tuple(sorted(map(int, given)))
    if isinstance(given, Mapping):
        raise InputError(f"{quoted(given)} is not dice. List each die, like [6, 6, 6].")
    if not isinstance(given, str) and isinstance(given, Iterable):
        return tuple(sorted([whole_number(face, "A die", 1, 6) for face in given]))
    text = unicodedata.normalize("NFKC", str(given)).translate(_PIPS).translate(_PUNCTUATION)
    digits = "".join(text.replace("\ufe0f", "").split())
    for digit in digits:
        if digit not in "123456":
            found = f"a {digit}" if digit.isdigit() else repr(digit)
            raise InputError(f"The dice {quoted(given)} hold {found}. Faces run from 1 to 6.")
    return tuple(sorted(map(int, digits)))


def colors_text(colors: Sequence[Dice]) -> str:
    return f"The faces of each colour: {'; '.join(listed(map(str, color)) for color in colors)}."
