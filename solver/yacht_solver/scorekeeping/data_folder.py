"""Where games are saved, and what is in each without reading them all again."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from yacht_solver.errors import InputError
from yacht_solver.files import file_path
from yacht_solver.language import said, to_say
from yacht_solver.reporter import Job, Reporter
from yacht_tables import PARTIAL, cache_folder, read_sealed, write_sealed

Fact = TypeVar("Fact")

_ABANDONED_AFTER = 600  # Seconds; no write takes nearly so long.
_TASK, _SECONDS_A_GAME = to_say("Reading saved games"), 0.02


def data_folder() -> Path:
    if chosen := os.environ.get("YACHT_DATA_DIR"):
        return file_path(chosen)
    import platformdirs

    return platformdirs.user_data_path("yacht-solver", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def deleted_folder() -> Path:
    return data_folder() / "deleted"


def path_for(game_id: str) -> Path:
    return games_folder() / f"{game_id}.txt"


def is_free(game_id: str) -> bool:
    """An id is never used again, so that a deleted game can come back."""
    folders = games_folder(), deleted_folder()
    return not any(os.path.lexists(folder / f"{game_id}.txt") for folder in folders)


def new_ids() -> Iterator[str]:
    """Those that a game which begins now may have."""
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    return filter(is_free, (stamp if n == 1 else f"{stamp}_{n}" for n in count(1)))


def game_id_of(path: Path) -> str | None:
    """None for a file that is not in the games folder."""
    return path.stem if path.parent == games_folder().resolve() and path.suffix == ".txt" else None


def saved_files(folder: Path | None = None) -> dict[Path, os.stat_result]:
    """A folder's records, last changed first. In the games folder, what a crash left is tidied."""
    files = {}
    with suppress(OSError):
        for path in (folder or games_folder()).iterdir():
            with suppress(OSError):  # Such as a dangling link.
                status = path.stat()
                if path.suffix == ".txt" and status.st_size:
                    files[path] = status
                is_old = status.st_mtime < time.time() - _ABANDONED_AFTER
                if path.suffix == PARTIAL and is_old and folder is None:
                    path.unlink()
    newest_first = sorted(
        files, key=lambda path: (files[path].st_mtime_ns, path.name), reverse=True
    )
    return {path: files[path] for path in newest_first}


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
        """Those that are known, last changed first."""
        return {path: self._known[key] for path, key in self._keys.items() if key in self._known}

    @property
    def unknown(self) -> list[Path]:
        return [path for path, key in self._keys.items() if key not in self._known]

    def work_out(
        self, fact_of: Callable[[Path], Fact], paths: list[Path], reporter: Reporter
    ) -> list[InputError]:
        """Returns why some could not be. What was found is kept, even if the work is cut short."""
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
