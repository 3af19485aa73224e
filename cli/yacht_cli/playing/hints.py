"""What a game in the terminal asks of the solver, and which of that may wait for a table."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from yacht_cli.playing.tables_behind import TablesBehind
from yacht_cli.terminal import say, wrapped
from yacht_solver import Advice, Game, InputError, Review, Sitting
from yacht_solver.analysis.advice_in_words import stand_in_note
from yacht_solver.game.game import Step
from yacht_solver.scorekeeping.sitting import Slip

Found = TypeVar("Found")


class Hints:
    """Making one begins the work that a game will need. `why_none` says why there can be none."""

    def __init__(self, sitting: Sitting, tables: TablesBehind, game: Game) -> None:
        self.sitting, self._tables = sitting, tables
        self._solver = sitting.solvers.solver(game.rules)
        self._are_robots_ready = tables.begin(partial(sitting.prepare, game))
        self._last_note = ""
        self.why_none: str | None = None
        try:
            tables.begin(partial(self._prepare, game))
        except InputError as error:
            self.why_none = str(error)

    def can_be_had(self, game: Game) -> bool:
        """Say whether advice can be given without first training a value."""
        return not (self.why_none or self._solver.cache.must_learn(game.card()))

    def advice(self, game: Game, is_asked_for: bool) -> Advice | None:
        """It is None while a table is built, if nothing can stand in and nobody has asked."""
        if game.dice is None:  # This is a slip, and its error needs no table.
            return self.sitting.advice(game)
        advice, pending, stands_in = self._tables.at_once(
            self.sitting, game, lambda sitting: sitting.advice(game), must=is_asked_for
        )
        note = ""
        # A failure has had its warning, and a stand-in's last turns are exact.
        if self._tables.has_failed or (pending and advice and advice.exact):
            return advice
        if pending:
            later = f"{pending.task}... Hints begin once that is done. To wait for one, type hint."
            note = stand_in_note(pending) if stands_in else later
        if note != self._last_note:
            say(wrapped(note or "The table is ready."), "yellow")
            self._last_note = note
        return advice

    def chances(self, game: Game) -> list[float]:
        def standings(sitting: Sitting) -> list[float]:
            return list(sitting.solvers.solver(game.rules).cache.odds.in_game(game).chances)

        return self._at_once(game, standings) or []

    def slip(self, step: Step) -> Slip | None:
        return self._at_once(step.before, lambda sitting: sitting.slip(step))

    def taken_back(self, game: Game, before: Game) -> Game:
        return self._at_once(game, lambda sitting: sitting.taken_back(game, before)) or before

    def wait_for_robots(self, game: Game) -> None:
        """A robot's move must not depend on the clock."""
        if not self._are_robots_ready:
            self._tables.wait()
            self.sitting.prepare(game)
            self._are_robots_ready = True

    def reviews(self, game: Game) -> list[Review]:
        """Nor may a review. There is none if a value would first have to be trained."""
        must_learn = any(map(self._solver.cache.must_learn, game.starts))
        if self.why_none or must_learn or self._tables.has_failed:
            return []
        self._tables.wait()
        return self._solver.review(game)

    def _at_once(self, game: Game, question: Callable[[Sitting], Found]) -> Found | None:
        return self._tables.at_once(self.sitting, game, question).answer

    def _prepare(self, game: Game) -> None:
        self.sitting.prepare_hints(game)
        if self._tables.is_behind and game.settings.goal == "win":  # This compiles the rest.
            self._solver.cache.odds.in_game(game, at_a_glance=False)
