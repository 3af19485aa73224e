"""From an xlsx, ods or xls file to grids.

A cell with an error, or a formula that was never calculated, must not pass for an open box. So
each becomes a text that is no score.
"""

import io
import warnings
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from yacht_solver.errors import InputError
from yacht_solver.game.sheets.grids import MAX_CELLS, Cell, Grid, TooBigError, grid_of
from yacht_solver.game.sheets.other_files import refuse_other_archives

MAX_UNPACKED_BYTES = 20_000_000
MAX_MARKUP = 100_000  # Tags and attributes, which are what the readers spend their time on.

_QUICKER_IN_WORKSHEETS = 4
_MAX_VISITS = 4_000_000  # Rows and cells that a reader passes over, blank ones included.
_UNCALCULATED = "=(uncalculated)"


def workbook_grids(data: bytes) -> list[Grid]:
    """Read each visible sheet of a workbook."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and the like.
            if not data.startswith(b"PK"):
                return _within_limit(_xls_grids(data))
            refuse_other_archives(members := _checked_members(data))
            is_ods = "content.xml" in members
            return _within_limit(_ods_grids(data) if is_ods else _xlsx_grids(data))
    except InputError:
        raise
    except ImportError:
        raise InputError("Workbooks can't be read here. Save the sheet as CSV.") from None
    except Exception as error:  # zipfile, zlib and the readers each raise several kinds.
        raise InputError(
            "This workbook can't be read ({error}). Save it again as xlsx, ods or CSV.", error=error
        ) from None


def _checked_members(data: bytes) -> list[str]:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TooBigError("unpacks to over {limit:,} MB", limit=MAX_UNPACKED_BYTES // 10**6)
        markup = 0
        for name in archive.namelist():
            content = archive.read(name)
            marks = content.count(b"<") - content.count(b"</") + content.count(b"=")
            markup += marks // (_QUICKER_IN_WORKSHEETS if name.startswith("xl/worksheets/") else 1)
        if markup > MAX_MARKUP:
            raise TooBigError("has too many cells and formats")
        return archive.namelist()


def _within_limit(grids: Iterator[Grid]) -> list[Grid]:
    kept, cells = [], 0
    for grid in grids:
        kept.append(grid)
        if (cells := cells + 100 + len(grid.rows) * len(grid.columns)) > MAX_CELLS // 2:
            raise TooBigError("has over {limit:,} cells in its workbook", limit=MAX_CELLS // 2)
    return kept


def _xlsx_grids(data: bytes) -> Iterator[Grid]:
    from openpyxl import load_workbook

    visits = 0

    def cells_of(sheet: Any) -> Iterator[Any]:
        nonlocal visits
        sheet.reset_dimensions()  # Some programs write them wrong.
        for row in sheet.rows:
            if (visits := visits + 1 + len(row)) > _MAX_VISITS:
                raise TooBigError("has cells very far from the rest")
            yield from (cell for cell in row if cell.value is not None or cell.data_type != "n")

    formulas, values = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
        for data_only in (False, True)
    )
    for sheet, calculated in zip(formulas.worksheets, values.worksheets, strict=True):
        if sheet.sheet_state == "visible":
            written = list(cells_of(sheet))
            shown = {(cell.row, cell.column): _UNCALCULATED for cell in written}
            has_formulas = any(cell.data_type == "f" for cell in written)
            for cell in cells_of(calculated) if has_formulas else written:
                blank = "#ERROR" if cell.data_type == "e" else ""
                shown[cell.row, cell.column] = blank if cell.value is None else cell.value
            yield grid_of(sheet.title, ((*place, value) for place, value in shown.items()))


def _xls_grids(data: bytes) -> Iterator[Grid]:
    import xlrd

    def shown(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    quiet = io.StringIO()
    book = xlrd.open_workbook(file_contents=data, logfile=quiet, ragged_rows=True, on_demand=True)
    for sheet in map(book.sheet_by_index, range(book.nsheets)):
        if sum(map(sheet.row_len, range(sheet.nrows))) + sheet.nrows > MAX_CELLS // book.nsheets:
            raise TooBigError("has cells very far from the rest")
        if not sheet.visibility:
            rows = enumerate(sheet.get_rows(), 1)
            cells = ((r, c, shown(cell)) for r, row in rows for c, cell in enumerate(row, 1))
            yield grid_of(sheet.name, cells)


def _ods_grids(data: bytes) -> Iterator[Grid]:
    from odf.namespaces import STYLENS, TABLENS
    from odf.opendocument import load
    from odf.style import TableProperties
    from odf.table import Table

    book = load(io.BytesIO(data))
    hidden_styles = {
        properties.parentNode.getAttrNS(STYLENS, "name")
        for properties in book.getElementsByType(TableProperties)
        if properties.getAttrNS(TABLENS, "display") == "false"
    }
    for table in book.getElementsByType(Table):
        if table.getAttrNS(TABLENS, "style-name") not in hidden_styles:
            yield grid_of(table.getAttrNS(TABLENS, "name") or "", _ods_cells(table))


def _ods_cells(table: Any) -> Iterator[Cell]:
    from odf.namespaces import TABLENS
    from odf.table import TableRow

    def repeats(node: Any, what: str) -> int:
        return int(node.getAttrNS(TABLENS, f"number-{what}-repeated") or 1)

    first_row = 1
    for row in table.getElementsByType(TableRow):
        rows, column = range(first_row, first_row + repeats(row, "rows")), 1
        for cell in (node for node in row.childNodes if node.nodeType == node.ELEMENT_NODE):
            columns = range(column, column + repeats(cell, "columns"))
            if str(value := _ods_value(cell)).strip():
                if len(rows) * len(columns) > MAX_CELLS:
                    raise TooBigError("has over {limit:,} cells", limit=MAX_CELLS)
                yield from ((r, c, value) for r in rows for c in columns)
            column = columns.stop
        first_row = rows.stop


def _ods_value(cell: Any) -> object:
    from odf.namespaces import OFFICENS, TABLENS, TEXTNS
    from odf.teletype import extractText
    from odf.text import S

    if (truth := cell.getAttrNS(OFFICENS, "boolean-value")) is not None:
        return truth
    if (number := cell.getAttrNS(OFFICENS, "value")) is not None:
        return float(number)
    lines = [node for node in cell.childNodes if getattr(node, "qname", None) == (TEXTNS, "p")]
    if cell.getAttrNS(TABLENS, "formula") and not (lines or cell.getAttrNS(OFFICENS, "value-type")):
        return _UNCALCULATED
    for node in (space for line in lines for space in line.getElementsByType(S)):
        node.attributes.pop((TEXTNS, "c"), None)  # The length of a run of spaces, however great.
    return " ".join(map(extractText, lines)) or cell.getAttrNS(OFFICENS, "string-value") or ""
