"""Telling a file that is no score sheet what it looks like."""

import re

from yacht_solver.errors import InputError
from yacht_solver.language import said, to_say

_TYPE_IT = to_say("Type the scores into a spreadsheet, or into the app")
_EXPORT = to_say("Export or save the scores as CSV")

_KINDS = [
    (rb"%PDF", to_say("a PDF document"), _TYPE_IT),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp(hei|avif|mif)",
        to_say("a picture"),
        _TYPE_IT,
    ),
    (rb"SQLite format 3", to_say("a database"), _EXPORT),
    (rb"\x1f\x8b", to_say("a compressed file, such as Gnumeric's own"), _EXPORT),
    (rb"\{\\rtf", to_say("a word processor's document"), to_say("Save it as plain text")),
    (rb'\s*(\[\s*)*\{\s*["}]|\s*\[\s*\[', "JSON", _EXPORT),
    (rb"\s*<(!doctype|html|table|head|body|div|meta)\b", to_say("a web page (HTML)"), _EXPORT),
    (rb"\s*<\?xml", "XML", _EXPORT),
    (
        rb"(#[^\n]*+|\s)*+(extends|format) *= *[\"1]",
        to_say("a rule file"),
        to_say("Give it as the rules instead"),
    ),
]
_IN_ARCHIVES = {"word/": to_say("a Word document"), "Index/": to_say("an Apple Numbers file")}


def refuse_other_files(start: bytes) -> None:
    for signature, kind, remedy in _KINDS:
        if re.match(signature, start[:2000], re.IGNORECASE | re.DOTALL):
            raise _no_sheet(kind, remedy)


def refuse_other_archives(members: list[str]) -> None:
    if not any(name == "content.xml" or name.startswith("xl/") for name in members):
        kinds = (
            kind
            for folder, kind in _IN_ARCHIVES.items()
            if any(m.startswith(folder) for m in members)
        )
        raise _no_sheet(next(kinds, to_say("a zip archive")), _EXPORT)


def _no_sheet(kind: str, remedy: str) -> InputError:
    return InputError(
        "This looks like {kind}, not a score sheet or a game record. {remedy}.",
        kind=said(kind),
        remedy=said(remedy),
    )
