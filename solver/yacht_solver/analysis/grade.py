"""Grading a strategy that is written in Python."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt

import numpy as np
from msgspec import Struct

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.bots import Bot
from yacht_solver.analysis.priced_games import priced_games
from yacht_solver.errors import InputError, quoted, whole_number
from yacht_solver.game.seating import checked_seed

MAX_GAMES = 10**6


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


def grade(cache: AdviceCache, bot: Bot, games: int, seed: int) -> Grade:
    games, seed = checked_games(bot, games), checked_seed(seed)
    scores: list[int] = []
    losses: list[float] = []
    lost, times = defaultdict[str, float](float), Counter[str]()
    for score, mistakes in priced_games(cache, bot, games, seed):
        scores.append(score)
        losses.append(sum((loss for *_, loss in mistakes), 0.0))
        for played, best, roll, loss in mistakes:
            lost[kind := weakness_kind(played, best, roll)] += loss
            times[kind] += 1
    return graded(scores, losses, lost, times)


def checked_games(strategy: object, games: int) -> int:
    if not callable(strategy):
        raise InputError(f"{quoted(strategy)} is not a strategy. Give a function.")
    return whole_number(games, "games", 2, MAX_GAMES)


def graded(
    scores: Sequence[float], losses: Sequence[float], lost: dict[str, float], times: Counter[str]
) -> Grade:
    """Make a grade from each game's score and loss, and the totals for each kind of mistake."""
    games = len(scores)
    worst = sorted(lost, key=lambda kind: -lost[kind])
    return Grade(
        games,
        float(np.mean(scores)),
        float(np.std(scores, ddof=1)) / sqrt(games),
        float(np.mean(losses)),
        float(np.std(losses, ddof=1)) / sqrt(games),
        tuple(Weakness(kind, lost[kind] / games, times[kind] / games) for kind in worst),
    )


def weakness_kind(played: int | str, best: int | str, roll: int) -> str:
    """Name a kind of mistake. Each move is given as how many dice it keeps, or as its box."""
    if isinstance(played, int) and isinstance(best, int):
        dice = "too many" if played > best else "too few" if played < best else "the wrong"
        return f"keeping {dice} dice after roll {roll}"
    return f"{_doing(played)} instead of {_doing(best)}"


def _doing(deed: int | str) -> str:
    if isinstance(deed, int):
        return "rerolling"
    is_announced = deed.startswith("announce ")
    return f"announcing {deed.removeprefix('announce ')}" if is_announced else f"filling {deed}"
