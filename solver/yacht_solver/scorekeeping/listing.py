"""The saved games in brief, without reading them all again."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct, msgpack

from yacht_solver.errors import InputError
from yacht_solver.game.game import Game
from yacht_solver.game.seating import name_key
from yacht_solver.language import said, to_say
from yacht_solver.reporter import Job, Reporter
from yacht_solver.scorekeeping.likeness import Cards, cards_in
from yacht_solver.scorekeeping.store import Silent, read_saved, saved_files
from yacht_tables import cache_folder, read_sealed, write_sealed

Fact = TypeVar("Fact")

_READ_AT_ONCE = 40
_TASK, _SECONDS_A_GAME = to_say("Reading saved games"), 0.02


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
        return [each.entry for each in listings(reporter or Silent())[0].values()]

    @staticmethod
    def at_once() -> tuple[list["GameEntry"], int]:
        """List the games, reading only a few more files each time, and count those left."""
        found, unread = listings(Silent(), at_once=True)
        return [each.entry for each in found.values()], unread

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


class Listing(Struct, frozen=True, array_like=True):
    entry: GameEntry
    has_dice: bool
    packed_cards: bytes  # Few readers need them, so they are unpacked only on demand.

    @staticmethod
    def of(path: Path, game: Game) -> "Listing":
        has_dice = any(turn.rolls for turn in game.turns)
        cards = msgpack.encode(cards_in(game))
        return Listing(entry_of(path, game), has_dice, cards)

    @property
    def cards(self) -> Cards:
        return msgpack.decode(self.packed_cards, type=Cards)


def listing_index() -> "GameIndex[Listing]":
    return GameIndex("saved-games-4", Listing)


def listings(reporter: Reporter, at_once: bool = False) -> tuple[dict[Path, Listing], int]:
    """List the games, and count those still to be read. An unreadable file gets a warning."""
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


class GameIndex(Generic[Fact]):
    """One fact about each saved game, kept in the cache folder until that game's file changes.

    `name` must change whenever the way that the facts are worked out does.
    """

    def __init__(self, name: str, kind: type[Fact]) -> None:
        self._path = cache_folder() / f"{name}.msgpack"
        self._keys = {
            path: f"{path!r} {each.st_size} {each.st_mtime_ns}"
            for path, each in saved_files().items()
        }
        self._known: dict[str, Fact] = {}
        with suppress(msgspec.DecodeError):
            by_key = dict[str, kind]  # type: ignore[valid-type]
            self._known = msgspec.msgpack.decode(read_sealed(self._path) or b"", type=by_key)

    @property
    def facts(self) -> dict[Path, Fact]:
        """Give the facts that are known, the last changed first."""
        return {path: self._known[key] for path, key in self._keys.items() if key in self._known}

    @property
    def unknown(self) -> list[Path]:
        return [path for path, key in self._keys.items() if key not in self._known]

    def work_out(
        self, fact_of: Callable[[Path], Fact], paths: list[Path], reporter: Reporter
    ) -> list[InputError]:
        """Work out facts, and return the errors. What was found is kept, even if cut short."""
        seconds, found, faults = len(paths) * _SECONDS_A_GAME, {}, []
        reporter.plan(Job(said(_TASK), "games", self._path, seconds))
        try:
            for number, path in enumerate(paths, 1):
                try:
                    found[path] = fact_of(path)
                except InputError as error:
                    faults.append(error)
                if seconds > 1:
                    reporter.progress(said(_TASK), number / len(paths))
        finally:
            self.note(found)
        return faults

    def note(self, facts: Mapping[Path, Fact]) -> None:
        self._known |= {self._keys[path]: facts[path] for path in facts.keys() & self._keys.keys()}
        if facts:
            current = {self._keys[path]: fact for path, fact in self.facts.items()}
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_sealed(self._path, msgspec.msgpack.encode(current))
