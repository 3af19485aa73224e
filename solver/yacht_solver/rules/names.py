"""Finding a box from what someone calls it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter

from yacht_solver.errors import InputError, Message, Name, all_of, one_of, quoted
from yacht_solver.language import local_names
from yacht_solver.rules import words
from yacht_solver.rules.parts import Box

_Spellings = list[tuple[str, int]]

_BETWEEN_WORDS = re.compile(r"[\s._-]+")


def fold(text: str) -> str:
    """Keep only letters and digits, without case or accents: 'Große Straße' is 'grossestrasse'."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def spellings_in(lines: Sequence[str]) -> list[str]:
    return [word for line in lines if line for word in line.split(", ")]


def card_words(name: str, groups: Sequence[int]) -> list[str]:
    """List what printed cards call a box of this name."""
    return [word for lines in _card_words(name, groups) for word in spellings_in(lines)]


def _card_words(name: str, groups: Sequence[int]) -> list[Sequence[str]]:
    """List a box's words in three ranks: English, then German and Swedish, then the rest."""
    kind = words.SAME_WORDS.get(name, name)
    own = words.BOXES.get(kind, ())
    alike = words.BOXES["five_of_a_kind"] if kind == "yahtzee" and tuple(groups) == (5,) else ()
    return [own[:1] + alike[:1], own[1:3], own[3:] + alike[1:]]


@cache
def game_names() -> frozenset[str]:
    names = *spellings_in(words.BOXES["yahtzee"]), *words.OTHER_GAMES
    return frozenset(fold(name) for name in names if len(name) > 3)


def names_yahtzee_bonus(text: str) -> bool:
    """Recognise a label such as "Yahtzee bonus", "Extra Yahtzees" or "Bono de Generala"."""
    folded = fold(text)
    for name in game_names():
        before, found, after = folded.partition(name)
        if found and before + after.removeprefix("s"):
            befores = {before, before.removesuffix("de"), before.removesuffix("por")}
            if befores & _bonus_words() and {after, after.removeprefix("s")} & _bonus_words():
                return True
    return False


@cache
def _bonus_words() -> frozenset[str]:
    lines = (*words.HEADINGS["bonus"], *words.HEADINGS["extra"])
    return frozenset({"", *map(fold, spellings_in(lines))})


def names_some_box(text: str) -> bool:
    """Say whether a card of any game has a box of this name."""
    return fold(text) in _all_box_words()


@cache
def _all_box_words() -> frozenset[str]:
    return frozenset(fold(word) for lines in words.BOXES.values() for word in spellings_in(lines))


class BoxNames:
    """Names beat labels, which beat the rules' own aliases, which beat the words on printed cards.

    Whole words beat the starts of words.
    """

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        self._numbers = {box.name: number for number, box in enumerate(boxes)}

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def exactly(self, text: str) -> int | None:
        """Find the one box that has this whole name, if any."""
        numbers = self._with_exact_name(fold(text)) or self._translated.get(fold(text), set())
        return min(numbers) if len(numbers) == 1 else None

    def meant_by(self, text: str, language: int = 0) -> set[int]:
        """Find the boxes that a name may stand for, even if it is cut short like "L. Straight".

        `language` is a place in `words.LANGUAGES`.
        """
        if own := self._own_exact.get(fold(text)):
            return own
        in_language = {
            number
            for number, box in enumerate(self._boxes)
            if language and any(_is_short_for(text, word) for word in _words_in(box, language))
        }
        printed = self._exact.get(fold(text), set()) | self._labels_cut_to(text)
        return in_language or printed or self._translated.get(fold(text), set())

    def language_of(self, labels: Iterable[str]) -> int:
        """Find the language that has most of these words. Of those that tie, take the earlier."""
        folded = {fold(label) for label in labels if label[1:2] not in (".", " ")}  # No initials.

        def known(language: int) -> int:
            return sum(
                not folded.isdisjoint(map(fold, _words_in(box, language))) for box in self._boxes
            )

        return max(range(len(words.LANGUAGES)), key=known)

    def starting(self, text: str) -> int | None:
        """Find the one box that has this name or a name that starts so, if any."""
        numbers = next(filter(None, self._candidates(fold(text))), ())
        return min(numbers) if len(numbers) == 1 else None

    def find(self, text: str) -> int:
        if isinstance(text, str) and text in self._numbers:
            return self._numbers[text]
        for numbers in self._candidates(fold(str(text))):
            if len(numbers) == 1:
                return min(numbers)
            if numbers:
                names = one_of(Name(self._boxes[number].name) for number in sorted(numbers))
                raise InputError(
                    "{text} could be {names}. Type more of the name.",
                    text=quoted(text),
                    names=names,
                )
        raise InputError(
            "No box is called {text}. {remedy}", text=quoted(text), remedy=self.remedy(str(text))
        )

    def remedy(self, text: str) -> Message:
        if (guess := self.near(text)) is None:
            return Message("The boxes are {boxes}.", boxes=all_of(map(Name, self._numbers)))
        return Message("Did you mean {box}?", box=Name(self._boxes[guess].name))

    def near(self, text: str) -> int | None:
        """Guess at a box, but only if it is close, has the same digits, and has no near rival."""
        from difflib import SequenceMatcher

        typed, closeness = fold(text[:80]), [0.0] * len(self._boxes)
        for spelling, numbers in ({} if names_some_box(text) else self._exact).items():
            if re.findall(r"\d", spelling) == re.findall(r"\d", typed):
                ratio = SequenceMatcher(None, typed, spelling).ratio()
                closeness[min(numbers)] = max(closeness[min(numbers)], ratio)
        *_, second, best = sorted([0.0, *closeness])
        return closeness.index(best) if best >= 0.75 and best - second > 0.05 else None

    def _labels_cut_to(self, text: str) -> set[int]:
        return {n for n, box in enumerate(self._boxes) if _is_short_for(text, box.label)}

    def _with_exact_name(self, folded: str) -> set[int]:
        return self._own_exact.get(folded) or self._exact.get(folded, set())

    def _candidates(self, folded: str) -> Iterator[set[int]]:
        def starting(spellings: _Spellings) -> set[int]:
            return {box for spelling, box in spellings if spelling.startswith(folded)}

        if folded:
            yield self._with_exact_name(folded)
            yield from map(starting, self._own)
            *likely, unlikely = self._printed
            yield from map(starting, likely)
            yield self._translated.get(folded, set())
            if len(folded) > 2 and not names_some_box(folded):
                yield starting(unlikely)

    @cached_property
    def _own(self) -> list[_Spellings]:
        """List the names, labels and aliases that the rule file gives."""
        boxes = list(enumerate(self._boxes))
        printed = [set(card_words(box.name, box.groups)) for box in self._boxes]
        return [
            [(fold(box.name), n) for n, box in boxes],
            [(fold(box.label), n) for n, box in boxes],
            [(fold(word), n) for n, box in boxes for word in set(box.aliases) - printed[n]],
        ]

    @cached_property
    def _printed(self) -> list[_Spellings]:
        ranks = zip(*(_card_words(box.name, box.groups) for box in self._boxes), strict=True)
        return [
            [(fold(word), box) for box, lines in enumerate(rank) for word in spellings_in(lines)]
            for rank in ranks
        ]

    @cached_property
    def _translated(self) -> dict[str, set[int]]:
        """Index the app's labels in every language. They come last, to change no other match."""
        shown = [local_names("box", box.name, box.label) for box in self._boxes]
        return _by_spelling([(fold(each), n) for n, labels in enumerate(shown) for each in labels])

    @cached_property
    def _own_exact(self) -> dict[str, set[int]]:
        names, labels, aliases = map(_by_spelling, self._own)
        return aliases | labels | names

    @cached_property
    def _exact(self) -> dict[str, set[int]]:
        printed = [each for rank in self._printed for each in rank]
        # Where the straights are Little and Big, the usual "l straight" could be either.
        initialled = [word for box in self._boxes for word in _words_in(box, 0) if word[1:2] == " "]
        rivals = [(fold(word), box) for word in initialled for box in self._labels_cut_to(word)]
        return _by_spelling(printed + rivals) | self._own_exact


def _words_in(box: Box, language: int) -> list[str]:
    lines = words.BOXES.get(words.SAME_WORDS.get(box.name, box.name), ())
    return spellings_in(lines[language : language + 1]) + ([] if language else [box.label])


def _is_short_for(text: str, name: str) -> bool:
    """Say whether the text has two or more words, each the start of the name's word."""
    short, whole = (_BETWEEN_WORDS.split(each) for each in (text, name))
    if not (short[1:] and whole[1:]):
        return False
    short, whole = ([*filter(None, map(fold, each))] for each in (short, whole))
    return len(short) == len(whole) > 1 and all(map(str.startswith, whole, short))


def misspelt_boxes(boxes: Sequence[Box]) -> Iterator[tuple[Box, Box]]:
    """Yield each box that seems to be a slip in changing an earlier one, with that one."""
    for number, box in enumerate(boxes):
        is_usual = words.SAME_WORDS.get(box.name, box.name) in words.BOXES
        if not number or (is_usual and (box.has_pattern or box.points == "sum")):
            continue
        earlier = BoxNames(boxes[:number])
        meant = earlier.exactly(box.name)
        if (meant := earlier.near(box.name) if meant is None else meant) is None:
            continue
        if not box.has_pattern or _what_fits(box) == _what_fits(boxes[meant]):
            yield box, boxes[meant]


_what_fits = attrgetter("face", "groups", "run", "faces", "total", "same_color")


def _by_spelling(spellings: _Spellings) -> dict[str, set[int]]:
    boxes: dict[str, set[int]] = {}
    for spelling, number in spellings:
        if spelling:
            boxes.setdefault(spelling, set()).add(number)
    return boxes
