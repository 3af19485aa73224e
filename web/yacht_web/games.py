"""Games at the table. A game's record is its only state, so a restart loses nothing."""

import hashlib
import threading
from collections import deque
from contextlib import suppress

from yacht_solver import (
    Advice,
    Game,
    InputError,
    Keep,
    SavedGame,
    Score,
    Solver,
    Solvers,
)
from yacht_web.errors import StatusError
from yacht_web.moves import Amendment, Move, Undo
from yacht_web.solves import Solves

_AMENDMENTS_KEPT = 64


def version_of(record: bytes) -> str:
    return hashlib.sha256(record).hexdigest()[:16]


class Games:
    def __init__(self, solvers: Solvers, solves: Solves) -> None:
        self._solvers, self._solves, self._lock = solvers, solves, threading.Lock()
        # A record doesn't show that it was corrected, so undoing that needs the game from before.
        self._before_amendment = deque[tuple[str, Game, Game]](maxlen=_AMENDMENTS_KEPT)

    def version(self, game_id: str) -> str:
        try:
            return version_of(SavedGame.path_of(game_id).read_bytes())
        except InputError as error:
            raise StatusError(404, str(error)) from None

    def open(self, game_id: str) -> SavedGame:
        self.version(game_id)
        return SavedGame.open(game_id, reporter=self._solves)

    def start(self, game: Game) -> SavedGame:
        def begun() -> Game:
            Solver.check_game(game)
            self._solvers.solver(game.rules).value(game.card())  # A huge game is refused here.
            return self._played_on(game)

        return SavedGame(self._solves.run(begun), reporter=self._solves)

    def take_in(self, game: Game) -> SavedGame:
        """Save an uploaded game as it is, unless that very record is saved already."""
        Solver.check_game(game)
        record = game.to_record().encode()
        with self._lock:
            for path in SavedGame.files():
                with suppress(OSError):
                    if path.stat().st_size == len(record) and path.read_bytes() == record:
                        return self.open(path.stem)
            return SavedGame(game, reporter=self._solves)

    def move(self, game_id: str, move: Move) -> SavedGame:
        saved = self.open(game_id)
        before = saved.game
        if move.version in (None, version_of(saved.stored)):
            after = self._solves.run(lambda: self._after(game_id, before, move))
            if saved.save_unless_changed(after):
                if isinstance(move, Amendment):
                    self._before_amendment.append((saved.id, after, before))
                return saved
        raise StatusError(409, "The game has moved on, so that move was not made. Look again.")

    def advice(self, game: Game, explain: int = 0) -> Advice:
        """By the goal that the game's hints play for."""
        at, seat = game.position, game.players.index(game.player)
        return self._solvers.solver(game.rules).advise(
            at.dice,
            at.roll,
            card=at.card,
            goal=game.goal or "expected",
            opponents=game.opponents(),
            seat=seat,
            explain=explain,
        )

    def last_mistake(self, game: Game) -> tuple[Advice, Keep | Score] | None:
        """The advice and the choice, if the last thing that a person did was a mistake."""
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
        return (advice, played) if played and advice.shortfall(played) else None

    def _after(self, game_id: str, game: Game, move: Move) -> Game:
        if isinstance(move, Undo):
            for amended_id, amended, before in reversed(self._before_amendment.copy()):
                if (amended_id, amended) == (game_id, game):
                    return before
            if game.hints == "mistakes" and self.last_mistake(game):
                return move.made_in(game).with_hint_seen()  # The better move has been shown.
        return self._played_on(move.made_in(game))

    def _played_on(self, game: Game) -> Game:
        Solver.check_game(game)
        return self._solvers.solver(game.rules).play_on(game)
