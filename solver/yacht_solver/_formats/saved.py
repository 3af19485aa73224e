"""Keeping a game on disk while it is played."""

import os
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from yacht_solver._errors import InputError, quoted
from yacht_solver._files import FilePath, file_path, read_bytes
from yacht_solver._formats.bests import Bests
from yacht_solver._formats.data_folder import data_folder, games_folder, saved_files
from yacht_solver._formats.game_files import read_game
from yacht_solver._formats.listing import GameEntry, read_saved
from yacht_solver._formats.public_game import Game
from yacht_solver._model.rules import Rules
from yacht_solver._play.game import checked_game
from yacht_solver._play.players import same_name
from yacht_solver._reporter import Reporter
from yacht_tables import atomic_write, locked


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
        self._attach(checked_game(game), reporter)
        if path is None:
            self._save_as_new()
            return
        try:
            self._create(file_path(path))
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
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
    ) -> Self:
        """Go on with a record or a game's id; by default, the latest unfinished game."""
        reporter = reporter or Reporter()
        path = _latest_unfinished(default_rules, reporter) if path is None else cls.find(path)
        game = Game.read(path, rules, default_rules=default_rules, reporter=reporter)
        if game.is_over:
            raise InputError(f"The game in {quoted(str(path))} is over. Review it, or start anew.")
        saved = cls.__new__(cls)
        saved._attach(game, reporter)
        saved.path = file_path(path).resolve()
        return saved

    @classmethod
    def open(cls, game_id: str, *, reporter: Reporter | None = None) -> Self:
        """A game in the games folder, finished or not. No id leads out of that folder."""
        path = cls.path_of(game_id)
        saved, stored = cls.__new__(cls), read_bytes(path)
        saved._attach(read_game(Game, stored, path, None, "yahtzee", Reporter()), reporter)
        saved.path, saved._stored = path, stored
        return saved

    @staticmethod
    def path_of(game_id: str) -> Path:
        """The file of the saved game with this id."""
        path = games_folder().resolve() / f"{game_id}.txt"
        if path.stem != game_id or not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise InputError(f"No saved game is called {quoted(game_id)}. Look in the history.")
        return path

    @staticmethod
    def folder() -> Path:
        """`games` in $YACHT_DATA_DIR, or else in the platform's data folder."""
        return games_folder()

    @staticmethod
    def files(folder: FilePath | None = None) -> list[Path]:
        """The records in a folder, by default the games folder, last changed first."""
        return list(saved_files(None if folder is None else file_path(folder)))

    @staticmethod
    def find(name: FilePath) -> Path:
        """The file of that name, or else the saved game with that id."""
        path = file_path(name)
        by_id = games_folder() / f"{path.name}.txt"
        return (
            by_id
            if not os.path.lexists(path) and os.path.lexists(by_id) and len(path.parts) == 1
            else path
        )

    @staticmethod
    def latest() -> Path:
        """The saved game that was last played."""
        for path in saved_files():
            with suppress(InputError):
                if read_saved(path).has_begun:
                    return path
        raise InputError(f"There is no saved game in {games_folder()}. Name a record, or play one.")

    @property
    def id(self) -> str:
        """What `find` knows it by: its id in the games folder, and elsewhere its path."""
        is_listed = self.path.parent == games_folder().resolve() and self.path.suffix == ".txt"
        return self.path.stem if is_listed else str(self.path)

    @property
    def stored(self) -> bytes:
        """The file's content when it was opened or last saved."""
        return self._stored

    @staticmethod
    def personal_best(rules: Rules | FilePath, player: str, *, besides: str = "") -> int | None:
        """The player's highest score in a saved solo game under these rules, `besides` one id."""
        rules = Rules.load(rules)
        scores = [
            score
            for entry in GameEntry.all()
            if entry.finished and entry.is_solo and entry.fingerprint == rules.fingerprint
            for name, score in entry.scores.items()
            if same_name(name, player) and entry.id != besides
        ]
        return max([*scores, *Bests(data_folder()).scores(rules, player, besides)], default=None)

    def save(self, game: Game) -> None:
        """If this raises OSError, the file is as it was, and the next save makes up for it."""
        before, self.game = self.game, checked_game(game)
        if not self._replace():
            self._go_on_elsewhere()
        self._note_best(before)

    def save_unless_changed(self, game: Game) -> bool:
        """As `save`; but if something else has changed the file meanwhile, only return False."""
        before, self.game = self.game, checked_game(game)
        if not self._replace():
            if read_bytes(self.path) != self._stored:
                self.game = before
                return False
            self._go_on_elsewhere()
        self._note_best(before)
        return True

    def discard(self) -> None:
        """Remove the file, unless something else has written to it."""
        with suppress(OSError), locked(self.path):
            if self._is_as_written():
                self.path.unlink()

    def _attach(self, game: Game, reporter: Reporter | None) -> None:
        self.game, self._reporter = game, reporter or Reporter()
        self._written = self._stored = game.to_record().encode()
        self._token = os.urandom(8).hex()

    def _go_on_elsewhere(self) -> None:
        old = self.path
        self._save_as_new()
        self._reporter.announce(f"{old} is left as it is; the game goes on in {self.path}.")

    def _note_best(self, before: Game) -> None:
        game = self.game
        if (game.is_over or before.is_over) and len(game.players) == 1 and not game.computers:
            # An id is never used again, but a name of the user's choosing may be.
            token = self.id if self.id == self.path.stem else self._token
            try:
                Bests(data_folder()).note(token, game, self._reporter)
            except OSError as error:
                self._reporter.warn(f"Can't note the personal best ({error}). The game is saved.")

    def _replace(self) -> bool:
        """The check and the write are under one lock, so of two writers only one can pass."""
        if not self._is_as_written():
            return False
        record = self.game.to_record().encode()
        with locked(self.path):
            if not self._is_as_written():
                return False
            with atomic_write(self.path, durable=True) as file:
                file.write(record)
        self._written = self._stored = record
        return True

    def _is_as_written(self) -> bool:
        with suppress(OSError):
            return self.path.read_bytes() == self._written
        return False

    def _save_as_new(self) -> None:
        folder = games_folder()
        folder.mkdir(parents=True, exist_ok=True)
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        for number in count(1):
            with suppress(FileExistsError):
                self._create(folder / f"{stamp}{f'_{number}' * (number > 1)}.txt")
                break

    def _create(self, path: Path) -> None:
        record = self.game.to_record().encode()
        path.parent.stat()  # Taking the lock would make a missing folder.
        with locked(path):
            if os.path.lexists(path):
                raise FileExistsError(path)
            with atomic_write(path, durable=True) as file:
                file.write(record)
        self.path, self._written, self._stored = path.resolve(), record, record


def _latest_unfinished(default_rules: Rules | FilePath, reporter: Reporter) -> Path:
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
        f"There is no unfinished game in {games_folder()}. Name a record, or start a new game."
    )
