"""The game that is played in the adviser. It is the list of its steps, so Undo drops the last."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from yacht_solver import Game, InputError, Scorecard, phrases
from yacht_web import moves
from yacht_web.pages.taps import KINDS, move_of
from yacht_web.routes import number_in

YOU = "You"

_OF_THE_TABLE = ("version", "player", "to", "final", "served")


class Solo(NamedTuple):
    """One may ask about any roll, so the rolls before it may be stand-ins: `has_gaps`."""

    game: Game
    has_gaps: bool = False

    @staticmethod
    def starting(card: Scorecard, dice: str, roll: int) -> "Solo":
        """Fewer `dice` than a whole roll are the kept ones."""
        solo = Solo(Game(card.rules, [YOU], starts={YOU: card}))
        return solo if card.is_full else solo._at(roll, tuple(map(int, dice)))

    @property
    def roll(self) -> int:
        """The number of the roll that is on the felt, or is awaited."""
        return len(self.game.keeps) + 1

    def after(self, step: str) -> "Solo":
        """A step is a move's action and its fields, like "write:ones:3"; or "at:2", or "new"."""
        action, *values = map(unquote, step.split(":"))
        if action == "new":
            return Solo(Game(self.game.rules, [YOU]))
        if action == "at":
            return self._at(
                self.game.rules.parse_roll(number_in("".join(values)), None, spare=self._spare)
            )
        given = dict(zip(_fields_of(action), values, strict=False))
        move = move_of(action, {**given, "player": YOU, "to": YOU})
        if isinstance(move, moves.Roll | moves.Keep):
            return self._replace(game=move.made_in(self.game))
        if isinstance(move, moves.Score):
            return Solo(self._scored(move.box))
        return self._with_card_changed(move)

    def step_text(self, step: str, after: "Solo") -> str:
        own = {"new": "clearing the card", "at": f"going to roll {after.roll}"}
        text = own.get(step.partition(":")[0]) or phrases.step_text(self.game, after.game)
        return text.replace(f"{YOU}'s", "your").removeprefix(f"{YOU} ")

    @property
    def _spare(self) -> int:
        return self.game.card().spare or 0

    @property
    def _between_turns(self) -> Game:
        game = self.game
        while game.rolls:
            game = game.undo()
        return game

    def _at(self, roll: int, dice: Sequence[int] | None = None) -> "Solo":
        game, count = self._between_turns, self.game.rules.dice
        dice = self.game.dice or () if dice is None else dice
        kept = list(dice) if len(dice) < count else []
        for _ in range(max(roll - 1, bool(kept))):
            game = game.roll([*kept, *[1] * (count - len(kept))]).keep(kept)
        return Solo(game.roll(dice) if len(dice) == count else game, has_gaps=bool(game.keeps))

    def _scored(self, box: str) -> Game:
        after = self.game.fill(box)
        if not self.has_gaps:
            return after
        left = after.card().spare
        return self._between_turns.roll(self.game.dice, final=True, spare=left).fill(box)

    def _with_card_changed(self, move: moves.Move) -> "Solo":
        """The card may be filled in after the dice were tapped in, and then they stay."""
        before, changed = self.game, Solo(move.made_in(self._between_turns))
        if changed.game.is_over or not before.rolls:
            return changed
        if self.roll > changed.game.card().rolls:
            raise InputError("That would take away a spare roll that is in use. Pick a lower roll.")
        game = changed.game.roll(before.rolls[0])
        for number, kept in enumerate(before.keeps, 1):
            game = game.keep(kept)
            game = game.roll(before.rolls[number]) if number < len(before.rolls) else game
        return Solo(game, self.has_gaps)


def step_of(move: moves.Move) -> str:
    action = str(move.__struct_config__.tag)
    values = [getattr(move, name) for name in _fields_of(action)]
    texts = ["" if value is None else quote(str(value), safe="") for value in values]
    return ":".join([action, *texts]).rstrip(":")


def _fields_of(action: str) -> list[str]:
    if action not in ("roll", "keep", "score", "write", "fix", "swap", "clear"):
        raise InputError("The adviser has no such step. Check that the address is whole.")
    return [name for name in KINDS[action].__struct_fields__ if name not in _OF_THE_TABLE]
