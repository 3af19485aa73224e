"""Finding the saved games that are most like a given one, among any number of them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from yacht_solver.game.game import Game
from yacht_solver.game.seating import name_key
from yacht_solver.scorekeeping.copies import Lookalike
from yacht_solver.scorekeeping.likeness import CELL, likeness_of_cards
from yacht_solver.scorekeeping.listing import Listing
from yacht_solver.types import Ints

_MOST = 3


class _Table:
    """The games that the same players played, in the same seats and under the same rules."""

    def __init__(self, listings: list[Listing], places: list[int]) -> None:
        self._listings, self.places = listings, np.array(places)
        self.players = listings[places[0]].players
        self.names = frozenset(map(name_key, self.players))

    @cached_property
    def cards(self) -> Ints:
        """Return [seat, cell, game]."""
        packed = b"".join([self._listings[place].packed_cards for place in self.places.tolist()])
        by_game = np.frombuffer(packed, CELL).reshape(len(self.places), len(self.players), -1)
        return np.ascontiguousarray(by_game.transpose(1, 2, 0))


class Shelf:
    """Some saved games, the latest first, sorted for comparing."""

    def __init__(self, listings: list[Listing]) -> None:
        self.ids = [each.id for each in listings]
        self.is_finished = np.array([each.finished for each in listings], bool)
        places = defaultdict(list)
        for place, each in enumerate(listings):
            places[each.fingerprint, each.players].append(place)
        self._tables = defaultdict[str, list[_Table]](list)
        for (fingerprint, _), own in places.items():
            self._tables[fingerprint].append(_Table(listings, own))

    def tables_like(self, game: Game) -> Iterator[_Table]:
        """Yield those under the same rules, with at most one other name."""
        names = set(map(name_key, game.players))
        joined = {name_key(each.player) for each in game.seat_changes}
        for table in self._tables[game.rules.fingerprint]:
            is_as_large = len(table.players) == len(names)
            if (is_as_large and len(names - table.names) <= 1) or table.names ^ names <= joined:
                yield table

    def places_of(self, ids: Collection[str]) -> list[int]:
        return [self._places[each] for each in ids if each in self._places]

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))


def most_alike(game: Game, new: Shelf, old: Shelf) -> list[Lookalike]:
    """Find the closest games. A `new` one comes first, and takes the place of its old self."""
    is_finished = np.concatenate([new.is_finished, old.is_finished])
    bits, only_saved = np.full(len(is_finished), -np.inf), np.zeros(len(is_finished), int)
    for shelf, first in (new, 0), (old, len(new.ids)):
        for table in shelf.tables_like(game):
            own = first + table.places
            bits[own], _, only_saved[own], _ = likeness_of_cards(table.players, table.cards, game)
    bits[len(new.ids) :][old.places_of(new.ids)] = -np.inf

    [places] = np.nonzero(bits > -np.inf)
    if not len(places):
        return []
    unfinished, most = places[~is_finished[places]], min(_MOST, len(places))
    close = places[bits[places] >= np.partition(bits[places], -most)[-most]]
    return [
        Lookalike(
            new.ids[place] if place < len(new.ids) else old.ids[place - len(new.ids)],
            among=len(places if is_finished[place] else unfinished),
            is_latest=place in (places[0], *unfinished[:1]),
        )
        for place in close[np.lexsort([only_saved[close], -bits[close]])][:most].tolist()
    ]
