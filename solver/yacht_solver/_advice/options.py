"""What advice is made of."""

from typing import ClassVar, Literal

from msgspec import Struct

from yacht_solver._rules.dice import Dice, spaced
from yacht_solver._rules.parts import TIE

Objective = Literal["expected_score", "target", "win"]


class Keep(Struct, frozen=True):
    """Keep these dice and reroll the rest.

    `value` is in the advice's objective and `loss` is how far it falls short of the best.
    `expected_score` is the mean score when play goes on for the best average.

    >>> best = Solver.load("yahtzee").advise("11666").best
    >>> best.dice, round(best.value, 2), best.loss
    ((6, 6, 6), 265.11, 0.0)
    """

    action: ClassVar[Literal["keep"]] = "keep"
    dice: Dice
    value: float
    loss: float
    expected_score: float

    @property
    def choice(self) -> Dice:
        return self.dice

    def __str__(self) -> str:
        return f"keep {spaced(self.dice) or 'none'}"


class Score(Struct, frozen=True):
    """Write `points` in this box, and earn `bonus` besides. The rest is as in `Keep`.

    >>> best = Solver.load("yahtzee").advise("23456").best
    >>> best.box, best.points, best.bonus
    ('large_straight', 40, 0)
    """

    action: ClassVar[Literal["score"]] = "score"
    box: str
    points: int
    bonus: int
    value: float
    loss: float
    expected_score: float

    @property
    def choice(self) -> str:
        return self.box

    def __str__(self) -> str:
        return f"score {self.points} in {self.box}"


Option = Keep | Score


class Ending(Struct, frozen=True):
    """The chances that a turn ends in a box with points, or with a zero."""

    box: str
    with_points: float
    with_zero: float


class Outlook(Struct, frozen=True):
    """Where an option leads: how the turn ends, and the points to expect in it and after it."""

    option: Option
    endings: tuple[Ending, ...]
    this_turn: float
    later: float


class Advice(Struct, frozen=True):
    """Every legal option, best first.

    `basis` says whether scores are "final" or "to_come". `exact` is False for an estimate.
    Options whose `loss` is at most `tolerance` are tied for best.

    >>> advice = Solver.load("yahtzee").advise("11666")
    >>> print(advice.best, "|", len(advice.options), "options")
    keep 6 6 6 | 24 options
    """

    rules: str
    dice: Dice
    roll: int
    objective: Objective
    basis: Literal["final", "to_come"]
    options: tuple[Option, ...]
    exact: bool = True
    tolerance: float = TIE
    target: int | None = None
    outlooks: tuple[Outlook, ...] = ()

    @property
    def best(self) -> Option:
        return self.options[0]

    def find(self, choice: Dice | str) -> Option | None:
        """The option that keeps these sorted dice, or fills the box of this name, if legal."""
        return next((option for option in self.options if option.choice == choice), None)

    def __repr__(self) -> str:
        rows = [f"  {option!s:<32}{option.value:12.4f}" for option in self.options[:5]]
        more = [f"  and {len(self.options) - 5} more"] if len(self.options) > 5 else []
        head = f"<Advice for {spaced(self.dice)}, roll {self.roll}, {self.rules}: {self.objective}"
        return "\n".join([head, *rows, *more]) + ">"
