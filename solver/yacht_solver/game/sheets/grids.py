"""A sheet as a grid of text, whatever file it came from."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from yacht_solver.errors import InputError
from yacht_solver.language import said, to_say

MAX_CELLS = 100_000  # The rows in use times the columns in use.
MAX_TEXTS = 5_000  # Different cells that hold letters.
MAX_SPAN = 100_000_000  # From the first cell to the last, in use or not.

Cell = tuple[int, int, object]  # Its row and column, from 1, and what it holds.
Rows = list[tuple[str, ...]]
Places = Iterable[str]

DOTS = ".·•∙⋅‧․・･"  # noqa: RUF001 (alone, one marks an empty cell)

_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufe0e\ufe0f]")


class TooBigError(InputError):
    def __init__(self, cause: str, **arguments: object) -> None:
        words = to_say("This sheet {cause}, which is past the limit. Save the scores on their own.")
        super().__init__(words, cause=said(cause, **arguments))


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

    @staticmethod
    def of(name: str, table: Rows, rows: Places, columns: Places, *rest: Any) -> "Grid":
        by_column = tuple(map(Line, columns, zip(*table, strict=True)))
        return Grid(name, tuple(map(Line, rows, table)), by_column, *rest)

    def transposed(self) -> "Grid":
        return Grid(self.name, self.columns, self.rows, self.caution, not self.is_turned)

    def without(self, cells: set[tuple[int, int]]) -> "Grid":
        """Empty the cells at these rows and columns."""
        table = [
            tuple("" if (row, column) in cells else cell for column, cell in enumerate(line.cells))
            for row, line in enumerate(self.rows)
        ]
        rows, columns = ([line.place for line in lines] for lines in (self.rows, self.columns))
        return Grid.of(self.name, table, rows, columns, self.caution, self.is_turned)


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
                raise TooBigError("has over {limit:,} cells", limit=MAX_CELLS)
            if worded > MAX_TEXTS:
                raise TooBigError("has over {limit:,} different texts", limit=MAX_TEXTS)
            if row * column > MAX_SPAN:
                raise TooBigError("has a cell very far from the rest")
    in_order = sorted(columns)
    table = [tuple([row.get(column, "") for column in in_order]) for row in rows.values()]
    row_places = (said("row {number}", number=number) for number in rows)
    return Grid.of(name, table, row_places, (said("column {number}", number=n) for n in in_order))
