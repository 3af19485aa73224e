"""Adding games from elsewhere to the saved ones, so that none is lost and none is doubled."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from yacht_solver.errors import InputError, located, quoted
from yacht_solver.figures import day_text, shown
from yacht_solver.game.game import Game
from yacht_solver.game.settings import is_to_come
from yacht_solver.language import plural, said, to_say
from yacht_solver.reporter import Reporter
from yacht_solver.scorekeeping.backup import GameFile
from yacht_solver.scorekeeping.copies import (
    Copy,
    DamagedError,
    Lookalike,
    date_of,
    later_if_alike,
    later_of,
    with_all_notes,
)
from yacht_solver.scorekeeping.game_index import GameIndex
from yacht_solver.scorekeeping.journal import Journal
from yacht_solver.scorekeeping.likeness import likeness_of
from yacht_solver.scorekeeping.listing import Listing, entry_of, listing_index, listings
from yacht_solver.scorekeeping.lookalikes import Shelf, most_alike
from yacht_solver.scorekeeping.store import (
    Silent,
    deleted_folder,
    games_folder,
    is_free,
    new_ids,
    path_for,
    read_saved,
    record_names,
    version_of,
)
from yacht_tables import atomic_write, locked

_TASK = to_say("Adding games")
_MARK_OF_A_TWIN = re.compile("~[0-9a-f]{6}$")


class Added(Struct):
    """Ids, by what became of each game; why any was `skipped`; and `notices` about the others."""

    added: list[str] = []
    updated: list[str] = []
    unchanged: list[str] = []
    skipped: list[str] = []
    notices: list[str] = []

    @property
    def ids(self) -> list[str]:
        return [*self.added, *self.updated, *self.unchanged]


class Intake:
    """Games that are being added. Adding the same ones again changes nothing.

    A game that was played on, or corrected, replaces its earlier self and is never replaced by it.
    Another game that has the same id is a *twin*, and gets that id with a mark of its own.
    Where a game only may be a saved one, both are kept, and a notice says so.
    """

    def __init__(self, files: Iterable[GameFile], reporter: Reporter | None = None) -> None:
        self._files = sorted(files, key=lambda file: file.id or "")  # A twin follows its elder.
        self._reporter, self._taken = reporter or Reporter(), 0
        self._added = Added()
        self._claimed: set[str] = set()  # Two of these games are never taken for one.
        self._listings: dict[Path, Listing] = {}
        self._written: dict[Path, os.stat_result] = {}
        self._other_dates: dict[str, str] = {}  # Those that files gave to games that were here.
        self.latest_id = ""  # That of the game that was taken last.

    @property
    def progress(self) -> float:
        return self._taken / len(self._files) if self._files else 1.0

    def take(self, most: int | None = None) -> Added:
        """Add the games, or only so many more, and say what has been done so far."""
        with locked(games_folder() / "intake"):
            files = self._files[self._taken :][:most]
            families = _families({_family_of(file.id or "") for file in files})
            for file in files:
                try:
                    with located(quoted(file.id) if file.id else said("The game")):
                        self._take(Copy(file), families[_family_of(file.id or "")])
                except InputError as error:
                    self._added.skipped.append(str(error))
                self._taken += 1
                self._reporter.progress(said(_TASK), self.progress)
            if self.progress == 1:
                self._settle_dates()
                self._index.note(self._listings, self._written)  # So that no list reads them again.
        return self._added

    def _take(self, given: Copy, family: list[str]) -> None:
        own_id = given.file.id
        namesakes = [each for each in family if each not in self._claimed or each == own_id]
        for game_id in sorted(namesakes, key=lambda each: each != own_id):
            if self._joins(given, game_id):
                return
        # A backup's games have their ids and their earlier selves, so they need no search.
        is_of_a_backup = given.file.changed is not None
        lookalikes = [] if is_of_a_backup else self._most_alike(given.game)
        for each in lookalikes:
            if self._joins(given, each.id, each):
                return
        game_id = _free_id(given.file)
        self._write(game_id, given, given.file.record)
        self._note(self._added.added, game_id)
        family.append(game_id)
        others = [*map(Lookalike, namesakes), *lookalikes]
        self._added.notices += _doubts_about(given.game, game_id, others)

    @cached_property
    def _index(self) -> GameIndex[Listing]:
        """It only picks the games to compare. Those are then read from their files."""
        if all(file.changed is not None for file in self._files):  # A backup needs no search.
            return listing_index(roughly=True)
        return listings(Silent(), roughly=True)[0]

    @cached_property
    def _saved_before(self) -> Shelf:
        return Shelf(self._index.newest_first)

    def _most_alike(self, game: Game) -> list[Lookalike]:
        return most_alike(game, Shelf([*reversed(self._listings.values())]), self._saved_before)

    def _joins(self, given: Copy, game_id: str, match: Lookalike | None = None) -> bool:
        """If the saved game is this one, at any stage, then the later stage is kept.

        It was found by its id, or else as a `match`.
        """
        path = path_for(game_id)
        is_deleted = not os.path.lexists(path)
        with locked(path):
            try:
                here = Copy.at(deleted_folder() / path.name if is_deleted else path, game_id)
                if is_same := here.file.record == given.file.record:
                    later: Copy | None = max(here, given, key=lambda each: each.corrections)
                else:
                    later = later_if_alike(here, given, match) if match else later_of(here, given)
            except DamagedError:
                return False
            if later is None:
                return False
            if not is_same:
                later = later.dated(here.game.settings.date if match else date_of(here, given))
            if is_deleted:
                (deleted_folder() / path.name).rename(path)
            record = here.file.record if is_same else with_all_notes(later, here, given)
            if (is_changed := record != here.file.record) or later.corrections > here.corrections:
                self._write(game_id, later, record, here.file.record)
        added = self._added
        self._note(
            added.added if is_deleted else added.updated if is_changed else added.unchanged, game_id
        )
        if match and given.game.settings.date not in (None, entry_of(path, here.game).date):
            self._other_dates[game_id] = str(given.game.settings.date)
        if match and likeness_of(here.game, later.game).differing:
            corrected = to_say("The file corrects {game}. Undo in that game takes this back.")
            added.notices.append(said(corrected, game=_in_words(game_id, here.game)))
        return True

    def _settle_dates(self) -> None:
        """A date is meant for what is new in a pad. Only with nothing new does it mend the rest."""
        added, dates, self._other_dates = self._added, self._other_dates, {}
        if dates and (added.added or (added.updated and added.ids[1:])):
            added.notices.append(
                plural(
                    "{count} game that you already had keeps its date. Its review can change that.",
                    "{count} games that you already had keep their dates. "
                    "Their reviews can change that.",
                    len(dates),
                )
            )
            return
        for game_id, date in dates.items():
            with locked(path := path_for(game_id)):
                dated = (here := Copy.at(path, game_id)).dated(date)
                self._write(game_id, dated, dated.file.record, here.file.record)
            if game_id in added.unchanged:
                added.unchanged.remove(game_id)
                added.updated.append(game_id)
            game = _in_words(game_id, here.game)
            added.notices.append(
                said("The date of {game} is now {date}.", game=game, date=day_text(date))
            )

    def _write(self, game_id: str, copy: Copy, record: bytes, earlier: bytes = b"") -> None:
        """If this is cut short, the saved game and its steps are both still the `earlier` ones."""
        path, game = path_for(game_id), copy.game
        if copy.file.steps:
            version = version_of(earlier)
            journal = Journal(path.resolve(), version)
            journal.take_steps(copy.file.steps, "" if record == earlier else version)
        # Until a new file is on the disk, the one that it came from is its backup.
        with atomic_write(path, durable=path.exists()) as file:
            file.write(record)
        if copy.file.changed is not None and copy.is_given:
            os.utime(path, (copy.file.changed, copy.file.changed))
        self._listings[path], self._written[path] = Listing.of(path, game), path.stat()

    def _note(self, ids: list[str], game_id: str) -> None:
        ids.append(game_id)
        self._claimed.add(game_id)
        self.latest_id = game_id


def _doubts_about(game: Game, game_id: str, lookalikes: list[Lookalike]) -> Iterator[str]:
    """Yield what there is to say about a game that is added as a new one."""
    if game.settings.date and is_to_come(game.settings.date):
        words = to_say("The date of {game} is still to come. Its review can change that.")
        yield said(words, game=_in_words(game_id, game))
    for other_id, among, _ in lookalikes:
        with suppress(InputError):
            other = read_saved(path_for(other_id))
            is_comparable = (other.rules, len(other.players)) == (game.rules, len(game.players))
            if is_comparable and likeness_of(other, game).is_possible(among):
                yield said(
                    "{new} may be the same game as {game}. Both are kept. "
                    "If they are one game, delete one in History.",
                    new=game_id,
                    game=_in_words(other_id, other),
                )
                return


def _in_words(game_id: str, game: Game) -> str:
    scores = ", ".join(f"{shown(name)} {score}" for _, name, score in game.ranking())
    day = day_text(entry_of(path_for(game_id), game).date)
    return f"{shown(game_id)} ({day}: {scores})"


def _family_of(game_id: str) -> str:
    return _MARK_OF_A_TWIN.sub("", game_id).casefold()  # Some disks ignore case.


def _families(wanted: set[str]) -> defaultdict[str, list[str]]:
    """List these families' ids, deleted games' too."""
    families = defaultdict(list)
    for folder in (games_folder(), deleted_folder()) if any(wanted) else ():
        names = map(os.fsdecode, record_names(folder))
        for name in sorted(each for each in names if each[:-4].casefold() in wanted or "~" in each):
            if name.endswith(".txt"):
                families[_family_of(name[:-4])].append(name[:-4])
    return families


def _free_id(file: GameFile) -> str:
    if file.id is None:
        return next(new_ids())
    elder = _MARK_OF_A_TWIN.sub("", file.id)
    twins = (f"{elder}~{version_of(file.record + bytes(attempt))[:6]}" for attempt in count())
    return next(filter(is_free, chain([file.id], twins)))
