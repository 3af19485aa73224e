"""Many real games, and what they add up to."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

import numpy as np
from msgspec import Struct

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.players import player_for
from yacht_solver.errors import InputError, of_type, whole_number
from yacht_solver.game.seating import MAX_PLAYERS, check_count, checked_seed
from yacht_solver.game.strategy import Strategy
from yacht_solver.types import Ints

MAX_GAMES = 10**10

_CARDS_AT_ONCE = 2**21  # Over all threads, which bounds the memory.
_LEARNED_AT_ONCE = 256


class Simulation(Struct, frozen=True):
    """How a strategy did. `win_share` counts a tie among k players as 1/k.

    `standard_error` is that of `win_share`; `target_rate` is for a strategy with a target.
    `win_share_by_seat` starts with the games in which the strategy moved first. `exact` is
    False if any strategy played by the estimate of the win, or by anything learned.

    >>> result = Solver.load("yahtzee").simulate(10_000, seed=1, against=["greedy"])
    >>> abs(result.mean - 254.59) < 4 * result.mean_standard_error, result.win_share > 0.7
    (True, True)
    """

    rules: str
    strategy: str
    against: tuple[str, ...]
    seed: int
    games: int
    mean: float
    sd: float
    mean_standard_error: float
    win_share: float | None = None
    standard_error: float | None = None
    target_rate: float | None = None
    win_share_by_seat: tuple[float | None, ...] | None = None
    standard_error_by_seat: tuple[float | None, ...] | None = None
    exact: bool = True


def checked_players(
    games: int,
    seed: int,
    strategy: Strategy | str,
    against: Sequence[Strategy | str],
) -> list[Strategy]:
    """Refuse, without solving, what `Solver.simulate` would. Returns the strategies."""
    whole_number(games, "games", 1, MAX_GAMES)
    checked_seed(seed)
    of_type(against, Iterable, "a list of strategies", 'Give one like ["greedy"]')
    others = against.split(",") if isinstance(against, str) else against
    players = [Strategy.parse(name) for name in (strategy, *others)]
    check_count(len(players))
    if len(players) == 1 and players[0].needs_rivals:
        raise InputError("The strategy win needs opponents.", missing="against")
    return players


def simulate(
    cache: AdviceCache,
    games: int,
    seed: int,
    strategy: Strategy | str,
    against: Sequence[Strategy | str],
) -> Simulation:
    solution = cache.solution
    players = checked_players(games, seed, strategy, against)
    games, seed, others = int(games), int(seed), players[1:]

    from yacht_solver.analysis.match import Match

    match = Match(solution, [player_for(goal, cache) for goal in players], seed)
    sums, ties = np.zeros(3, object), np.zeros((len(players), MAX_PLAYERS + 1), int)
    with solution.engine.workers("Playing", games) as workers:

        def play(batch: range) -> tuple[int, Ints, Ints]:
            """Return player 0's seat and scores, and how many shared each of its wins."""
            totals = match.play(batch, workers)
            best = totals.max(axis=0)
            return (
                batch.start % len(players),
                totals[0],
                (totals == best).sum(axis=0)[totals[0] == best],
            )

        # Only strategies that value moves, and ignore the score, gain from large batches.
        cards = _CARDS_AT_ONCE // (256 if match.sees_scores else 1)
        cards = min(cards, _CARDS_AT_ONCE // 64) if match.goes_action_by_action else cards
        if match.plays_itself:  # Such a game takes a while.
            cards = min(cards, _LEARNED_AT_ONCE * workers.threads)
        batches = _batches(games, len(players), cards, workers.threads)
        for seat, scores, winners in workers.map(play, batches):
            reached = np.count_nonzero(scores >= (players[0].target or 0))
            sums += np.array([scores.sum(), scores @ scores, reached]).astype(object)
            ties[seat] += np.bincount(winners, minlength=ties.shape[1])
            workers.advance(len(scores))

    mean, sd = _mean_and_sd(games, sums[0], sums[1])
    shares = 1 / np.arange(1, ties.shape[1])
    wins, squares = ties[:, 1:] @ shares, ties[:, 1:] @ shares**2
    share, share_sd = _mean_and_sd(games, float(wins.sum()), float(squares.sum()))
    seated = [len(range(seat, games, len(players))) for seat in range(len(players))]
    by_seat, errors_by_seat = zip(*map(_share_and_error, seated, wins, squares), strict=True)
    return Simulation(
        solution.rules.name,
        str(players[0]),
        tuple(map(str, players[1:])),
        seed,
        games,
        mean,
        sd,
        sd / sqrt(games),
        win_share=share if others else None,
        standard_error=share_sd / sqrt(games) if others else None,
        target_rate=sums[2] / games if players[0].target is not None else None,
        win_share_by_seat=by_seat if others else None,
        standard_error_by_seat=errors_by_seat if others else None,
        exact=match.is_exact,
    )


def _batches(games: int, players: int, cards: int, threads: int) -> Iterator[range]:
    """Game g has player 0 in seat g % players, and the games of a batch share that seat."""
    step = players * (min(cards // players, games // players) // threads + 1)
    for start in range(0, games, step):
        for first in range(start, min(start + players, games)):
            yield range(first, min(start + step, games), players)


def _share_and_error(games: int, wins: float, squares: float) -> tuple[float | None, float | None]:
    if not games:
        return None, None
    share, sd = _mean_and_sd(games, float(wins), float(squares))
    return share, sd / sqrt(games)


def _mean_and_sd(count: int, total: float, squares: float) -> tuple[float, float]:
    return total / count, sqrt(max(count * squares - total**2, 0) / count / max(count - 1, 1))
