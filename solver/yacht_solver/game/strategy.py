"""What a player plays for."""

import re
from typing import Literal

from msgspec import Struct

from yacht_solver.errors import InputError, quoted, whole_number
from yacht_solver.rules.parts import MAX_SCORE

Kind = Literal[
    "expected",
    "greedy",
    "win",
    "target",
    "estimate",
    "guide",
    "casual",
    "random",
    "learned",
    "learned-win",
]

GUIDE_LINES = 40  # Of the guide that the strategy plays by.

_KINDS: dict[str, Kind] = {
    "expected": "expected",
    "optimal": "expected",
    "greedy": "greedy",
    "win": "win",
    "estimate": "estimate",
    "guide": "guide",
    "casual": "casual",
    "random": "random",
    "learned": "learned",
    "learned-win": "learned-win",
}


class Strategy(Struct, frozen=True):
    """A way to choose moves: for the average, the most points now, the win, or a `target`.

    Wherever a strategy is taken, its text will do. The kind "estimate" is "win", except that a
    simulation plays it without a stored two-player table. Three more kinds play like people: by the
    "guide", at "random", or "casual", which gives away `loss` points a game. Even where there
    are tables, "learned" plays for the average by a learned value, and "learned-win" plays to win
    as a phone would.
    """

    kind: Kind = "expected"
    target: int | None = None
    loss: int | None = None

    def __post_init__(self) -> None:
        needs_target = self.kind == "target"
        is_kind = needs_target or self.kind in _KINDS.values()
        if not is_kind or needs_target != (self.target is not None):
            raise _not_a_goal(f"{self.kind}:{self.target}")
        if self.loss is not None:
            if self.kind != "casual":
                raise _not_a_goal(f"{self.kind}:{self.loss}")
            whole_number(self.loss, "The points that casual gives away", 1, MAX_SCORE)

    @staticmethod
    def parse(text: "str | Strategy") -> "Strategy":
        if isinstance(text, Strategy):
            return text
        word = str(text).strip().lower()
        if found := re.fullmatch("target *[:=] *([0-9]{1,6})", word):
            return Strategy("target", int(found[1]))
        if found := re.fullmatch("casual *[:=] *([0-9]{1,6})", word):
            return Strategy("casual", loss=int(found[1]))
        if word not in _KINDS:
            raise _not_a_goal(text)
        return Strategy(_KINDS[word])

    @staticmethod
    def reaching(target: int) -> "Strategy":
        return Strategy("target", whole_number(target, "The target", 0, MAX_SCORE))

    @property
    def is_chance(self) -> bool:
        """Say whether moves are worth a chance, which depends on the score so far."""
        return self.kind == "target" or self.needs_rivals

    @property
    def needs_rivals(self) -> bool:
        return self.kind in ("win", "estimate", "learned-win")

    def __str__(self) -> str:
        number = self.target if self.kind == "target" else self.loss
        return self.kind if number is None else f"{self.kind}:{number}"


def names_code(text: str) -> bool:
    """Say whether a text looks like FILE.py, FILE.py:FUNCTION or MODULE:FUNCTION."""
    found = re.fullmatch(
        r"(?is).+\.py(?::.*)?|(?!(?:target|casual) *:).+: *[^\W\d][\w.]*", text.strip()
    )
    return found is not None


def _not_a_goal(text: object) -> InputError:
    return InputError(
        "{text} is not a strategy. Choose expected (or optimal), greedy, win, a target like "
        "target:300, learned, guide, random, or casual with the points that it gives away, like "
        "casual:20.",
        text=quoted(text),
    )


AVERAGE, WIN = Strategy("expected"), Strategy("win")
