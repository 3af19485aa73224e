"""What a label or a heading on a sheet means. `rules/words.py` has the words."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache

from yacht_solver.rules import words
from yacht_solver.rules.column_names import weight_written
from yacht_solver.rules.names import fold, game_names, names_yahtzee_bonus, spellings_in
from yacht_solver.rules.parts import Box
from yacht_solver.rules.rules import Rules


class Kind(Enum):
    """The values are keys of `words.HEADINGS`. Where a label has several, the first counts."""

    YAHTZEE_BONUS = "extra"
    BONUS = "bonus"
    GRAND_TOTAL = "grand_total"
    TOTAL = "total"
    RESULT = "result"  # A total; or, with a small number, a place or a win.
    SECTION = "section"  # A heading; or, with numbers, that section's total.
    NOTE = "note"
    ABOUT = "about"  # Dates, teams, places and the like.
    PLAYER = "player"
    GAME = "game"
    BOX = "box"
    NUMBER = "number"
    POINTS = "points"


Meaning = int | Kind | None  # A box's number, another kind of line, or unknown.
Doubt = frozenset[int]  # The boxes that a label could be.

SUMS = (Kind.BONUS, Kind.GRAND_TOTAL, Kind.TOTAL, Kind.RESULT, Kind.SECTION, Kind.POINTS)

_ASIDES = re.compile(r"\([^()]*\)|\[[^][]*]|^\d+[.)] |^[Nn]ur ")
_WORD_BREAK = re.compile(r"[\s_/:=,;.+#–—-]+|(?<=[a-z])(?=[A-Z0-9])")
_MOST_WORDS = 8
_FACES = (*words.NUMBERS, "⚀, ⚁, ⚂, ⚃, ⚄, ⚅", "1, 2, 3, 4, 5, 6")


class Labels:
    """It reads labels for one rule set, each just once. `given` has the user's own word on some."""

    def __init__(self, rules: Rules, given: Mapping[str, str | None]) -> None:
        self._boxes, self._names = rules.boxes, (names := rules.model.names)
        self._terms: set[int | None] = set()
        if rule := rules.difference:
            self._terms = {names.find(rule.plus), names.find(rule.minus)}
            given = {"+": rule.plus, **dict.fromkeys("-–−", rule.minus), **given}
        self._given = {label: names.find(box) if box else Kind.NOTE for label, box in given.items()}
        self.meaning = cache(self._meaning)
        self.whole_name = cache(names.exactly)

    def _meaning(self, label: str) -> Meaning:
        """Find what a label means, if that is clear wherever on the sheet it stands."""
        if label in self._given:
            return self._given[label]
        if not any(map(str.isalpha, label)):
            return kind_of(label)
        if (box := self.whole_name(label[:400])) is not None:
            return box
        parts = _words_of(label)
        if self._terms and self._is_the_difference(label):
            return Kind.TOTAL
        heads = ["".join(parts[:count]) for count in range(len(parts), 0, -1)]
        kinds = [_kinds().get(word) for word in parts]
        has_game_name = not game_names().isdisjoint(parts[:4])
        if any(map(names_yahtzee_bonus, heads)) or (kinds[:1] == [Kind.BONUS] and has_game_name):
            return Kind.YAHTZEE_BONUS
        if has_game_name and kinds[1:] in ([Kind.TOTAL], [Kind.GRAND_TOTAL], [Kind.RESULT]):
            return Kind.TOTAL
        for count, head in zip(range(len(parts), 0, -1), heads, strict=True):
            # What follows a box's name is a hint. But "Two pairs" is not Twos, nor "3 lika" Threes.
            is_a_count = len(head) == 1 or head in _numbered(words.ONLY_ALONE)
            is_part_of_a_name = count == 1 and len(parts) > 1 and is_a_count
            if not is_part_of_a_name and (box := self._names.exactly(head)) is not None:
                return box
        return kind_of(label)

    def loose_meaning(self, label: str) -> Meaning:
        """Read a cell that is known to be a label, where a word's start or a bare face will do."""
        if (found := self.meaning(label)) is not None:
            return found
        face = _numbered(_FACES).get(fold(label) if label.isalpha() else label)
        for number, box in enumerate(self._boxes):
            if face and box.face == face:
                return number
        return self._names.starting(label) if any(map(str.isalpha, label)) else None

    def meanings(self, lines: Sequence[str]) -> list[Meaning | Doubt]:
        """Read a sheet's own labels. One that could be two boxes is settled by the others."""
        texts = [_ASIDES.sub(" ", label[:200]) for label in lines]
        language = self._names.language_of(texts)
        found: list[Meaning | Doubt] = list(map(self.loose_meaning, lines))
        for row, (label, text) in enumerate(zip(lines, texts, strict=True)):
            is_fixed = label in self._given or isinstance(found[row], Kind)
            if not is_fixed and (boxes := self._names.meant_by(text, language)):
                found[row] = min(boxes) if len(boxes) == 1 else frozenset(boxes)
        for row, meaning in enumerate(found):
            if isinstance(meaning, frozenset) and len(left := meaning - set(found)) == 1:
                found[row] = min(left)
        return found

    def _is_the_difference(self, label: str) -> bool:
        """Recognise the difference by a word for it, or by a formula like "(Max - Min) x 1s"."""
        parts = list(map(fold, re.findall(r"\w+", label[:200])))
        is_named = not set(parts).isdisjoint(map(fold, spellings_in(words.DIFFERENCE)))
        return is_named or self._terms <= set(map(self._names.exactly, parts))


def kind_of(label: str) -> Kind | None:
    if re.match(r"[Σ∑](?![^\W\d])", label):
        return Kind.TOTAL
    parts = _words_of(label)
    kinds = [_kinds().get(word) or _compound(word) for word in (*parts, "".join(parts))]
    if Kind.BONUS in kinds and {Kind.TOTAL, Kind.GRAND_TOTAL, Kind.RESULT} & set(kinds):
        return Kind.TOTAL  # As in "Total before bonus"; a total may also be the bonus alone.
    return next((kind for kind in list(Kind)[1:] if kind in kinds), None)


def weight_in(heading: str) -> int | None:
    """Read the weight of a column that is headed like "x2", "2×" or "Double"."""
    return weight_written(heading[:40]) or _numbered(words.WEIGHTS).get(fold(heading[:40]))


def is_numbered_game(heading: str) -> bool:
    """Recognise a heading like "Game 2", "2. Spiel" or "Partie n° 2", with no name in it."""
    parts = re.findall(r"\d+|[^\W\d_]{3,}", heading[:200])
    kinds = [_kinds().get(fold(word)) for word in parts if not word.isdigit() and word != "ère"]
    return any(map(str.isdigit, parts)) and Kind.GAME in kinds and None not in kinds


def how_to_name(label: str, example: Box) -> str:
    """No list of words is complete, so the way out for any label is spelled out."""
    name = (
        example.name if re.fullmatch(r"\w+", example.name, re.ASCII) else json.dumps(example.name)
    )
    alias = json.dumps(label[:200], ensure_ascii=not label.isprintable())
    setting = shlex.quote(f"boxes.{name}.aliases=[{alias}]")
    return (
        f"Add it to its box's aliases: if that is {example.name}, with --set {setting}. "
        "If it is no box, delete its line."
    )


def is_game_name(label: str) -> bool:
    """Say whether a label could be the sheet's title as well as a box."""
    return fold(label).startswith(tuple(game_names()))


def _words_of(label: str) -> list[str]:
    pieces = _WORD_BREAK.split(_ASIDES.sub(" ", label[:200]), _MOST_WORDS)[:_MOST_WORDS]
    return [word for word in map(fold, pieces) if word]


def _compound(word: str) -> Kind | None:
    if "bonus" in word:
        return Kind.BONUS
    return Kind.TOTAL if word.endswith(("summe", "summa")) or word.startswith("gesamt") else None


@cache
def _kinds() -> dict[str, Kind]:
    in_order = reversed(Kind)
    return {fold(w): kind for kind in in_order for w in spellings_in(words.HEADINGS[kind.value])}


@cache
def _numbered(lines: tuple[str, ...]) -> dict[str, int]:
    """Map each word to its place in its line, from 1."""
    return {
        fold(word) or word: number
        for line in lines
        for number, spellings in enumerate(line.split(", "), 1)
        for word in spellings.split("/")
    }
