"""The scores of finished solo games, from which personal bests come.

Format 1 of `bests.json` is `{"format": 1, "games": {…}}`, and each game has `player`, `rules`,
`fingerprint`, `score` and `date`. A best is the highest there or among the saved games.
"""

import re
import time
from pathlib import Path
from typing import Literal

from msgspec import Struct

from yacht_solver.game.game import Game
from yacht_solver.game.seating import same_name
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules
from yacht_solver.scorekeeping.data_file import DataFile
from yacht_solver.scorekeeping.overview import Overview
from yacht_solver.scorekeeping.store import data_folder


class _Result(Struct):
    player: str
    rules: str
    fingerprint: str
    score: int
    date: str


class _Results(Struct):
    format: Literal[1] = 1
    games: dict[str, _Result] = {}


class Bests:
    """Every result is kept, under a token, so that undoing a last move can take one back."""

    def __init__(self, folder: Path) -> None:
        self._file = DataFile(folder / "bests.json", _Results)

    def scores(self, rules: Rules, player: str) -> dict[str, int]:
        """Give a player's results, by token."""
        return {
            token: result.score
            for token, result in self._file.read().games.items()
            if result.fingerprint == rules.fingerprint and same_name(result.player, player)
        }

    def note(self, token: str, before: Game | None, game: Game | None, reporter: Reporter) -> None:
        """Replace the result of a game as it was `before`. None stands for a deleted game."""
        with self._file.changing(reporter) as results:
            if not results.games.pop(token, None) and before and before.is_over:
                results.games.pop(_random_token_of(results, before), None)
            if game and game.is_over:
                _, name, score = game.ranking()[0]
                rules, today = game.rules, time.strftime("%Y-%m-%d")
                results.games[token] = _Result(name, rules.name, rules.fingerprint, score, today)


def _random_token_of(results: _Results, game: Game) -> str:
    """Find this result, if it was noted under a random token and not under the game's id."""
    _, name, score = game.ranking()[0]
    for token, result in results.games.items():
        is_alike = (result.fingerprint, result.score) == (game.rules.fingerprint, score)
        if is_alike and same_name(result.player, name) and re.fullmatch("[0-9a-f]{16}", token):
            return token
    return ""


def personal_best(rules: Rules, player: str, *, besides: str = "") -> int | None:
    """Find a player's highest score in a saved solo game under these rules, `besides` one id."""
    games = Overview.now(at_once=False)
    # A game that is still saved counts by its record, which may have been edited.
    noted = Bests(data_folder()).scores(rules, player)
    scores = [score for token, score in noted.items() if token != besides and not games.has(token)]
    saved = games.best_solo(rules.fingerprint, player, besides)
    return max(scores if saved is None else [saved, *scores], default=None)
