"""How a player does from game to game."""

from collections.abc import Iterable
from statistics import fmean, linear_regression

from msgspec import Struct

from yacht_solver._analysis.review import Review
from yacht_solver._play.players import plain_name


class Trend(Struct, frozen=True):
    """One player's finished games. `lost_slope` is the change in points lost with each game.

    Luck and points lost rest on the `decisions` whose dice were noted, in the games that have any.

    >>> solver, game = Solver.load("yahtzee"), Game("yahtzee", ["Ann"], seed=1)
    >>> while not game.is_over:
    ...     game = game.play_turn(lambda game: solver.hint(game).best)
    >>> [trend] = Trend.of(solver.review(game) * 2)
    >>> trend.games, trend.mean_lost
    (2, 0.0)
    """

    name: str
    games: int
    mean_score: float
    mean_luck: float
    mean_lost: float | None
    lost: list[float]
    lost_slope: float | None
    decisions: int

    @staticmethod
    def of(reviews: Iterable[Review]) -> list["Trend"]:
        """For each player, in the order given."""
        by_player: dict[str, list[Review]] = {}
        for review in reviews:
            if review.finished:
                by_player.setdefault(plain_name(review.name), []).append(review)
        return [_trend(games) for games in by_player.values()]


def _trend(games: list[Review]) -> Trend:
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
    )
