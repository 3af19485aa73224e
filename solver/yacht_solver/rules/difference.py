"""The difference, which is paid only once all its boxes are filled.

Solving need not wait for that. Once the multiplier is known, each of the other two boxes is worth
that many times its points, so those points are *banked* at once. All that a column must then
remember is one number, its *carry*:

    while the multiplier is open     plus less minus, so far
    once it is filled                the multiplier; 1 if there is none
    once all are filled              0

What is banked but not yet in the total is *pending*.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple


class DifferenceBoxes(NamedTuple):
    """The bit of each box, or 0."""

    plus: int = 0
    minus: int = 0
    times: int = 0


def is_open(terms: DifferenceBoxes, filled: Any) -> Any:
    return (terms.plus | terms.minus | terms.times) & ~filled != 0


def banked(
    terms: DifferenceBoxes, filled: Any, carry: Any, bit: Any, points: Any
) -> tuple[Any, Any, Any]:
    """What points in a box bank by themselves and through the difference, and the next carry.

    It takes ints or arrays, and the kernels compile it.
    """
    signed = (bit == terms.plus) * points - (bit == terms.minus) * points
    own = ((bit != terms.plus) & (bit != terms.minus)) * points
    is_multiplier, has_multiplier = bit == terms.times, terms.times & ~filled == 0
    through = (has_multiplier * signed + is_multiplier * points) * carry
    if_still_open = carry + signed - has_multiplier * signed + is_multiplier * (points - carry)
    stays_open = (terms.plus | terms.minus | terms.times) & ~(filled | bit) != 0
    return own, through, if_still_open * stays_open


class Account(NamedTuple):
    """A column's difference."""

    paid: int = 0
    pending: int = 0
    carry: int = 0

    @staticmethod
    def of(terms: DifferenceBoxes, points: Sequence[int | None]) -> "Account":
        """From the points in each box, or None if it is open."""
        if not terms.plus:
            return NO_ACCOUNT
        plus, minus, times = (points[bit.bit_length() - 1] if bit else 1 for bit in terms)
        so_far = (plus or 0) - (minus or 0)
        if times is None:
            return Account(carry=so_far)
        if plus is None or minus is None:
            return Account(pending=times * so_far, carry=times)
        return Account(paid=times * so_far)


NO_ACCOUNT = Account()
