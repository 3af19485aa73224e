"""What a review is made of, and how a player does from game to game."""

from collections.abc import Iterable

from msgspec import Struct

from yacht_solver.game.move import Option
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import name_key
from yacht_solver.game.strategy import AVERAGE, Strategy
from yacht_solver.rules.dice import Dice


class Decision(Struct, frozen=True):
    """One choice, with the best one beside it. `turn` counts this player's turns from 1.

    `played`, `best` and `loss` go by the average score. `better` and `goal_loss` go by the
    review's goal, so for a target or the win that loss is a chance. `hinted` says that advice was
    on show. `cards` is everyone's at the time, in seat order, and `seat` is this player's.
    A mistake has its `kind`, as in `Habit`, and a `tip` on what holds in this position.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> [decision] = Solver.load("yahtzee").review(game)[0].decisions
    >>> print(decision.played, "|", decision.best, "|", round(decision.loss, 2))
    score 25 in full_house | keep 6 6 6 | 11.2
    """

    turn: int
    position: Position
    played: Option
    best: Option
    better: Option
    goal_loss: float = 0.0
    hinted: bool = False
    cards: tuple[Scorecard, ...] = ()
    seat: int = 0
    kind: str | None = None
    tip: str | None = None
    box_loss: float = 0.0  # If a box was filled: its loss to the best box for these dice.

    @property
    def loss(self) -> float:
        return self.played.loss

    @property
    def dice(self) -> Dice:
        return self.position.dice

    @property
    def roll(self) -> int:
        return self.position.roll


class TurningPoint(Struct, frozen=True):
    """A turn that moved its player's chance to win from `before` to `after`."""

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
    """One player's game. `expected = start + luck - lost + error`; at the end, that is the score.

    `error` is 0 if it is `exact`. Otherwise it is how far the estimates were out, with any losses
    that were too small to be sure of. `chances_exact` is False if any chance in it is an estimate.

    `left_out` counts the turns that have no dice, and `final_only` those with just their last.
    What can't be judged in them, `unjudged`, is counted within `luck`.

    `expected_scores` starts before the game's first turn, and goes on after each, whoever took it.
    So does `win_chances`, if anyone is judged by the win. `most_like` names the `Opponent` whose
    losses are nearest, once half of a game's turns have been judged whole.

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
    goal: Strategy = AVERAGE
    final_only: int = 0
    expected_scores: tuple[float, ...] = ()
    win_chances: tuple[float, ...] = ()
    turning_points: tuple[TurningPoint, ...] = ()
    most_like: str | None = None
    exact: bool = True
    error: float = 0.0
    chances_exact: bool = True

    @property
    def expected(self) -> float:
        return self.start + self.luck - self.lost + self.error

    @property
    def goal_lost(self) -> float:
        """This is in points for the average, and a chance for a target or the win."""
        return sum((decision.goal_loss for decision in self.decisions), 0.0)

    @property
    def mistakes(self) -> list[Decision]:
        """List the decisions that fell short for the goal, the costliest first."""
        mistakes = [each for each in self.decisions if each.goal_loss]
        return sorted(mistakes, key=lambda each: -each.goal_loss)


class Trend(Struct, frozen=True):
    """One player's finished games. `lost_slope` is the change in points lost with each game.

    Luck and points lost rest on the `decisions` whose dice were noted, in the games that have any.
    """

    name: str
    games: int
    mean_score: float
    mean_luck: float
    mean_lost: float | None
    lost: list[float]
    lost_slope: float | None
    decisions: int
    exact: bool = True

    @staticmethod
    def of(reviews: Iterable[Review]) -> list["Trend"]:
        """Sum up each player's games, in the order given."""
        by_player: dict[str, list[Review]] = {}
        for review in reviews:
            if review.finished:
                by_player.setdefault(name_key(review.name), []).append(review)
        return [_trend(games) for games in by_player.values()]


def _trend(games: list[Review]) -> Trend:
    from statistics import fmean, linear_regression  # Advice as JSON imports this module.

    judged = [game for game in games if game.decisions]
    lost = [game.lost for game in judged]
    return Trend(
        name=games[0].name,
        games=len(games),
        mean_score=fmean(game.score for game in games),
        mean_luck=fmean(game.luck - game.unjudged for game in judged) if judged else 0.0,
        mean_lost=fmean(lost) if lost else None,
        lost=lost,
        lost_slope=linear_regression(range(len(lost)), lost).slope if lost[1:] else None,
        decisions=sum(len(game.decisions) for game in games),
        exact=all(game.exact for game in judged),
    )
