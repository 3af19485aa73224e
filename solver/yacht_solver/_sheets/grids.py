"""A sheet as a grid of text, whatever file it came from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from yacht_solver._errors import InputError

MAX_CELLS = 100_000  # The rows in use times the columns in use.
MAX_TEXTS = 5_000  # Different cells that hold letters.
MAX_SPAN = 100_000_000  # From the first cell to the last, in use or not.

Cell = tuple[int, int, object]  # Its row and column, from 1, and what it holds.

DOTS = ".·•∙⋅‧․・･"  # noqa: RUF001 (alone, one marks an empty cell)

_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufe0e\ufe0f]")


class TooBigError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"This sheet {cause}, which is past the limit. Save the scores on their own."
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

    def transposed(self) -> "Grid":
        return Grid(self.name, self.columns, self.rows, self.caution)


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
                raise TooBigError(f"has over {MAX_CELLS:,} cells")
            if worded > MAX_TEXTS:
                raise TooBigError(f"has over {MAX_TEXTS:,} different texts")
            if row * column > MAX_SPAN:
                raise TooBigError("has a cell very far from the rest")
    in_order = sorted(columns)
    table = [tuple([row.get(column, "") for column in in_order]) for row in rows.values()]
    return Grid(
        name,
        tuple(map(Line, [f"row {number}" for number in rows], table)),
        tuple(map(Line, [f"column {number}" for number in in_order], zip(*table, strict=True))),
    )
