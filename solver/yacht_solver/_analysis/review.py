"""What a review of a game is made of."""

from msgspec import Struct

from yacht_solver._play.actions import Option
from yacht_solver._play.goal import AVERAGE, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._rules.dice import Dice


class Decision(Struct, frozen=True):
    """One choice, with the best one beside it. `turn` counts this player's turns from 1.

    `played`, `best` and `loss` go by the average score. `goal_best` and `goal_loss` go by the
    review's goal, so for a target or the win that loss is a chance. `hinted` says that advice was
    on show. `cards` is everyone's at the time, in seat order, and `seat` is this player's.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> [decision] = Solver.load("yahtzee").review(game)[0].decisions
    >>> print(decision.played, "|", decision.best, "|", round(decision.loss, 2))
    score 25 in full_house | keep 6 6 6 | 11.2
    """

    turn: int
    roll: int
    dice: Dice
    played: Option
    best: Option
    goal_best: Option | None = None
    goal_loss: float = 0.0
    hinted: bool = False
    cards: tuple[Scorecard, ...] = ()
    seat: int = 0
    is_final: bool = False  # As in `Position`.

    @property
    def loss(self) -> float:
        return self.played.loss

    @property
    def better(self) -> Option:
        """The best option for the review's goal."""
        return self.goal_best or self.best

    @property
    def position(self) -> Position:
        return Position(self.cards[self.seat], self.dice, self.roll, self.is_final)


class TurningPoint(Struct, frozen=True):
    """A turn that moved its player's chance to win from `before` to `after`.

    >>> TurningPoint("Ann", 9, "yahtzee", 50, before=0.25, after=0.75).swing
    0.5
    """

    player: str
    turn: int
    box: str
    points: int
    before: float
    after: float
    bonus: int = 0

    @property
    def swing(self) -> float:
        return self.after - self.before


class Review(Struct, frozen=True):
    """One player's game. `expected = start + luck - lost`, and at the end that is the score.

    `left_out` counts the turns that have no dice, and `final_only` those with just their last.
    What can't be judged in them, `unjudged`, is counted within `luck`.

    `expected_scores` starts before the game's first turn, and goes on after each, whoever took it.
    So does `win_chances`, if anyone is judged by the win.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> [review] = Solver.load("yahtzee").review(game)
    >>> round(review.luck, 2), round(review.lost, 2), str(review.mistakes[0].best)
    (10.53, 11.2, 'keep 6 6 6')
    """

    name: str
    score: int
    finished: bool
    start: float
    luck: float
    lost: float
    left_out: int
    unjudged: float
    decisions: tuple[Decision, ...]
    goal: Goal = AVERAGE
    final_only: int = 0
    expected_scores: tuple[float, ...] = ()
    win_chances: tuple[float, ...] = ()
    turning_points: tuple[TurningPoint, ...] = ()

    @property
    def expected(self) -> float:
        return self.start + self.luck - self.lost

    @property
    def goal_lost(self) -> float:
        """In points for the average, and as a chance for a target or the win."""
        return sum((decision.goal_loss for decision in self.decisions), 0.0)

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that fell short for the goal, costliest first."""
        mistakes = [each for each in self.decisions if each.goal_loss]
        return sorted(mistakes, key=lambda each: -each.goal_loss)
