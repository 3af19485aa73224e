"""The dice and the scorecard, as the adviser, the table and practice all show them."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from yacht_solver import (
    Advice,
    InputError,
    KeepAction,
    Position,
    Rules,
    Score,
    ScoreAction,
    Scorecard,
)
from yacht_web.routes import Fields

EXPLAINED = 3  # How many of the best moves say why.


class Die(NamedTuple):
    face: int  # 0 is a die that is still to be rolled.
    is_held: bool = False
    is_new: bool = False


class Column(Struct, kw_only=True):
    """One column of the scorecard. With a `field`, its points can be changed."""

    name: str
    card: Scorecard | None = None
    entries: Mapping[str, int] = {}
    yahtzee_bonus: int = 0
    spare: int | None = None
    field: str | None = None
    has_offers: bool = False  # Its open boxes show what the roll pays.
    chance: float | None = None

    @staticmethod
    def of(name: str, card: Scorecard, has_offers: bool, chance: float | None = None) -> "Column":
        return Column(
            name=name,
            card=card,
            entries=card.filled,
            yahtzee_bonus=card.yahtzee_bonus,
            spare=card.spare,
            has_offers=has_offers,
            chance=chance,
        )


class Board(Struct):
    """With a `position` there is a decision to make; without, the dice not `kept` are awaited."""

    rules: Rules
    position: Position | None = None
    advice: Advice | None = None
    kept: tuple[int, ...] = ()

    @property
    def dice(self) -> list[Die]:
        if self.position is None:
            to_roll = self.rules.dice - len(self.kept)
            return [*(Die(face, is_held=True) for face in self.kept), *[Die(0)] * to_roll]
        best = self.advice and self.advice.best
        to_hold = Counter(best.dice if isinstance(best, KeepAction) else ())
        if self.advice is None and self.position.rerolls:
            to_hold = Counter(self.kept)
        kept, dice = Counter(self.kept), []
        for face in self.position.dice:
            dice.append(Die(face, is_held=to_hold[face] > 0, is_new=kept[face] <= 0))
            to_hold[face] -= 1
            kept[face] -= 1
        return dice

    @property
    def held(self) -> list[int]:
        return [die.face for die in self.dice if die.is_held]

    @property
    def offers(self) -> dict[str, ScoreAction]:
        actions = self.position.legal_actions() if self.position else []
        return {each.box: each for each in actions if isinstance(each, ScoreAction)}

    @property
    def best_box(self) -> Score | None:
        return self.advice.best if self.advice and isinstance(self.advice.best, Score) else None


def choice_in(fields: Fields) -> str | tuple[int, ...] | None:
    """The box that was tapped; or the dice to keep, from the list of moves or from the tray."""
    if "box" in fields:
        return fields["box"]
    if "keep" in fields:
        held = fields.getlist("hold") if fields["keep"] == "held" else fields["keep"]
        return tuple(sorted(int(face) for face in held if face in list("123456")))
    return None


def action_in(fields: Fields, position: Position) -> KeepAction | ScoreAction | None:
    if (choice := choice_in(fields)) is None:
        return None
    for action in position.legal_actions():
        if action.choice == choice:
            return action
    raise InputError("That move isn't allowed now. Leave a die to roll, or pick an open box.")
