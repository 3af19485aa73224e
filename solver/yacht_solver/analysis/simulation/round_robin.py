"""Every pair of some strategies, in duplicate.

A *deal* is a whole game's dice for each of two seats. Each pair plays each deal twice, changing
seats, so that much of its luck cancels. The two games of a deal are not independent, so errors
are those of the mean over deals.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, permutations

import numpy as np
from msgspec import Struct

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.bulk_play.ways import DiceStream, Way
from yacht_solver.analysis.simulation.entrants import EntrantLike, entrant_name, entrants_of, way_of
from yacht_solver.analysis.simulation.match import Match, Side, tallied
from yacht_solver.analysis.simulation.simulate import checked_run
from yacht_solver.analysis.simulation.tallies import (
    WHOLE_WIN,
    Interval,
    PlayerResult,
    Tally,
    even_head_start,
    wins_of,
)
from yacht_solver.errors import InputError

MAX_STRATEGIES = 16

Tallies = dict[tuple[str, int] | tuple[str, int, int], Tally]


class Pair(Struct, frozen=True):
    """How the first of two `strategies` did against the second.

    `interval` is the 95% one of its share, and `even_at` the head start that it would have needed.
    """

    strategies: tuple[str, str]
    win_share: float
    standard_error: float
    interval: Interval
    even_at: int


class RoundRobin(Struct, frozen=True):
    """Each of the `pairs` has played so many `games`, with the same dice from both seats.

    `players` has each strategy's results against all the others, with the best first. `exact` is as
    in a `Simulation`.

    >>> result = Solver.load("crag").round_robin(["greedy", "random", "expected"], games=1000)
    >>> [each.strategy for each in result.players], result.pairs[0].strategies
    (['expected', 'greedy', 'random'], ('greedy', 'random'))
    """

    rules: str
    seed: int
    games: int
    players: tuple[PlayerResult, ...]
    pairs: tuple[Pair, ...]
    exact: bool


def round_robin(
    cache: AdviceCache, strategies: Iterable[EntrantLike], games: int, seed: int
) -> RoundRobin:
    (games, seed), entrants = checked_run(games, seed), entrants_of(strategies)
    if not 2 <= len(entrants) <= MAX_STRATEGIES:
        raise InputError(
            f"A round-robin takes 2 to {MAX_STRATEGIES} strategies, not {len(entrants)}. "
            "List some like expected,greedy,casual."
        )
    ways, deals = [way_of(each, cache, 2) for each in entrants], (games + 1) // 2
    at_once = min(way.games_at_once for way in ways) // len(ways)

    def batches(threads: int) -> Iterator[range]:
        size = min(at_once, deals) // threads + 1
        return (range(first, min(first + size, deals)) for first in range(0, deals, size))

    play = partial(_played, ways=ways, seed=seed)
    tallies = tallied(cache.solution.engine, ways, batches, play, deals, plays_each=2)
    names, pairs = list(map(entrant_name, entrants)), []
    for first, second in combinations(range(len(names)), 2):
        wins = tallies["wins", first, second]
        even_at = even_head_start(tallies["margins", first, second])
        share = wins.mean, wins.standard_error, wins.interval
        pairs.append(Pair((names[first], names[second]), *share, even_at))
    players = [
        PlayerResult.of(name, tallies["scores", n], tallies["wins", n])
        for n, name in enumerate(names)
    ]
    players.sort(key=lambda each: -(each.win_share or 0))
    exact = all(way.exact for way in ways)
    return RoundRobin(
        cache.solution.rules.name, seed, 2 * deals, tuple(players), tuple(pairs), exact
    )


def _played(match: Match, ways: list[Way], seed: int) -> Tallies:
    """Each deal gives one result for each pair, and one for each strategy."""
    dice = [DiceStream(seed, seat, dealt=True) for seat in range(2)]
    tallies: Tallies = {}
    scores, wins = np.zeros((2, len(ways), len(match.games)), int)
    for pair in combinations(range(len(ways)), 2):
        there, back = (
            match.play([Side(ways[n], own) for n, own in zip(seating, dice, strict=True)])
            for seating in permutations(pair)
        )
        back = back[::-1]
        won = wins_of(there) + wins_of(back)
        tallies["wins", *pair] = Tally(won[0], 2 * WHOLE_WIN)
        tallies["margins", *pair] = Tally(np.append(there[0] - there[1], back[0] - back[1]))
        scores[list(pair)] += there + back
        wins[list(pair)] += won
    games = 2 * (len(ways) - 1)
    for n in range(len(ways)):
        tallies["scores", n] = Tally(scores[n], games)
        tallies["wins", n] = Tally(wins[n], games * WHOLE_WIN)
    return tallies
