"""Games at the table. A game's record is its only state, so a restart loses nothing."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from yacht_solver import Advice, Game, Goal, InputError, Keep, SavedGame, Score, Solver, Solvers
from yacht_web.errors import StatusError
from yacht_web.moves import Move, Undo
from yacht_web.sight import sight_of
from yacht_web.solves import Solves

Found = TypeVar("Found")

_MOVED_ON = "The game has moved on, so that move was not made. Look again."


class Mistake(NamedTuple):
    player: str
    advice: Advice
    played: Keep | Score


class Games:
    def __init__(self, solvers: Solvers, solves: Solves) -> None:
        self._solvers, self._solves, self._lock = solvers, solves, threading.Lock()

    def version(self, game_id: str) -> str:
        return _found(SavedGame.version_of, game_id)

    def open(self, game_id: str) -> SavedGame:
        _found(SavedGame.path_of, game_id)
        return SavedGame.open(game_id, reporter=self._solves)

    def delete(self, game_id: str) -> None:
        self.open(game_id).delete()

    def restore(self, game_id: str) -> SavedGame:
        """Asking twice is no fault."""
        with suppress(StatusError):
            return self.open(game_id)
        return _found(SavedGame.restore, game_id)

    def start(self, game: Game) -> SavedGame:
        def begun() -> Game:
            Solver.check_game(game)
            if game.keeping != "scores" and game.hints != "never":  # A huge game is refused here.
                self._solvers.solver(game.rules).value(game.card())
            for strategy in game.computers.values():
                self._solvers.solver(game.rules).prepare_strategy(strategy)
            if any(Goal.parse(goal).is_chance for goal in game.computers.values()):
                self._solvers.solver(game.rules).prepare(game.cards)  # Or a robot might get stuck.
            return self._played_on(game, None)

        return SavedGame(self._solves.run(begun), reporter=self._solves)

    def take_in(self, game: Game, name: str | None = None) -> SavedGame:
        """Save an uploaded game as it is, unless that very record is saved already."""
        if name is None:  # One with a name was a saved game before.
            Solver.check_game(game)
        record = game.to_record().encode()
        with self._lock:
            for path in SavedGame.files():
                with suppress(OSError):
                    if path.stat().st_size == len(record) and path.read_bytes() == record:
                        return self.open(path.stem)
            SavedGame.folder().mkdir(parents=True, exist_ok=True)
            is_free = name and not (SavedGame.folder() / name).exists()
            own = SavedGame.folder() / str(name) if is_free else None
            return SavedGame(game, own, reporter=self._solves)

    def move(self, game_id: str, move: Move, tap: str = "", seen: str | None = None) -> SavedGame:
        """A `tap` is made once, however often it is sent. `seen` is a `sight_of` the game."""
        while True:
            saved = self.open(game_id)
            if tap and saved.has_taken(tap):
                return saved
            in_sight = set((seen or sight_of(saved.game)).split("."))
            if move.version not in (None, saved.version) or move.relies_on(saved.game) - in_sight:
                raise StatusError(409, _MOVED_ON)
            after = self._solves.run(partial(self._after, saved, move))
            if saved.step(after, is_undo=isinstance(move, Undo), tap=tap):
                return saved
            if not seen:  # Nothing says that it would mean the same after the move that came first.
                raise StatusError(409, _MOVED_ON)

    def advice(self, game: Game, explain: int = 0) -> Advice:
        """By the goal that the game's hints play for."""
        solver = self._solvers.solver(game.rules)
        return solver.hint(game, game.goal or "expected", explain=explain)

    def last_mistake(self, game: Game) -> Mistake | None:
        """The last thing that a person did, if it was a mistake and hints are to say so."""
        if game.hints in ("ask", "never"):
            return None
        try:
            before = game.undo_move()
        except InputError:
            return None
        if before.dice is None:
            return None
        made, turn_number = len(before.keeps), len(before.turns)
        if turn_number < len(game.turns):
            turn = game.turns[turn_number]
            choice = turn.keeps[made] if made < len(turn.keeps) else turn.box
        else:
            choice = game.keeps[made]
        advice = self.advice(before)
        played = advice.find(choice)
        if played and advice.shortfall(played):
            return Mistake(before.player, advice, played)
        return None

    def outlook(self, game: Game) -> tuple[list[float], list[float] | None]:
        """Each card's expected final score; and its chance to win, if that needs no long solve."""
        solver, chances = self._solvers.solver(game.rules), None
        expected = [solver.value(card) for card in game.cards]
        if len(game.players) > 1:
            with suppress(InputError), self._solves.only_if_quick():
                Solver.check_reach(*game.cards)
                chances = solver.win_chances(game.cards)
        return expected, chances

    def _after(self, saved: SavedGame, move: Move) -> Game:
        game = saved.game
        if not isinstance(move, Undo):
            return self._played_on(move.made_in(game), saved)
        if (before := saved.undone) is None:
            raise InputError("There is nothing to undo.")
        if game.hints == "mistakes" and before.dice and self._was_mistake(before, game):
            return before.with_hint_seen()  # The better move has been shown.
        return before

    def _was_mistake(self, before: Game, game: Game) -> bool:
        return self.last_mistake(game) is not None and game.undo_move() == before

    def _played_on(self, game: Game, saved: SavedGame | None) -> Game:
        Solver.check_game(game)
        if not game.needs_nobody:  # So a score never waits for a solve.
            return game
        roll = saved.computer_dice if saved else None
        return self._solvers.solver(game.rules).play_on(game, roll)


def _found(find: Callable[[str], Found], game_id: str) -> Found:
    try:
        return find(game_id)
    except InputError as error:
        raise StatusError(404, str(error)) from None
