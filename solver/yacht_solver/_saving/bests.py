"""The scores of finished solo games, from which personal bests come."""

import os
import re
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from yacht_solver._files import decode
from yacht_solver._play.game import Game
from yacht_solver._play.seating import same_name
from yacht_solver._reporter import Reporter
from yacht_solver._rules.rules import Rules
from yacht_tables import atomic_write, locked

FORMAT = 1


class _Result(Struct):
    player: str
    rules: str
    fingerprint: str
    score: int
    date: str


class _Results(Struct):
    format: int
    games: dict[str, _Result]


class Bests:
    """Every result is kept, under a token, so that undoing a last move can take one back."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "bests.json"

    def scores(self, rules: Rules, player: str, besides: set[str]) -> list[int]:
        try:
            results = self._read()
        except OSError:
            return []
        return [
            result.score
            for token, result in (results.games.items() if results else ())
            if token not in besides
            and result.fingerprint == rules.fingerprint
            and same_name(result.player, player)
        ]

    def note(self, token: str, before: Game | None, game: Game | None, reporter: Reporter) -> None:
        """Replace the result of a game as it was `before`. None stands for a deleted game."""
        with locked(self._path):
            results = self._read()
            if results is None:
                aside = self._path.rename(self._path.with_stem(f"bests-{os.urandom(8).hex()}"))
                reporter.warn(f"This version can't read {self._path}. It is kept as {aside.name}.")
                results = _Results(FORMAT, {})
            if not results.games.pop(token, None) and before and before.is_over:
                results.games.pop(_token_of_a_sitting(results, before), None)
            if game and game.is_over:
                _, name, score = game.ranking()[0]
                rules, today = game.rules, time.strftime("%Y-%m-%d")
                results.games[token] = _Result(name, rules.name, rules.fingerprint, score, today)
            with atomic_write(self._path, durable=True) as file:
                file.write(msgspec.json.format(msgspec.json.encode(results)) + b"\n")

    def _read(self) -> _Results | None:
        """None if the file is damaged, or of a later format."""
        try:
            results = msgspec.json.decode(decode(self._path.read_bytes()), type=_Results)
        except (FileNotFoundError, NotADirectoryError):
            return _Results(FORMAT, {})
        except (ValueError, msgspec.DecodeError):
            return None
        return results if results.format == FORMAT else None


def _token_of_a_sitting(results: _Results, game: Game) -> str:
    """Where this result is, if it was noted under a random token and not under the game's id."""
    _, name, score = game.ranking()[0]
    for token, result in results.games.items():
        is_alike = (result.fingerprint, result.score) == (game.rules.fingerprint, score)
        if is_alike and same_name(result.player, name) and re.fullmatch("[0-9a-f]{16}", token):
            return token
    return ""
