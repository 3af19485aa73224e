"""Who may play, what they may be called, and whose turn it is."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from yacht_solver.errors import InputError, of_type, one_of, quoted, whole_number

MAX_PLAYERS = 8
MAX_NAME = 200
MAX_SEED = 2**64 - 1


class SeatChange(NamedTuple):
    """After so many `turns` of a game, a player's `action` was to "join" it or to "leave"."""

    turns: int
    action: str
    player: str


def players_after(
    turns: int, players: tuple[str, ...], changes: Sequence[SeatChange]
) -> tuple[str, ...]:
    """List those who are in the game once it has had so many turns."""
    at_first = {each.player: each.action == "leave" for each in reversed(changes)}
    since = {each.player: each.action == "join" for each in changes if each.turns <= turns}
    return tuple(name for name in players if (at_first | since).get(name, True))


def checked_names(players: Iterable[str]) -> tuple[str, ...]:
    of_type(players, Iterable, "a list of players", "Give their names")
    names = (players,) if isinstance(players, str) else tuple(players)
    check_count(len(names))
    for number, name in enumerate(names):
        is_text = isinstance(name, str) and not any("\ud800" <= c <= "\udfff" for c in name)
        if not is_text or not name.strip() or len(name) > MAX_NAME:
            raise InputError(
                "{name} can't be a name. Use 1 to {most} characters.",
                name=quoted(name),
                most=MAX_NAME,
            )
        if any(same_name(name, other) for other in names[:number]):
            raise InputError(
                "Two players are called {name}. Give each their own name.", name=quoted(name)
            )
    return names


def check_count(players: int) -> None:
    if not 1 <= players <= MAX_PLAYERS:
        raise InputError(
            "There are {players} players. A game takes 1 to {most}.",
            players=players,
            most=MAX_PLAYERS,
        )


def checked_seed(seed: object) -> int:
    return whole_number(seed, "The seed", 0, MAX_SEED)


def seat_of(name: str, players: Sequence[str]) -> int:
    if name in players:
        return players.index(name)
    for seat, player in enumerate(players):
        if same_name(player, name):
            return seat
    raise InputError(
        "No player is called {name}. Choose {players}.",
        name=quoted(name),
        players=one_of(map(quoted, players)),
    )


def same_name(first: str, second: str) -> bool:
    """Say whether two spellings are one player's name."""
    return name_key(first) == name_key(second)


def name_key(name: str) -> str:
    return " ".join(normalize("NFKC", str(name)).casefold().split())


def next_seat(open_boxes: Sequence[int]) -> int:
    """Find the first seat with the most open boxes, given each one's count."""
    return open_boxes.index(max(open_boxes))


def turns_to_come(open_boxes: Sequence[int]) -> Iterator[int]:
    """Yield the seat that takes each of the game's remaining turns."""
    left = list(open_boxes)
    while any(left):
        seat = next_seat(left)
        yield seat
        left[seat] -= 1
