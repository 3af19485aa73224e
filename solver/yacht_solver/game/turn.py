"""A turn: finished, or so far."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct, structs

from yacht_solver.errors import InputError, Name
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.dice import Dice
from yacht_solver.rules.rules import Rules


class Turn(Struct, frozen=True):
    """One player's finished turn. `rolls` is empty if only the box and its points were noted.

    With `final_only`, its one roll is the dice that the turn ended with. `hinted` numbers the
    rolls, from 1, at which the player asked for advice. `spare` rolls are held after it.
    `final_roll` is the number of a final roll, where its pay shows that. A turn in an announced
    column was announced after its first roll.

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
    final_roll: int | None = None

    def last_roll(self, card: Scorecard) -> int:
        """Find the number of the roll that the turn ended with, given the card before it."""
        return (self.final_roll or card.rolls - self.spare) if self.final_only else len(self.rolls)

    def applied_to(self, card: Scorecard) -> Scorecard:
        column = card.rules.model.find_cell(self.box) // len(card.rules.boxes)
        if self.rolls:
            is_whole = not (self.keeps and self.keeps[-1])
            if not card.rules.columns[column].takes_throw(len(self.rolls), is_whole):
                raise InputError(
                    "That turn's dice were not thrown as {box} asks. "
                    "If they were noted wrongly, clear the entry, and write its points there.",
                    box=Name(self.box),
                )
            return card.fill(self.box, self.rolls[-1], self.last_roll(card))
        # A correction may since have put a 0 in the Yahtzee box.
        is_extra = self.extra_yahtzee and card.columns[column].state.armed
        after = card.write(self.box, self.points, is_extra, spare=0)
        return after.with_spare(self.spare) if self.spare else after


class TurnSoFar(Struct, frozen=True):
    """A turn that is under way, with the fields of a `Turn`. With none, nothing has happened."""

    rolls: tuple[Dice, ...] = ()
    keeps: tuple[Dice, ...] = ()
    final_only: bool = False
    hinted: tuple[int, ...] = ()
    final_spare: int = 0  # The spare rolls left, if only the final dice are known.
    announced: str | None = None
    unseen: int = 0  # So many of the first rolls were not noted, and others stand in for them.

    @staticmethod
    def of(turn: Turn, rules: Rules) -> "TurnSoFar":
        """Go back to just before a finished turn's box was chosen."""
        spare = turn.spare if turn.final_only else 0
        is_noted = turn.rolls and not turn.final_only and not rules.model.is_plain
        announced = turn.box if is_noted and rules.column_of(turn.box).announce else None
        return TurnSoFar(turn.rolls, turn.keeps, turn.final_only, turn.hinted, spare, announced)

    @property
    def dice(self) -> Dice | None:
        return self.rolls[-1] if len(self.rolls) > len(self.keeps) else None

    @property
    def kept(self) -> Dice:
        return self.keeps[-1] if self.keeps else ()

    def after_roll(self, dice: Dice) -> "TurnSoFar":
        return structs.replace(self, rolls=(*self.rolls, dice))

    def after_keep(self, dice: Dice) -> "TurnSoFar":
        return structs.replace(self, keeps=(*self.keeps, dice))

    def with_spare_at_most(self, most: int) -> "TurnSoFar":
        return structs.replace(self, final_spare=min(self.final_spare, most))

    def undone(self) -> "TurnSoFar":
        """Take back the last roll, announcement or keep."""
        if not self.dice:
            is_noted = len(self.rolls) > self.unseen
            return structs.replace(self, keeps=self.keeps[:-1]) if is_noted else TurnSoFar()
        if self.announced and not self.keeps:
            return structs.replace(self, announced=None)
        return self.before_its_roll()

    def before_its_roll(self) -> "TurnSoFar":
        if not self.keeps:
            return TurnSoFar()
        hinted = tuple(roll for roll in self.hinted if roll < len(self.rolls))
        return structs.replace(self, rolls=self.rolls[:-1], hinted=hinted)


Hinted = TypeVar("Hinted", Turn, TurnSoFar)


def with_hints_at(turn: Hinted, rolls: Iterable[int]) -> Hinted:
    """Note that advice was seen at these rolls too."""
    return structs.replace(turn, hinted=tuple(sorted({*turn.hinted, *rolls})))
