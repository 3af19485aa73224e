"""`Sheet`: all the games in a file."""

from collections.abc import Mapping

from msgspec import Struct

from yacht_solver.errors import InputError, one_of, quoted
from yacht_solver.files import FilePath, read_bytes
from yacht_solver.game.files import checked_upload, read_file
from yacht_solver.game.game import Game
from yacht_solver.game.seating import same_name
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules


class Sheet(Struct, frozen=True):
    """All the `games` in a file. One player's pad has several, by their columns' headings.

    `game` is the one that `Game.read` gives: that under way, else the next, else the last.
    `presets` are other rules that it seems to be printed for.

    >>> pad = Sheet.from_bytes(b"Name: Oma,Game 1,Game 2\\nOnes,3,\\nTwos,6,\\n")
    >>> list(pad.games), pad.game.players, pad.choose("game 2")[0].card().total
    (['Game 1', 'Game 2'], ('Oma',), 0)
    """

    games: dict[str, Game]
    game: Game
    presets: tuple[str, ...] = ()

    @staticmethod
    def read(
        path: FilePath,
        rules: Rules | FilePath | None = None,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
    ) -> "Sheet":
        """Read a file as `Game.read` does."""
        return Sheet(*read_file(Game, read_bytes(path), path, rules, default_rules, reporter))

    @staticmethod
    def from_bytes(
        data: bytes,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
        labels: Mapping[str, str | None] | None = None,
    ) -> "Sheet":
        """Read an upload as `Game.from_bytes` does."""
        data = checked_upload(data)
        return Sheet(*read_file(Game, data, None, None, default_rules, reporter, labels))

    @property
    def played(self) -> dict[str, Game]:
        """These are the games that were begun, or the one in hand if none was."""
        begun = {heading: game for heading, game in self.games.items() if game.card().filled}
        return begun if len(self.games) > 1 and begun else {"": self.game}

    def choose(self, name: str) -> tuple[Game, str]:
        """Find a game and one of its players, by the player's name or the game's heading."""
        for heading, game in self.games.items():
            if heading and same_name(heading, name):
                return game, game.player
        if len(self.games) > 1 and not same_name(name, self.game.player):
            raise InputError(
                "No player or column is called {name}. Choose {names}.",
                name=quoted(name),
                names=one_of(map(quoted, [self.game.player, *self.games])),
            )
        return self.game, self.game.find_player(name)
