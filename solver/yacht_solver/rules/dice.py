"""Dice as people type them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

from yacht_solver.errors import InputError, listed, quoted, whole_number
from yacht_solver.language import plural, said

Dice = tuple[int, ...]
DiceLike = str | int | Iterable[int]

FACES = range(1, 7)

_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
_PUNCTUATION = str.maketrans("", "", ",;-–—−+/|.()[]{}<>'\"")


def split_dice(line: str, count: int, kept: int = 0) -> tuple[str, str]:
    words, taken, dice = line.split(), 0, 0
    for word in words:
        starts_the_rest = dice >= count and any(map(str.isalnum, word))
        if starts_the_rest or any(map(str.isalpha, word)):
            break
        dice += sum(map(str.isdigit, word.translate(_PIPS)))
        taken += 1
    if kept and dice < count:
        return split_dice(line, count - kept)
    return " ".join(words[:taken]), " ".join(words[taken:])


def parse_dice(given: DiceLike, count: int) -> Dice:
    dice = _faces(given)
    if len(dice) != count:
        raise InputError(
            "{given} is {found}, but these rules use {count}. Give every die, like {example}.",
            given=_as_given(given),
            found=plural("{count} die", "{count} dice", len(dice)),
            count=count,
            example="441263"[:count],
        )
    return dice


def parse_reroll(given: DiceLike, kept: Dice, count: int) -> Dice:
    """Read the hand after a roll, from all its dice or from just the new ones."""
    if not kept:
        return parse_dice(given, count)
    dice = _faces(given)
    if len(dice) == count - len(kept):
        return tuple(sorted(kept + dice))
    if len(dice) != count or not _holds(dice, kept):
        raise InputError(
            "{given} can't follow keeping {kept}. Give the kept dice and the {count} rerolled.",
            given=_as_given(given),
            kept=spaced(kept),
            count=count - len(kept),
        )
    return dice


def parse_keep(given: DiceLike, dice: Dice) -> Dice:
    """Read a keep, which is some of `dice` but not all."""
    keep = faces_in(given)
    if not _holds(dice, keep):
        raise InputError(
            "Can't keep {given} from {dice}. Keep only dice that were rolled.",
            given=_as_given(given),
            dice=spaced(dice),
        )
    if len(keep) == len(dice):
        raise InputError(
            "Keeping all of {given} leaves nothing to roll. Fill a box.", given=_as_given(given)
        )
    return keep


def faces_in(given: DiceLike) -> Dice:
    """Read any number of dice, or a word for none."""
    return () if names_no_dice(given) else _faces(given)


def _as_given(given: DiceLike) -> str:
    """A move holds typed dice as a tuple, which is shown as it would be typed."""
    return quoted(packed(given) if isinstance(given, tuple) else given)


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
    if type(given) is tuple and all(type(face) is int and 0 < face < 7 for face in given):
        return tuple(sorted(given))  # As dice are that were read before.
    if isinstance(given, Mapping) or not isinstance(given, Iterable | Real):
        raise InputError("{given} is not dice. List each die, like [6, 6, 6].", given=quoted(given))
    if not isinstance(given, str) and isinstance(given, Iterable):
        return tuple(sorted([whole_number(face, "A die", 1, 6) for face in given]))
    text = unicodedata.normalize("NFKC", str(given)).translate(_PIPS).translate(_PUNCTUATION)
    digits = "".join(text.replace("\ufe0f", "").split())
    for digit in digits:
        if digit not in "123456":
            found = said("a {face}", face=digit) if digit.isdigit() else repr(digit)
            raise InputError(
                "The dice {given} hold {found}. Faces run from 1 to 6.",
                given=quoted(given),
                found=found,
            )
    return tuple(sorted(map(int, digits)))


def colors_text(colors: Sequence[Dice]) -> str:
    return said("The faces of each colour: {faces}.", faces="; ".join(map(listed, colors)))
