"""A saved copy of a game beside one from a file: which is the later, and what to keep of each."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from math import inf
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from yacht_solver.errors import InputError
from yacht_solver.files import decode, read_bytes
from yacht_solver.game.game import Game, Step
from yacht_solver.game.move import CORRECTION
from yacht_solver.game.records.notes import notes_in, with_notes
from yacht_solver.scorekeeping.backup import GameFile
from yacht_solver.scorekeeping.journal import Journal, records_in
from yacht_solver.scorekeeping.likeness import combined, likeness_of
from yacht_solver.scorekeeping.store import path_for, read_saved, version_of

_RECENT_SECONDS = 24 * 3600
_FEW = 8  # Even the game at hand must match better than the best of so many others would.


class Lookalike(NamedTuple):
    """A saved game that is one of the best matches `among` so many."""

    id: str
    among: int = 1
    is_latest: bool = False  # It is the last that its players played, or the last that they left.


class DamagedError(Exception):
    """A saved game can't be read. It is left as it is."""


class Copy:
    def __init__(self, file: GameFile, path: Path | None = None) -> None:
        self.file, self._path, self.is_given = file, path, path is None

    @staticmethod
    def at(path: Path, game_id: str) -> "Copy":
        try:
            record = read_bytes(path)
        except InputError:
            raise DamagedError from None
        steps = Journal(path_for(game_id).resolve(), version_of(record)).steps
        return Copy(GameFile(record, game_id, path.stat().st_mtime, steps), path)

    @cached_property
    def game(self) -> Game:
        if self._path is None:
            return Game.from_bytes(self.file.record)
        try:
            return read_saved(self._path)
        except InputError:
            raise DamagedError from None

    @property
    def corrections(self) -> int:
        return len(records_in(self.file.steps))

    def dated(self, date: str | None) -> "Copy":
        if date == self.game.settings.date:
            return self
        record = GameFile.of(self.game.with_settings(date=date), self.file.record).record
        return Copy(structs.replace(self.file, record=record, changed=None))

    def has_been(self, game: Game) -> bool:
        return any(_leads_to(game, each) for each in self.selves())

    def selves(self) -> Iterator[Game]:
        yield self.game
        for record in records_in(self.file.steps):
            with suppress(InputError):
                yield Game.from_bytes(record.encode())


def later_of(here: Copy, given: Copy) -> Copy | None:
    """Pick the later of two stages of one game. It is None if they are two games."""
    ahead = [one for one, other in ((here, given), (given, here)) if one.has_been(other.game)]
    return max(ahead, key=lambda each: each.corrections, default=None)


def later_if_alike(here: Copy, given: Copy, match: Lookalike) -> Copy | None:
    """Do as `later_of`, where no id vouches for them. They must surely be one game."""
    saved, game = here.game, given.game
    if _leads_to(saved, game) and _leads_to(game, saved):
        return here
    now, *before = (likeness_of(each, game) for each in here.selves())
    # What was saved only hours ago is the first thing that a file is likely to be.
    is_recent = match.is_latest and time.time() - (here.file.changed or 0) < _RECENT_SECONDS
    among, best = 1 if is_recent else match.among, max([now, *before])
    is_proven = best.is_proven(among)
    is_likely = best.is_likely(among) or (is_recent and best.is_possible(_FEW))
    if later := later_of(here, given):
        return later if is_likely else None
    if len(saved.players) != len(game.players):
        return None
    if now.only_saved:
        has_more = now.differing or now.only_given or any(turn.rolls for turn in game.turns)
        return here if is_proven and not has_more else None
    undoes_a_correction = any(each.differing < now.differing for each in before)
    is_sure = (is_proven and not undoes_a_correction) if now.differing else is_likely
    if not is_sure or (merged := combined(saved, game)) is None:
        return None
    if _leads_to(merged, saved):
        return here
    journal = Journal(path_for(str(here.file.id)).resolve(), version_of(here.file.record))
    journal.note(Step(saved, CORRECTION, merged))
    source = given.file.record if merged is game else b""
    return Copy(GameFile(GameFile.of(merged, source).record, steps=journal.steps))


def date_of(here: Copy, given: Copy) -> str | None:
    """Pick the date that was given last. A file with no time of its own is from now."""
    dated = [each for each in (here, given) if each.game.settings.date]
    latest = max(dated, key=lambda each: each.file.changed or inf, default=here)
    return latest.game.settings.date


def _leads_to(earlier: Game, later: Game) -> bool:
    def setting(game: Game) -> object:
        seats, changes = len(earlier.players), len(earlier.seat_changes)
        cards = [(card.filled, card.total) for card in game.starts[:seats]]
        return game.rules.fingerprint, game.players[:seats], cards, game.seat_changes[:changes]

    def turns(game: Game) -> list[object]:
        return [(t.player, t.rolls, t.keeps, t.box, t.points, t.bonus, t.spare) for t in game.turns]

    if setting(earlier) != setting(later) or turns(earlier) != turns(later)[: len(earlier.turns)]:
        return False
    joined = {each.player for each in later.seat_changes if each.turns >= len(earlier.turns)}
    if not joined.issuperset(later.players[len(earlier.players) :]):
        return False
    if earlier.player not in later.in_play:  # Their turn under way went with them.
        return True
    return len(earlier.turns) < len(later.turns) or (
        earlier.rolls == later.rolls[: len(earlier.rolls)]
        and earlier.announced in (None, later.announced)
        and earlier.keeps == later.keeps[: len(earlier.keeps)]
    )


def with_all_notes(later: Copy, here: Copy, given: Copy) -> bytes:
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
