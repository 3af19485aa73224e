"""A finished turn."""

from msgspec import Struct

from yacht_solver._rules.dice import Dice
from yacht_solver._rules.scorecard import Scorecard


class Turn(Struct, frozen=True):
    """`rolls` is empty if only the box and its points were noted."""

    player: str
    rolls: tuple[Dice, ...]
    keeps: tuple[Dice, ...]
    box: str
    points: int
    bonus: int
    extra_yahtzee: bool

    def applied_to(self, card: Scorecard) -> Scorecard:
        if self.rolls:
            return card.fill(self.box, self.rolls[-1])
        return card.write(self.box, self.points, self.extra_yahtzee)
