"""Keeping a game on disk while it is played."""

import os
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from yacht_solver._errors import InputError, quoted
from yacht_solver._files import FilePath
from yacht_solver._formats.bests import Bests
from yacht_solver._formats.public_game import Game
from yacht_solver._model.rules import Rules
from yacht_solver._reporter import Reporter
from yacht_tables import atomic_write


def data_folder() -> Path:
    if chosen := os.environ.get("YACHT_DATA_DIR"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (never raises)
    import platformdirs

    return platformdirs.user_data_path("yacht-solver", appauthor=False)


class SavedGame:
    """A game with a file of its own: `path`, or a new one in the user's data folder.

    It only ever replaces text that it wrote itself. A finished solo game counts towards the
    player's personal best.

    >>> saved = SavedGame(Game("yahtzee", ["Ann"]))
    >>> saved.save(saved.game.roll("11666"))
    >>> SavedGame.resume().game.dice
    (1, 1, 6, 6, 6)
    """

    game: Game
    path: Path

    def __init__(
        self, game: Game, path: FilePath | None = None, *, reporter: Reporter | None = None
    ) -> None:
        self._attach(game, reporter)
        if path is None:
            self._save_as_new()
            return
        try:
            self._create(Path(path))
        except OSError as error:
            cause = "it already exists" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(
                f"Can't save the game as {quoted(str(path))}: {cause}. Choose another name."
            ) from None

    @classmethod
    def resume(
        cls,
        path: FilePath | None = None,
        rules: Rules | FilePath | None = None,
        *,
        reporter: Reporter | None = None,
    ) -> Self:
        """Go on with a record, by default the latest unfinished one in the data folder."""
        reporter = reporter or Reporter()
        path = _latest_unfinished(reporter) if path is None else path
        game = Game.read(path, rules, reporter=reporter)
        if game.is_over:
            raise InputError(f"The game in {quoted(str(path))} is over. Review it, or start anew.")
        saved = cls.__new__(cls)
        saved._attach(game, reporter)
        saved.path = Path(path).expanduser().resolve()
        return saved

    @staticmethod
    def personal_best(rules: Rules | FilePath, player: str) -> int | None:
        """The player's highest score in a saved solo game under these rules."""
        return Bests(data_folder()).best(Rules.load(rules), player)

    def save(self, game: Game) -> None:
        was_over, self.game = self.game.is_over, game
        if self._is_as_written():
            record = game.to_record().encode()
            with atomic_write(self.path, durable=True) as file:
                file.write(record)
            self._written = record
        else:
            old = self.path
            self._save_as_new()
            self._reporter.announce(f"{old} is left as it is; the game goes on in {self.path}.")
        if (game.is_over or was_over) and len(game.players) == 1 and not game.computers:
            Bests(data_folder()).note(self._token, game, self._reporter)

    def _attach(self, game: Game, reporter: Reporter | None) -> None:
        self.game, self._reporter = game, reporter or Reporter()
        self._written = game.to_record().encode()
        self._token = os.urandom(8).hex()

    def _is_as_written(self) -> bool:
        with suppress(OSError):
            return self.path.read_bytes() == self._written
        return False

    def _save_as_new(self) -> None:
        folder = data_folder() / "games"
        folder.mkdir(parents=True, exist_ok=True)
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        for number in count(1):
            with suppress(FileExistsError):
                self._create(folder / f"{stamp}{f'_{number}' * (number > 1)}.txt")
                break

    def _create(self, path: Path) -> None:
        record = self.game.to_record().encode()
        with path.open("xb") as file:
            file.write(record)
        self.path, self._written = path.resolve(), record


def _latest_unfinished(reporter: Reporter) -> Path:
    folder = data_folder() / "games"
    for path in sorted(folder.glob("*.txt"), key=lambda p: (p.stat().st_mtime, p), reverse=True):
        try:
            if not Game.read(path).is_over:
                return path
        except InputError as error:
            reporter.warn(f"Skipping {error}")
    raise InputError(
        f"There is no unfinished game in {folder}. Name a record, or start a new game."
    )
