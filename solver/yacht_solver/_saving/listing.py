"""The saved games, in brief."""

import re
import time
from pathlib import Path

from msgspec import Struct

from yacht_solver._play.game import Game
from yacht_solver._play.seating import plain_name
from yacht_solver._reporter import Reporter
from yacht_solver._saving.data_folder import GameIndex


class GameEntry(Struct, frozen=True):
    """One game in the data folder. Its `id` is its file's name, and `scores` is in seat order.

    >>> saved = SavedGame(Game("yahtzee", ["Ann"]).write("chance", 22))
    >>> [(entry.finished, entry.scores) for entry in GameEntry.all()]
    [(False, {'Ann': 22})]
    """

    id: str
    date: str
    rules: str
    fingerprint: str
    begun: bool
    finished: bool
    scores: dict[str, int]
    computers: tuple[str, ...]

    @staticmethod
    def all(reporter: Reporter | None = None) -> list["GameEntry"]:
        """Last changed first. With a reporter, files that can't be read are named to it."""
        index = GameIndex("saved-games-1", GameEntry, lambda path: entry_of(path, read_saved(path)))
        return list(index.facts(reporter or _Silent()).values())

    @staticmethod
    def unfinished(game: Game) -> "GameEntry | None":
        """The latest game that the same players began under the same rules, and didn't finish."""
        players = set(map(plain_name, game.players))
        for entry in GameEntry.all():
            is_alike = entry.fingerprint == game.rules.fingerprint
            if (
                is_alike
                and entry.begun
                and not entry.finished
                and set(map(plain_name, entry.scores)) == players
            ):
                return entry
        return None

    @property
    def is_solo(self) -> bool:
        return len(self.scores) == 1 and not self.computers


class _Silent(Reporter):
    def warn(self, message: str) -> None:
        pass


def read_saved(path: Path) -> Game:
    return Game.read(path, reporter=_Silent())


def entry_of(path: Path, game: Game) -> GameEntry:
    """A game is dated by its name, which has the day that it began, or else by its file."""
    named = re.match(r"\d{4}-\d\d-\d\d", path.name)
    date = named[0] if named else time.strftime("%Y-%m-%d", time.localtime(path.stat().st_mtime))
    return GameEntry(
        id=path.stem.encode(errors="replace").decode(),
        date=date,
        rules=game.rules.name,
        fingerprint=game.rules.fingerprint,
        begun=game.has_begun,
        finished=game.is_over,
        scores={name: card.total or 0 for name, card in zip(game.players, game.cards, strict=True)},
        computers=tuple(game.computers),
    )
