"""What a player plays for."""

import re
from typing import Literal

from msgspec import Struct

from yacht_solver._errors import InputError, quoted, whole_number
from yacht_solver._rules.parts import MAX_SCORE

Kind = Literal["expected", "greedy", "win", "target", "estimate"]

_KINDS: dict[str, Kind] = {
    "expected": "expected",
    "optimal": "expected",
    "greedy": "greedy",
    "win": "win",
}


class Goal(Struct, frozen=True):
    """The best average, the most points this turn, the win, or a final score of `target` or more.

    Wherever a goal is taken, its text will do. Only simulations take the kind "estimate",
    which plays for the win without a stored two-player table.

    >>> Goal.parse("target:300"), str(Goal("win"))
    (Goal(kind='target', target=300), 'win')
    """

    kind: Kind = "expected"
    target: int | None = None

    def __post_init__(self) -> None:
        needs_target = self.kind == "target"
        is_kind = needs_target or self.kind in (*_KINDS.values(), "estimate")
        if not is_kind or needs_target != (self.target is not None):
            raise _not_a_goal(f"{self.kind}:{self.target}")

    @staticmethod
    def parse(text: "str | Goal") -> "Goal":
        if isinstance(text, Goal):
            return text
        word = str(text).strip().lower()
        if found := re.fullmatch("target *[:=] *([0-9]{1,6})", word):
            return Goal("target", int(found[1]))
        if word not in _KINDS:
            raise _not_a_goal(text)
        return Goal(_KINDS[word])

    @staticmethod
    def reaching(target: int) -> "Goal":
        return Goal("target", whole_number(target, "The target", 0, MAX_SCORE))

    @property
    def is_chance(self) -> bool:
        """Whether moves are worth a chance, which depends on the score so far, and not points."""
        return self.kind in ("win", "target", "estimate")

    def __str__(self) -> str:
        return f"target:{self.target}" if self.kind == "target" else self.kind


def _not_a_goal(text: object) -> InputError:
    return InputError(
        f"{quoted(text)} is not a strategy. "
        "Choose expected (or optimal), greedy, win, or a target like target:300."
    )


AVERAGE, WIN = Goal("expected"), Goal("win")
