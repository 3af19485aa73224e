"""What an entry does to a column of a card. Cards, evaluators and kernels all take it from here.

A difference is paid only once all its boxes are filled, but solving need not wait for that. Once
the multiplier is known, each of the other two boxes is worth that many times its points, so those
points are *banked* at once. The column must then remember just one number, its *carry*:

    while the multiplier is open     plus less minus, so far
    once it is filled                the multiplier, or 1 if there is none
    once all are filled              0
"""

from typing import Any, NamedTuple

import numpy as np

from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.parts import BonusTier, UpperBonus
from yacht_solver.types import Ints

# As a *row* of numbers, a card is its spare rolls, and then these four for each column.
SPARE = 0
FILLED, UPPER, ARMED, CARRY = range(1, 5)
FIELDS = 4


class ColumnState(NamedTuple):
    """All that a column's future depends on. Each field is a number, or an array of them."""

    filled: Any  # It has a bit for each filled box.
    upper: Any  # The total of the upper boxes.
    armed: Any  # Whether an extra Yahtzee would earn the bonus.
    carry: Any = 0
    pending: Any = 0  # The points that are banked, but not yet in the total.


def after_entry(
    params: RuleParams, bonus_by_total: Ints, before: ColumnState, box: Any, points: Any
) -> tuple[ColumnState, Any, Any]:
    """Write points in a box. It takes ints or arrays, and the kernels compile it.

    Returns the new state, the upper bonus that is earned, and the points that are banked. Those
    include that bonus, but no Yahtzee bonus and no column's weight.
    """
    bit, (plus, minus, times) = 1 << box, params.difference
    filled = before.filled | bit
    upper = before.upper + points * (params.upper_boxes >> box & 1)
    armed = before.armed | (bit == params.arming_bit) & (points > 0)
    upper_bonus = bonus_by_total[upper] - bonus_by_total[before.upper]
    banked, carry, pending = points + upper_bonus, before.carry, before.pending
    if plus:
        is_plus, is_minus, is_times = (bit == plus) * 1, (bit == minus) * 1, (bit == times) * 1
        signed, had_multiplier = (is_plus - is_minus) * points, (times & ~before.filled == 0) * 1
        by_difference = (had_multiplier * signed + is_times * points) * carry
        banked = banked + by_difference - (is_plus + is_minus) * points
        stays_open = (plus | minus | times) & ~filled != 0
        carry = stays_open * (carry + (1 - had_multiplier) * signed + is_times * (points - carry))
        pending = stays_open * (pending + by_difference)
    return ColumnState(filled, upper, armed, carry, pending), upper_bonus, banked


class Bonus:
    """The upper bonus. Only `tiers` that add something count, so rules that play alike agree."""

    def __init__(self, rule: UpperBonus | None, highest_total: int) -> None:
        self.tiers: list[BonusTier] = []
        self.most = 0
        # There is room past the highest total, since whole arrays of entries are tried at once.
        self.by_total: Ints = np.zeros(2 * highest_total + 1, np.int64)
        for tier in rule.all_tiers if rule else ():
            if tier.points > self.most:
                self.tiers.append(tier)
                self.by_total[tier.threshold :] = self.most = tier.points
        self.thresholds = [tier.threshold for tier in self.tiers]
        self.first = self.tiers[0] if self.tiers else BonusTier(0, 0)
