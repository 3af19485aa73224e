"""`Game`: a `BaseGame` that can also be read and written."""

from pathlib import Path
from typing import Self

from yacht_solver._errors import of_type
from yacht_solver._files import FilePath, read_bytes, within_limit
from yacht_solver._formats.game_files import read_game
from yacht_solver._formats.record_reader import read_record
from yacht_solver._formats.record_writer import write_record
from yacht_solver._model.rules import Rules
from yacht_solver._play.game import BaseGame
from yacht_solver._reporter import Reporter


class Game(BaseGame):
    """A game for 1 to 8 players. It never changes: each step returns a new game.

    `starts` gives cards that are already under way, and `computers` maps names to strategies.
    `seed` makes the virtual dice repeat. `hints` and `goal` are kept for the front end.

    >>> game = Game("yahtzee", ["Ann", "Bo"]).roll("11666").keep("666").roll("36").fill("sixes")
    >>> game.player, game.card("Ann").total
    ('Bo', 24)
    >>> print(game.to_record().splitlines()[-1])
    Ann: 11666 keep 666 > 36666 sixes 24
    """

    @classmethod
    def read(
        cls,
        path: FilePath,
        rules: Rules | FilePath | None = None,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
    ) -> Self:
        """A game from a record or a score sheet. A record's rules must match `rules`, if given."""
        data = read_bytes(path)
        return read_game(cls, data, Path(path), rules, default_rules, reporter or Reporter())

    @classmethod
    def from_bytes(
        cls,
        data: bytes,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
    ) -> Self:
        """As `read`, for an upload: whatever it says, it opens no file."""
        data = within_limit(of_type(data, bytes, "bytes", "For text, use from_record"), "The file")
        return read_game(cls, data, None, None, default_rules, reporter or Reporter())

    @classmethod
    def from_record(cls, text: str) -> Self:
        return read_record(cls, of_type(text, str, "text", "For a file, use Game.read"))

    def to_record(self) -> str:
        return write_record(self)
