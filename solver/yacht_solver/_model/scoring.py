"""What every hand pays in every box."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product

import numpy as np

from yacht_solver._array_types import Ints
from yacht_solver._model.lattice import Lattice
from yacht_solver._rules.dice import FACES, Dice
from yacht_solver._rules.parts import Box

_MISS = -1


class Scoring:
    """`points[hand, box]`, and `joker_points[face - 1, box]` for a joker of that face."""

    def __init__(self, lattice: Lattice, boxes: Sequence[Box], wild: int | None) -> None:
        paid = np.stack([_paid(box, lattice) for box in boxes], axis=1)
        if wild:
            paid = _best_substitution(paid, lattice, wild)
        self.fits = paid != _MISS
        self.points: Ints = np.maximum(paid, 0).astype(np.int32)
        self.alike_hands = [lattice.hand_number((face,) * lattice.dice) for face in FACES]

        self.joker_points = self.points[self.alike_hands]
        sums = [lattice.dice * (6 if face == wild else face) for face in FACES]
        for number, box in enumerate(boxes):
            if box.points == "sum":
                self.joker_points[:, number] = sums
            elif isinstance(box.points, int):
                self.joker_points[:, number] = box.points

        # Each box's possible points, jokers apart. A 0 is accepted anywhere.
        self.amounts: list[list[int]] = [sorted({0, *paid}) for paid in self.points.T.tolist()]

    def takes_all_alike(self, box: int, points: int) -> bool:
        """Whether no other hand pays these points in this box."""
        return set(np.flatnonzero(self.points[:, box] == points).tolist()) <= set(self.alike_hands)


def _paid(box: Box, lattice: Lattice) -> Ints:
    counts = lattice.counts[lattice.first_hand :]
    if box.face is not None:
        return np.asarray(counts[:, box.face - 1] * box.face)
    patterns = [lattice.number[dice] for dice in _patterns(box) if len(dice) <= lattice.dice]
    is_part = lattice.parts[:, None, :] == np.array(patterns)[:, None]  # [part, pattern, hand]
    holds = is_part.any(axis=0)
    if box.points == "matched":
        pays = (lattice.counts[patterns] @ FACES)[:, None]
    else:
        pays = counts @ FACES if box.points == "sum" else np.array(box.points)
    best: Ints = np.where(holds, pays, _MISS).max(axis=0, initial=_MISS)
    return best


def _patterns(box: Box) -> Sequence[Dice]:
    """Every smallest set of dice that fits a lower box."""
    if box.groups:
        return _grouped(box.groups, box.same_face)
    if box.run:
        return [tuple(range(low, low + box.run)) for low in range(1, 8 - box.run)]
    return [tuple(sorted(box.faces))]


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
    plain = lattice.codes - lattice.counts[:, wild - 1] * lattice.face_codes[wild - 1]
    by_hand: Ints = best[lattice.by_code[plain[lattice.first_hand :]]]
    return by_hand
