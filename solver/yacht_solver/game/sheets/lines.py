"""Finding the line that names the boxes, and the line that names the players."""

from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from yacht_solver.errors import InputError, Name, all_of, one_of, quoted
from yacht_solver.game.seating import name_key, same_name
from yacht_solver.game.sheets.cells import is_number, says_open, score_in
from yacht_solver.game.sheets.grids import Grid, TooBigError
from yacht_solver.game.sheets.headings import column_row
from yacht_solver.game.sheets.labels import (
    Doubt,
    Kind,
    Labels,
    Meaning,
    is_game_name,
    kind_of,
    weight_in,
)
from yacht_solver.language import capitalised
from yacht_solver.rules.model import Model

_MAX_LABELS = 500
_SEARCHED = 40  # Boxes are named within this many rows or columns of the edge.
_CORNERS = (Kind.PLAYER, Kind.BOX, Kind.SECTION)


class Labelled(NamedTuple):
    """A grid turned so that boxes run down the side, in column `labels`."""

    grid: Grid
    labels: int
    rank: tuple[int, int]  # The boxes named, and how many of them by a whole name.


def labelled(grid: Grid, labels: Labels, loosely: bool) -> Iterator[Labelled]:
    """Yield each line that names any boxes."""
    meaning = labels.loose_meaning if loosely else labels.meaning
    if loosely and max(len(grid.rows), len(grid.columns)) > _MAX_LABELS:
        raise TooBigError(
            "has over {limit:,} lines without one of boxes near its edge", limit=_MAX_LABELS
        )
    for turned in (grid, grid.transposed()):
        if len(turned.columns) > 1 and len(turned.rows) <= _MAX_LABELS:
            for number, column in enumerate(turned.columns[: 2 if loosely else _SEARCHED]):
                texts = [cell for cell in set(column.cells) if not is_number(cell)]
                boxes = {box for box in map(meaning, texts) if isinstance(box, int)}
                if boxes:
                    whole = {labels.whole_name(text[:400]) for text in texts} & boxes
                    yield Labelled(turned, number, (len(boxes), len(whole)))


class Frame:
    """What each row of a sheet is. `boxes` maps rows to boxes, and `header` names the players.

    Where a card has several columns, `column_row` names those.
    """

    def __init__(self, sheet: Labelled, labels: Labels, model: Model) -> None:
        self.grid, self.label_column = sheet.grid, sheet.labels
        self.labels = sheet.grid.columns[sheet.labels].cells
        self.others = [n for n in range(len(sheet.grid.columns)) if n != sheet.labels]
        self.meanings = self._settled(labels.meanings(self.labels), model)
        named = {row: box for row, box in enumerate(self.meanings) if isinstance(box, int)}
        first = min(filterfalse(self._may_be_a_title, named), default=max(named, default=0))
        self.boxes = {row: box for row, box in named.items() if row >= first}
        marked = {(row, n) for row in self.boxes for n in self.others}
        if marked := {(row, n) for row, n in marked if says_open(self.grid.rows[row].cells[n])}:
            self.grid = self.grid.without(marked)
        self.column_row = column_row(self.grid, self.others, first, model)
        if not model.columns[1:]:
            self._refuse_weighted_columns()
        self.header = self._find_header(first)

        for row, box in named.items():
            below_header = self.header is None or row > self.header
            pays = any(score_in(cell) in model.amounts[box][1:] for cell in self.cells_of(row))
            if row < first and row not in (self.header, self.column_row) and (below_header or pays):
                self.boxes[row] = box
        self.boxes = dict(sorted(self.boxes.items()))

    def cells_of(self, row: int) -> list[str]:
        return [self.grid.rows[row].cells[column] for column in self.others]

    def heading(self, column: int) -> str:
        return "" if self.header is None else self.grid.columns[column].cells[self.header]

    def entries(self, column: int) -> list[tuple[int, str]]:
        """List the box and the text of each of a column's box cells that holds anything."""
        cells = self.grid.columns[column].cells
        return [(box, cells[row]) for row, box in self.boxes.items() if cells[row]]

    def is_prose(self, column: int) -> bool:
        cells = [cell for _, cell in self.entries(column)]
        phrases = sum(" " in cell and any(map(str.isalpha, cell)) for cell in cells)
        return phrases * 2 > len(cells) or phrases > max(1, sum(map(is_number, cells)))

    def check_repeated_headers(self, names: dict[int, str]) -> None:
        """A later header must have each player, given by column, where the first has them."""
        everyone = set(map(name_key, names.values()))
        for row in range((self.header or 0) + 1, max(self.boxes)):
            if self.header is None or row in self.boxes or self.meanings[row] is Kind.ABOUT:
                continue
            cells = {column: self.grid.rows[row].cells[column] for column in names}
            for column, cell in cells.items():
                is_name = name_key(cell) in everyone or self.meanings[row] is Kind.PLAYER
                is_another = cell and not is_number(cell) and not same_name(cell, names[column])
                if is_name and is_another:
                    raise InputError(
                        "{place} is a second header, with {cell} under {name}. "
                        "Keep the names in one order throughout.",
                        place=capitalised(self.grid.rows[row].place),
                        cell=quoted(cell),
                        name=quoted(names[column]),
                    )

    def _may_be_a_title(self, row: int) -> bool:
        """Say whether a label like "Kniffel" or "Chance night" may be a title, and not a box."""
        comes_again = self.meanings[row] in self.meanings[row + 1 :]
        return is_game_name(self.labels[row]) or (comes_again and not any(self.cells_of(row)))

    def _settled(self, meanings: list[Meaning | Doubt], model: Model) -> list[Meaning]:
        """Settle by its scores any label that the other labels leave in doubt."""
        settled: list[Meaning] = []
        for row, meaning in enumerate(meanings):
            if not isinstance(meaning, frozenset):
                settled.append(meaning)
                continue
            scores = {score_in(cell) for cell in self.cells_of(row)} - {None}
            boxes = [box for box in sorted(meaning) if scores <= set(model.amounts[box])]
            if scores and len(boxes) != 1:
                raise InputError(
                    "{place}: {label} could be {boxes}. Write the name out.",
                    labels=[self.labels[row]],
                    place=self.grid.rows[row].place,
                    label=quoted(self.labels[row]),
                    boxes=one_of(Name(model.boxes[box].name) for box in sorted(meaning)),
                )
            settled.append(boxes[0] if scores else None)
        return settled

    def _refuse_weighted_columns(self) -> None:
        for row in range(len(self.labels)):
            cells = [] if row in self.boxes else self.cells_of(row)
            if len(weighted := {weight_in(cell): cell for cell in cells if weight_in(cell)}) > 1:
                error = InputError(
                    "The columns {headings} have weights, so they are one player's card in a game "
                    "of several columns, and not players. Choose such rules, like triple-yahtzee.",
                    headings=all_of(map(quoted, weighted.values())),
                )
                error.presets = ("triple-yahtzee",)
                raise error

    def _find_header(self, first_box: int) -> int | None:
        columns = [n for n in self.others if not self.is_prose(n)]
        scoring = {n for n in columns if any(is_number(cell) for _, cell in self.entries(n))}

        def rank(row: int) -> tuple[int, ...]:
            label, kind, cells = self.labels[row], self.meanings[row], self.grid.rows[row].cells
            names = {column: cells[column] for column in columns if cells[column]}
            if not names or not self._may_be_names(row, list(names.values())):
                return ()
            is_only_such_box = isinstance(kind, int) and kind not in self.meanings[row + 1 :]
            is_corner = not label or kind in _CORNERS
            kinds = {name: kind_of(name) for name in names.values()}
            return (
                len(scoring & names.keys()),
                is_corner or isinstance(kind, int),
                kind is not Kind.ABOUT,
                sum(each is not Kind.GAME for each in kinds.values()),
                kind is Kind.PLAYER,
                not is_only_such_box,
                is_corner,
                sum(each is None and not is_number(name) for name, each in kinds.items()),
            )

        below = [n for n, kind in enumerate(self.meanings) if kind in (Kind.PLAYER, Kind.BOX)]
        rows = {*range(max(first_box - _SEARCHED, 0), first_box), *below[:_SEARCHED]}
        ranks = {row: rank(row) for row in sorted(rows) if row != self.column_row}
        best = [row for row, each in ranks.items() if each and each == max(ranks.values())]
        if len({tuple(map(name_key, self.cells_of(row))) for row in best}) > 1:
            first, second = (self.grid.rows[row].place for row in (best[0], best[-1]))
            raise InputError(
                "Both {first} and {second} could be the header. "
                'Write "Player" at the start of the one that has the names.',
                first=first,
                second=second,
            )
        return best[0] if best else None

    def _may_be_names(self, row: int, cells: list[str]) -> bool:
        kind = self.meanings[row]
        if kind in (Kind.PLAYER, Kind.BOX):
            return True
        if cells == [str(n + 1) for n in range(len(cells))]:
            return not self.labels[row] or kind in (Kind.GAME, Kind.NUMBER, Kind.ABOUT)
        return 2 * sum(map(is_number, cells)) <= len(cells)
