"""Reviews as JSON."""

from msgspec import Struct, structs

from yacht_solver._analysis.review import Decision, Review, TurningPoint
from yacht_solver._formats.answers import OptionAnswer
from yacht_solver._rules.dice import Dice


class DecisionAnswer(Struct):
    """A `Decision`.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> DecisionAnswer.of(Solver.load("yahtzee").review(game)[0].decisions[0]).best.dice
    (6, 6, 6)
    """

    turn: int
    roll: int
    dice: Dice
    loss: float
    played: OptionAnswer
    best: OptionAnswer
    goal_loss: float
    goal_best: OptionAnswer
    hinted: bool

    @staticmethod
    def of(decision: Decision) -> "DecisionAnswer":
        return DecisionAnswer(
            turn=decision.turn,
            roll=decision.roll,
            dice=decision.dice,
            loss=decision.loss,
            played=OptionAnswer.of(decision.played),
            best=OptionAnswer.of(decision.best),
            goal_loss=decision.goal_loss,
            goal_best=OptionAnswer.of(decision.better),
            hinted=decision.hinted,
        )


class ReviewAnswer(Struct, kw_only=True, omit_defaults=True):
    """A `Review`, as `yacht review --json` prints each player's.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> round(ReviewAnswer.of(Solver.load("yahtzee").review(game)[0]).expected, 2)
    253.91
    """

    name: str
    score: int
    finished: bool
    start: float
    luck: float
    lost: float
    expected: float
    left_out: int
    unjudged: float
    final_only: int
    goal: str
    goal_lost: float
    decisions: list[DecisionAnswer]
    expected_scores: tuple[float, ...]
    win_chances: tuple[float, ...]
    turning_points: tuple[TurningPoint, ...]
    file: str | None = None
    rules: str | None = None

    @staticmethod
    def of(review: Review, *, file: str | None = None, rules: str | None = None) -> "ReviewAnswer":
        fields = structs.asdict(review)
        fields["decisions"] = [DecisionAnswer.of(each) for each in review.decisions]
        fields |= {"goal": str(review.goal), "goal_lost": review.goal_lost}
        return ReviewAnswer(**fields, expected=review.expected, file=file, rules=rules)
