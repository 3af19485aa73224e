"""The game that is played in the adviser. It is the list of its steps, so Undo drops the last."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple
from urllib.parse import quote, unquote

from msgspec import structs

from yacht_solver import Game, InputError, Move, Scorecard, Turn
from yacht_solver.game.game import Step
from yacht_solver.game.move import ACTIONS
from yacht_solver.game.move_words import step_text
from yacht_solver.language import said
from yacht_solver.rules.dice import packed
from yacht_web.moves import move_of
from yacht_web.pages.rival import arming_box
from yacht_web.routes import number_in

YOU = "You"
TAKEN_UP = "own"  # The step by which a position from a link took the place of the player's card.

_STEPS = ("roll", "keep", "announce", "score", "write", "fix", "swap", "clear", "spare")
_NOT_IN_A_STEP = ("player", "to", "final", "served")


class Solo(NamedTuple):
    """One may ask about any roll, so the rolls before it may be stand-ins: `has_gaps`."""

    game: Game
    has_gaps: bool = False

    @staticmethod
    def starting(card: Scorecard, dice: str, roll: int, announced: str, is_whole: bool) -> "Solo":
        """Fewer `dice` than a whole roll are the kept ones."""
        solo = Solo(Game(card.rules, [YOU], starts={YOU: card}))
        return solo if card.is_full else solo._at(roll, tuple(map(int, dice)), announced, is_whole)

    @property
    def roll(self) -> int:
        """This is the number of the roll that is in the tray, or is awaited."""
        return len(self.game.keeps) + 1

    def after(self, step: str) -> "Solo":
        """A step is a move's action and its fields, like "write:ones:3"; or a word, like "new"."""
        action, *values = map(unquote, step.split(":"))
        if action == TAKEN_UP:
            return self
        if action == "extra":
            return self._with_card(self._with_extras(number_in("".join(values)) or 0))
        if action == "new":
            return Solo(Game(self.game.rules, [YOU]))
        if action == "at":
            return self._at(
                self.game.rules.parse_roll(number_in("".join(values)), None, spare=self._spare)
            )
        move = _move_in(step)
        if action in ("roll", "keep", "announce"):
            return self._replace(game=self.game.play(move))
        if action == "score":
            return Solo(self._scored(move.named_box))
        return self._with_card(self._between_turns.play(move))

    def step_text(self, step: str, after: "Solo") -> str:
        own = {
            "new": said("clearing the card"),
            "at": said("going to roll {roll}", roll=after.roll),
            "extra": said("the extra bonus"),
        }
        if words := own.get(step.partition(":")[0]):
            return words
        return step_text(Step(self.game, _move_in(step), after.game))

    @property
    def extras(self) -> range:
        """List the bonuses that boxes entered before the Yahtzee box could have earned."""
        game, extra = self.game, self.game.rules.extra_yahtzee
        if not (extra and extra.bonus and game.card().filled.get(extra.box)):
            return range(0)
        entered, _ = self._split_at_arming()
        entries = len(game.starts[0].filled) + len(entered)
        if any(turn.rolls for turn in entered) or entries < 2:
            return range(0)
        return range(0, entries * extra.bonus, extra.bonus)

    def _split_at_arming(self) -> tuple[Sequence[Turn], Sequence[Turn]]:
        boxes = [turn.box for turn in self.game.turns]
        box = arming_box(self.game.rules)
        count = boxes.index(box) + 1 if box in boxes else 0
        return self.game.turns[:count], self.game.turns[count:]

    def _with_extras(self, bonus: int) -> Game:
        """A card is entered in any order, so those entries become its start, which has none."""
        if bonus not in self.extras:
            raise InputError("This card can't have that bonus. Fill in its other boxes first.")
        entered, later = self._split_at_arming()
        card = reduce(lambda card, turn: turn.applied_to(card), entered, self.game.starts[0])
        start = Scorecard(card.rules, {**card.filled, "yahtzee_bonus": bonus}, spare=card.spare)
        return reduce(Game.with_turn, later, Game(card.rules, [YOU], starts={YOU: start}))

    @property
    def _spare(self) -> int:
        return self.game.card().spare or 0

    @property
    def _between_turns(self) -> Game:
        game = self.game
        while game.rolls:
            game = game.undo()
        return game

    def _at(
        self,
        roll: int,
        dice: Sequence[int] | None = None,
        announced: str = "",
        is_whole: bool = False,
    ) -> "Solo":
        game, count = self._between_turns, self.game.rules.dice
        if dice is None:
            is_awaited = self.game.keeps and roll > 1
            dice = self.game.dice or (self.game.keeps[-1] if is_awaited else ())
            announced = self.game.announced or ""
        kept = list(dice) if len(dice) < count else []
        stand_ins = max(roll - 1, bool(kept))
        asks_if_whole = any(column.thrown == "whole" for column in game.rules.columns)
        if len(dice) == count and asks_if_whole and not is_whole:
            kept = list(dice[:1])
        for _ in range(stand_ins):
            game = _announcing(game.roll([*kept, *[1] * (count - len(kept))]), announced).keep(kept)
        game = _announcing(game.roll(dice), announced) if len(dice) == count else game
        return Solo(game, has_gaps=bool(game.keeps))

    def _scored(self, box: str) -> Game:
        after = self.game.fill(box)
        if not self.has_gaps:
            return after
        turn = after.turns[-1]
        game = self._between_turns.roll(self.game.dice, final=True, spare=turn.spare)
        return game.fill(turn.box, turn.points)

    def _with_card(self, between_turns: Game) -> "Solo":
        """The card may be filled in after the dice were tapped in, and then they stay."""
        before, changed = self.game, Solo(between_turns)
        if changed.game.is_over or not before.rolls:
            return changed
        if self.roll > changed.game.card().rolls:
            raise InputError("That would take away a spare roll that is in use. Pick a lower roll.")
        game = _announcing(changed.game.roll(before.rolls[0]), before.announced)
        for number, kept in enumerate(before.keeps, 1):
            game = game.keep(kept)
            game = game.roll(before.rolls[number]) if number < len(before.rolls) else game
        return Solo(game, self.has_gaps)


def _announcing(game: Game, cell: str | None) -> Game:
    return game.announce(cell) if cell and not game.announced else game


def step_of(move: Move) -> str:
    fields = structs.asdict(move) | {"dice": packed(move.dice) or "none"}
    values = [fields[name] for name in _fields_of(move.action)]
    texts = ["" if value is None else quote(str(value), safe="") for value in values]
    return ":".join([move.action, *texts]).rstrip(":")


def _move_in(step: str) -> Move:
    action, *values = map(unquote, step.split(":"))
    given = dict(zip(_fields_of(action), values, strict=False))
    return move_of(action, {**given, "player": YOU, "to": YOU})


def _fields_of(action: str) -> list[str]:
    if action not in _STEPS:
        raise InputError("The adviser has no such step. Check that the address is whole.")
    needs, takes, _ = ACTIONS[action]
    return [name for name in (*needs, *takes) if name not in _NOT_IN_A_STEP]
