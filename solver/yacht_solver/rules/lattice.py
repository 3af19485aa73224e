"""Every set of dice that can be kept, and how one die more or less links them.

Keeps are numbered by size, then by their faces. The largest ones are the hands:

    0: ()    1: (1,)  ...  6: (6,)    7: (1,1)  ...  210: (1,1,1,1,1)  ...  461: (6,6,6,6,6)
                                                     `- first_hand
"""

from functools import cache, cached_property, reduce
from itertools import combinations_with_replacement, pairwise, zip_longest
from math import comb, factorial

import numpy as np

from yacht_solver.rules.dice import FACES, Dice
from yacht_solver.types import Floats, Ints

_LONGEST_SUM = 12  # Short sums don't wait for each other.


class Lattice:
    def __init__(self, dice: int) -> None:
        self.dice = dice
        self.keeps: list[Dice] = [
            keep for size in range(dice + 1) for keep in combinations_with_replacement(FACES, size)
        ]
        self.number = {keep: number for number, keep in enumerate(self.keeps)}
        starts = [comb(size + 5, 6) for size in range(dice + 2)]
        self.sizes = [slice(start, end) for start, end in pairwise(starts)]
        self.first_hand = starts[dice]
        self.hands = self.keeps[self.first_hand :]

        # A keep's code is its count of each face, as the digits of one number.
        self.face_codes = (dice + 1) ** np.arange(6)
        face_codes = [0, *self.face_codes.tolist()]
        self.codes = np.array([sum([face_codes[face] for face in keep]) for keep in self.keeps])
        self.by_code = np.zeros((dice + 1) ** 6, np.int16)
        self.by_code[self.codes] = np.arange(len(self.keeps))
        self.counts = self.codes[:, None] // self.face_codes % (dice + 1)

        # larger[keep, face - 1] is the keep with that die added.
        grown = self.codes[: self.first_hand, None] + self.face_codes
        self.larger = self.by_code[grown].astype(np.intp)

    def hand_number(self, dice: Dice) -> int:
        return self.number[dice] - self.first_hand

    @cached_property
    def ways(self) -> Ints:
        """Return [hand]: how many of the 6**dice rolls give it."""
        return self._ways_to_roll[self.first_hand :]

    @cached_property
    def parts(self) -> Ints:
        """Return [k, hand]: the keep of the dice whose places are the set bits of k."""
        places = np.arange(2**self.dice)[:, None] >> np.arange(self.dice) & 1
        codes = places @ self.face_codes[np.array(self.hands).T - 1]
        parts: Ints = self.by_code[codes].astype(np.intp)
        return parts

    @cached_property
    def outcomes(self) -> Floats:
        """Return [hand, keep]: the chance of that hand, when the other dice are rolled."""
        return self.average(np.eye(len(self.hands))).T

    @cached_property
    def by_face_counts(self) -> Ints:
        """Order the keeps so that neighbours share their larger and smaller keeps."""
        return np.lexsort(self.counts.T[::-1])

    # Both forms of the engine add in the next two orders, and so they give the same bits.

    @cached_property
    def terms(self) -> Ints:
        """Return [keep, 6]: `larger`, with each row in the order that its keeps are worked out."""
        order = np.argsort(-self.by_face_counts.argsort()[self.larger], axis=1)
        order[self.sizes[-2]] = np.arange(6)  # The hands are all there from the start.
        return np.take_along_axis(self.larger, order, axis=1)

    @cached_property
    def roll_groups(self) -> list[tuple[int, list[int]]]:
        """Group equally likely hands, a few at a time, each group with its `ways`."""
        alike = {ways: np.flatnonzero(self.ways == ways).tolist() for ways in self.ways.tolist()}
        return [
            (ways, hands[first : first + _LONGEST_SUM])
            for ways, hands in alike.items()
            for first in range(0, len(hands), _LONGEST_SUM)
        ]

    # The rest take values by keep or by hand, perhaps with a further axis of lanes.

    def average(self, hand_values: Floats) -> Floats:
        """From [hand], find [keep]: its worth before the roll, the mean of its six larger keeps."""
        if hand_values.ndim == 1:  # With no lanes, the calls cost more than the sums.
            hands, ways, starts, rolls = self._rolls_of_keeps
            return np.asarray(np.add.reduceat(hand_values.take(hands) * ways, starts) / rolls)
        values = np.empty((len(self.keeps), *hand_values.shape[1:]), hand_values.dtype)
        values[self.first_hand :] = hand_values
        for size, (first, second, *others) in self._downwards:
            sums = np.add(values.take(first, axis=0), values.take(second, axis=0), out=values[size])
            for terms in others:  # Taking all six at once would outgrow the processor's cache.
                sums += values.take(terms, axis=0)
            sums *= 1 / 6
        return values

    def best_parts(self, keep_values: Floats) -> Floats:
        """From [keep], find [hand]: the best of all the keeps that it holds, itself included."""
        if keep_values.ndim == 1:
            return best_of(keep_values, self.parts)
        best = keep_values[:1]  # With lanes, it is quicker to climb one die at a time.
        levels, hands = self._upwards
        for keeps, smaller in levels:
            below, best = best, keep_values.take(keeps, axis=0)
            for places in smaller:
                np.maximum(own := best[: len(places)], below.take(places, axis=0), out=own)
        return best.take(hands, axis=0)

    def first_roll(self, hand_values: Floats) -> Floats:
        """From [hand], find the mean over a roll of all the dice."""
        ways, hands = self._padded_groups
        padded = np.concatenate([hand_values, np.zeros_like(hand_values[:1])])
        sums = reduce(np.add, (padded.take(each, axis=0) for each in hands))
        weighted = (sums.T * ways.astype(sums.dtype)).T
        return np.asarray(np.add.accumulate(weighted)[-1] / 6**self.dice)

    @cached_property
    def _padded_groups(self) -> tuple[Ints, Ints]:
        """Return [group]: its ways; and [place, group]: a hand, or else -1."""
        ways, groups = zip(*self.roll_groups, strict=True)
        return np.array(ways), np.array(list(zip_longest(*groups, fillvalue=-1)))

    @cached_property
    def _ways_to_roll(self) -> Ints:
        """Return [keep]: the number of orders in which its dice can fall."""
        factorials = np.array([factorial(count) for count in range(self.dice + 1)])
        ways: Ints = factorials[self.counts.sum(axis=1)] // factorials[self.counts].prod(axis=1)
        return ways

    @cached_property
    def _rolls_of_keeps(self) -> tuple[Ints, Floats, Ints, Floats]:
        """List every keep's hands and their ways end to end, with each keep's start and sum."""
        sizes = self.counts.sum(axis=1)
        pairs = [
            np.broadcast_arrays(*np.ogrid[kept, rolled])
            for kept, rolled in zip(self.sizes, self.sizes[::-1], strict=True)
        ]
        keeps, rolls = (np.concatenate(each, axis=None) for each in zip(*pairs, strict=True))
        hands = self.by_code[self.codes[keeps] + self.codes[rolls]] - np.intp(self.first_hand)
        starts = keeps.searchsorted(np.arange(len(self.keeps)))
        return hands, self._ways_to_roll[rolls] * 1.0, starts, 6.0 ** (self.dice - sizes)

    @cached_property
    def _downwards(self) -> list[tuple[slice, Ints]]:
        return [(size, self.terms[size].T.copy()) for size in self.sizes[-2::-1]]

    @cached_property
    def _upwards(self) -> tuple[list[tuple[Ints, list[Ints]]], Ints]:
        """For each size, list its keeps, with those that have the most different faces first.

        With them come the keeps that lack a die of their first face, of their second, and so on,
        as places in the list before. Each of those is shorter than the last. The second result has
        each hand's place in the last list.
        """
        levels, places = list[tuple[Ints, list[Ints]]](), np.zeros(len(self.keeps), np.intp)
        for size in self.sizes[1:]:
            has = self.counts[size] > 0
            order = np.argsort(-has.sum(axis=1), kind="stable")
            keeps, (rows, faces) = size.start + order, has[order].nonzero()
            smaller = places[self.by_code[self.codes[keeps[rows]] - self.face_codes[faces]]]
            ranks = np.arange(len(rows)) - rows.searchsorted(rows)
            levels.append((keeps, [smaller[ranks == n] for n in range(ranks.max() + 1)]))
            places[keeps] = np.arange(len(keeps))
        return levels, places[self.first_hand :]


@cache
def lattice_of(dice: int) -> Lattice:
    """All rules with this many dice share it."""
    return Lattice(dice)


def best_of(values: Floats, choices: Ints) -> Floats:
    """From `values[row]` and `choices[k, n]`, find [n]: the greatest of its k rows."""
    if values.ndim == 1:
        return np.asarray(np.maximum.reduce(values.take(choices)))
    best: Floats = values.take(choices[0], axis=0)
    for rows in choices[1:]:
        np.maximum(best, values.take(rows, axis=0), out=best)
    return best
