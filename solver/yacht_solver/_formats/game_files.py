"""Opening a file that is either a game record or a score sheet."""

from pathlib import Path

from yacht_solver._errors import located
from yacht_solver._files import FilePath, decode
from yacht_solver._formats.record_reader import is_record, read_record
from yacht_solver._model.rules import Rules
from yacht_solver._play.game import AnyGame
from yacht_solver._reporter import Reporter

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_game(
    kind: type[AnyGame],
    data: bytes,
    path: Path | None,
    rules: Rules | FilePath | None,
    default_rules: Rules | FilePath,
    reporter: Reporter,
) -> AnyGame:
    """`path` is where the data came from. With none, no other file is opened for it."""
    asked = None if rules is None else Rules.load(rules)
    place = "The file" if path is None else str(path)
    with located(place):
        text = None if data.startswith(_WORKBOOKS) else decode(data)
        if text is not None and is_record(text):
            return read_record(kind, text, asked, default_rules, path and path.parent)

    from yacht_solver._formats.sheets.sheet import read_sheet

    asked = asked or Rules.load(default_rules)
    with located(place):
        cards = read_sheet(data if text is None else text, asked, reporter)
        return kind(asked, [name for name, _ in cards], starts=dict(cards))
