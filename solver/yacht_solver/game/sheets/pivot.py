"""A long table, which has a line for each player and box, turned into a usual sheet."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.game.seating import name_key
from yacht_solver.game.sheets.cells import is_number, score_in
from yacht_solver.game.sheets.grids import Grid, Line
from yacht_solver.game.sheets.labels import Kind, Labels, is_game_name, kind_of
from yacht_solver.language import capitalised, said

_SEARCHED = 40  # Columns.
_NO_PLAYER = (Kind.GAME, Kind.ABOUT, Kind.NOTE, Kind.SECTION, Kind.NUMBER)


def pivoted(grid: Grid, labels: Labels) -> Grid:
    """Turn a long table into a usual sheet. Any other grid is returned as it is."""
    if not 3 <= len(grid.columns) <= _SEARCHED:
        return grid
    table = _LongTable(grid, labels)
    if len(table.boxes) < 2 or (player := table.player_column()) is None:
        return grid
    score, games = table.score_column(player), table.games(player)
    name, rows = _latest(games, player, score)

    spellings, cells = dict[str, str](), defaultdict[str, dict[str, str]](dict)
    for row in rows:
        own, label = row.cells[player], row.cells[table.label]
        who = spellings.setdefault(name_key(own), own)
        if who in cells[label]:
            raise InputError(
                "{place} gives {label} for {who} a second time. "
                'Keep one, or number the games in a column headed "Game".',
                place=capitalised(row.place),
                label=quoted(label),
                who=quoted(who),
            )
        cells[label][who] = row.cells[score]
    names = list(spellings.values())
    lines = [
        ("Player", *names),
        *((label, *(by.get(n, "") for n in names)) for label, by in cells.items()),
    ]
    caution = (
        said("This table has several games, so only {game} is read.", game=quoted(name))
        if len(games) > 1
        else ""
    )
    row_places = (said("the line for {label}", label=quoted(line[0])) for line in lines)
    column_places = (said("the lines of {name}", name=quoted(each)) for each in lines[0])
    return Grid.of(grid.name, lines, row_places, column_places, caution)


class _LongTable:
    def __init__(self, grid: Grid, labels: Labels) -> None:
        def is_box(cell: str) -> bool:
            return isinstance(labels.meaning(cell), int)

        self._grid = grid
        self.label = max(
            range(len(grid.columns)), key=lambda n: sum(map(is_box, set(grid.columns[n].cells)))
        )
        self.boxes = [row for row in grid.rows if is_box(row.cells[self.label])]
        if self.boxes and _is_a_title(self.boxes[0], self.label):
            del self.boxes[0]
        self._others = [n for n in range(len(grid.columns)) if n != self.label]
        above = grid.rows[: grid.rows.index(self.boxes[0])] if self.boxes else ()
        headers = [row for row in above if _is_all_words(row)]
        headers = [row for row in headers if Kind.PLAYER in map(kind_of, row.cells)] or headers
        self._header = headers[-1].cells if headers else ("",) * len(grid.columns)
        first = above.index(headers[-1]) + 1 if headers else 0
        self._body = [row for row in grid.rows[first:] if row.cells != self._header]

    def player_column(self) -> int | None:
        """Find the column of players, or None if this is no long table."""
        label_count = len({row.cells[self.label] for row in self.boxes})
        full = [n for n in self._others if all(self._cells(n))]
        texts = [n for n in full if not any(map(is_number, self._cells(n)))]
        repeats = label_count < len(self.boxes)
        headed = [
            n
            for n in (full if repeats else texts)
            if self._kind(n) is Kind.PLAYER and not any(map(str.isdigit, self._header[n]))
        ]
        varied = [
            n
            for n in texts
            if self._kind(n) not in _NO_PLAYER
            and len({(row.cells[self.label], row.cells[n]) for row in self.boxes}) > label_count
        ]
        found = [n for n in headed if n in texts] or headed or varied
        return self._only(found, said("the players"), said("Player")) if found else None

    def score_column(self, player: int) -> int:
        numbers = [
            n
            for n in self._others
            if n != player
            and 2 * sum(map(is_number, self._cells(n))) > sum(map(bool, self._cells(n)))
        ]
        named = [n for n in numbers if self._kind(n) is Kind.POINTS]
        unnamed = [n for n in numbers if self._kind(n) in (None, Kind.RESULT)]
        return self._only(named or unnamed or numbers, said("the scores"), said("Score"))

    def games(self, player: int) -> dict[str, list[Line]]:
        """Group the rows by the column that makes the fewest games with no box twice.

        A column headed "Round" may count turns instead.
        """
        rows = [row for row in self._body if row.cells[player] and row.cells[self.label]]
        ways = []
        for column in (n for n in self._others if self._kind(n) in (Kind.GAME, Kind.ABOUT)):
            games = _grouped(rows, column, self._header[column])
            entries = [
                (row.cells[column], row.cells[player], row.cells[self.label]) for row in self.boxes
            ]
            has_all_columns = len({entry[:2] for entry in entries}) < len(entries)
            if len(set(entries)) == len(entries) and has_all_columns:
                ways.append((self._kind(column) is not Kind.GAME, len(games), column, games))
        is_one_game = len({(row.cells[player], row.cells[self.label]) for row in rows}) == len(rows)
        ways = [way for way in ways if not (is_one_game and way[0])]  # A game can pass midnight.
        return min(ways)[-1] if ways else {"": rows}

    def _kind(self, column: int) -> Kind | None:
        return kind_of(self._header[column])

    def _cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.boxes]

    def _only(self, columns: Sequence[int], what: str, heading: str) -> int:
        if len(columns) == 1:
            return columns[0]
        places = [self._grid.columns[n].place for n in columns]
        doubt = said("no column has {what}", what=what)
        if places:
            doubt = said("{what} could be in {places}", what=what, places=listed(places, "or"))
        raise InputError(
            "This table has a line for each player and box, but {doubt}. "
            "Head just one column {heading}.",
            doubt=doubt,
            heading=f'"{heading}"',
        )


def _is_a_title(row: Line, label: int) -> bool:
    """Recognise a row like "Yahtzee, Ann, Remarks", whose corner could be a box."""
    is_filled = all(row.cells) and all(score_in(cell) is None for cell in row.cells)
    return is_filled and is_game_name(row.cells[label])


def _is_all_words(row: Line) -> bool:
    return sum(map(bool, row.cells)) > 2 and not any(map(is_number, row.cells))


def _grouped(rows: list[Line], column: int, heading: str) -> dict[str, list[Line]]:
    groups = defaultdict(list)
    for row in rows:
        groups[f"{heading} {row.cells[column]}"].append(row)
    return groups


def _latest(games: dict[str, list[Line]], player: int, score: int) -> tuple[str, list[Line]]:
    """Pick the only game that is less filled in than the others, or else the last."""

    def most_scores(rows: list[Line]) -> int:
        scorers = Counter(name_key(row.cells[player]) for row in rows if row.cells[score])
        return max(scorers.values(), default=0)

    filled = {name: most_scores(rows) for name, rows in games.items()}
    most = max(filled.values())
    under_way = [name for name in games if filled[name] < most]
    name = under_way[0] if len(under_way) == 1 else list(games)[-1]
    return name, games[name]
