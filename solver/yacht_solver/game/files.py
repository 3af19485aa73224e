"""The games in a file, be it a record or a score sheet."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from yacht_solver.errors import InputError, all_of, located, of_type, one_of, quoted
from yacht_solver.files import FilePath, decode, is_utf_8, read_bytes, within_limit
from yacht_solver.game.game import AnyGame, Game
from yacht_solver.game.seating import same_name
from yacht_solver.language import said
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Western, Central European, Cyrillic and Japanese. With more to choose from, more names go wrong.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932")
_TOO_SHORT_TO_TELL = 64  # Bytes.

_Labels = Mapping[str, str | None]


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
        """As `Game.read`."""
        data, reporter = read_bytes(path), reporter or Reporter()
        return Sheet(*_read_games(Game, data, Path(path), rules, default_rules, reporter, {}))

    @staticmethod
    def from_bytes(
        data: bytes,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
        labels: _Labels | None = None,
    ) -> "Sheet":
        """As `Game.from_bytes`."""
        data, reporter = checked_upload(data), reporter or Reporter()
        return Sheet(*_read_games(Game, data, None, None, default_rules, reporter, labels or {}))

    @property
    def played(self) -> dict[str, Game]:
        """The games that were begun; or if none was, the one in hand."""
        begun = {heading: game for heading, game in self.games.items() if game.card().filled}
        return begun if len(self.games) > 1 and begun else {"": self.game}

    def choose(self, name: str) -> tuple[Game, str]:
        """A game and one of its players, by the player's name or the game's heading."""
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


def is_record(text: str) -> bool:
    """Also true of a record that lacks its first line, so that the error can say so."""
    start = r"^\s*(yacht\s+record\b|\S.*:.*\d\s+keep\s)"
    return re.search(start, text[:4000], re.IGNORECASE | re.MULTILINE) is not None


def checked_upload(data: bytes) -> bytes:
    return within_limit(
        of_type(data, bytes, "bytes", "For text, use from_record"), said("The file")
    )


def read_game(
    kind: type[AnyGame],
    data: bytes,
    path: Path | None,
    rules: Rules | FilePath | None,
    default_rules: Rules | FilePath,
    reporter: Reporter,
    labels: _Labels | None = None,
) -> AnyGame:
    return _read_games(kind, data, path, rules, default_rules, reporter, labels or {})[1]


def _read_games(
    kind: type[AnyGame],
    data: bytes,
    path: Path | None,
    rules: Rules | FilePath | None,
    default_rules: Rules | FilePath,
    reporter: Reporter,
    labels: _Labels,
) -> tuple[dict[str, AnyGame], AnyGame, tuple[str, ...]]:
    """`path` is where the data came from. With none, no other file is opened for it."""
    asked = None if rules is None else Rules.load(rules)
    place = said("The file") if path is None else str(path)
    with located(place):
        if not data.startswith(b"yacht record"):
            from yacht_solver.game.sheets.other_files import refuse_other_files

            refuse_other_files(data)
        code_pages = _CODE_PAGES if len(data) > _TOO_SHORT_TO_TELL else _CODE_PAGES[:1]
        text = None if data.startswith(_WORKBOOKS) else decode(data, code_pages)
        if text is not None and is_record(text):
            from yacht_solver.game.records.reader import read_record

            game = read_record(kind, decode(data), asked, default_rules, path and path.parent)
            return {"": game}, game, ()

    from yacht_solver.game.sheets.sheet import read_sheet

    asked = asked or Rules.load(default_rules)
    with located(place):
        reading = read_sheet(data if text is None else text, asked, reporter, labels)
        games = {
            heading: kind(asked, [name for name, _ in cards], starts=dict(cards))
            for heading, cards in reading.games.items()
        }
    game = games[reading.in_hand]
    if text and (guessed := [each for each in game.players if _is_a_guess(each, data)]):
        reporter.announce(
            said(
                "This sheet doesn't say which alphabet it is in, so {names} is a guess. "
                "If that is wrong, save it as CSV UTF-8.",
                names=all_of(map(quoted, guessed)),
            )
        )
    return games, game, reading.presets


def _is_a_guess(name: str, data: bytes) -> bool:
    """The same bytes are Hélène in one code page, and Hélčne in another."""
    return not (name.isascii() or b"\0" in data or is_utf_8(data))
