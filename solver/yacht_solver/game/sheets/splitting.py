"""Every way that a text may be split into cells: by a separator, or by how it lines up."""

import csv
import io
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from yacht_solver.errors import InputError
from yacht_solver.game.given_cards import MINUS_SIGNS
from yacht_solver.game.sheets.grids import DOTS, Grid, TooBigError, grid_of
from yacht_solver.language import said

MAX_LINES = 10_000

_SEPARATORS = "\t;,|"
_MAX_SPACED, _MAX_SPACED_LINE = 50_000, 500  # Characters; nobody lines up more by hand.
_RULER = re.compile(r"^[-=+|:,; \t─-╿]++$", re.MULTILINE)
_MARKDOWN_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")
_SCORE = rf"(?:\d+|[{MINUS_SIGNS}]0?|[xX{DOTS}])"
# Two spaces always end a cell. In the second pattern, so does one space before a score.
CELL_PATTERNS = (
    r"\S+(?: \S+)*",
    rf"\S+(?: (?!{_SCORE}(?: {_SCORE})*+(?:  | ?$))\S+)*",
)

_Span = tuple[int, int, str]


def separated_grids(text: str) -> Iterator[Grid | InputError]:
    """Split a text as CSV, TSV or Markdown."""
    if text.count("\n") > MAX_LINES:
        text = text.rstrip("\n\t;, ")
        if text.count("\n") > MAX_LINES:
            raise TooBigError("has over {limit:,} lines", limit=MAX_LINES)
    text = _without_rulers(text).replace("│", "|")
    separators = [separator for separator in _SEPARATORS if separator in text]
    if declared := re.match(r'\s*"?sep=(.)"?[\t;,]*(?=\n)', text, re.IGNORECASE):
        separators, text = [declared[1]], text[declared.end() :]
    for separator in separators:
        tidy = re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
        rows: Iterable[list[str]] = csv.reader(
            io.StringIO(tidy), delimiter=separator, skipinitialspace=True, strict=True
        )
        if separator == "|":
            rows = ([_without_emphasis(cell.strip()) for cell in row] for row in rows)
        try:
            yield _grid(rows)
        except InputError as error:
            yield error
        except (csv.Error, ValueError) as error:
            yield InputError(
                "This can't be read as CSV: {error}. Check its quote marks.", error=error
            )


def has_ragged_tabs(text: str) -> bool:
    """A spreadsheet puts as many tabs in every line; a person lining up columns doesn't."""
    return len({line.count("\t") for line in text.split("\n") if "\t" in line}) > 1


def too_long_to_align(text: str) -> str | None:
    """Name the limit that the text is past, if any."""
    if len(text) > _MAX_SPACED or max(map(len, text.split("\n"))) > _MAX_SPACED_LINE:
        return said(
            "{all:,} characters, in lines of up to {each}", all=_MAX_SPACED, each=_MAX_SPACED_LINE
        )
    return None


def spaced_grids(text: str, pattern: str) -> Iterator[Grid]:
    """Split columns that are lined up with spaces or tabs, and lines like `Ones: 3`."""
    if too_long_to_align(text):
        return
    text = re.sub(r"(?<=[^\s\d][:=])(?=[-–xX\d])", " ", _without_rulers(text))
    for tab_size in (8, 4) if "\t" in text else (8,):
        lines = [_spans(line, pattern, tab_size) for line in text.split("\n")]
        tables = [_by_position(_with_names_apart(lines)), [] if "\t" in text else _by_order(lines)]
        yield from map(_grid, filter(None, tables))


def _spans(line: str, pattern: str, tab_size: int) -> list[_Span]:
    spans, column = [], 0
    for piece in line.split("\t"):
        cells = re.finditer(pattern, piece)
        spans += [(column + cell.start(), column + cell.end(), cell[0]) for cell in cells]
        column = (column + len(piece)) // tab_size * tab_size + tab_size
    return spans


def _with_names_apart(lines: list[list[_Span]]) -> list[list[_Span]]:
    """Names are often just a space apart. Words that each head a column of scores are cells."""
    scores = [span for line in lines for span in line[1:] if re.fullmatch(_SCORE, span[2])]
    columns = _columns_of(scores)
    ends = [end for _, end in columns]

    def apart(span: _Span) -> list[_Span]:
        start, _, text = span
        words = [(start + m.start(), start + m.end(), m[0]) for m in re.finditer(r"\S+", text)]
        below = [bisect_left(ends, first + 1) for first, _, _ in words]
        are_heads = len(set(below)) == len(words) and all(
            column < len(columns) and columns[column][0] < end
            for column, (_, end, _) in zip(below, words, strict=True)
        )
        return words if are_heads else [span]

    return [[cell for span in line for cell in apart(span)] for line in lines]


def _columns_of(spans: Iterable[_Span]) -> list[tuple[int, int]]:
    """Find where each run of overlapping cells starts and ends."""
    columns: list[tuple[int, int]] = []
    for start, end, _ in sorted(spans):
        if columns and start < columns[-1][1]:
            columns[-1] = columns[-1][0], max(columns[-1][1], end)
        else:
            columns.append((start, end))
    return columns


def _by_position(lines: list[list[_Span]]) -> list[list[str]]:
    """Make a column of cells that overlap from line to line. If they don't line up, give none."""
    ends = [end for _, end in _columns_of(span for line in lines if line[1:] for span in line)]
    if len(lines) * len(ends) > _MAX_SPACED:
        return []
    table = []
    for line in lines:
        cells = {bisect_left(ends, start + 1): text for start, _, text in line}
        if len(cells) < len(line):
            return []
        table.append([cells.get(column, "") for column in range(len(ends) + 1)])
    return table


def _by_order(lines: list[list[_Span]]) -> list[list[str]]:
    """Read each line as a label and its scores, but only if it is plain whose each one is."""
    indents = [line[0][0] for line in lines if line]
    label_room = min(indents, default=0) + 3
    table = []
    for line in lines:
        cells = [text for *_, text in line]
        has_no_label = line and line[0][0] > label_room
        table.append(["", *cells] if has_no_label else cells)
    return table if len({len(row) for row in table if len(row) > 1}) == 1 else []


def _without_rulers(text: str) -> str:
    """Remove ruled lines. A line like `-,-` is left, since it may be scratched boxes."""

    def is_ruler(line: str) -> bool:
        return "|" in line or any(mark * 3 in line for mark in "-=─═")

    return _RULER.sub(lambda line: "" if is_ruler(line[0]) else line[0], text)


def _without_emphasis(cell: str) -> str:
    found = _MARKDOWN_EMPHASIS.fullmatch(cell)
    return found[2] if found else cell


def _grid(table: Iterable[Sequence[str]]) -> Grid:
    rows = enumerate(table, 1)
    return grid_of("", ((r, c, cell) for r, row in rows for c, cell in enumerate(row, 1) if cell))
