"""What Undo needs and a record doesn't show. Losing it loses no part of a game.

Each game's is in `undo/` of the data folder, as JSON with a `format`.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from yacht_solver.errors import InputError
from yacht_solver.game.game import Game, Step
from yacht_solver.game.move import CORRECTION, Move
from yacht_solver.game.scorecard import totals_of
from yacht_solver.scorekeeping.store import data_folder, game_id_of, version_of
from yacht_tables import atomic_write

FORMAT = 1

_STEPS_KEPT, _TAPS_KEPT = 200, 1000


class _Step(Struct, frozen=True):
    """A step that the record can't take back by itself, such as a correction."""

    before: str  # A record.
    after: str  # A digest, from `_play_of`.
    move: Move = CORRECTION


class _Page(Struct, frozen=True):
    steps: tuple[_Step, ...] = ()
    taps: tuple[str, ...] = ()
    authors: dict[str, tuple[str, ...]] = {}  # By cell, the taps that wrote what it holds.


class _Stored(Struct):
    """It is written before the record. If the record is still `earlier_version`, that failed."""

    format: int
    seed: str
    page: _Page = _Page()
    earlier_page: _Page = _Page()
    earlier_version: str = ""


# Journals that the disk refused. While this process lasts, Undo still knows their steps.
_unwritten: dict[Path, bytes] = {}


def records_in(steps: bytes) -> list[str]:
    """List what a game was before each of its corrections, from `Journal.steps`."""
    return [step.before for step in _decoded(steps, "").page.steps]


def _decoded(text: bytes, seed: str) -> _Stored:
    with suppress(UnicodeError, msgspec.DecodeError):
        if (found := msgspec.json.decode(text, type=_Stored)).format == FORMAT:
            return found
    return _Stored(FORMAT, seed)


class Journal:
    def __init__(self, record: Path, version: str) -> None:
        self._path, text = self.path_for(record), b""
        with suppress(OSError):
            text = _unwritten.get(self._path) or self._path.read_bytes()
        # An id is never used again, but a name of the user's choosing may be.
        stored = _decoded(text, seed=game_id_of(record) or os.urandom(8).hex())
        self.seed = stored.seed
        was_cut_short = version == stored.earlier_version
        self.page = self._saved_page = stored.earlier_page if was_cut_short else stored.page

    @property
    def steps(self) -> bytes:
        """Encode the steps for a backup. The result is empty if there are none."""
        stored = _Stored(FORMAT, self.seed, _Page(self.page.steps))
        return msgspec.json.encode(stored) if self.page.steps else b""

    def take_steps(self, steps: bytes, earlier_version: str) -> None:
        """Write them before their record, or raise OSError, since only they tell earlier selves."""
        if given := _decoded(steps, "").page.steps:
            self.page = structs.replace(self.page, steps=given)
            self._write(self._encoded(earlier_version))

    @staticmethod
    def path_for(record: Path) -> Path:
        name = game_id_of(record) or version_of(os.fsencode(record))
        return data_folder() / "undo" / f"{name}.json"

    def steps_back(self, game: Game) -> Iterator[Step]:
        """Go back through people's steps. Hints and settings are not steps."""
        steps = self.page.steps
        with suppress(InputError):  # There is nothing more to undo.
            while True:
                if (place := _place_of(game, steps)) is not None:
                    before = Game.from_record(steps[place].before).with_settings_of(game)
                    step, steps = Step(before, steps[place].move, game), steps[:place]
                elif game.is_out_of_turn and not game.rolls:
                    step = Step(game.in_turn(), Move("turn", player=game.player), game)
                else:
                    step = game.last_step()
                yield step
                game = step.before

    def note_tap(self, tap: str, authors: Mapping[str, tuple[str, ...]]) -> None:
        taps = (*self.page.taps, tap)[-_TAPS_KEPT:]
        self.page = _Page(self.page.steps, taps, {**self.page.authors, **authors})

    def note(self, step: Step) -> None:
        """Keep a step, unless the record can take it back by itself."""
        own: Step | None = step
        if step.move.action == "undo":
            own = None
        elif step.before.needs_nobody:  # What computers do belongs to the step before it.
            own = next(self.steps_back(step.before), None)
        steps, after = self.page.steps, _play_of(step.after)
        if own is not step:
            steps = steps[: _place_of(step.before, steps)]
        self.page = structs.replace(self.page, steps=steps)
        if own and (_play_of(own.before) != after or own.before.cards != step.after.cards):
            # A game that has been here before must not be taken back by that earlier step.
            is_new = _place_of(step.after, steps) is None
            undone = next(self.steps_back(step.after), None) if is_new else None
            if undone is None or _play_of(undone.before) != _play_of(own.before):
                kept = _Step(own.before.to_record(), after, own.move)
                self.page = structs.replace(self.page, steps=(*steps, kept)[-_STEPS_KEPT:])

    def write(self, earlier_version: str) -> None:
        _unwritten[self._path] = text = self._encoded(earlier_version)
        with suppress(OSError):  # The game itself may still be saved.
            self._write(text)
        self._saved_page = self.page

    def move_to(self, record: Path) -> None:
        self._path = self.path_for(record)
        self.write("")

    def _encoded(self, earlier_version: str) -> bytes:
        stored = _Stored(FORMAT, self.seed, self.page, self._saved_page, earlier_version)
        return msgspec.json.encode(stored)

    def _write(self, text: bytes) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(self._path) as file:
            file.write(text)
        _unwritten.pop(self._path, None)


def _place_of(game: Game, steps: tuple[_Step, ...]) -> int | None:
    play = _play_of(game) if steps else None
    return max((place for place, step in enumerate(steps) if step.after == play), default=None)


def _play_of(game: Game) -> str:
    """Digest all that steps change."""
    turns = [
        (t.player, t.rolls, t.keeps, t.final_only, t.box, t.points, t.extra_yahtzee, t.spare)
        for t in game.turns
    ]
    starts = [(card.filled, *(each.yahtzee_bonus for each in card.columns)) for card in game.starts]
    so_far = game.so_far
    under_way = game.player, so_far.rolls, so_far.keeps, so_far.final_only, so_far.final_spare
    shorts = [(card.open_boxes, totals_of(card)) for card in game.starts if card.is_short]
    # These count only where there are any, so that stored digests go on matching.
    rare = [game.announced, game.seat_changes, game.settings.order, so_far.unseen, shorts]
    play = [game.players, starts, turns, under_way, *filter(None, rare)]
    return version_of(msgspec.json.encode(play))
