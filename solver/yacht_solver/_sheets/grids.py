"""A sheet as a grid of text, whatever file it came from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from yacht_solver._errors import InputError
from yacht_solver._language import said

MAX_CELLS = 100_000  # The rows in use times the columns in use.
MAX_TEXTS = 5_000  # Different cells that hold letters.
MAX_SPAN = 100_000_000  # From the first cell to the last, in use or not.

Cell = tuple[int, int, object]  # Its row and column, from 1, and what it holds.

DOTS = ".·•∙⋅‧․・･"  # noqa: RUF001 (alone, one marks an empty cell)

_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufe0e\ufe0f]")


class TooBigError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            said(
                "This sheet {cause}, which is past the limit. Save the scores on their own.",
                cause=cause,
            )
        )


class Line(NamedTuple):
    place: str  # Like "row 4", for messages.
    cells: tuple[str, ...]


class Grid(NamedTuple):
    """The rows and columns that hold anything. A `caution` is for whoever uses them."""

    name: str
    rows: tuple[Line, ...]
    columns: tuple[Line, ...]
    caution: str = ""
    is_turned: bool = False  # Its columns are the file's rows.

    def transposed(self) -> "Grid":
        return Grid(self.name, self.columns, self.rows, self.caution, not self.is_turned)

    def without(self, cells: set[tuple[int, int]]) -> "Grid":
        """With the cells at these rows and columns empty."""
        table = [
            tuple("" if (row, column) in cells else cell for column, cell in enumerate(line.cells))
            for row, line in enumerate(self.rows)
        ]
        rows = tuple(Line(old.place, new) for old, new in zip(self.rows, table, strict=True))
        by_column = zip(self.columns, zip(*table, strict=True), strict=True)
        return self._replace(
            rows=rows, columns=tuple(Line(old.place, new) for old, new in by_column)
        )


def grid_of(name: str, cells: Iterable[Cell]) -> Grid:
    rows: dict[int, dict[int, str]] = {}
    columns: set[int] = set()
    texts: dict[str, str] = {}
    worded = 0
    for row, column, cell in cells:
        raw = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
        if raw not in texts:
            texts[raw] = " ".join(_INVISIBLE.sub("", raw).split())
            worded += any(map(str.isalpha, raw))
        if texts[raw] and not (len(texts[raw]) == 1 and texts[raw] in DOTS):
            rows.setdefault(row, {})[column] = texts[raw]
            columns.add(column)
            if len(rows) * len(columns) > MAX_CELLS:
                raise TooBigError(said("has over {limit:,} cells", limit=MAX_CELLS))
            if worded > MAX_TEXTS:
                raise TooBigError(said("has over {limit:,} different texts", limit=MAX_TEXTS))
            if row * column > MAX_SPAN:
                raise TooBigError(said("has a cell very far from the rest"))
    in_order = sorted(columns)
    table = [tuple([row.get(column, "") for column in in_order]) for row in rows.values()]
    return Grid(
        name,
        tuple(map(Line, [said("row {number}", number=number) for number in rows], table)),
        tuple(
            map(
                Line,
                [said("column {number}", number=number) for number in in_order],
                zip(*table, strict=True),
            )
        ),
    )
