"""The store of games: a folder of records, each named by its id. `saved.py` plays in one."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from yacht_solver.errors import InputError, quoted
from yacht_solver.files import FilePath, file_path
from yacht_solver.game.game import Game
from yacht_solver.language import said
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules
from yacht_tables import PARTIAL, locked

_ABANDONED_AFTER = 600  # Seconds; no write takes nearly so long.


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
    """Yield the ids that a game which begins now may have."""
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    return filter(is_free, (stamp if n == 1 else f"{stamp}_{n}" for n in count(1)))


def game_id_of(path: Path) -> str | None:
    """Give a file's id, or None if it is not in the games folder."""
    return path.stem if path.parent == games_folder().resolve() and path.suffix == ".txt" else None


def saved_files(folder: Path | None = None) -> dict[Path, os.stat_result]:
    """List a folder's records, the last changed first."""
    files, folder = records_by_name(folder), folder or games_folder()
    newest_first = sorted(files, key=lambda name: (files[name].st_mtime_ns, name), reverse=True)
    return {folder / os.fsdecode(name): files[name] for name in newest_first}


def record_names(folder: Path) -> list[bytes]:
    """List all that is in a folder. Among very many, names are far quicker than paths."""
    with suppress(OSError):
        return os.listdir(os.fsencode(folder))  # noqa: PTH208
    return []


def records_by_name(
    folder: Path | None = None, names: Iterable[bytes] | None = None
) -> dict[bytes, os.stat_result]:
    """Look at a folder's records, or at just these, and tidy what a crash left there."""
    files, partial, where = {}, os.fsencode(PARTIAL), folder or games_folder()
    start = os.fsencode(where) + os.fsencode(os.sep)
    for name in record_names(where) if names is None else names:
        try:
            status = os.stat(start + name)  # noqa: PTH116
            if name.endswith(b".txt") and status.st_size and name != b".txt":
                files[name] = status
            elif name.endswith(partial) and folder is None and _is_abandoned(status):
                (where / os.fsdecode(name)).unlink()
        except OSError:  # Such as a dangling link. A `suppress` here would slow the loop.
            continue
    return files


def _is_abandoned(status: os.stat_result) -> bool:
    return status.st_mtime < time.time() - _ABANDONED_AFTER


def path_of(game_id: str) -> Path:
    """Find the file of a saved game. No id leads out of the games folder."""
    return _record_in(games_folder(), game_id, said("saved"))


def is_deleted(game_id: str) -> bool:
    with suppress(InputError):
        return bool(_record_in(deleted_folder(), game_id, ""))
    return False


def delete(game_id: str) -> None:
    _move(path_of(game_id), deleted_folder())


def restore(game_id: str) -> None:
    _move(_record_in(deleted_folder(), game_id, said("deleted")), games_folder())


def find(name: FilePath) -> Path:
    """Find the file of that name, or else the saved game with that id."""
    path = file_path(name)
    is_an_id = len(path.parts) == 1 and not os.path.lexists(path)
    return path_for(path.name) if is_an_id and os.path.lexists(path_for(path.name)) else path


def version_of(record: bytes) -> str:
    return sha256(record).hexdigest()[:16]


class Silent(Reporter):
    def warn(self, message: str) -> None:
        pass


def read_saved(path: Path) -> Game:
    return Game.read(path, reporter=Silent())


def latest() -> Path:
    """Find the saved game that was last played."""
    for path in saved_files():
        with suppress(InputError):
            if read_saved(path).has_begun:
                return path
    raise InputError(
        "There is no saved game in {games_folder}. Name a record, or play one.",
        games_folder=games_folder(),
    )


def latest_unfinished(default_rules: Rules | FilePath, reporter: Reporter) -> Path:
    """A game in which nobody has moved counts only if there is no other."""
    untouched = []
    for path in saved_files():
        try:
            game = Game.read(path, default_rules=default_rules)
        except InputError as error:
            reporter.warn(f"Skipping {error}")
            continue
        if not game.has_begun:
            untouched.append(path)
        elif not game.is_over:
            return path
    if untouched:
        return untouched[0]
    raise InputError(
        "There is no unfinished game in {games_folder}. Name a record, or start a new game.",
        games_folder=games_folder(),
    )


def _record_in(folder: Path, game_id: str, kind: str) -> Path:
    path = folder.resolve() / f"{game_id}.txt"
    if path.stem != game_id or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError(
            "No {kind} game is called {game_id}. Look in the history.",
            kind=kind,
            game_id=quoted(game_id),
        )
    return path


def _move(record: Path, folder: Path) -> None:
    target = folder / record.name
    folder.mkdir(parents=True, exist_ok=True)
    with locked(record):
        if target.exists():
            raise InputError(
                "{target} is in the way. Rename that file, and try again.", target=target
            )
        record.rename(target)
