"""What one game's screen needs of the others: those played near it, and the solo results.

A screen is drawn at every tap, and looking at each of very many files would take longer than that.
So among very many, an overview is kept for a while, unless the folder changes.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import ClassVar, NamedTuple

from yacht_solver.errors import InputError
from yacht_solver.game.seating import name_key
from yacht_solver.scorekeeping.listing import GameEntry, entry_of, listings
from yacht_solver.scorekeeping.store import (
    Silent,
    game_id_of,
    games_folder,
    path_for,
    read_saved,
    record_names,
)

FEW = 100  # So many files are sooner read than looked up among all the games.

_MANY = 1000
_SECONDS_KEPT = 60  # An editor may change a file and leave its folder's time as it was.


class _Sorted(NamedTuple):
    by_day: dict[str, list[GameEntry]]
    solos: dict[tuple[str, str], list[tuple[int, str]]]  # By rules and player: scores and ids.
    ids: set[str]
    unread: int


class Overview:
    _kept: ClassVar["Overview | None"] = None

    def __init__(self, at_once: bool) -> None:
        self._at_once, self._made, self.version = at_once, time.monotonic(), _folder_version()
        self.saved_since = frozenset[str]()
        self.file_names = sorted(map(os.fsdecode, record_names(games_folder())))

    @staticmethod
    def now(at_once: bool = True) -> "Overview":
        """`at_once` reads only a few more of the games that were never listed."""
        kept = Overview._kept
        if not (kept and kept.is_up_to_date(at_once)):
            kept = Overview(at_once)
            Overview._kept = kept if len(kept.file_names) > _MANY else None
        return kept

    @staticmethod
    @contextmanager
    def saving(path: Path) -> Iterator[None]:
        """Tell the overview that the folder's next change is only to this game."""
        kept, game_id = Overview._kept, game_id_of(path)
        was_current = kept and kept.version == _folder_version()
        yield
        if kept and was_current and game_id:
            kept.saved_since, kept.version = kept.saved_since | {game_id}, _folder_version()

    @property
    def unread(self) -> int:
        return self._sorted.unread

    def has(self, game_id: str) -> bool:
        return game_id in self._sorted.ids

    def on_day(self, date: str) -> list[GameEntry]:
        listed = [each for each in self._sorted.by_day.get(date, ()) if self._is_current(each.id)]
        return listed + [each for each in entries_of(self.saved_since) if each.date == date]

    def best_solo(self, fingerprint: str, player: str, besides: str) -> int | None:
        key, saved = (fingerprint, name_key(player)), entries_of(self.saved_since - {besides})
        listed = self._sorted.solos.get(key, ())
        best = next((s for s, each in listed if each != besides and self._is_current(each)), None)
        since = [score for score, _ in _solos_in(saved).get(key, ())]
        return max(since if best is None else [best, *since], default=None)

    def _is_current(self, game_id: str) -> bool:
        return game_id not in self.saved_since

    def is_up_to_date(self, at_once: bool) -> bool:
        is_whole = not self.unread if "_sorted" in vars(self) else self._at_once == at_once
        is_young = time.monotonic() - self._made < _SECONDS_KEPT and len(self.saved_since) <= FEW
        return is_whole and is_young and self.version == _folder_version()

    @cached_property
    def _sorted(self) -> _Sorted:
        index, unread = listings(Silent(), self._at_once)
        entries, by_day = [each.entry for each in index.newest_first], defaultdict(list)
        for entry in entries:
            by_day[entry.date].append(entry)
        return _Sorted(by_day, _solos_in(entries), {each.id for each in entries}, unread)


def entries_of(ids: Iterable[str]) -> list[GameEntry]:
    """Read a few games from their own files."""
    entries = []
    for path in map(path_for, ids):
        with suppress(OSError, InputError):  # History names a file that can't be read.
            status = path.stat()
            entries.append(_entry(path, status.st_mtime_ns, status.st_size))
    return entries


@lru_cache(2 * FEW)
def _entry(path: Path, *_version: int) -> GameEntry:
    return entry_of(path, read_saved(path))


def _solos_in(entries: list[GameEntry]) -> dict[tuple[str, str], list[tuple[int, str]]]:
    """Put each player's best first."""
    found = defaultdict(list)
    for entry in (each for each in entries if each.finished and each.is_solo):
        [(name, score)] = entry.scores.items()
        found[entry.fingerprint, name_key(name)].append((score, entry.id))
    return {key: sorted(results, reverse=True) for key, results in found.items()}


def _folder_version() -> tuple[Path, int]:
    with suppress(OSError):
        return games_folder(), games_folder().stat().st_mtime_ns
    return games_folder(), 0
