"""All that can be done to a game, as JSON or as the fields of a form."""

from msgspec import Struct

from yacht_solver import Game, InputError

Dice = list[int] | str


class BaseMove(Struct, tag_field="action", kw_only=True, forbid_unknown_fields=True):
    """With the `version` of the game that was seen, a move is made only if that is still so."""

    version: str | None = None

    def made_in(self, game: Game) -> Game:
        return game


class Roll(BaseMove, tag="roll"):
    """Real dice: all, or just the rerolled. `final` dice are all that is known of a turn."""

    dice: Dice
    final: bool = False

    def made_in(self, game: Game) -> Game:
        return game.roll(self.dice, final=self.final)


class Keep(BaseMove, tag="keep"):
    """Keep these dice, and reroll the rest."""

    dice: Dice

    def made_in(self, game: Game) -> Game:
        return game.keep(self.dice)


class Score(BaseMove, tag="score"):
    """Fill a box with the dice on the table."""

    box: str

    def made_in(self, game: Game) -> Game:
        return game.fill(self.box)


class Write(BaseMove, tag="write"):
    """End the turn with a box and its points, and no dice."""

    box: str
    points: int
    extra_yahtzee: bool = False
    spare: int | None = None

    def made_in(self, game: Game) -> Game:
        return game.write(self.box, self.points, self.extra_yahtzee, spare=self.spare)


class Undo(BaseMove, tag="undo"):
    """Take back the last thing that a person did."""

    def made_in(self, game: Game) -> Game:
        return game.undo_move()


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


class Turn(BaseMove, tag="turn"):
    """Let a player go next, out of turn."""

    player: str

    def made_in(self, game: Game) -> Game:
        return game.out_of_turn(self.player)


class Fix(BaseMove, tag="fix"):
    """Correct an entry. With no `points`, they are what its dice pay in `new_box`."""

    player: str
    box: str
    new_box: str | None = None
    points: int | None = None
    extra_yahtzee: bool = False

    def made_in(self, game: Game) -> Game:
        if self.new_box is None and self.points is None:
            raise InputError("Nothing would change. Give the right box or the right points.")
        extra = self.extra_yahtzee
        return game.correct(
            self.player, self.box, self.points, new_box=self.new_box, extra_yahtzee=extra
        )


class Give(BaseMove, tag="give"):
    """Move an entry to the player that it was meant for."""

    player: str
    box: str
    to: str

    def made_in(self, game: Game) -> Game:
        return game.move_entry(self.player, self.box, self.to)


class Rename(BaseMove, tag="rename"):
    """Change a player's name."""

    player: str
    name: str

    def made_in(self, game: Game) -> Game:
        return game.rename(self.player, self.name)


class GoOn(BaseMove, tag="go"):
    """Only let computer players move and virtual dice roll, as they do after every move."""


Move = Roll | Keep | Score | Write | Undo | Hint | Advise | Turn | Fix | Give | Rename | GoOn
Amendment = Fix | Give | Rename
