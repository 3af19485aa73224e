"""Finding the labels, the header and the players' columns in a grid."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from yacht_solver._errors import InputError, quoted
from yacht_solver._formats.sheets import labels
from yacht_solver._formats.sheets.grids import Grid
from yacht_solver._formats.sheets.labels import Kind, is_number, score_in
from yacht_solver._model.rules import Rules, model_of
from yacht_solver._rules.names import fold

# These match headings, folded.
_HINTS = re.compile(
    r"howto\w*|scoring\w*|description|rules?|notes?|comments?|remarks?|hints?|wertung|beschreibung"
    r"|regeln?|anleitung|(so|wie)wird\w*|bemerkung(en)?|beskrivning|forklaring|kommentar(er)?"
    r"|regler|sa(har)?raknas\w*|hur(man|poang)\w+|poangberakning|section|nr|no"
)
_WORTH = re.compile(r"(max(imum)?)?(points|score|value|punkte|poang|possible)?|worth|wert|varde")
_PLAYERS = re.compile("players?|names?|spieler|spelare|namn")
_GAME = re.compile(r"(game|spiel|spel|omgang|runde|round)\d+")


class Labelled(NamedTuple):
    """A grid with boxes down the side, in column `labels`."""

    grid: Grid
    labels: int
    boxes: int
    scores: int

    @property
    def rank(self) -> tuple[int, int]:
        return self.boxes, self.scores


def labelled(grid: Grid, rules: Rules) -> Labelled:
    """The grid turned so that the line that names the most boxes runs down it."""
    best = Labelled(grid, 0, 0, 0)
    for understand in (labels.meaning, labels.loose_meaning):
        meaning = cache(partial(understand, rules=rules))
        for turned in (grid, grid.transposed()):
            for number, column in enumerate(turned.columns):
                boxes = [None if is_number(cell) else meaning(cell) for cell in column.cells]
                named = [n for n, box in enumerate(boxes) if isinstance(box, int)]
                scores = sum(is_number(cell) for n in named for cell in turned.rows[n].cells)
                found = Labelled(turned, number, len({boxes[n] for n in named}), scores)
                best = max(best, found, key=lambda each: each.rank)
        if best.boxes:
            break
    return best


class SheetLayout:
    """`body` is the rows that may hold scores; `players` is (name, column) pairs."""

    def __init__(self, sheet: Labelled, rules: Rules, warn: Callable[[str], None]) -> None:
        self._rules, self._grid, self._warn = rules, sheet.grid, warn
        self.labels = sheet.grid.columns[sheet.labels].cells
        self.meanings = [labels.loose_meaning(label, rules) for label in self.labels]
        boxes = [n for n, meaning in enumerate(self.meanings) if isinstance(meaning, int)]
        # "Kniffel" above the other boxes may be a title, or the corner of the header.
        sure = [n for n in boxes if not labels.is_game_name(self.labels[n])]
        first_box = min(sure, default=max(boxes))
        self._box_rows = [n for n in boxes if n >= first_box]

        others = [n for n in range(len(sheet.grid.columns)) if n != sheet.labels]
        self._header = self._find_header(first_box, [n for n in others if not self._is_prose(n)])
        self.body = [n for n in range(len(self.labels)) if self._is_body(n)]
        self.players = self._find_players(others, sheet.labels)

    def _cells(self, column: int) -> list[str]:
        return [self._grid.columns[column].cells[row] for row in self._box_rows]

    def _heading(self, column: int) -> str:
        return "" if self._header is None else self._grid.columns[column].cells[self._header]

    def _is_prose(self, column: int) -> bool:
        cells = list(filter(None, self._cells(column)))
        phrases = sum(" " in cell and any(map(str.isalpha, cell)) for cell in cells)
        return phrases * 2 > len(cells) or phrases > max(1, sum(map(is_number, cells)))

    def _find_header(self, first_box: int, columns: list[int]) -> int | None:
        def names(row: int) -> int:
            cells = list(filter(None, (self._grid.rows[row].cells[n] for n in columns)))
            numbered = cells == [str(n + 1) for n in range(len(cells))]
            if numbered and (not self.labels[row] or self.meanings[row] is Kind.ABOUT):
                return len(cells)
            words = sum(not is_number(cell) for cell in cells)
            return words if words * 2 >= len(cells) else 0

        def rank(row: int) -> tuple[int, bool, bool, int]:
            meaning = self.meanings[row]
            is_the_box = isinstance(meaning, int) and meaning not in self.meanings[row + 1 :]
            has_words = not all(map(is_number, filter(None, self._grid.rows[row].cells[1:])))
            return names(row), not is_the_box, has_words, row

        elsewhere = (n for n in range(len(self.labels)) if self._is_corner(n))
        rows = list(filter(names, range(first_box))) or list(filter(names, elsewhere))
        return max(rows, key=rank, default=None)

    def _is_corner(self, row: int) -> bool:
        label = fold(self.labels[row])
        return label == "box" or _PLAYERS.fullmatch(label) is not None

    def _is_body(self, row: int) -> bool:
        if self._header is None or row > self._header or row in self._box_rows:
            return True
        if row > self._box_rows[0]:
            return row != self._header
        meaning, cells = self.meanings[row], self._grid.rows[row].cells
        pays = model_of(self._rules).amounts[meaning][1:] if isinstance(meaning, int) else ()
        return row < self._header and any(score_in(cell) in pays for cell in cells)

    def _find_players(self, columns: list[int], label_column: int) -> list[tuple[str, int]]:
        columns = [n for n in columns if not self._is_aside(n, n < label_column)]
        for unwanted in (self._is_summary, self._is_unused_game):
            columns = [n for n in columns if not unwanted(n)] or columns
        for column in columns:
            if not self._heading(column) and any(map(self._heading, columns)):
                raise InputError(
                    f"{self._grid.columns[column].place.capitalize()} holds scores but has no "
                    "name. Name that player, or check for a stray separator."
                )
        return [(self._heading(n) or f"Player {seat}", n) for seat, n in enumerate(columns, 1)]

    def _is_aside(self, column: int, before_labels: bool) -> bool:
        """Whether a column is plainly no player's."""
        heading, cells = self._heading(column), list(filter(None, self._cells(column)))
        place, numbers = self._grid.columns[column].place, sum(map(is_number, cells))
        if before_labels:
            if _PLAYERS.fullmatch(fold(heading)):
                raise InputError(
                    f"{place.capitalize()} lists players beside the boxes. "
                    "Give each player a column of their own."
                )
            return heading == "#" or not numbers or cells == [str(n + 1) for n in range(len(cells))]
        if _HINTS.fullmatch(fold(heading)):
            return True
        if self._is_prose(column):
            if heading and not _WORTH.fullmatch(fold(heading)):
                self._warn(
                    f"{quoted(heading)} ({place}) holds text, so it is not read as a player."
                )
            return True
        if heading and not cells and (not fold(heading) or re.search(r": |( \S+){3}", heading)):
            self._warn(f"{quoted(heading)} ({place}) has no scores, and is read as a note.")
            return True
        scores = (self._grid.columns[column].cells[row] for row in self.body)
        return not heading and not numbers and (bool(cells) or not any(map(is_number, scores)))

    def _is_summary(self, column: int) -> bool:
        """A column of totals, or of what each box is worth. "Max" may also be a player."""
        heading, cells = fold(self._heading(column)), self._cells(column)
        if not heading or not _WORTH.fullmatch(heading):
            return heading in ("total", "totals", "sum", "summe", "summa", "gesamt", "totalt")
        if heading != "max":
            return True
        boxes = (self.meanings[row] for row in self._box_rows)
        most = [model_of(self._rules).amounts[box][-1] for box in boxes if isinstance(box, int)]
        return list(map(score_in, cells)) == most

    def _is_unused_game(self, column: int) -> bool:
        return bool(_GAME.fullmatch(fold(self._heading(column)))) and not any(self._cells(column))
