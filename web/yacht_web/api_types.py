"""The JSON that only the server takes and gives. The rest is the library's."""

import secrets
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from yacht_solver import Box, Game, Rules, SavedGame
from yacht_solver.analysis.answers import ReviewAnswer
from yacht_solver.game.move_words import step_text
from yacht_solver.questions import QuestionCard
from yacht_solver.rules.parts import Column, Difference, ExtraYahtzee, SpareRolls, UpperBonus
from yacht_solver.scorekeeping.listing import GameEntry

RulesGiven = str | dict[str, Any] | None


class Progress(Struct):
    """A long solve is under way. Ask again, until the answer is a 200."""

    progress: float


class ScoreQuestion(QuestionCard, kw_only=True):
    """Dice, and a card as in a question. `roll` is 1 for a served hand."""

    dice: list[int] | str | int
    roll: int | None = None
    rules: RulesGiven = None


class Payouts(Struct):
    """The points for each box where the dice may go, and any bonus earned besides."""

    rules: str
    dice: tuple[int, ...]
    points: dict[str, int]
    bonus: dict[str, int]


class Preset(Struct):
    """A built-in rule set."""

    name: str
    title: str
    description: str
    dice: int
    rolls: int
    upper_bonus: UpperBonus | None
    extra_yahtzee: ExtraYahtzee | None
    spare_rolls: SpareRolls | None
    boxes: tuple[Box, ...]
    colors: tuple[tuple[int, ...], ...]
    counted: int
    difference: Difference | None
    columns: tuple[Column, ...]

    @staticmethod
    def of(rules: Rules) -> "Preset":
        return Preset(*(getattr(rules, key) for key in Preset.__struct_fields__))


class Presets(Struct):
    presets: list[Preset]


class NewGame(Struct, forbid_unknown_fields=True):
    """`computers` gives a strategy to some of the `players`. A `seed` implies `virtual` dice."""

    players: list[str]
    rules: RulesGiven = None
    computers: dict[str, str] = {}
    virtual: bool = False
    seed: int | None = None
    hints: str | None = None
    goal: str | None = None
    roll_off: bool = False
    keeping: str = "every-roll"

    def game(self, rules: Rules) -> Game:
        seed = self.seed
        if seed is None and (self.virtual or len(self.computers) == len(self.players)):
            seed = secrets.randbelow(10**9)
        settings: dict[str, Any] = {"hints": self.hints, "goal": self.goal, "keeping": self.keeping}
        game = Game(rules, self.players, computers=self.computers, seed=seed, **settings)
        return game.roll_off() if self.roll_off else game


class Record(Struct, forbid_unknown_fields=True):
    """The text of a game record or a score sheet. `rules` is for one that names none."""

    record: str
    rules: RulesGiven = None


class RecordToSave(Record):
    spare: list[int] = []  # For a sheet: each player's spare rolls.
    date: str | None = None


class RecordToReview(Record):
    goal: str | None = None


class Seat(Struct):
    name: str
    computer: str | None
    filled: dict[str, int]
    upper: int
    upper_bonus: int
    yahtzee_bonus: int
    score: int
    spare: int | None
    left: bool = False


class GameState(Struct):
    """`player` is to move. `dice` is null until they are rolled, and `roll` counts the rolls made.

    `actions` lists all that is legal now, each ready to be sent as a move. `undo` says what an
    undo would take back. `announced` is given only where a column is announced.
    """

    id: str
    version: str
    rules: str
    finished: bool
    virtual: bool
    player: str | None
    roll: int
    dice: tuple[int, ...] | None
    kept: tuple[int, ...]
    actions: list[dict[str, Any]]
    players: list[Seat]
    keeping: str
    undo: str | None
    notices: list[str] = []
    announced: str | UnsetType | None = UNSET

    @staticmethod
    def of(saved: SavedGame) -> "GameState":
        game = saved.game
        return GameState(
            id=saved.id,
            version=saved.version,
            rules=game.rules.name,
            finished=game.is_over,
            virtual=game.seed is not None,
            player=None if game.is_over else game.player,
            roll=game.position.roll if game.dice else len(game.rolls),
            dice=game.dice,
            kept=game.kept,
            actions=[
                {"action": each.action, "dice" if each.action == "keep" else "box": each.choice}
                for each in game.legal_actions()
            ],
            players=[_seat(game, name) for name in game.players],
            keeping=game.settings.keeping,
            undo=step_text(step) if (step := saved.last_step) else None,
            notices=game.rules.warnings,
            announced=game.announced if any(c.announce for c in game.rules.columns) else UNSET,
        )


class GameOutlook(Struct):
    """In seat order, and as the cards stand between turns. `chances` to win are estimates.

    They are null for one player, and where they would need a long solve. `exact` is false if an
    expected score rests on a learned value.
    """

    version: str
    expected: list[float]
    chances: list[float] | None
    exact: bool = True


class Version(Struct, omit_defaults=True):
    version: str
    next_game: str | None = None


class Deleted(Struct):
    id: str


class GameList(Struct):
    games: list[GameEntry]


class Reviews(Struct):
    rules: str
    players: list[ReviewAnswer]
    notices: list[str] = []


def _seat(game: Game, name: str) -> Seat:
    card = game.card(name)
    totals = card.upper_total, card.upper_bonus, card.yahtzee_bonus, card.total or 0
    has_left = name not in game.in_play
    return Seat(name, game.computers.get(name), dict(card.filled), *totals, card.spare, has_left)
