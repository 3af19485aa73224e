"""Finding a box from what someone calls it."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

from yacht_solver._errors import InputError, listed, quoted
from yacht_solver._rules.parts import Box

GAME_NAMES = ("yahtzee", "yacht", "yatzy", "kniffel", "maxiyatzy")
_YAHTZEE_BONUS = {
    f"{before}{name}{after}"
    for name in GAME_NAMES
    for before, after in (("", "bonus"), ("", "bonuses"), ("bonus", ""), ("bonus", "s"),
                          ("extra", ""), ("extra", "s"), ("extra", "bonus"), ("zusatz", ""))
}  # fmt: skip


def fold(text: str) -> str:
    """The letters and digits alone, without case or accents: 'Große Straße' is 'grossestrasse'."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def names_yahtzee_bonus(text: str) -> bool:
    return fold(text) in _YAHTZEE_BONUS


class BoxNames:
    """Names beat labels, labels beat aliases, and whole words beat prefixes."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        self._numbers = {box.name: number for number, box in enumerate(boxes)}

    @cached_property
    def _spellings(self) -> list[list[tuple[str, int]]]:
        boxes = list(enumerate(self._boxes))
        return [
            [(fold(box.name), number) for number, box in boxes],
            [(fold(box.label), number) for number, box in boxes],
            [(fold(alias), number) for number, box in boxes for alias in box.aliases],
        ]

    @cached_property
    def _whole(self) -> dict[str, set[int]]:
        whole: dict[str, set[int]] = {}
        for spellings in reversed(self._spellings):
            tier: dict[str, set[int]] = {}
            for spelling, number in spellings:
                tier.setdefault(spelling, set()).add(number)
            whole |= tier
        whole.pop("", None)
        return whole

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def exactly(self, text: str) -> int | None:
        """The one box that has this whole name, if any."""
        numbers = self._whole.get(fold(text), ())
        return min(numbers) if len(numbers) == 1 else None

    def find(self, text: str) -> int:
        if text in self._numbers:
            return self._numbers[text]
        for numbers in self._candidates(fold(str(text))):
            if len(numbers) == 1:
                return min(numbers)
            if numbers:
                names = listed((self._boxes[number].name for number in sorted(numbers)), "or")
                raise InputError(f"{quoted(text)} could be {names}. Type more of the name.")
        raise InputError(f"No box is called {quoted(text)}. {self.remedy(str(text))}")

    def remedy(self, text: str) -> str:
        from difflib import get_close_matches

        if close := get_close_matches(fold(text[:80]), self._whole, n=1):
            return f"Did you mean {self._boxes[min(self._whole[close[0]])].name}?"
        return f"The boxes are {listed(self._numbers)}."

    def _candidates(self, folded: str) -> Iterator[set[int]]:
        if folded:
            yield self._whole.get(folded, set())
            for spellings in self._spellings:
                yield {number for spelling, number in spellings if spelling.startswith(folded)}
