"""What advice is made of."""

from typing import Literal

from msgspec import Struct, structs

from yacht_solver.analysis.objectives import ObjectiveName
from yacht_solver.game.move import Move, Option
from yacht_solver.rules.dice import Dice, spaced
from yacht_solver.rules.ties import TIE


class Ending(Struct, frozen=True):
    """The chances that a turn ends in a box with points, or with a zero."""

    box: str
    with_points: float
    with_zero: float


class Outlook(Struct, frozen=True):
    """Where an option leads: how the turn ends, and the points to expect in it and after it.

    `upper_lead` is what the turn is expected to gain on `Rules.par`, and `bonus_chance` is the
    chance that it wins the upper bonus, or a higher tier of it. `final_bonus_chance` is the exact
    chance of ending the game with the bonus, if play goes on for the best average. It is None
    where there is no bonus, or where it would take a long solve.

    >>> [outlook] = Solver.load("yahtzee").advise("23456", explain=1).outlooks
    >>> outlook.option.box, outlook.this_turn
    ('large_straight', 40.0)
    """

    option: Option
    endings: tuple[Ending, ...]
    this_turn: float
    later: float
    upper_lead: float = 0.0
    bonus_chance: float = 0.0
    final_bonus_chance: float | None = None


class Advice(Struct, frozen=True):
    """Every legal option, best first.

    `basis` says whether scores are "final" or "to_come". `exact` is False for an estimate.
    Options whose `loss` is at most `tolerance` are tied for best, as far as can be told.
    Under rules with spare rolls,
    `spare` of them are still held, and filling a box now leaves `spare_after`.

    >>> advice = Solver.load("yahtzee").advise("11666")
    >>> print(advice.best, "|", len(advice.options), "options")
    keep 6 6 6 | 24 options
    """

    rules: str
    dice: Dice
    roll: int
    objective: ObjectiveName
    basis: Literal["final", "to_come"]
    options: tuple[Option, ...]
    exact: bool = True
    tolerance: float = TIE
    target: int | None = None
    outlooks: tuple[Outlook, ...] = ()
    spare: int | None = None
    spare_after: int = 0

    @property
    def best(self) -> Option:
        return self.options[0]

    @property
    def error(self) -> float:
        """These are the points within which a learned value can't tell options apart, or 0."""
        return (
            self.tolerance if self.objective == "expected_score" and self.tolerance > TIE else 0.0
        )

    @property
    def average_cost(self) -> float:
        """These are the points on average that the best option gives up for its goal."""
        return max(option.expected_score for option in self.options) - self.best.expected_score

    def shortfall(self, action: Move) -> float:
        """Give a legal move's loss, or 0 if it is tied for best."""
        option = self.find(action.choice)
        assert option, "Advice prices every legal action."
        return option.loss if option.loss > self.tolerance else 0.0

    def among_boxes(self) -> "Advice":
        """Leave only the boxes, for a player who is known to have stopped."""
        boxes = [option for option in self.options if option.action == "score"]
        options = [structs.replace(each, loss=max(each.loss - boxes[0].loss, 0)) for each in boxes]
        return structs.replace(self, options=tuple(options))

    def find(self, choice: Dice | str) -> Option | None:
        """Find the option that keeps these sorted dice, or fills or announces this box."""
        return next((option for option in self.options if option.choice == choice), None)

    def __repr__(self) -> str:
        rows = [f"  {option!s:<32}{option.value:12.4f}" for option in self.options[:5]]
        more = [f"  and {len(self.options) - 5} more"] if len(self.options) > 5 else []
        head = f"<Advice for {spaced(self.dice)}, roll {self.roll}, {self.rules}: {self.objective}"
        return "\n".join([head, *rows, *more]) + ">"
