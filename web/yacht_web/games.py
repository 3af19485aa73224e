"""Games at the table. A game's record is its only state, so a restart loses nothing."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import TypeVar

from yacht_solver import Game, InputError, Move, SavedGame, Sitting, Solvers
from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.files import read_bytes
from yacht_solver.game.game import Step
from yacht_solver.game.move import CHOICES, CORRECTION
from yacht_solver.game.seating import name_key
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.backup import GameFile
from yacht_solver.scorekeeping.drafts import Draft, draft_path, is_draft_id, saved_as
from yacht_solver.scorekeeping.evenings import games_after
from yacht_solver.scorekeeping.intake import Added, Intake
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.saved import ChangedError
from yacht_solver.scorekeeping.sitting import check_game
from yacht_solver.scorekeeping.store import version_of
from yacht_web.conditions import MOVED_ON, Condition
from yacht_web.errors import DeletedError, StatusError
from yacht_web.late_taps import undone_out_of_order, with_entries
from yacht_web.solves import Solves

Found = TypeVar("Found")

_LOCKS = 64  # Games share them, so that they need no tidying.
_OLD_STEPS = 30  # Of an address's steps, Undo gets so many. Each takes a save.


class Games:
    def __init__(self, solvers: Solvers, solves: Solves) -> None:
        self._solvers, self._solves, self.sitting = solvers, solves, Sitting(solvers)
        self._starting = Lock()
        self._moving = [Lock() for _ in range(_LOCKS)]
        self._next_after = lru_cache(_LOCKS)(
            lambda game_id, _changed: next(iter(games_after(self.open(game_id))), None)
        )

    def version(self, game_id: str) -> str:
        return version_of(read_bytes(_path_of(game_id)))

    def open(self, game_id: str) -> SavedGame:
        _path_of(game_id)
        return (Draft if is_draft_id(game_id) else SavedGame).open(game_id, reporter=self._solves)

    def draft(self, draft_id: str, beginning: Callable[[], tuple[Game, list[Step]]]) -> SavedGame:
        """Open a draft. A new one has a `beginning`: a game, and any steps taken in it."""
        with self._lock_of(draft_id):
            if draft_path(draft_id).exists() or saved_as(draft_id):
                return self.open(draft_id)
            start, steps = beginning()
            draft = Draft.begin(draft_id, steps[-_OLD_STEPS:][0].before if steps else start)
            for step in steps[-_OLD_STEPS:]:
                draft.save(step.after, step.move)
            return draft

    def save_draft(
        self, draft_id: str, as_a_game: Callable[[Game], Game]
    ) -> tuple[SavedGame, Added]:
        with self._lock_of(draft_id):
            _path_of(draft_id)
            draft = Draft.open(draft_id)
            saved, added = self.take_in([as_a_game(draft.game)])
            draft.become(saved.id)
            return saved, added

    def next_after(self, game_id: str) -> GameEntry | None:
        """Find the next game at a finished one's table. Phones ask several times a second."""
        return self._next_after(game_id, store.games_folder().stat().st_mtime_ns)

    def delete(self, game_id: str) -> None:
        self.open(game_id).delete()

    def restore(self, game_id: str) -> SavedGame:
        """Asking twice is no fault."""
        with suppress(StatusError):
            return self.open(game_id)
        return _found(SavedGame.restore, game_id)

    def start(self, game: Game) -> SavedGame:
        def begun() -> Game:
            self.sitting.prepare(game)
            return self.sitting.played_on(game)

        return SavedGame(self._solves.run(begun), reporter=self._solves)

    def again(self, game_id: str) -> SavedGame:
        """Every phone at the table may ask, and all get the same game."""
        with self._starting:
            saved = self.open(game_id)
            names = set(map(name_key, saved.game.in_play))
            for later in games_after(saved):
                if later.fingerprint == saved.game.rules.fingerprint and names <= later.names:
                    return self.open(later.id)
            return self.start(saved.game.again(secrets.randbelow(10**9)))

    def take_in(
        self, games: Sequence[Game], source: bytes = b"", file_name: str = ""
    ) -> tuple[SavedGame, Added]:
        """Save a file's games, unless they are saved already. The last is returned."""
        for game in games:
            check_game(game)
        *earlier, last = games
        intake = Intake([*map(GameFile.of, earlier), GameFile.of(last, source, file_name)])
        if (added := intake.take()).skipped:
            raise InputError(added.skipped[0])
        return self.open(intake.latest_id), added

    def move(
        self,
        game_id: str,
        move: Move,
        version: str | None,
        tap: str = "",
        condition: Condition | None = None,
        change: Callable[[Game], Game] | None = None,
    ) -> SavedGame:
        """A `tap` is made once, however often it is sent. Only a page's move has a `condition`.

        A draft's move comes with the `change` that it makes.
        """
        with self._lock_of(game_id):
            while True:
                saved = self.open(game_id)
                if tap and tap in saved.taps:
                    return saved
                if version not in (None, saved.version):
                    raise StatusError(409, MOVED_ON)
                changes, authors = condition.merged(saved, tap) if condition else ({}, {})
                made = partial(self._after, saved, move, change, condition, changes)
                after, move_made = self._solves.run(made)
                with suppress(ChangedError):
                    saved.save(after, move_made, tap=tap, authors=authors)
                    return saved
                if not tap:  # Nothing says that it would mean the same after the earlier move.
                    raise StatusError(409, MOVED_ON)

    def outlook(self, game: Game) -> tuple[list[float], list[float] | None, bool]:
        """Give each card's expected score, its chance if that is quick, and if all is exact."""
        solver = self._solvers.solver(game.rules)
        with self._solves.unasked():
            expected = [solver.value(card) for card in game.cards]
        chances = self._quick_chances(solver.cache, game) if game.in_play[1:] else None
        return expected, chances, all(map(solver.cache.evaluator.is_exact, game.cards))

    def _quick_chances(self, cache: AdviceCache, game: Game) -> list[float] | None:
        """Until a table is built, the learned curves can stand in for it."""
        for odds in (cache.odds, cache.odds_of(light=True)):
            with suppress(InputError), self._solves.only_if_quick(), self._solves.unasked():
                return list(odds.in_game(game.in_turn()).chances)
        return None

    def _after(
        self,
        saved: SavedGame,
        move: Move,
        change: Callable[[Game], Game] | None,
        condition: Condition | None,
        changes: dict[str, str],
    ) -> tuple[Game, Move]:
        """Make the `changes` that are left of a move, and say which move that turned out to be."""
        game, sitting = saved.game, self.sitting
        if condition and move.action in CHOICES:
            game = sitting.as_shown(game)
        condition = condition or Condition()
        is_all_to_do = len(changes) == len(condition.then)
        if not (is_all_to_do or changes):
            return saved.game, move
        ready = condition.at_its_turn(game)
        if move.action != "undo":
            if not is_all_to_do:
                return self._played_on(saved, with_entries(game, changes)), CORRECTION
            return self._played_on(saved, change(ready) if change else ready.play(move)), move
        if (last := saved.last_step) is None:
            raise InputError("There is nothing to undo.")
        before = last.before
        if not (is_all_to_do and condition.names_step(last)):
            after = undone_out_of_order(saved, condition, changes)
            return self._played_on(saved, after), CORRECTION
        with self._solves.only_if_quick():  # A mistake that needs a solve has not been shown.
            before = sitting.taken_back(game, before)
        return before, move

    def _played_on(self, saved: SavedGame, game: Game) -> Game:
        return game if game.is_draft else self.sitting.played_on(game, saved.computer_dice)

    def _lock_of(self, game_id: str) -> Lock:
        """A tap may change only the journal, which the record's own check would not notice."""
        return self._moving[hash(game_id) % len(self._moving)]


def _path_of(game_id: str) -> Path:
    if not is_draft_id(game_id):
        return _found(store.path_of, game_id)
    if not (path := draft_path(game_id)).exists():
        raise StatusError(404, "This card has been saved as a game. Go on with it from Play.")
    return path


def _found(find: Callable[[str], Found], game_id: str) -> Found:
    try:
        return find(game_id)
    except InputError as error:
        if store.is_deleted(game_id):
            raise DeletedError(game_id) from None
        raise StatusError(404, str(error)) from None
