"""A finished turn."""

from msgspec import Struct

from yacht_solver._play.scorecard import Scorecard, is_armed
from yacht_solver._rules.dice import Dice


class Turn(Struct, frozen=True):
    """One player's finished turn. `rolls` is empty if only the box and its points were noted.

    With `final_only`, its one roll is the dice that the turn ended with. `hinted` numbers the
    rolls, from 1, at which the player asked for advice. `spare` rolls are held after it.

    >>> [turn] = Game("yahtzee", ["Ann"]).roll("11666").fill("fh").turns
    >>> turn.player, turn.rolls, turn.box, turn.points
    ('Ann', ((1, 1, 6, 6, 6),), 'full_house', 25)
    """

    player: str
    rolls: tuple[Dice, ...]
    keeps: tuple[Dice, ...]
    box: str
    points: int
    bonus: int
    extra_yahtzee: bool
    final_only: bool = False
    hinted: tuple[int, ...] = ()
    spare: int = 0

    def last_roll(self, card: Scorecard) -> int:
        """The number of the roll that the turn ended with, given the card before it."""
        return card.rolls - self.spare if self.final_only else len(self.rolls)

    def applied_to(self, card: Scorecard) -> Scorecard:
        if self.rolls:
            return card.fill(self.box, self.rolls[-1], self.last_roll(card))
        # A correction may since have put a 0 in the Yahtzee box.
        after = card.write(self.box, self.points, self.extra_yahtzee and is_armed(card), spare=0)
        return after.with_spare(self.spare)
