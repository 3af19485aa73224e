"""Where games are saved, and what is in each without reading them all again."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from yacht_solver._errors import InputError
from yacht_solver._files import file_path
from yacht_solver._reporter import Job, Reporter
from yacht_tables import PARTIAL, cache_folder, read_sealed, write_sealed

Fact = TypeVar("Fact")

_ABANDONED_AFTER = 600  # Seconds; no write takes nearly so long.
_TASK, _SECONDS_A_GAME = "Reading saved games", 0.02


def data_folder() -> Path:
    if chosen := os.environ.get("YACHT_DATA_DIR"):
        return file_path(chosen)
    import platformdirs

    return platformdirs.user_data_path("yacht-solver", appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def deleted_folder() -> Path:
    return data_folder() / "deleted"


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

    `name` must change whenever the way that the fact is worked out does.
    """

    def __init__(self, name: str, kind: type[Fact], work_out: Callable[[Path], Fact]) -> None:
        self._path, self._kind, self._work_out = cache_folder() / f"{name}.msgpack", kind, work_out

    def facts(self, reporter: Reporter) -> dict[Path, Fact]:
        """Last changed first. A file that can't be read is named in a warning, and passed over."""
        known, files = self._read(), saved_files()
        keys = {path: f"{path!r} {each.st_size} {each.st_mtime_ns}" for path, each in files.items()}
        new = [path for path, key in keys.items() if key not in known]
        known |= {keys[path]: fact for path, fact in self._new_facts(new, reporter)}
        current = {key: known[key] for key in keys.values() if key in known}
        if any(keys[path] in known for path in new):
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_sealed(self._path, msgspec.msgpack.encode(current))
        return {path: current[key] for path, key in keys.items() if key in current}

    def _new_facts(self, paths: list[Path], reporter: Reporter) -> Iterator[tuple[Path, Fact]]:
        reporter.plan(Job(_TASK, (self._path,), len(paths) * _SECONDS_A_GAME, 0))
        for number, path in enumerate(paths, 1):
            try:
                yield path, self._work_out(path)
            except InputError as error:
                reporter.warn(f"Skipping {error}")
            if len(paths) * _SECONDS_A_GAME > 1:
                reporter.progress(_TASK, number / len(paths))

    def _read(self) -> dict[str, Fact]:
        with suppress(msgspec.DecodeError):
            by_key = dict[str, self._kind]  # type: ignore[name-defined]
            return msgspec.msgpack.decode(read_sealed(self._path) or b"", type=by_key)
        return {}
