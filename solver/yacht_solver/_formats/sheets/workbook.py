"""From an xlsx, ods or xls file to grids."""

import io
import re
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from yacht_solver._errors import InputError
from yacht_solver._formats.sheets.grids import Grid, grid_of, too_big

MAX_UNPACKED_BYTES = 20_000_000
_MAX_SPAN = 5_000_000  # Cells from A1 to the last one in use, all of which the reader allocates.

_CELL = re.compile(rb'<c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(.*?)</c>', re.DOTALL)


def workbook_grids(data: bytes) -> list[Grid]:
    """Each visible sheet."""
    try:
        book = CalamineWorkbook.from_filelike(_vetted(data))
        return [
            grid_of(sheet.name, book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and calamine each raise several kinds.
        raise InputError(
            f"This workbook can't be read ({error}). Save it again as xlsx, ods or CSV."
        ) from None


def _vetted(data: bytes) -> io.BytesIO:
    if not data.startswith(b"PK"):
        return io.BytesIO(data)
    vetted = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as archive, ZipFile(vetted, "w") as copy:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_big(f"unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
        for name in archive.namelist():
            content = archive.read(name)
            if name.startswith("xl/worksheets/"):
                _check_span(content)
                content = _CELL.sub(_shown, content)
            copy.writestr(name, content)
    vetted.seek(0)
    return vetted


def _check_span(sheet: bytes) -> None:
    cells = _CELL.findall(sheet)
    width = max((26 ** len(letters) for letters, _, _ in cells), default=0)
    if width * max((int(row) for _, row, _ in cells), default=0) > _MAX_SPAN:
        raise too_big("has a cell very far from the rest")


def _shown(cell: re.Match[bytes]) -> bytes:
    """The reader takes errors and uncalculated formulas for blanks, which would mean open boxes."""
    value = re.search(rb"<v>([^<]+)</v>", cell[3])
    if b' t="e"' in cell[0]:
        text = value[1] if value else b"#ERROR"
    elif b"<f" in cell[3] and not value and b' t="str"' not in cell[0]:
        text = b"=(uncalculated)"
    else:
        return cell[0]
    return b'<c r="%b%b" t="inlineStr"><is><t>%b</t></is></c>' % (cell[1], cell[2], text)
