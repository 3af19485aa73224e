"""What a label on a sheet means, in English, German or Swedish, and what a cell holds."""

import re
from contextlib import suppress
from enum import Enum, auto

from yacht_solver._errors import InputError
from yacht_solver._model.rules import Rules, model_of
from yacht_solver._play.entries import SCRATCHED
from yacht_solver._rules.names import GAME_NAMES, fold, names_yahtzee_bonus


class Kind(Enum):
    YAHTZEE_BONUS = auto()
    UPPER_BONUS = auto()
    GRAND_TOTAL = auto()
    TOTAL = auto()  # Of a section or of everything; a section's heading is one with no numbers.
    ABOUT = auto()  # Names, dates, places and the like.


Meaning = int | Kind | None  # A box's number, another kind of line, or unknown.

# These match whole words, folded.
_GRAND = re.compile("grand(total)?|final|endsumme|endergebnis|slutsumma|totalsumma")
_TOTAL = re.compile(
    r"(sub)?totals?|totalt|sum|\w*summ[ea]|gesamt\w*|(total|slut)poang|ergebnis|resultat|result"
    "|upper|lower|top|bottom|section|(ob|unt)ere?[rn]?|oben|unten|ovre|nedre|undre"
)
_POINTS = re.compile("score|points|punkte|poang")
_ABOUT = re.compile(
    "names?|players?|spieler|spelare|namn|date|datum|game|spiel|spel|round|runde|omgang"
    "|rank|place|platz|plats|placering|box(es)?|category|kategori[e]?|feld"
)


def meaning(label: str, rules: Rules) -> Meaning:
    """What a label means, if it is clear wherever on the sheet it stands."""
    if (box := model_of(rules).names.exactly(label)) is not None:
        return box
    if names_yahtzee_bonus(label):
        return Kind.YAHTZEE_BONUS
    bare = re.sub(r"\([^()]*\)|\[[^][]*]|^\d+[.)] |^[Nn]ur ", " ", label[:200])
    words = [word for word in map(fold, re.split(r"[\s_/:=,;.+–—-]+", bare)) if word]
    heads = ["".join(words[:count]) for count in range(min(len(words), 6), 0, -1)]
    if any(map(names_yahtzee_bonus, heads)) or (
        words[:1] == ["bonus"] and set(words[1:4]) & set(GAME_NAMES)
    ):
        return Kind.YAHTZEE_BONUS
    if len(words) == 2 and words[0] in GAME_NAMES and _TOTAL.fullmatch(words[1]):
        return Kind.TOTAL
    for head in heads:  # What follows a box's name is a hint.
        if (len(head) > 1 or len(words) == 1) and (
            box := model_of(rules).names.exactly(head)
        ) is not None:
            return box
    return _summary(words)


def _summary(words: list[str]) -> Kind | None:
    bonus = next((n for n, word in enumerate(words) if "bonus" in word), None)
    sums = [n for n, word in enumerate(words) if re.search("total|sum|gesamt", word)]
    if bonus is not None and all(bonus < n for n in sums):
        return Kind.UPPER_BONUS
    if any(map(_GRAND.fullmatch, words)):
        return Kind.GRAND_TOTAL
    if any(map(_TOTAL.fullmatch, words)) or _POINTS.fullmatch("".join(words)):
        return Kind.TOTAL
    return Kind.ABOUT if words and _ABOUT.fullmatch(words[0]) else None


def loose_meaning(label: str, rules: Rules) -> Meaning:
    """The same for a cell that is known to be a label, where a prefix or a bare face will do."""
    if (found := meaning(label, rules)) is not None:
        return found
    for number, box in enumerate(rules.boxes):
        if box.face and label in (str(box.face), "⚀⚁⚂⚃⚄⚅"[box.face - 1]):
            return number
    with suppress(InputError):
        return model_of(rules).names.find(label) if any(map(str.isalpha, label)) else None
    return None


def is_game_name(label: str) -> bool:
    """Whether a label could be the sheet's title as well as a box."""
    return fold(label).startswith(GAME_NAMES)


def score_in(cell: str) -> int | None:
    """The whole number in a cell, with 0 for a scratch."""
    if cell in SCRATCHED:
        return 0
    if re.fullmatch(r"\d(\.\d+)?E\+0\d", cell) and float(cell).is_integer():
        return int(float(cell))
    number = re.fullmatch(r"""(?:'|="|\+)?(\d{1,7})(?:[.,]0{1,2}|[.,]0{4,}|\.)?"?""", cell)
    return int(number[1]) if number else None


def is_number(cell: str) -> bool:
    return score_in(cell) is not None or re.fullmatch(r"[-−]?\d+([.,]\d+)?", cell) is not None
