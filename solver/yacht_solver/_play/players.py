"""Who may sit at a table."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from yacht_solver._errors import InputError, listed, of_type, quoted, whole_number

MAX_PLAYERS = 8
MAX_NAME = 200
MAX_SEED = 2**64 - 1


def checked_names(players: Iterable[str]) -> tuple[str, ...]:
    of_type(players, Iterable, "a list of players", "Give their names")
    names = (players,) if isinstance(players, str) else tuple(players)
    check_count(len(names))
    for number, name in enumerate(names):
        is_text = isinstance(name, str) and not any("\ud800" <= c <= "\udfff" for c in name)
        if not is_text or not name.strip() or len(name) > MAX_NAME:
            raise InputError(f"{quoted(name)} can't be a name. Use 1 to {MAX_NAME} characters.")
        if any(same_name(name, other) for other in names[:number]):
            raise InputError(f"Two players are called {quoted(name)}. Give each their own name.")
    return names


def check_count(players: int) -> None:
    if not 1 <= players <= MAX_PLAYERS:
        raise InputError(f"There are {players} players. A game takes 1 to {MAX_PLAYERS}.")


def checked_seed(seed: object) -> int:
    return whole_number(seed, "The seed", 0, MAX_SEED)


def seat_of(name: str, players: Sequence[str]) -> int:
    if name in players:
        return players.index(name)
    for seat, player in enumerate(players):
        if same_name(player, name):
            return seat
    raise InputError(
        f"No player is called {quoted(name)}. Choose {listed(map(quoted, players), 'or')}."
    )


def same_name(first: str, second: str) -> bool:
    """Whether two spellings are one player's name.

    >>> same_name("Åsa  Berg", "åsa berg")
    True
    """
    return plain_name(first) == plain_name(second)


def plain_name(name: str) -> str:
    return " ".join(normalize("NFKC", str(name)).casefold().split())
