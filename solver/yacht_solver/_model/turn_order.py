"""Whose turn it is. Players are given by their counts of open boxes, in seat order."""

from collections.abc import Iterator, Sequence


def next_seat(open_boxes: Sequence[int]) -> int:
    """The first player with the most open boxes."""
    return open_boxes.index(max(open_boxes))


def turns_to_come(open_boxes: Sequence[int]) -> Iterator[int]:
    """The seat that takes each of the game's remaining turns."""
    left = list(open_boxes)
    while any(left):
        seat = next_seat(left)
        yield seat
        left[seat] -= 1
