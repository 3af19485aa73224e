"""Grading a strategy that is written in Python."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import sqrt
from random import Random
from statistics import fmean, stdev

from msgspec import Struct

from yacht_solver._advice.options import Advice, Keep, Option, Score
from yacht_solver._errors import InputError, listed, located, quoted, whole_number
from yacht_solver._games.players import checked_seed
from yacht_solver._rules.dice import Dice, DiceLike, parse_keep, spaced
from yacht_solver._rules.rules import Rules
from yacht_solver._rules.scorecard import Scorecard

MAX_GAMES = 10**6


class Position(Struct, frozen=True):
    """What a strategy is asked about. It answers with a box's name, dice to keep, or an option.

    >>> position = Position(Scorecard("yahtzee"), (2, 3, 4, 5, 6), roll=1)
    >>> position.rerolls, position.points["large_straight"]
    (2, 40)
    """

    card: Scorecard
    dice: Dice
    roll: int

    @property
    def rerolls(self) -> int:
        return self.card.rules.rolls - self.roll

    @property
    def points(self) -> dict[str, int]:
        """What the dice pay in each box where they may go."""
        return self.card.points(self.dice)


class Weakness(Struct, frozen=True):
    """A kind of mistake, with the points that it loses and how often it is made, in one game."""

    kind: str
    loss: float
    times: float


class Grade(Struct, frozen=True):
    """`loss` is the points a game that the decisions give away against optimal play.

    It has no luck in it but the positions met, so its `standard_error` is far below the mean's.

    >>> def never_reroll(position):
    ...     return max(position.points, key=position.points.get)
    >>> grade = Solver.load("yahtzee").grade(never_reroll, games=20, seed=1)
    >>> grade.loss > 100, grade.weaknesses[0].kind.endswith("instead of rerolling")
    (True, True)
    """

    games: int
    mean: float
    mean_standard_error: float
    loss: float
    standard_error: float
    weaknesses: tuple[Weakness, ...]


Chooser = Callable[[Position], Keep | Score | DiceLike]


def grade(
    rules: Rules, advise: Callable[[Position], Advice], strategy: Chooser, games: int, seed: int
) -> Grade:
    games = whole_number(games, "games", 2, MAX_GAMES)
    seed = checked_seed(seed)
    scores, losses = [], []
    lost, times = defaultdict[str, float](float), Counter[str]()
    for game in range(games):
        random, card, loss = Random(f"{seed}.{game}"), Scorecard(rules), 0.0
        kept: Dice = ()
        roll = 1
        while not card.is_full:
            rolled = [1 + int(6 * random.random()) for _ in range(rules.dice - len(kept))]
            position = Position(card, tuple(sorted([*kept, *rolled])), roll)
            advice = advise(position)
            played = _option(position, advice, strategy(position))
            if played.loss:
                kind = _kind(played, advice.best, roll)
                loss += played.loss
                lost[kind] += played.loss
                times[kind] += 1
            if isinstance(played, Keep):
                kept, roll = played.dice, roll + 1
            else:
                card, kept, roll = card.fill(played.box, position.dice), (), 1
        scores.append(card.total or 0)
        losses.append(loss)

    worst = sorted(lost, key=lambda kind: -lost[kind])
    return Grade(
        games,
        fmean(scores),
        stdev(scores) / sqrt(games),
        fmean(losses),
        stdev(losses) / sqrt(games),
        tuple(Weakness(kind, lost[kind] / games, times[kind] / games) for kind in worst),
    )


def _option(position: Position, advice: Advice, answer: Keep | Score | DiceLike) -> Option:
    if isinstance(answer, Keep | Score):
        answer = answer.choice
    try:
        is_box = isinstance(answer, str) and any(map(str.isalpha, answer)) and answer != "none"
        choice = (
            position.card.rules.box(str(answer)).name
            if is_box
            else parse_keep(answer, position.dice)
        )
        if option := advice.find(choice):
            return option
        raise InputError(f"That is not legal here. It may fill {listed(position.points, 'or')}.")
    except InputError:
        dice, roll = spaced(position.dice), position.roll
        with located(
            f"The strategy chose {quoted(answer)} for {dice}, roll {roll}, {position.card}"
        ):
            raise


def _kind(played: Option, best: Option, roll: int) -> str:
    if isinstance(played, Keep) and isinstance(best, Keep):
        more = len(played.dice) - len(best.dice)
        dice = "too many" if more > 0 else "too few" if more < 0 else "the wrong"
        return f"keeping {dice} dice after roll {roll}"
    did, better = (
        "rerolling" if isinstance(o, Keep) else f"filling {o.box}" for o in (played, best)
    )
    return f"{did} instead of {better}"
