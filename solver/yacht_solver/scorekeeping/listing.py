"""The saved games in brief, without reading them all again."""

import re
import time
from operator import attrgetter
from pathlib import Path

from msgspec import Struct, msgpack

from yacht_solver.game.game import Game
from yacht_solver.game.seating import name_key
from yacht_solver.language import said
from yacht_solver.reporter import Reporter
from yacht_solver.scorekeeping.game_index import GameIndex
from yacht_solver.scorekeeping.likeness import cards_in
from yacht_solver.scorekeeping.store import Silent, read_saved

_READ_AT_ONCE = 40


class GameEntry(Struct, frozen=True):
    """One game in the data folder. Its `id` is its file's name, and `scores` is in seat order.

    The game doesn't count for those who `left`, so their scores stand apart.
    """

    id: str
    date: str
    rules: str
    fingerprint: str
    begun: bool
    finished: bool
    scores: dict[str, int]
    computers: tuple[str, ...]
    title: str = ""
    left: dict[str, int] = {}

    @staticmethod
    def all(reporter: Reporter | None = None) -> list["GameEntry"]:
        """List the games, the last changed first. A reporter is told of unreadable files."""
        return [each.entry for each in listings(reporter or Silent())[0].newest_first]

    @staticmethod
    def at_once() -> tuple[list["GameEntry"], int]:
        """List the games, reading only a few more files each time, and count those left."""
        found, unread = listings(Silent(), at_once=True)
        return [each.entry for each in found.newest_first], unread

    @staticmethod
    def unfinished(game: Game) -> "GameEntry | None":
        """Find the latest unfinished game that the same players began under the same rules."""
        players = set(map(name_key, game.players))
        for entry in GameEntry.all():
            is_alike = entry.fingerprint == game.rules.fingerprint
            if (
                is_alike
                and entry.begun
                and not entry.finished
                and set(map(name_key, entry.scores)) == players
            ):
                return entry
        return None

    @staticmethod
    def people(entries: list["GameEntry"]) -> list[str]:
        """List the people of the first few games, each as first spelt."""
        names = [n for each in entries[:50] for n in each.scores if n not in each.computers]
        spellings = {name_key(name): name for name in reversed(names)}
        return [spellings[key] for key in dict.fromkeys(map(name_key, names))]

    @property
    def is_solo(self) -> bool:
        return len(self.scores) == 1 and not (self.computers or self.left)

    @property
    def names(self) -> frozenset[str]:
        """These are the keys of everyone who took part."""
        return frozenset(map(name_key, self.scores | self.left))


class Listing(Struct, frozen=True, array_like=True, gc=False):
    """What `add` compares comes first. The rest is unpacked only on demand, which saves it time."""

    id: str
    finished: bool
    fingerprint: str
    players: tuple[str, ...]
    packed_cards: bytes  # These are the bytes of `cards_in`.
    has_dice: bool
    packed_entry: bytes

    @staticmethod
    def of(path: Path, game: Game) -> "Listing":
        entry, has_dice = entry_of(path, game), any(turn.rolls for turn in game.turns)
        first = entry.id, entry.finished, entry.fingerprint, game.players
        return Listing(*first, cards_in(game).tobytes(), has_dice, msgpack.encode(entry))

    @property
    def entry(self) -> GameEntry:
        return _ENTRIES.decode(self.packed_entry)


_ENTRIES = msgpack.Decoder(GameEntry)


def listing_index(roughly: bool = False) -> GameIndex[Listing]:
    """`roughly` takes old games that were finished to be as they were, which is quicker."""
    return GameIndex("saved-games-5", Listing, attrgetter("finished") if roughly else None)


def listings(
    reporter: Reporter, at_once: bool = False, roughly: bool = False
) -> tuple[GameIndex[Listing], int]:
    """Index the games, and count those still to be read. An unreadable file gets a warning."""
    index = listing_index(roughly)
    unread = index.unknown
    wanted = _READ_AT_ONCE if at_once else len(unread)
    while wanted and unread:  # Files that can't be read must not take every turn.
        some, unread = unread[:wanted], unread[wanted:]
        worker = Silent() if at_once else reporter
        faults = index.work_out(lambda path: Listing.of(path, read_saved(path)), some, worker)
        for fault in faults:
            reporter.warn(said("Skipping {fault}", fault=fault))
        wanted = len(faults)
    return index, len(unread)


def entry_of(path: Path, game: Game) -> GameEntry:
    """Sum up a game. With no date of its own, it has the day in its name, or its file's."""
    named = re.match(r"\d{4}-\d\d-\d\d", path.name)
    date = named[0] if named else time.strftime("%Y-%m-%d", time.localtime(path.stat().st_mtime))
    scores = {name: game.card(name).total or 0 for name in game.players}
    return GameEntry(
        id=path.stem.encode(errors="replace").decode(),
        date=game.settings.date or date,
        rules=game.rules.name,
        fingerprint=game.rules.fingerprint,
        begun=game.has_begun,
        finished=game.is_over,
        scores={name: scores[name] for name in game.in_play},
        computers=tuple(game.computers),
        title=game.rules.title,
        left={name: score for name, score in scores.items() if name not in game.in_play},
    )
