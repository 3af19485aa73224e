"""From a file to grids of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from yacht_solver._errors import InputError

MAX_LINES = 500
MAX_UNPACKED_BYTES = 20_000_000
_MAX_SPAN = 5_000_000  # Cells from A1 to the last one in use, all of which the reader allocates.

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
            yield _grid("", reader)
        except (csv.Error, ValueError) as error:
            unreadable = InputError(f"This can't be read as CSV: {error}. Check its quote marks.")
            yield error if isinstance(error, InputError) else unreadable


def workbook_grids(data: bytes) -> list[Grid]:
    """Each visible sheet of an xlsx, ods or xls file."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            _grid(sheet.name, book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and calamine each raise several kinds.
        raise InputError(
            f"This workbook can't be read ({error}). Save it again as xlsx, ods or CSV."
        ) from None


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise _too_big(f"unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            cells = re.findall(rb'<c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name))
            width = max((26 ** len(letters) for letters, _ in cells), default=0)
            if width * max((int(row) for _, row in cells), default=0) > _MAX_SPAN:
                raise _too_big("has a cell very far from the rest")


def _too_big(cause: str) -> InputError:
    return InputError(f"This sheet {cause}, which is past the limit. Save the scores on their own.")


def _grid(name: str, table: Iterable[Sequence[object]]) -> Grid:
    rows: dict[int, dict[int, str]] = {}
    used: set[int] = set()
    for number, row in enumerate(table, 1):
        if cells := {n: text for n, cell in enumerate(row) if cell != "" and (text := _text(cell))}:
            rows[number] = cells
            used |= cells.keys()
            if max(len(rows), len(used)) > MAX_LINES:
                raise _too_big(f"has over {MAX_LINES} rows or columns")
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
