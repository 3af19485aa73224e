"""What a line may see in the dice, and what it then does. Each has its words beside its deed.

An action is a column of `option_values`: the places of the dice to keep as bits, or a box after
those. To keep all the dice is to stop.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

import numpy as np
from msgspec import Struct

from yacht_solver.analysis.guide.view import View
from yacht_solver.errors import listed
from yacht_solver.language import plural, said, to_say
from yacht_solver.rules.dice import FACES, Dice
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints

UNSEEN = -1

_COUNTS = {
    2: to_say("Two"),
    3: to_say("Three"),
    4: to_say("Four"),
    5: to_say("Five"),
    6: to_say("Six"),
}


class Pattern(Struct, frozen=True, tag=True):
    def words(self, model: Model) -> tuple[str, str]:
        """Say what is seen, and what to do."""
        raise NotImplementedError

    def rank(self, model: Model) -> tuple[float, ...]:
        """Say where a reader looks for it. The more dice it takes, the earlier that is."""
        raise NotImplementedError

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        """Give the dice to keep, for a pattern that looks at nothing but the dice."""
        raise NotImplementedError

    def actions(self, model: Model, view: View) -> Ints:
        return _keeps(self, model, view.hand)


class Alike(Pattern, frozen=True):
    """It keeps the highest number that fits, and any dice from `also_from` up."""

    count: int
    lowest: int = 1
    is_open: bool = False
    also_from: int = 7

    def words(self, model: Model) -> tuple[str, str]:
        seen = _alike(self.count, self.lowest, self.is_open)
        if self.also_from < 7:
            return seen, said("keep that number, and any {faces}", faces=_from(self.also_from))
        return seen, said("keep that number")

    def rank(self, model: Model) -> tuple[float, ...]:
        return -self.count, 0, -self.is_open, -self.lowest

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        fitting = [face for face in hand if face >= self.lowest and hand.count(face) >= self.count]
        return [d for d in hand if d == fitting[-1] or d >= self.also_from] if fitting else None

    def actions(self, model: Model, view: View) -> Ints:
        if not self.is_open:
            return super().actions(model, view)
        actions: Ints = np.full(len(view.hand), UNSEEN, np.int8)
        for face in range(self.lowest, 7):
            keeps = _keeps(_Face(face, self.count, self.also_from), model, view.hand)
            is_open = view.allowed & model.params.own_boxes[face - 1] != 0
            actions = either(is_open & (keeps != UNSEEN), keeps, actions)
        return actions


class _Face(Pattern, frozen=True):
    face: int
    count: int
    also_from: int

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        is_seen = hand.count(self.face) >= self.count
        return [d for d in hand if d == self.face or d >= self.also_from] if is_seen else None


class TwoPairs(Pattern, frozen=True):
    lowest: int = 1

    def words(self, model: Model) -> tuple[str, str]:
        seen = said("Two pairs")
        if self.lowest > 1:
            seen = said("Two pairs, both {face}s or higher", face=self.lowest)
        return seen, said("keep two of each")

    def rank(self, model: Model) -> tuple[float, ...]:
        return -2.5, 0, -self.lowest

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        pairs = [face for face in range(self.lowest, 7) if hand.count(face) > 1]
        return pairs[-2:] * 2 if pairs[1:] else None


class Run(Pattern, frozen=True):
    length: int

    def words(self, model: Model) -> tuple[str, str]:
        return said("{many} in a row", many=said(_COUNTS[self.length])), said("keep the run")

    def rank(self, model: Model) -> tuple[float, ...]:
        return _rank_of_different(self.length), 0

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        runs = [range(low, high + 1) for high in FACES[::-1] for low in FACES]
        return next((r for r in runs if len(r) >= self.length and set(r) <= set(hand)), None)


class Numbers(Pattern, frozen=True):
    """It sees at least `count` of these numbers."""

    faces: Dice
    count: int

    def words(self, model: Model) -> tuple[str, str]:
        faces, deed = "-".join(map(str, self.faces)), said("keep one of each")
        if self.count == len(self.faces):
            return faces, deed
        if self.count == 1:
            return said("Any of the numbers {faces}", faces=faces), deed
        many = said(_COUNTS[self.count])
        return said("{many} of the numbers {faces}", many=many, faces=faces), deed

    def rank(self, model: Model) -> tuple[float, ...]:
        return _rank_of_different(self.count), 1, len(self.faces)

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        there = set(hand) & set(self.faces)
        return there if len(there) >= self.count else None


class OneColor(Pattern, frozen=True):
    count: int

    def words(self, model: Model) -> tuple[str, str]:
        many = said(_COUNTS[self.count])
        seen = plural(
            "{many} die of one colour", "{many} dice of one colour", self.count, many=many
        )
        return seen, said("keep that colour")

    def rank(self, model: Model) -> tuple[float, ...]:
        return _rank_of_different(self.count), 3

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        by_color = [[die for die in hand if die in color] for color in model.colors]
        return max((dice for dice in by_color if len(dice) >= self.count), key=max, default=None)


class High(Pattern, frozen=True):
    lowest: int

    def words(self, model: Model) -> tuple[str, str]:
        if self.lowest == 1:
            return said("Any roll"), said("stop")
        return _any_from(self.lowest), said("keep all such dice")

    def rank(self, model: Model) -> tuple[float, ...]:
        return -1, 1, -self.lowest

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        return [die for die in hand if die >= self.lowest] or None


class OneShort(Pattern, frozen=True):
    """It rerolls the lowest die that could make a box fit, if that box is open."""

    box: int

    def words(self, model: Model) -> tuple[str, str]:
        box = model.boxes[self.box].local_label
        return said("One die short of {box}", box=box), said("reroll that die")

    def rank(self, model: Model) -> tuple[float, ...]:
        return _rank_of_different(model.dice - 1), 2, self.box

    def kept(self, model: Model, hand: Dice) -> Iterable[int] | None:
        lattice, fits = model.lattice, model.scoring.fits[:, self.box]
        if fits[lattice.hand_number(hand)]:
            return None
        rests = [hand[:place] + hand[place + 1 :] for place in range(len(hand))]
        outcomes = lattice.larger[[lattice.number[rest] for rest in rests]] - lattice.first_hand
        return next(
            (r for r, hands in zip(rests, outcomes, strict=True) if fits[hands].any()), None
        )

    def actions(self, model: Model, view: View) -> Ints:
        return np.where(view.allowed >> self.box & 1, super().actions(model, view), UNSEEN)


class Pays(Pattern, frozen=True):
    box: int
    least: int

    def words(self, model: Model) -> tuple[str, str]:
        box, amounts = model.boxes[self.box], model.amounts[self.box]
        label, deed = box.local_label, said("write it there")
        if not self.least:
            return said("{box} is still open", box=label), said("write there, even a 0")
        if self.least == amounts[1] and not box.face:
            return said("{box} fits", box=label), deed
        if self.least < amounts[-1]:
            return said("{box} pays {points} or more", box=label, points=self.least), deed
        return said("{box} pays {points}", box=label, points=self.least), deed

    def rank(self, model: Model) -> tuple[float, ...]:
        return -7 if self.least else 0, -model.amounts[self.box][-1], self.box, -self.least

    def actions(self, model: Model, view: View) -> Ints:
        return either(view.points[self.box] >= self.least, 2**model.dice + self.box, UNSEEN)


class OwnBox(Pattern, frozen=True):
    """It writes the highest number that fits in its upper box."""

    count: int
    lowest: int = 1

    def words(self, model: Model) -> tuple[str, str]:
        return _alike(self.count, self.lowest, is_open=True), said("write in that box")

    def rank(self, model: Model) -> tuple[float, ...]:
        return -self.count, 0, -self.lowest

    def actions(self, model: Model, view: View) -> Ints:
        counts = model.lattice.counts[model.lattice.first_hand :].T
        fitting = {
            box: (counts[face - 1] >= self.count).take(view.hand)
            for box, face in _upper_faces(model)
            if face >= self.lowest
        }
        return _last_of(model, view, fitting)


class WinsBonus(Pattern, frozen=True):
    def words(self, model: Model) -> tuple[str, str]:
        seen = said("A number that wins the bonus now")
        if model.bonus.tiers[1:]:
            seen = said("A number that wins or raises the bonus now")
        return seen, said("write in its box")

    def rank(self, model: Model) -> tuple[float, ...]:
        return (-6.5,)

    def actions(self, model: Model, view: View) -> Ints:
        before = model.bonus.by_total[view.upper]
        winning = {
            box: model.bonus.by_total[view.upper + view.points[box]] > before
            for box, _ in _upper_faces(model)
        }
        return _last_of(model, view, winning)


AnyPattern = (
    Alike | TwoPairs | Run | Numbers | OneColor | High | OneShort | Pays | OwnBox | WinsBonus
)


def keeping_patterns(model: Model) -> list[AnyPattern]:
    dice, boxes = model.dice, model.boxes
    counts, by_box = range(1, dice + 1), [False, True][: 1 + bool(model.upper_boxes)]
    patterns: list[AnyPattern] = [Alike(*each) for each in product(counts, FACES, by_box)]
    if any(box.points == "sum" for box in boxes):
        patterns += [
            Alike(n, low, False, up) for n in counts[1:-1] for low in (1, 4) for up in (4, 5)
        ]
    patterns += [TwoPairs(lowest) for lowest in (1, 2, 3, 4) if dice >= 4]
    patterns += map(High, FACES)
    if any(box.same_color for box in boxes):
        patterns += map(OneColor, counts[1:])

    straights = {tuple(sorted(set(faces))) for box in boxes for faces in box.face_sets}
    longest = max([box.run or 0 for box in boxes] + [len(faces) for faces in straights])
    runs = {tuple(range(low, low + n)) for n in range(2, longest + 1) for low in range(1, 8 - n)}
    patterns += map(Run, range(3, longest + 1))
    for faces in sorted(straights)[:12] + sorted(runs - straights):
        is_a_goal = faces in straights or len(faces) == longest or not {1, 6} & set(faces)
        patterns += [
            Numbers(faces, n) for n in range(1 if is_a_goal else len(faces), len(faces) + 1)
        ]
    patterns += [OneShort(n) for n in model.lower_boxes if boxes[n].has_pattern and dice > 1]
    return patterns + [Pays(box, n) for box in model.lower_boxes for n in _steps(model, box, 4)]


def writing_patterns(model: Model) -> list[AnyPattern]:
    patterns: list[AnyPattern] = [
        Pays(box, least) for box in range(len(model.boxes)) for least in [0, *_steps(model, box, 9)]
    ]
    if model.upper_boxes:
        patterns += [OwnBox(*each) for each in product(range(1, model.dice + 1), FACES[:-1])]
    return [*patterns, WinsBonus()] if model.bonus.tiers else patterns


def _steps(model: Model, box: int, most: int) -> list[int]:
    """List the least that a box pays, and up to `most` amounts spread over its usual rolls."""
    paid = model.scoring.points[0, :, box]
    paid, amounts = np.sort(paid[paid > 0]), model.amounts[box][1:]
    if len(amounts) <= most or not len(paid):
        return amounts[:most]
    return sorted({amounts[0], *paid[len(paid) * np.arange(1, most) // most].tolist()})


def either(is_so: np.ndarray, then: Ints | int, otherwise: Ints | int) -> Ints:
    """Do as `np.where` does, for small numbers. With no branch, it is quicker."""
    return np.asarray(otherwise + is_so.astype(np.int8) * (then - otherwise))


def _keeps(pattern: Pattern, model: Model, hands: Ints) -> Ints:
    if len(hands) > 1:
        return _by_hand(pattern, model).take(hands)
    return _keeps_of(pattern, model, [model.lattice.hands[hand] for hand in hands])


@lru_cache(1024)
def _by_hand(pattern: Pattern, model: Model) -> Ints:
    return _keeps_of(pattern, model, model.lattice.hands)


def _keeps_of(pattern: Pattern, model: Model, hands: Iterable[Dice]) -> Ints:
    keeps = ((hand, pattern.kept(model, hand)) for hand in hands)
    return np.array(
        [UNSEEN if kept is None else _places(hand, kept) for hand, kept in keeps], np.int8
    )


def _places(hand: Dice, kept: Iterable[int]) -> int:
    return sum((2**count - 1) << hand.index(face) for face, count in Counter(kept).items())


def _upper_faces(model: Model) -> list[tuple[int, int]]:
    """List each upper box and its face, with the one to prefer last."""
    faces = [(box, model.boxes[box].face or 0) for box in reversed(model.upper_boxes)]
    return sorted(faces, key=lambda each: each[1])


def _last_of(model: Model, view: View, fitting: dict[int, np.ndarray]) -> Ints:
    actions: Ints = np.full(len(view.hand), UNSEEN, np.int8)
    for box, fits in fitting.items():
        actions = either(fits & (view.points[box] >= 0), 2**model.dice + box, actions)
    return actions


def _alike(count: int, lowest: int, is_open: bool) -> str:
    faces = said("{face}s or higher", face=lowest)
    if lowest >= 5:
        faces = listed((said("{face}s", face=face) for face in range(lowest, 7)), "or")
    if count == 1:
        seen = _any_from(lowest) if lowest > 1 else said("Any number")
    elif count == 2:
        seen = said("A pair of {faces}", faces=faces) if lowest > 1 else said("A pair")
    else:
        seen = plural("{many} alike", "{many} alike", count, many=said(_COUNTS[count]))
        seen += f" ({faces})" if lowest > 1 else ""
    return said("{seen} whose box is open", seen=seen) if is_open else seen


def _any_from(lowest: int) -> str:
    if lowest < 4:
        return said("Any die of {face} or more", face=lowest)
    return said("Any {faces}", faces=_from(lowest))


def _from(lowest: int) -> str:
    return listed(range(lowest, 7), "or")


def _rank_of_different(count: int) -> float:
    """Four in a row is about as good a start as three alike, and three is less than a pair."""
    return -count + 0.5 if count > 3 else -1 - count / 4
