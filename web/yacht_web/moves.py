"""All that can be done to a game, as JSON or as the fields of a form."""

from msgspec import Struct

from yacht_solver import Game, InputError

Dice = list[int] | str


class BaseMove(Struct, tag_field="action", kw_only=True, forbid_unknown_fields=True):
    """With the `version` of the game that was seen, a move is made only if that is still so."""

    version: str | None = None

    def made_in(self, game: Game) -> Game:
        return game


class _OnEntry(BaseMove):
    player: str
    box: str


class Roll(BaseMove, tag="roll"):
    """Real dice: all, or just the rerolled.

    `final` dice are all that is known of a turn; where rolls can be spare, `spare` are then left.
    """

    dice: Dice
    final: bool = False
    spare: int | None = None

    def made_in(self, game: Game) -> Game:
        return game.roll(self.dice, final=self.final, spare=self.spare)


class Keep(BaseMove, tag="keep"):
    """Keep these dice, and reroll the rest."""

    dice: Dice

    def made_in(self, game: Game) -> Game:
        return game.keep(self.dice)


class Score(BaseMove, tag="score"):
    """Fill a box with the dice on the table. `served` says that final dice were the first roll.

    Where later rolls pay more than the last too, their `points` say which roll they were.
    """

    box: str
    served: bool = False
    points: int | None = None

    def made_in(self, game: Game) -> Game:
        if self.served and game.final_only:
            box = game.position.cell_named(self.box)
            if game.rules.column_of(box).announce:
                return game.fill(box, game.card().points(game.position.dice, 1).get(box))
            game = game.undo().out_of_turn(game.player).roll(game.dice)
        return game.fill(self.box, self.points)


class Announce(BaseMove, tag="announce"):
    """After the first roll, say that the turn will end in this cell."""

    box: str

    def made_in(self, game: Game) -> Game:
        return game.announce(self.box)


class Take(_OnEntry, tag="take"):
    """Fill a box with the dice on the table, which were this player's after all."""

    def made_in(self, game: Game) -> Game:
        return game.with_dice_of(self.player).fill(self.box)


class Write(BaseMove, tag="write"):
    """Fill a box with points, and no dice: for `player`, in or out of turn."""

    box: str
    points: int
    extra_yahtzee: bool = False
    spare: int | None = None
    player: str | None = None

    def made_in(self, game: Game) -> Game:
        extra = self.extra_yahtzee
        return game.write(self.box, self.points, extra, spare=self.spare, player=self.player)


class Undo(BaseMove, tag="undo"):
    """Take back the last step that a person took, be it a move or a correction."""

    def made_in(self, game: Game) -> Game:
        return game.undo_move()  # A saved game knows better: see `SavedGame.undone`.


class Hint(BaseMove, tag="hint"):
    """Note that advice was seen, so that this choice won't count as skill."""

    def made_in(self, game: Game) -> Game:
        return game.with_hint_seen()


class Advise(BaseMove, tag="advise"):
    """Change when hints are shown, and what they play for."""

    hints: str
    goal: str | None = None

    def made_in(self, game: Game) -> Game:
        return game.with_hints(self.hints).with_advice(self.hints, self.goal or game.goal)


class KeepBy(BaseMove, tag="keeping"):
    """Keep the game from now on by "scores", "last-dice" or "every-roll"."""

    keeping: str

    def made_in(self, game: Game) -> Game:
        return game.with_keeping(self.keeping)


class Turn(BaseMove, tag="turn"):
    """Let a player go next, out of turn."""

    player: str

    def made_in(self, game: Game) -> Game:
        return game.out_of_turn(self.player)


class Fix(_OnEntry, tag="fix"):
    """Correct an entry. With no `points`, they are what its dice pay in `new_box`.

    With no `extra_yahtzee`, it keeps any such bonus that it could still earn.
    """

    new_box: str | None = None
    points: int | None = None
    extra_yahtzee: bool | None = None

    def made_in(self, game: Game) -> Game:
        if self.new_box is None and self.points is None:
            raise InputError("Nothing would change. Give the right box or the right points.")
        extra = self.extra_yahtzee
        return game.correct(
            self.player, self.box, self.points, new_box=self.new_box, extra_yahtzee=extra
        )


class Swap(_OnEntry, tag="swap"):
    """Move an entry to any other cell. An entry that is there takes its place."""

    to: str
    to_box: str

    def made_in(self, game: Game) -> Game:
        return game.swap(self.player, self.box, self.to, self.to_box)


class Clear(_OnEntry, tag="clear"):
    """Open a box again."""

    def made_in(self, game: Game) -> Game:
        return game.erase(self.player, self.box)


class Spare(BaseMove, tag="spare"):
    """Correct the spare rolls that a player's last turn was said to leave."""

    player: str
    spare: int

    def made_in(self, game: Game) -> Game:
        return game.correct_spare(self.player, self.spare)


class Rename(BaseMove, tag="rename"):
    """Change a player's name."""

    player: str
    name: str

    def made_in(self, game: Game) -> Game:
        return game.rename(self.player, self.name)


class Date(BaseMove, tag="date"):
    """Change the day that the game was played, as YYYY-MM-DD."""

    date: str

    def made_in(self, game: Game) -> Game:
        return game.with_date(self.date)


class GoOn(BaseMove, tag="go"):
    """Only let computer players move and virtual dice roll, as they do after every move."""


Move = (Roll | Keep | Score | Write | Undo | Hint | Advise | KeepBy | Turn | Fix | Swap | Clear) | (
    Announce | Take | Spare | Rename | Date | GoOn
)
