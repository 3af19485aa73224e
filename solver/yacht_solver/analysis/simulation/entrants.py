"""Who may play in a simulation: any strategy, or a bot."""

from collections.abc import Iterable

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.bots import Bot, name_of
from yacht_solver.analysis.bulk_play.by_function import ByFunction
from yacht_solver.analysis.bulk_play.ways import Way
from yacht_solver.analysis.players import player_for
from yacht_solver.errors import InputError, of_type, quoted
from yacht_solver.game.strategy import WIN, Strategy, names_code

Entrant = Strategy | Bot
EntrantLike = Entrant | str


def entrant_of(given: EntrantLike) -> Entrant:
    """Text never stands for code here, since it may have come from a stranger."""
    if isinstance(given, str) and names_code(given):
        raise InputError(
            f"{quoted(given)} names code, which only the command line loads. "
            "Import the function, and give it without quotes."
        )
    return given if callable(given) else Strategy.parse(given)


def entrants_of(given: Iterable[EntrantLike] | EntrantLike) -> list[Entrant]:
    if callable(given) or isinstance(given, Strategy):
        return [given]
    of_type(given, Iterable, "a list of strategies", 'Give one like ["greedy"]')
    return list(map(entrant_of, given.split(",") if isinstance(given, str) else given))


def entrant_name(entrant: Entrant) -> str:
    return str(entrant) if isinstance(entrant, Strategy) else name_of(entrant)


def sees_rivals(entrant: Entrant) -> bool:
    return isinstance(entrant, Strategy) and entrant.needs_rivals


def way_of(entrant: Entrant, cache: AdviceCache, players: int, starts_level: bool = True) -> Way:
    """A stored two-player table has only the leads that can come of a level start."""
    if not isinstance(entrant, Strategy):
        return ByFunction(cache.solution.rules, entrant)
    strategy = Strategy("estimate") if entrant == WIN and not starts_level else entrant
    return player_for(strategy, cache).in_bulk(players)
