"""Keeping a game on disk while it is played."""

import os
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Self

from yacht_solver.errors import InputError, located, quoted
from yacht_solver.files import FilePath, decode, file_path, read_bytes
from yacht_solver.game.files import is_record, read_file
from yacht_solver.game.game import Game, Step, checked_game
from yacht_solver.game.move import CORRECTION, Move
from yacht_solver.game.records.notes import with_notes
from yacht_solver.language import said
from yacht_solver.reporter import Reporter
from yacht_solver.rules.dice import Dice
from yacht_solver.rules.rules import Rules
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.bests import Bests
from yacht_solver.scorekeeping.journal import Journal
from yacht_solver.scorekeeping.listing import entry_of
from yacht_solver.scorekeeping.overview import Overview
from yacht_solver.scorekeeping.store import (
    data_folder,
    game_id_of,
    games_folder,
    latest_unfinished,
    new_ids,
    path_for,
    version_of,
)
from yacht_tables import atomic_write, locked

# A server opens a game for every request. A record as we write it depends on no other file.
_lately_read = deque[tuple[bytes, Game]](maxlen=16)


class ChangedError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"Something else has changed {path}, so it is left as it is. Open it again."
        )


class SavedGame:
    """A game with a file of its own: `path`, or a new one in the user's data folder.

    Outside the games folder, it only ever replaces text that it wrote itself. Inside, it keeps the
    comments that a record was given. A finished solo game counts towards the personal best.

    >>> saved = SavedGame(Game("yahtzee", ["Ann"]))
    >>> saved.save(saved.game.roll("11666"))
    >>> SavedGame.resume().game.dice
    (1, 1, 6, 6, 6)
    >>> move = Move("rename", player="Ann", name="Anna")
    >>> saved.save(saved.game.play(move), move)
    >>> SavedGame.open(saved.id).last_step.before.players
    ('Ann',)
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
                "Can't save the game as {path}: {cause}. Choose another name.",
                path=quoted(str(path)),
                cause=cause,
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
        path = latest_unfinished(default_rules, reporter) if path is None else store.find(path)
        stored = read_bytes(path)
        game = read_file(Game, stored, path, rules, default_rules, reporter).game
        if game.is_over:
            raise InputError(
                "The game in {path} is over. Review it, or start anew.", path=quoted(str(path))
            )
        saved = cls.__new__(cls)
        saved._attach(game, reporter)
        saved.path, saved._stored = file_path(path).resolve(), stored
        return saved

    @classmethod
    def open(cls, game_id: str, *, reporter: Reporter | None = None) -> Self:
        """Open a game in the games folder, finished or not. No id leads out of that folder."""
        return cls._at(store.path_of(game_id), reporter)

    @classmethod
    def _at(cls, path: Path, reporter: Reporter | None) -> Self:
        saved, stored = cls.__new__(cls), read_bytes(path)
        known = next((game for record, game in _lately_read.copy() if record == stored), None)
        saved._attach(known or read_file(Game, stored, path).game, reporter)
        saved.path, saved._stored = path, stored
        if known is None and stored == saved._written:
            _lately_read.appendleft((stored, saved.game))
        return saved

    @classmethod
    def restore(cls, game_id: str, *, reporter: Reporter | None = None) -> Self:
        """Bring back a game that was deleted."""
        store.restore(game_id)
        saved = cls.open(game_id, reporter=reporter)
        saved._note_best(None, saved.game)
        return saved

    @property
    def id(self) -> str:
        """This is its id in the games folder, or elsewhere its path."""
        return game_id_of(self.path) or str(self.path)

    @property
    def date(self) -> str:
        """This is the day that it was played, as in its `GameEntry`."""
        return entry_of(self.path, self.game).date

    @property
    def stored(self) -> bytes:
        """This is the file's content when it was opened or last saved."""
        return self._stored

    @property
    def version(self) -> str:
        """This is a short digest of `stored`."""
        return version_of(self._stored)

    @property
    def last_step(self) -> Step | None:
        """This is what Undo would take back, be it a move of play or a correction."""
        return next(self.steps(), None)

    def steps(self) -> Iterator[Step]:
        """Go back through the steps that people took, from the last."""
        return self._journal.steps_back(self.game)

    def save(
        self,
        game: Game,
        move: Move = CORRECTION,
        *,
        tap: str = "",
        authors: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        """Save the game as it is after one step, which the `move` names for Undo.

        A `tap` is any name for the step, so that a second request for it can be told by `taps`. It
        may bring new `authors`. This raises `ChangedError` if something else has changed the file.
        If it raises OSError, the file is as it was, and the next save makes up for it.
        """
        before, record = self.game, _record_of(game)
        if self._has_changed():
            raise ChangedError(self.path)
        if game is not before:
            self._journal.note(Step(before, move, game))
        if tap:
            self._journal.note_tap(tap, authors or {})
        self.game = game
        if not self._replace(record):
            if self._has_changed():
                self.game = before
                vars(self).pop("_journal", None)
                raise ChangedError(self.path)
            self._go_on_elsewhere()
        self._note_best(before, game)

    @property
    def taps(self) -> tuple[str, ...]:
        """These are the names of the last steps, the latest last."""
        return self._journal.page.taps

    @property
    def authors(self) -> Mapping[str, tuple[str, ...]]:
        """These are the taps that wrote each cell. They tell two phones' equal scores apart."""
        return self._journal.page.authors

    def refresh(self) -> bool:
        """Take in what something else has made of the file. Returns whether it had changed."""
        if not self._has_changed():
            return False
        stored = read_bytes(self.path)
        game = read_file(Game, stored, self.path, default_rules=self.game.rules).game
        self.game, self._written, self._stored = game, game.to_record().encode(), stored
        vars(self).pop("_journal", None)
        return True

    def computer_dice(self, game: Game) -> Dice | None:
        """Roll for a computer at a table with real dice. The roll is the same after an undo."""
        if game.seed is not None:
            return None
        seat, turn = game.seat, game.card().filled_count
        random = Random(f"{self._journal.seed}.{seat}.{turn}.{len(game.rolls)}")
        kept = len(game.kept)
        return tuple(1 + int(6 * random.random()) for _ in range(game.rules.dice - kept))

    def delete(self) -> None:
        """Take a game out of the games folder, and out of the personal bests. See `restore`."""
        store.delete(self.id)
        self._note_best(self.game, None)

    def discard(self) -> None:
        """Remove the file, unless something else has written to it."""
        with suppress(OSError), locked(self.path):
            if self._holds(self._written):
                self.path.unlink()
                Journal.path_for(self.path).unlink()

    @cached_property
    def _journal(self) -> Journal:
        return Journal(self.path, self.version)

    def _attach(self, game: Game, reporter: Reporter | None) -> None:
        self.game, self._reporter = game, reporter or Reporter()
        self._written = self._stored = game.to_record().encode()
        self._token = os.urandom(8).hex()

    def _go_on_elsewhere(self) -> None:
        old, journal = self.path, self._journal
        self._save_as_new()
        journal.move_to(self.path)
        self._reporter.announce(f"{old} is left as it is; the game goes on in {self.path}.")

    def _note_best(self, before: Game | None, after: Game | None) -> None:
        finished = [game for game in (before, after) if game and game.is_over]
        if finished and len(finished[0].players) == 1 and not finished[0].computers:
            # An id is never used again, but a name of the user's choosing may be.
            token = game_id_of(self.path) or self._token
            try:
                Bests(data_folder()).note(token, before, after, self._reporter)
            except OSError as error:
                self._reporter.warn(f"Can't note the personal best ({error}). The game is saved.")

    def _replace(self, record: str) -> bool:
        """The check and the write are under one lock, so of two writers only one can pass."""
        text = record
        # The first line has the format, which is an older one if an earlier release saved the game.
        if self._stored.partition(b"\n")[2] != self._written.partition(b"\n")[2]:
            if not (game_id_of(self.path) and is_record(annotated := decode(self._stored))):
                return False
            text = with_notes(record, annotated, self._written.decode())
        if not self._holds(self._stored):
            return False
        with Overview.saving(self.path), locked(self.path):
            if not self._holds(self._stored):
                return False
            # A record that stays the same must not look like a save that was cut short.
            self._journal.write("" if text.encode() == self._stored else self.version)
            with atomic_write(self.path, durable=True) as file:
                file.write(text.encode())
        self._written, self._stored = record.encode(), text.encode()
        return True

    def _has_changed(self) -> bool:
        """A file that has gone is not changed: the game is saved anew."""
        return os.path.isfile(self.path) and not self._holds(self._stored)  # noqa: PTH113

    def _holds(self, content: bytes) -> bool:
        with suppress(OSError):
            return self.path.read_bytes() == content
        return False

    def _save_as_new(self) -> None:
        games_folder().mkdir(parents=True, exist_ok=True)
        for game_id in new_ids():
            with suppress(FileExistsError):
                self._create(path_for(game_id))
                break

    def _create(self, path: Path) -> None:
        record = _record_of(self.game).encode()
        path.parent.stat()  # Taking the lock would make a missing folder.
        with locked(path):
            if os.path.lexists(path):
                raise FileExistsError(path)
            with atomic_write(path, durable=True) as file:
                file.write(record)
        self.path, self._written, self._stored = path.resolve(), record, record
        with suppress(OSError):
            Journal.path_for(self.path).unlink()  # It is of an earlier game of this name.


def _record_of(game: Game) -> str:
    """A record that would not read back must never replace one that does."""
    record = checked_game(game).to_record()
    with located(said("That step is not made, because its record could not be read again")):
        if (read := Game.from_record(record)) != game:
            raise InputError("It would open as another game. Please report this fault.")
    _lately_read.appendleft((record.encode(), read))
    return record
