"""`Move`: anything that can be done to a game. `Game.play` makes one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.rules.dice import Dice, DiceLike, faces_in, spaced


class Action(NamedTuple):
    """A kind of move, with the fields that it `needs` and those that it `takes` besides."""

    needs: tuple[str, ...]
    takes: tuple[str, ...]
    meaning: str


_ENTRY = ("player", "box")

# Stored addresses of the adviser hold these fields in this order, so it must not change.
ACTIONS = {
    "roll": Action(
        ("dice",),
        ("final", "spare"),
        "Give real dice: all, or just the rerolled. `final` dice are all that is known of a turn. "
        "Where rolls can be spare, `spare` are then left.",
    ),
    "keep": Action(("dice",), (), "Keep these dice, and reroll the rest."),
    "erase": Action(
        (),
        ("dice",),
        "Take back the real roll on the table, to give it again. Any kept `dice` that are named "
        "were wrong too, and are kept no longer.",
    ),
    "announce": Action(("box",), (), "After the first roll, say that the turn will end here."),
    "score": Action(
        ("box",),
        ("served", "points"),
        "Fill a box with the dice on the table. `served` says that final dice were the first roll. "
        "Where later rolls pay more than the last too, their `points` say which roll they were.",
    ),
    "take": Action(
        _ENTRY,
        ("points",),
        "Fill a box with the dice, which were this player's after all. `points` are as in score.",
    ),
    "write": Action(
        ("box", "points"),
        ("extra_yahtzee", "spare", "player"),
        "Fill a box with points and no dice, for any `player`, in or out of turn.",
    ),
    "turn": Action(("player",), (), "Let a player go next, out of turn."),
    "fix": Action(
        _ENTRY,
        ("new_box", "points", "extra_yahtzee"),
        "Correct an entry. With no `points`, they are what its dice pay in `new_box`. "
        "With no `extra_yahtzee`, it keeps any such bonus that it could still earn.",
    ),
    "swap": Action(
        (*_ENTRY, "to", "to_box"),
        (),
        "Move an entry to any other cell. An entry that is there takes its place.",
    ),
    "clear": Action(_ENTRY, (), "Open a box again."),
    "spare": Action(("player", "spare"), (), "Correct the spare rolls that the last turn left."),
    "join": Action(
        ("player",),
        (),
        "Seat a new player last, with an empty card. One who left comes back to their own.",
    ),
    "leave": Action(
        ("player",), (), "Take a player out. Their card stays, but the game doesn't count for them."
    ),
    "rename": Action(("player", "name"), (), "Change a player's name."),
    "date": Action(("date",), (), "Change the day that the game was played, as YYYY-MM-DD."),
    "hint": Action((), (), "Note that advice was seen, so that this choice won't count as skill."),
    "advise": Action(("hints",), ("goal",), "Change when hints are shown, and what they play for."),
    "keeping": Action(
        ("keeping",), (), 'Keep the game from now on by "scores", "last-dice" or "every-roll".'
    ),
    "undo": Action((), (), "Take back the last step that a person took."),
    "go": Action((), (), "Change nothing. At a table, robots then move and virtual dice roll."),
}

CHOICES = ("keep", "announce", "score")  # These are the actions that advice prices.

# In JSON, an option has these keys besides its move's.
PRICE_KEYS = (
    *("value", "loss", "expected_score", "this_turn", "later"),
    *("upper_lead", "bonus_chance", "final_bonus_chance", "endings"),
)


class Move(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """A move of play, a correction or a change of setting. Its `action` says which fields count.

    The actions and their fields are those of the JSON API. Among a position's legal moves, one
    that scores also says its `points`, and any `bonus` that it earns besides.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666")
    >>> game.legal_actions()[0]
    Move(action='score', box='ones', points=2)
    >>> game = game.play(Move("score", box="sixes"))
    >>> game.play(Move("fix", player="Ann", box="sixes", new_box="fh")).card()
    <Scorecard yahtzee: full_house=25>
    """

    action: str
    dice: Dice = ()
    box: str | None = None
    points: int | None = None
    bonus: int = 0
    player: str = ""
    final: bool = False
    served: bool = False
    spare: int | None = None
    extra_yahtzee: bool | None = None
    new_box: str = ""
    to: str = ""
    to_box: str = ""
    name: str = ""
    date: str = ""
    hints: str = ""
    goal: str = ""
    keeping: str = ""

    @property
    def named_box(self) -> str:
        """Give the `box` of a move that must name one."""
        if self.box is None:
            raise InputError(f"The move {self.action} names no box. Add one.")
        return self.box

    @property
    def choice(self) -> Dice | str:
        """This is the dice that it keeps, or its box. No cell can be both announced and filled."""
        return self.box or self.dice

    def priced(self, value: float, loss: float, expected_score: float) -> "Option":
        return Option(
            self.action,
            self.dice,
            self.box,
            self.points,
            self.bonus,
            value=value,
            loss=loss,
            expected_score=expected_score,
        )

    def check(self) -> None:
        """Refuse an unknown action, or a move that lacks a field."""
        if self.action not in ACTIONS:
            actions = listed(ACTIONS, "or")
            raise InputError(f"{quoted(self.action)} is not an action. Choose {actions}.")
        needs = ACTIONS[self.action].needs
        if lacking := [name for name in needs if getattr(self, name) is None]:
            raise InputError(f"The move {self.action} needs {listed(lacking)}. Add that.")

    def __str__(self) -> str:
        if self.action == "keep":
            return f"keep {spaced(self.dice) or 'none'}"
        if self.action == "score" and self.points is not None:
            return f"score {self.points} in {self.box}"
        needs = ACTIONS[self.action].needs if self.action in ACTIONS else ()
        fields = [spaced(self.dice) if name == "dice" else getattr(self, name) for name in needs]
        return " ".join(map(str, [self.action, *fields]))


class Option(Move, frozen=True, gc=False, kw_only=True):
    """A legal move with its price.

    `value` is in the advice's objective, and `loss` is how far that falls short of the best.
    `expected_score` is the mean score when play goes on for the best average.

    >>> best = Solver.load("yahtzee").advise("11666").best
    >>> best.action, best.dice, round(best.value, 2), best.loss
    ('keep', (6, 6, 6), 265.11, 0.0)
    """

    value: float
    loss: float
    expected_score: float


CORRECTION = Move("fix")  # This stands for a change that was no single move, such as a file's.

# This is a move, one in JSON's form, or whatever else `Position.action` takes for one.
MoveLike = Move | Struct | Mapping[str, Any] | DiceLike


def stated_move(given: MoveLike) -> Move | None:
    """Read a move that states its action. Any other, such as a box's name, needs a position."""
    if isinstance(given, Struct) and not isinstance(given, Move) and hasattr(given, "action"):
        given = msgspec.to_builtins(given)
    if isinstance(given, Mapping) and "action" in given:
        given = _move_in(given)
    if not isinstance(given, Move):
        return None
    given.check()
    return given


def _move_in(document: Mapping[Any, Any]) -> Move:
    """An option's price, and the version of the game that it is meant for, are left aside."""
    aside = (*PRICE_KEYS, "version")
    fields = {key: each for key, each in document.items() if each is not None and key not in aside}
    if unknown := [key for key in fields if key not in Move.__struct_fields__]:
        raise InputError(f"A move has no field {quoted(unknown[0])}. Correct it, or leave it out.")
    if "dice" in fields:
        fields["dice"] = faces_in(fields["dice"])
    try:
        return msgspec.convert(fields, Move)
    except msgspec.ValidationError as error:
        raise InputError(f"{quoted(document)} is not a move: {error}. Correct it.") from None
