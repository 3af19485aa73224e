"""Telling a file that is no score sheet what it looks like."""

import re

from yacht_solver._errors import InputError

_TYPE_IT = "Type the scores into a spreadsheet, or into the app"
_EXPORT = "Export or save the scores as CSV"

_KINDS = [
    (rb"%PDF", "a PDF document", _TYPE_IT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp(hei|avif|mif)", "a picture", _TYPE_IT),
    (rb"SQLite format 3", "a database", _EXPORT),
    (rb"\x1f\x8b", "a compressed file, such as Gnumeric's own", _EXPORT),
    (rb"\{\\rtf", "a word processor's document", "Save it as plain text"),
    (rb'\s*(\[\s*)*\{\s*["}]|\s*\[\s*\[', "JSON", _EXPORT),
    (rb"\s*<(!doctype|html|table|head|body|div|meta)\b", "a web page (HTML)", _EXPORT),
    (rb"\s*<\?xml", "XML", _EXPORT),
    (rb"(#[^\n]*+|\s)*+(extends|format) *= *[\"1]", "a rule file", "Give it as the rules instead"),
]
_IN_ARCHIVES = {"word/": "a Word document", "Index/": "an Apple Numbers file"}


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
        raise _no_sheet(next(kinds, "a zip archive"), _EXPORT)


def _no_sheet(kind: str, remedy: str) -> InputError:
    return InputError(f"This looks like {kind}, not a score sheet or a game record. {remedy}.")
