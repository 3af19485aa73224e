"""Rows as a CSV file that a spreadsheet opens as it was meant."""

import io
import re
from collections.abc import Iterable, Sequence

from yacht_solver.figures import shown
from yacht_solver.language import figure


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Where the language has a decimal comma, spreadsheets expect semicolons between cells."""
    import csv

    text, separator = io.StringIO(), ";" if "," in figure(0.5, ".1f") else ","
    unquoted = csv.writer(text, delimiter=separator)
    guarded = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        cells = list(map(_as_text, row))
        # A spreadsheet may be set to split at both, and what follows one could be a formula.
        has_the_other = any(
            mark in str(cell) for cell in cells for mark in {",", ";"} - {separator}
        )
        (guarded if has_the_other else unquoted).writerow(cells)
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _as_text(cell: object) -> object:
    """A name that a spreadsheet would run as a formula gets an apostrophe first."""
    if not isinstance(cell, str):
        return cell
    return f"'{shown(cell)}" if re.match(r"\s*[=+\-@]", cell) else shown(cell)
