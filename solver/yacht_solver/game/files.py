"""The games in a file, be it a record or a score sheet.

`Game` calls this, and hands itself over as `kind`, so that the imports make no circle.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from yacht_solver.errors import all_of, located, of_type, quoted
from yacht_solver.files import FilePath, decode, is_utf_8, within_limit
from yacht_solver.language import said
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules

if TYPE_CHECKING:
    from yacht_solver.game.game import Game

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Western, Central European, Cyrillic and Japanese. With more to choose from, more names go wrong.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932")
_TOO_SHORT_TO_TELL = 64  # Bytes.


def is_record(text: str) -> bool:
    """Recognise a record, even without its first line, so that the error can say so."""
    start = r"^\s*(yacht\s+record\b|\S.*:.*\d\s+keep\s)"
    return re.search(start, text[:4000], re.IGNORECASE | re.MULTILINE) is not None


def checked_upload(data: bytes) -> bytes:
    return within_limit(
        of_type(data, bytes, "bytes", "For text, use from_record"), said("The file")
    )


class Contents(NamedTuple):
    """These are the fields of a `Sheet`."""

    games: dict[str, Game]
    game: Game
    presets: tuple[str, ...] = ()


def read_file(
    kind: type[Game],
    data: bytes,
    path: FilePath | None,
    rules: Rules | FilePath | None = None,
    default_rules: Rules | FilePath = "yahtzee",
    reporter: Reporter | None = None,
    labels: Mapping[str, str | None] | None = None,
) -> Contents:
    """Read data that came from `path`. With no path, no other file is opened for it."""
    asked = None if rules is None else Rules.load(rules)
    reporter, folder = reporter or Reporter(), None if path is None else Path(path).parent
    place = said("The file") if path is None else str(Path(path))
    with located(place):
        if not data.startswith(b"yacht record"):
            from yacht_solver.game.sheets.other_files import refuse_other_files

            refuse_other_files(data)
        code_pages = _CODE_PAGES if len(data) > _TOO_SHORT_TO_TELL else _CODE_PAGES[:1]
        text = None if data.startswith(_WORKBOOKS) else decode(data, code_pages)
        if text is not None and is_record(text):
            from yacht_solver.game.records.reader import read_record

            game = read_record(kind, decode(data), asked, default_rules, folder)
            return Contents({"": game}, game)

    from yacht_solver.game.sheets.sheet import read_sheet

    asked = asked or Rules.load(default_rules)
    with located(place):
        reading = read_sheet(data if text is None else text, asked, reporter, labels or {})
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
    return Contents(games, game, reading.presets)


def _is_a_guess(name: str, data: bytes) -> bool:
    """The same bytes are Hélène in one code page, and Hélčne in another."""
    return not (name.isascii() or b"\0" in data or is_utf_8(data))
