"""One strategy in many games, alone or against others, and what the games add up to."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import Struct, structs

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.bulk_play.ways import DiceStream
from yacht_solver.analysis.simulation.entrants import (
    Entrant,
    EntrantLike,
    entrant_name,
    entrant_of,
    entrants_of,
    sees_rivals,
    way_of,
)
from yacht_solver.analysis.simulation.match import Match, Side, tallied
from yacht_solver.analysis.simulation.tallies import (
    WHOLE_WIN,
    PlayerResult,
    Tally,
    even_head_start,
    even_head_starts,
    wins_of,
)
from yacht_solver.errors import InputError, whole_number
from yacht_solver.figures import PERCENTILES
from yacht_solver.game.seating import check_count, checked_seed
from yacht_solver.game.strategy import Strategy
from yacht_solver.rules.parts import MAX_SCORE

MAX_GAMES = 10**10


class Simulation(Struct, frozen=True):
    """How a strategy did. `win_share` counts a tie among k players as 1/k.

    `standard_error` is that of `win_share`; `target_rate` is for a strategy with a target.
    `win_share_by_seat` starts with the games in which the strategy moved first. `players` has
    everyone's results, with this strategy's first. Its scores include its `head_start`. Against one
    rival, `even_at` is the whole head start that would have made these games even. `exact` is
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
    players: tuple[PlayerResult, ...] = ()
    percentiles: dict[int, int] = {}
    head_start: int = 0
    even_at: int | None = None
    even_at_interval: tuple[int, int] | None = None


def checked_run(games: int, seed: int) -> tuple[int, int]:
    return whole_number(games, "games", 1, MAX_GAMES), checked_seed(seed)


def simulate(
    cache: AdviceCache,
    games: int,
    seed: int,
    strategy: EntrantLike,
    against: Iterable[EntrantLike],
    head_start: int,
) -> Simulation:
    games, seed = checked_run(games, seed)
    head_start = whole_number(head_start, "The head start", -MAX_SCORE, MAX_SCORE)
    entrants = [entrant_of(strategy), *entrants_of(against)]
    check_count(count := len(entrants))
    if count == 1 and sees_rivals(entrants[0]):
        raise InputError("The strategy win needs opponents.", missing="against")
    ways = [way_of(each, cache, count, starts_level=not head_start) for each in entrants]
    sides = [Side(way, DiceStream(seed, player)) for player, way in enumerate(ways)]
    sides[0] = sides[0]._replace(head_start=head_start)

    def play(match: Match) -> dict[tuple[str, int], Tally]:
        scores = match.play(sides, seat := match.games.start % count)
        found = {("scores", player): Tally(each) for player, each in enumerate(scores)}
        if count > 1:
            for player, each in enumerate(wins_of(scores)):
                found["wins", player] = Tally(each, WHOLE_WIN)
            found["wins from seat", seat] = found["wins", 0]
        if count == 2:
            found["margins", 0] = Tally(scores[0] - head_start - scores[1])
        return found

    batches = partial(_batches, games, count, min(way.games_at_once for way in ways))
    tallies = tallied(cache.solution.engine, ways, batches, play, games)
    result = _result(cache.solution.rules.name, seed, entrants, tallies)
    return structs.replace(result, exact=all(way.exact for way in ways), head_start=head_start)


def _batches(games: int, players: int, cards: int, threads: int) -> Iterator[range]:
    """Game g has player 0 in seat g % players, and the games of a batch share that seat."""
    step = players * (min(cards // players, games // players) // threads + 1)
    for start in range(0, games, step):
        for first in range(start, min(start + players, games)):
            yield range(first, min(start + step, games), players)


def _result(
    rules: str, seed: int, entrants: list[Entrant], tallies: dict[tuple[str, int], Tally]
) -> Simulation:
    own, *rivals = players = tuple(
        PlayerResult.of(entrant_name(each), tallies["scores", n], tallies.get(("wins", n)))
        for n, each in enumerate(entrants)
    )
    scores, margins = tallies["scores", 0], tallies.get(("margins", 0))
    seats = [tallies.get(("wins from seat", seat)) for seat in range(len(players)) if rivals]
    target = entrants[0].target if isinstance(entrants[0], Strategy) else None
    return Simulation(
        rules,
        own.strategy,
        tuple(each.strategy for each in rivals),
        seed,
        scores.count,
        own.mean,
        scores.sd,
        own.mean_standard_error,
        own.win_share,
        own.standard_error,
        target_rate=None if target is None else scores.rate_of_at_least(target),
        win_share_by_seat=tuple(each.mean if each else None for each in seats) or None,
        standard_error_by_seat=tuple(each.standard_error if each else None for each in seats)
        or None,
        players=players,
        percentiles={percent: scores.percentile(percent) for percent in PERCENTILES},
        even_at=even_head_start(margins) if margins else None,
        even_at_interval=even_head_starts(margins) if margins else None,
    )
