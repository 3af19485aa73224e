"""What Undo needs and a record doesn't show. Losing it loses no part of a game."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from yacht_solver._errors import InputError
from yacht_solver._play.game import Game
from yacht_solver._play.scorecard import open_count
from yacht_solver._play.seating import next_seat
from yacht_solver._saving.data_folder import data_folder, game_id_of
from yacht_tables import atomic_write

FORMAT = 1

_STEPS_KEPT, _TAPS_KEPT = 200, 100


class _Step(Struct, frozen=True):
    """One that the record can't take back by itself, such as a correction."""

    before: str  # A record.
    after: str  # From `_play_of`.


class _Page(Struct, frozen=True):
    steps: tuple[_Step, ...] = ()
    taps: tuple[str, ...] = ()


class _Stored(Struct):
    """It is written before the record. If the record is still `earlier_version`, that failed."""

    format: int
    seed: str
    page: _Page = _Page()
    earlier_page: _Page = _Page()
    earlier_version: str = ""


def version_of(record: bytes) -> str:
    return sha256(record).hexdigest()[:16]


class Journal:
    def __init__(self, record: Path, version: str) -> None:
        self._path = self.path_for(record)
        # An id is never used again, but a name of the user's choosing may be.
        stored = _Stored(FORMAT, seed=game_id_of(record) or os.urandom(8).hex())
        with suppress(OSError, ValueError):
            found = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
            stored = found if found.format == FORMAT else stored
        self.seed = stored.seed
        was_cut_short = version == stored.earlier_version
        self.page = self._saved_page = stored.earlier_page if was_cut_short else stored.page

    @staticmethod
    def path_for(record: Path) -> Path:
        name = game_id_of(record) or version_of(os.fsencode(record))
        return data_folder() / "undo" / f"{name}.json"

    def before(self, game: Game) -> Game | None:
        """The game before a person's last step. Hints and settings are not steps."""
        with suppress(InputError):
            if (place := self._place_of(game)) is not None:
                return Game.from_record(self.page.steps[place].before).with_settings_of(game)
            if game.is_out_of_turn and not game.rolls:
                return game.out_of_turn(game.players[next_seat(list(map(open_count, game.cards)))])
            return game.undo_move()
        return None

    def note(self, before: Game, after: Game, is_undo: bool, tap: str) -> None:
        taps = (*self.page.taps, tap)[-_TAPS_KEPT:] if tap else self.page.taps
        steps, origin = self.page.steps, None if is_undo else before
        if origin and origin.needs_nobody:
            origin = self.before(origin)  # What computers do belongs to the step before it.
        if origin is not before:
            steps = steps[: self._place_of(before)]
        self.page = _Page(steps, taps)
        if origin and _play_of(origin) != _play_of(after):
            undone = self.before(after)
            if undone is None or _play_of(undone) != _play_of(origin):
                step = _Step(origin.to_record(), _play_of(after))
                self.page = _Page((*steps, step)[-_STEPS_KEPT:], taps)

    def write(self, earlier_version: str) -> None:
        stored = _Stored(FORMAT, self.seed, self.page, self._saved_page, earlier_version)
        with suppress(OSError):  # The game itself may still be saved.
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path) as file:
                file.write(msgspec.json.encode(stored))
        self._saved_page = self.page

    def move_to(self, record: Path) -> None:
        self._path = self.path_for(record)
        self.write("")

    def _place_of(self, game: Game) -> int | None:
        play = _play_of(game) if self.page.steps else None
        places = [place for place, step in enumerate(self.page.steps) if step.after == play]
        return max(places, default=None)


def _play_of(game: Game) -> str:
    """A digest of all that steps change."""
    turns = [
        (t.player, t.rolls, t.keeps, t.final_only, t.box, t.points, t.extra_yahtzee, t.spare)
        for t in game.turns
    ]
    starts = [(card.filled, card.yahtzee_bonus) for card in game.starts]
    under_way = game.player, game.rolls, game.keeps, game.final_only, game.final_spare
    return version_of(msgspec.json.encode([game.players, starts, turns, under_way]))
