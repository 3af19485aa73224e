"""Rows as a CSV file that a spreadsheet opens as it was meant."""

import io
import re
from collections.abc import Iterable, Sequence

from yacht_solver._phrases.figures import shown


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    import csv

    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _as_text(cell: object) -> object:
    """A name that a spreadsheet would run as a formula gets an apostrophe first."""
    if not isinstance(cell, str):
        return cell
    return f"'{shown(cell)}" if re.match(r"\s*[=+\-@]", cell) else shown(cell)
