"""Reviews as JSON."""

from msgspec import Struct, structs

from yacht_solver._analysis.review import Decision, Review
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

    @staticmethod
    def of(decision: Decision) -> "DecisionAnswer":
        played, best = OptionAnswer.of(decision.played), OptionAnswer.of(decision.best)
        return DecisionAnswer(
            decision.turn, decision.roll, decision.dice, decision.loss, played, best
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
    decisions: list[DecisionAnswer]
    file: str | None = None
    rules: str | None = None

    @staticmethod
    def of(review: Review, *, file: str | None = None, rules: str | None = None) -> "ReviewAnswer":
        fields = structs.asdict(review)
        fields["decisions"] = [DecisionAnswer.of(each) for each in review.decisions]
        return ReviewAnswer(**fields, expected=review.expected, file=file, rules=rules)
