"""The cards round a table, as one player sees them."""

from collections.abc import Sequence

from msgspec import Struct

from yacht_solver._play.scorecard import Scorecard, state_of


class Seating(Struct, frozen=True):
    """`cards` are in seat order, and `seat` is that of the player who is asking."""

    cards: tuple[Scorecard, ...]
    seat: int = 0

    @staticmethod
    def around(card: Scorecard, rivals: Sequence[Scorecard], seat: int | None = None) -> "Seating":
        """`rivals` go round the table from the player's left, and so the last `seat` sit first.

        If the seat isn't known, those who have had this round's turn are taken to sit first.
        """
        if seat is None:
            seat = sum(len(rival.open_boxes) < len(card.open_boxes) for rival in rivals)
        later = len(rivals) - seat
        return Seating((*rivals[later:], card, *rivals[:later]), seat)

    @property
    def card(self) -> Scorecard:
        return self.cards[self.seat]

    @property
    def rivals(self) -> list[Scorecard]:
        """The other cards, in the order that they play next."""
        return [*self.cards[self.seat + 1 :], *self.cards[: self.seat]]

    @property
    def states(self) -> list[int]:
        return [state_of(card) for card in self.cards]
