"""Adding games from elsewhere to the saved ones, so that none is lost and none is doubled."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from math import inf
from pathlib import Path

from msgspec import Struct, structs

from yacht_solver._errors import InputError, located, quoted
from yacht_solver._files import decode, read_bytes
from yacht_solver._language import said, to_say
from yacht_solver._play.game import Game
from yacht_solver._records.notes import notes_in, with_notes
from yacht_solver._reporter import Reporter
from yacht_solver._saving.backup import GameFile
from yacht_solver._saving.data_folder import deleted_folder, games_folder, is_free, new_ids
from yacht_solver._saving.journal import Journal, records_in, version_of
from yacht_solver._saving.listing import GameEntry, Listing, listing_index, read_saved
from yacht_tables import atomic_write, locked

_TASK = to_say("Adding games")
_MARK_OF_A_TWIN = re.compile("~[0-9a-f]{6}$")


class Added(Struct):
    """Ids, by what became of each game; and why any was `skipped`.

    >>> Added(added=["2026-01-02-193000"]).ids
    ['2026-01-02-193000']
    """

    added: list[str] = []
    updated: list[str] = []
    unchanged: list[str] = []
    skipped: list[str] = []

    @property
    def ids(self) -> list[str]:
        return [*self.added, *self.updated, *self.unchanged]


class Intake:
    """Games that are being added. Adding the same ones again changes nothing.

    A game that was played on, or corrected, replaces its earlier self and is never replaced by it.
    Another game that has the same id is a *twin*, and gets that id with a mark of its own.

    >>> saved = SavedGame(Game("yahtzee", ["Ann"]).write("chance", 22))
    >>> Intake(Backup.unpack(Backup.pack())).take().unchanged == [saved.id]
    True
    """

    def __init__(self, files: Iterable[GameFile], reporter: Reporter | None = None) -> None:
        self._files = sorted(files, key=lambda file: file.id or "")  # A twin follows its elder.
        self._reporter, self._taken = reporter or Reporter(), 0
        self._added = Added()
        self._claimed: set[str] = set()  # Two of these games are never taken for one.
        self._listings: dict[Path, Listing] = {}

    @property
    def progress(self) -> float:
        return self._taken / len(self._files) if self._files else 1.0

    def take(self, most: int | None = None) -> Added:
        """Add the games, or only so many more, and say what has been done so far."""
        with locked(games_folder() / "intake"):
            families = _families()
            for file in self._files[self._taken :][:most]:
                try:
                    with located(quoted(file.id) if file.id else said("The game")):
                        self._take(_Copy(file), families[_family_of(file.id or "")])
                except InputError as error:
                    self._added.skipped.append(str(error))
                self._taken += 1
                self._reporter.progress(said(_TASK), self.progress)
        if self.progress == 1:
            listing_index().note(self._listings)  # So that no list has to read them again.
        return self._added

    def _take(self, given: "_Copy", family: list[str]) -> None:
        own_id = given.file.id
        if own_id is None:
            candidates = _ids_alike(given.game)
        else:
            candidates = [each for each in family if each not in self._claimed or each == own_id]
        for game_id in sorted(candidates, key=lambda each: each != own_id):
            if self._joins(given, game_id):
                return
        game_id = _free_id(given.file)
        self._write(game_id, given, given.file.record)
        self._note(self._added.added, game_id)
        family.append(game_id)

    def _joins(self, given: "_Copy", game_id: str) -> bool:
        """If the saved game is this one, at any stage, then the later stage is kept."""
        path = _path_of(game_id)
        is_deleted = not os.path.lexists(path)
        with locked(path):
            try:
                here = _Copy.at(deleted_folder() / path.name if is_deleted else path, game_id)
                is_same = here.file.record == given.file.record
                later = here if is_same else _later_of(here, given)
            except _DamagedError:
                return False
            if later is None or (given.file.id is None and not (is_same or here.is_like(given))):
                return False
            if not is_same:
                later = later.dated(_date_of(here, given))
            if is_deleted:
                (deleted_folder() / path.name).rename(path)
            record = here.file.record if is_same else _with_all_notes(later, here, given)
            if is_changed := record != here.file.record:
                self._write(game_id, later, record)
        added = self._added
        self._note(
            added.added if is_deleted else added.updated if is_changed else added.unchanged, game_id
        )
        return True

    def _write(self, game_id: str, copy: "_Copy", record: bytes) -> None:
        path, game = _path_of(game_id), copy.game
        # Until a new file is on the disk, the one that it came from is its backup.
        with atomic_write(path, durable=path.exists()) as file:
            file.write(record)
        if copy.file.changed is not None and copy.is_given:
            os.utime(path, (copy.file.changed, copy.file.changed))
        if copy.file.steps:
            Journal(path.resolve(), version_of(record)).take_steps(copy.file.steps)
        self._listings[path] = Listing.of(path, game)

    def _note(self, ids: list[str], game_id: str) -> None:
        ids.append(game_id)
        self._claimed.add(game_id)


class _DamagedError(Exception):
    """A saved game can't be read. It is left as it is."""


class _Copy:
    def __init__(self, file: GameFile, path: Path | None = None) -> None:
        self.file, self._path, self.is_given = file, path, path is None

    @staticmethod
    def at(path: Path, game_id: str) -> "_Copy":
        try:
            record = read_bytes(path)
        except InputError:
            raise _DamagedError from None
        steps = Journal(_path_of(game_id).resolve(), version_of(record)).steps
        return _Copy(GameFile(record, game_id, path.stat().st_mtime, steps), path)

    @cached_property
    def game(self) -> Game:
        if self._path is None:
            return Game.from_bytes(self.file.record)
        try:
            return read_saved(self._path)
        except InputError:
            raise _DamagedError from None

    def is_like(self, other: "_Copy") -> bool:
        """A sheet that is added again with its date is still the same game."""
        return self.game.with_date(None) == other.game.with_date(None)

    def dated(self, date: str | None) -> "_Copy":
        if date == self.game.date:
            return self
        record = GameFile.of(self.game.with_date(date), self.file.record).record
        return _Copy(structs.replace(self.file, record=record, changed=None))

    def has_been(self, game: Game) -> bool:
        return any(_leads_to(game, each) for each in self._selves())

    def _selves(self) -> Iterator[Game]:
        yield self.game
        for record in records_in(self.file.steps):
            with suppress(InputError):
                yield Game.from_bytes(record.encode())


def _later_of(here: _Copy, given: _Copy) -> _Copy | None:
    """None if they are two games."""
    ahead = [one for one, other in ((here, given), (given, here)) if one.has_been(other.game)]
    return max(ahead, key=lambda each: len(records_in(each.file.steps)), default=None)


def _date_of(here: _Copy, given: _Copy) -> str | None:
    """The one that was given last. A file with no time of its own is from now."""
    dated = [each for each in (here, given) if each.game.date]
    latest = max(dated, key=lambda each: each.file.changed or inf, default=here)
    return latest.game.date


def _leads_to(earlier: Game, later: Game) -> bool:
    def setting(game: Game) -> object:
        cards = [(card.filled, card.yahtzee_bonus) for card in game.starts]
        return game.rules.fingerprint, game.players, cards

    def turns(game: Game) -> list[object]:
        return [(t.player, t.rolls, t.keeps, t.box, t.points, t.bonus, t.spare) for t in game.turns]

    if setting(earlier) != setting(later) or turns(earlier) != turns(later)[: len(earlier.turns)]:
        return False
    return len(earlier.turns) < len(later.turns) or (
        earlier.rolls == later.rolls[: len(earlier.rolls)]
        and earlier.announced in (None, later.announced)
        and earlier.keeps == later.keeps[: len(earlier.keeps)]
    )


def _with_all_notes(later: _Copy, here: _Copy, given: _Copy) -> bytes:
    record = later.file.record
    for other in (here, given):
        text, other_text = decode(record), decode(other.file.record)
        notes = notes_in(text)
        if not (missing := [note for note in notes_in(other_text) if note not in notes]):
            continue
        if notes:
            record = "\n".join([text.rstrip("\n"), *missing, ""]).encode()
        else:
            record = with_notes(later.game.to_record(), other_text, other.game.to_record()).encode()
    return record


def _path_of(game_id: str) -> Path:
    return games_folder() / f"{game_id}.txt"


def _family_of(game_id: str) -> str:
    return _MARK_OF_A_TWIN.sub("", game_id).casefold()  # Some disks ignore case.


def _families() -> defaultdict[str, list[str]]:
    """The ids in use, deleted games' too, with twins together."""
    families = defaultdict(list)
    for folder in (games_folder(), deleted_folder()):
        for path in sorted(folder.glob("*.txt")):
            families[_family_of(path.stem)].append(path.stem)
    return families


def _ids_alike(game: Game) -> list[str]:
    scores = {name: score for _, name, score in game.ranking()}
    return [entry.id for entry in GameEntry.all() if entry.scores == scores]


def _free_id(file: GameFile) -> str:
    if file.id is None:
        return next(new_ids())
    elder = _MARK_OF_A_TWIN.sub("", file.id)
    twins = (f"{elder}~{version_of(file.record + bytes(attempt))[:6]}" for attempt in count())
    return next(filter(is_free, chain([file.id], twins)))
