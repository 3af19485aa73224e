"""The saved games, in brief."""

import re
import time
from pathlib import Path

from msgspec import Struct, msgpack

from yacht_solver.game.game import Game
from yacht_solver.game.seating import name_key
from yacht_solver.language import said
from yacht_solver.reporter import Reporter
from yacht_solver.scorekeeping.data_folder import GameIndex
from yacht_solver.scorekeeping.likeness import Cards, cards_in

_READ_AT_ONCE = 40


class GameEntry(Struct, frozen=True):
    """One game in the data folder. Its `id` is its file's name, and `scores` is in seat order.

    >>> saved = SavedGame(Game("yahtzee", ["Ann"]).write("chance", 22))
    >>> [(entry.finished, entry.scores) for entry in GameEntry.all()]
    [(False, {'Ann': 22})]
    """

    id: str
    date: str
    rules: str
    fingerprint: str
    begun: bool
    finished: bool
    scores: dict[str, int]
    computers: tuple[str, ...]

    @staticmethod
    def all(reporter: Reporter | None = None) -> list["GameEntry"]:
        """Last changed first. With a reporter, files that can't be read are named to it."""
        return [each.entry for each in listings(reporter or Silent())[0].values()]

    @staticmethod
    def at_once() -> tuple[list["GameEntry"], int]:
        """As `all`, but only a few more files are read each time. It says how many are left."""
        found, unread = listings(Silent(), at_once=True)
        return [each.entry for each in found.values()], unread

    @staticmethod
    def unfinished(game: Game) -> "GameEntry | None":
        """The latest game that the same players began under the same rules, and didn't finish."""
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

    @property
    def is_solo(self) -> bool:
        return len(self.scores) == 1 and not self.computers


class Listing(Struct, frozen=True, array_like=True):
    entry: GameEntry
    title: str
    has_dice: bool
    packed_cards: bytes  # Few readers need them, so they are unpacked only on demand.

    @staticmethod
    def of(path: Path, game: Game) -> "Listing":
        has_dice = any(turn.rolls for turn in game.turns)
        cards = msgpack.encode(cards_in(game))
        return Listing(entry_of(path, game), game.rules.title, has_dice, cards)

    @property
    def cards(self) -> Cards:
        return msgpack.decode(self.packed_cards, type=Cards)


def listing_index() -> GameIndex[Listing]:
    return GameIndex("saved-games-3", Listing)


def listings(reporter: Reporter, at_once: bool = False) -> tuple[dict[Path, Listing], int]:
    """With the number that are still to be read. A file that can't be is named in a warning."""
    index = listing_index()
    unread, wanted = index.unknown, _READ_AT_ONCE if at_once else len(index.unknown)
    while wanted and unread:  # Files that can't be read must not take every turn.
        some, unread = unread[:wanted], unread[wanted:]
        worker = Silent() if at_once else reporter
        faults = index.work_out(lambda path: Listing.of(path, read_saved(path)), some, worker)
        for fault in faults:
            reporter.warn(said("Skipping {fault}", fault=fault))
        wanted = len(faults)
    return index.facts, len(unread)


class Silent(Reporter):
    def warn(self, message: str) -> None:
        pass


def read_saved(path: Path) -> Game:
    return Game.read(path, reporter=Silent())


def entry_of(path: Path, game: Game) -> GameEntry:
    """Unless it has a date, it goes by its name, which has the day that it began, or its file."""
    named = re.match(r"\d{4}-\d\d-\d\d", path.name)
    date = named[0] if named else time.strftime("%Y-%m-%d", time.localtime(path.stat().st_mtime))
    return GameEntry(
        id=path.stem.encode(errors="replace").decode(),
        date=game.date or date,
        rules=game.rules.name,
        fingerprint=game.rules.fingerprint,
        begun=game.has_begun,
        finished=game.is_over,
        scores={name: card.total or 0 for name, card in zip(game.players, game.cards, strict=True)},
        computers=tuple(game.computers),
    )
