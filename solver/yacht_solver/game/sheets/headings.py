"""The headings of a card's columns on a sheet: "x2", "Double", "↓", "Game 3" or "Ann x2"."""

import re
from typing import NamedTuple

from yacht_solver.game.sheets.grids import Grid
from yacht_solver.game.sheets.labels import is_numbered_game, weight_in
from yacht_solver.rules.model import Model

_SEARCHED = 40  # Rows above the boxes.
_NAME_THEN_COLUMN = re.compile(r"(.*?[^\W_].*?)[\s@:/(_–-]+([^\s@:/(_–-]+?)\)?")


class Heading(NamedTuple):
    column: int
    player: str = ""


def heading_in(cell: str, model: Model) -> Heading | None:
    if (column := _column_in(cell[:200], model)) is not None:
        return Heading(column)
    if not (found := _NAME_THEN_COLUMN.fullmatch(cell[:200])):
        return None
    if (column := _column_in(found[2], model)) is None:
        return None
    # In "Double (x2)" or "Column 2", the first part is no name.
    is_a_name = _column_in(found[1], model) is None and not re.match("(?i)col|spalte|kol", found[1])
    return Heading(column, found[1] if is_a_name else "")


def column_row(grid: Grid, places: list[int], first_box: int, model: Model) -> int | None:
    """Find the row above the boxes that names the most columns, if any names two."""
    if not model.columns[1:]:
        return None

    def named(row: int) -> int:
        cells = {grid.rows[row].cells[place] for place in places}
        return len({each.column for cell in cells if cell and (each := heading_in(cell, model))})

    best = max(reversed(range(max(first_box - _SEARCHED, 0), first_box)), key=named, default=None)
    return best if best is not None and named(best) > 1 else None


def _column_in(text: str, model: Model) -> int | None:
    if is_numbered_game(text):
        text = re.findall(r"\d+", text)[0]
    names, weight = model.column_names, weight_in(text)
    if (column := names.exactly(text)) is not None or weight:
        return names.exactly(f"x{weight}") if column is None else column
    # Any longer start of a word may be a name, as Ann is of Announced.
    return names.starting(text) if len(text) == 1 or text.endswith(".") else None
