"""Advice and reviews as JSON. `msgspec.json.encode` writes these types."""

from typing import Any, Literal

from msgspec import UNSET, Struct, structs

from yacht_solver.analysis.advice import Advice, Ending, Outlook
from yacht_solver.analysis.objectives import ObjectiveName
from yacht_solver.analysis.review import Decision, Review, TurningPoint
from yacht_solver.errors import InputError
from yacht_solver.game.move import Option
from yacht_solver.rules.dice import Dice


class OptionAnswer(Struct, kw_only=True, omit_defaults=True):
    """An `Option`, with its `Outlook` if it has one."""

    action: Literal["keep", "score", "announce"]
    dice: Dice | None = None
    box: str | None = None
    points: int | None = None
    bonus: int | None = None
    value: float
    loss: float
    expected_score: float
    this_turn: float | None = None
    later: float | None = None
    upper_lead: float | None = None
    bonus_chance: float | None = None
    final_bonus_chance: float | None = None
    endings: tuple[Ending, ...] | None = None

    @staticmethod
    def of(option: Option, outlook: Outlook | None = None) -> "OptionAnswer":
        explained = structs.asdict(outlook) if outlook else {}
        explained.pop("option", None)
        own = {"keep": ("dice",), "announce": ("box",)}.get(
            option.action, ("box", "points", "bonus")
        )
        keys = "action", *own, "value", "loss", "expected_score"
        return OptionAnswer(**{key: getattr(option, key) for key in keys}, **explained)


class Answer(Struct, kw_only=True, omit_defaults=True):
    """`Advice`, as `yacht advise --json` prints it.

    >>> answer = Answer.of(Solver.load("yahtzee").advise("11666"), top=2)
    >>> [option.dice for option in answer.options]
    [(6, 6, 6), (1, 6, 6, 6)]
    """

    id: Any = UNSET
    rules: str
    dice: Dice
    roll: int
    objective: ObjectiveName
    basis: Literal["final", "to_come"]
    exact: bool
    target: int | None = None
    average_cost: float | None = None
    options: list[OptionAnswer]
    player: str | None = None
    spare: int | None = None
    spare_after: int | None = None
    error: float | None = None

    @staticmethod
    def of(advice: Advice, *, top: int | None = None, player: str | None = None) -> "Answer":
        outlooks = {outlook.option: outlook for outlook in advice.outlooks}
        return Answer(
            rules=advice.rules,
            dice=advice.dice,
            roll=advice.roll,
            objective=advice.objective,
            basis=advice.basis,
            exact=advice.exact,
            target=advice.target,
            average_cost=None if advice.objective == "expected_score" else advice.average_cost,
            options=[OptionAnswer.of(each, outlooks.get(each)) for each in advice.options[:top]],
            player=player,
            spare=advice.spare,
            spare_after=None if advice.spare is None else advice.spare_after,
            error=advice.error or None,
        )


class Refusal(Struct, kw_only=True, omit_defaults=True):
    """What is given in place of an answer."""

    id: Any = UNSET
    error: str
    line: int | None = None

    @staticmethod
    def of(error: InputError) -> "Refusal":
        return Refusal(error=f'{error} Add "{error.missing}".' if error.missing else str(error))


class DecisionAnswer(Struct, omit_defaults=True):
    """A `Decision`."""

    turn: int
    roll: int
    dice: Dice
    loss: float
    played: OptionAnswer
    best: OptionAnswer
    goal_loss: float
    goal_best: OptionAnswer
    hinted: bool
    kind: str | None = None
    tip: str | None = None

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
            kind=decision.kind,
            tip=decision.tip,
        )


class ReviewAnswer(Struct, kw_only=True, omit_defaults=True):
    """A `Review`, as `yacht review --json` prints each player's."""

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
    most_like: str | None = None
    exact: bool
    chances_exact: bool
    error: float = 0.0
    file: str | None = None
    rules: str | None = None

    @staticmethod
    def of(review: Review, *, file: str | None = None, rules: str | None = None) -> "ReviewAnswer":
        fields = structs.asdict(review)
        fields["decisions"] = [DecisionAnswer.of(each) for each in review.decisions]
        fields |= {"goal": str(review.goal), "goal_lost": review.goal_lost}
        return ReviewAnswer(**fields, expected=review.expected, file=file, rules=rules)
