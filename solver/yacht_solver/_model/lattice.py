"""Every set of dice that can be kept, and how one die more or less links them.

Keeps are numbered by size, then by their faces. The largest ones are the hands:

    0: ()    1: (1,)  ...  6: (6,)    7: (1,1)  ...  210: (1,1,1,1,1)  ...  461: (6,6,6,6,6)
                                                     `- first_hand
"""

from functools import cached_property
from itertools import combinations_with_replacement, pairwise
from math import comb, factorial

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._rules.dice import FACES, Dice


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
        self._downwards = [(size, self.larger[size].T.copy()) for size in self.sizes[-2::-1]]

    def hand_number(self, dice: Dice) -> int:
        return self.number[dice] - self.first_hand

    @cached_property
    def ways(self) -> Ints:
        """How many of the 6**dice rolls give each hand."""
        factorials = np.array([factorial(count) for count in range(self.dice + 1)])
        ways: Ints = factorials[-1] // factorials[self.counts[self.first_hand :]].prod(axis=1)
        return ways

    @cached_property
    def parts(self) -> Ints:
        """parts[k, hand] keeps the dice whose places are the set bits of k."""
        places = np.arange(2**self.dice)[:, None] >> np.arange(self.dice) & 1
        codes = places @ self.face_codes[np.array(self.hands).T - 1]
        parts: Ints = self.by_code[codes].astype(np.intp)
        return parts

    def average(self, hand_values: Floats) -> Floats:
        """What each keep is worth before the roll: the mean of its six one-die-larger keeps."""
        values = np.empty((len(self.keeps), *hand_values.shape[1:]))
        values[self.first_hand :] = hand_values
        for size, larger in self._downwards:
            np.divide(np.add.reduce(values.take(larger, axis=0)), 6.0, out=values[size])
        return values
