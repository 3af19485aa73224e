"""Grids of text, and splitting CSV into them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from yacht_solver._errors import InputError

MAX_LINES = 500

_SEPARATORS = "\t;,|"


class Line(NamedTuple):
    place: str  # Like "row 4", for messages.
    cells: list[str]


class Grid(NamedTuple):
    """The rows and columns that hold anything."""

    name: str
    rows: list[Line]
    columns: list[Line]

    def transposed(self) -> "Grid":
        return Grid(self.name, self.columns, self.rows)


def text_grids(text: str) -> Iterator[Grid | InputError]:
    """The text as split by each separator that it may be using."""
    separators = [separator for separator in _SEPARATORS if separator in text] or [","]
    if declared := re.match(r'\s*"?sep=(.)"?[\t;,]*(?=\n)', text, re.IGNORECASE):
        separators, text = [declared[1]], text[declared.end() :]
    for separator in separators:
        tidy = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
        try:
            reader = csv.reader(
                io.StringIO(tidy), delimiter=separator, skipinitialspace=True, strict=True
            )
            yield grid_of("", reader)
        except (csv.Error, ValueError) as error:
            unreadable = InputError(f"This can't be read as CSV: {error}. Check its quote marks.")
            yield error if isinstance(error, InputError) else unreadable


def too_big(cause: str) -> InputError:
    return InputError(f"This sheet {cause}, which is past the limit. Save the scores on their own.")


def grid_of(name: str, table: Iterable[Sequence[object]]) -> Grid:
    rows: dict[int, dict[int, str]] = {}
    used: set[int] = set()
    for number, row in enumerate(table, 1):
        if cells := {n: text for n, cell in enumerate(row) if cell != "" and (text := _text(cell))}:
            rows[number] = cells
            used |= cells.keys()
            if max(len(rows), len(used)) > MAX_LINES:
                raise too_big(f"has over {MAX_LINES} rows or columns")
    columns = sorted(used)
    return Grid(
        name,
        [Line(f"row {n}", [row.get(c, "") for c in columns]) for n, row in rows.items()],
        [Line(f"column {c + 1}", [row.get(c, "") for row in rows.values()]) for c in columns],
    )


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(re.sub("[\u200b\u200e\u200f]", "", str(cell)).split())
