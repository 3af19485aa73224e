"""What every hand pays in every box."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from typing import TYPE_CHECKING

import numpy as np

from yacht_solver.rules.dice import FACES, Dice
from yacht_solver.rules.lattice import Lattice, lattice_of
from yacht_solver.rules.parts import Box
from yacht_solver.types import Ints

if TYPE_CHECKING:
    from yacht_solver.rules.rules import Rules

_MISS = -1


class Scoring:
    """It holds `points[served, hand, box]`, and `joker_points[served, face - 1, box]` for a joker.

    `served` is the number of the roll, for the first `served_rolls`, and otherwise 0.
    """

    def __init__(self, lattice: Lattice, rules: "Rules") -> None:
        boxes, wild, counted = rules.boxes, rules.wild, lattice_of(rules.counted)
        minus = rules.difference and rules.difference.minus
        self.signs = np.array([-1 if box.name == minus else 1 for box in boxes])

        # Wherever there is a choice, a box takes the most, and the minus box the least.
        paid = np.stack([_paid(box, counted, rules.colors) for box in boxes], axis=1) * self.signs
        if wild:
            paid = _best_substitution(paid, counted, wild)
        paid = _best_part(paid, counted, lattice) * self.signs
        self.alike_hands = [lattice.hand_number((face,) * lattice.dice) for face in FACES]

        as_joker = paid[self.alike_hands]
        sums = [counted.dice * (6 if face == wild else face) for face in FACES]
        for number, box in enumerate(boxes):
            if box.name == minus:
                continue
            if rules.extra_yahtzee and rules.extra_yahtzee.joker == "best":
                as_joker[:, number] = paid[:, number].max()
            elif box.points == "sum":
                as_joker[:, number] = sums
            elif isinstance(box.points, int):
                as_joker[:, number] = box.points

        served = _served(rules)
        extras = (served + [box.plus for box in boxes])[:, None, :]
        times = np.array([box.times for box in boxes])

        def in_full(points: Ints) -> Ints:
            return np.where(points != _MISS, points * times + extras, 0).astype(np.int32)

        self.fits = paid != _MISS
        self.points, self.joker_points = in_full(paid), in_full(as_joker)
        self.served_rolls = int((served != served[0]).any(axis=1).sum())
        self.has_served = self.served_rolls > 0

        # Each box's possible points, jokers apart. A 0 is accepted anywhere but in a difference.
        never_0 = (rules.difference.plus, minus) if rules.difference else ()
        self.amounts = [
            sorted({*paid} if box.name in never_0 else {0, *paid})
            for box, paid in zip(boxes, by_box(self.points[: 1 + self.served_rolls]), strict=True)
        ]

    def served(self, roll: int) -> int:
        return roll if roll <= self.served_rolls else 0

    def takes_all_alike(self, box: int, points: int) -> bool:
        """Say whether only hands that are all one face pay these points in this box."""
        hands = np.flatnonzero((self.points[:, :, box] == points).any(axis=0))
        return set(hands.tolist()) <= set(self.alike_hands)


def by_box(points: Ints) -> list[list[int]]:
    columns: list[list[int]] = points.reshape(-1, points.shape[-1]).T.tolist()
    return columns


def _served(rules: "Rules") -> Ints:
    """Return [served, box]: the extra points. A turn's last roll pays what is left then."""
    by_roll = np.zeros((rules.rolls + 2, len(rules.boxes)), int)
    for number, box in enumerate(rules.boxes):
        by_roll[1 : 1 + len(box.served_by_roll), number] = box.served_by_roll
    if not rules.spare_rolls:
        by_roll[0] = by_roll[-1] = by_roll[rules.rolls]
    differing = np.flatnonzero((by_roll != by_roll[0]).any(axis=1))
    return by_roll[: 1 + differing.max(initial=1)]


def _best_part(paid: Ints, counted: Lattice, lattice: Lattice) -> Ints:
    """From what the counted dice pay, find [hand, box]: the best that each whole hand holds."""
    if counted is lattice:
        return paid
    places = np.flatnonzero(np.bitwise_count(np.arange(2**lattice.dice)) == counted.dice)
    best: Ints = paid[lattice.parts[places] - counted.first_hand].max(axis=0)
    return best


def _paid(box: Box, lattice: Lattice, colors: Sequence[Dice]) -> Ints:
    counts = lattice.counts[lattice.first_hand :]
    if box.face is not None:
        return np.asarray(counts[:, box.face - 1] * box.face)
    sets = _of_one_color(_patterns(box), lattice, colors) if box.same_color else _patterns(box)
    patterns = [lattice.number[dice] for dice in sets if len(dice) <= lattice.dice]
    is_part = lattice.parts[:, None, :] == np.array(patterns, int)[:, None]  # [part, pattern, hand]
    holds, totals = is_part.any(axis=0), counts @ FACES
    holds &= (box.totals.start <= totals) & (totals < box.totals.stop)
    if box.points == "matched":
        pays = (lattice.counts[patterns] @ FACES)[:, None]
    else:
        pays = totals if box.points == "sum" else np.array(box.points)
    best: Ints = np.where(holds, pays, _MISS).max(axis=0, initial=_MISS)
    return best


def _of_one_color(patterns: Sequence[Dice], lattice: Lattice, colors: Sequence[Dice]) -> list[Dice]:
    """With no pattern, all the dice must share a colour. A face with none matches only itself."""
    alike = [*map(set, colors), *({face} for face in FACES)]
    candidates = patterns if any(patterns) else lattice.hands
    return [dice for dice in candidates if any(color.issuperset(dice) for color in alike)]


def _patterns(box: Box) -> Sequence[Dice]:
    """List every smallest set of dice that fits a lower box."""
    if box.groups:
        return _grouped(box.groups, box.same_face)
    if box.run:
        return [tuple(range(low, low + box.run)) for low in range(1, 8 - box.run)]
    return [tuple(sorted(faces)) for faces in box.face_sets] or [()]


@cache
def _grouped(groups: tuple[int, ...], same_face: bool) -> Sequence[Dice]:
    choices = product(FACES, repeat=len(groups)) if same_face else permutations(FACES, len(groups))
    return list(
        {
            tuple(sorted([face for face, n in zip(faces, groups, strict=True) for _ in range(n)]))
            for faces in choices
        }
    )


def _best_substitution(paid: Ints, lattice: Lattice, wild: int) -> Ints:
    """A hand with wild dice pays the best of all hands that hold its other dice."""
    best = np.empty((len(lattice.keeps), paid.shape[1]), paid.dtype)
    best[lattice.first_hand :] = paid
    for size in reversed(lattice.sizes[:-1]):
        best[size] = best[lattice.larger[size]].max(axis=1)
    without_wilds = lattice.codes - lattice.counts[:, wild - 1] * lattice.face_codes[wild - 1]
    by_hand: Ints = best[lattice.by_code[without_wilds[lattice.first_hand :]]]
    return by_hand
