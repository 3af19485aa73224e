"""Reading users' files, however their editor saved them."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

from yacht_solver.errors import InputError, quoted
from yacht_tables import atomic_write as atomic_write

FilePath = str | os.PathLike[str]

IMPORTED_AT = time.time()  # Source files that are newer than this may not be what is running.

MAX_FILE_BYTES = 2_000_000

_UNICODE = (
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
)


def file_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            "{given} is not a file's name. Give a string or a Path.", given=quoted(given)
        )
    return Path(os.path.expanduser(given))  # noqa: PTH111 (never raises)


def read_bytes(path: FilePath) -> bytes:
    where, shown = file_path(path), quoted(str(path))
    try:
        with where.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            "Can't read {shown}: {cause}. Check the file's name.", shown=shown, cause=cause
        ) from None
    return within_limit(data, shown)


def within_limit(data: bytes, shown: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            "{shown} is over the limit of {megabytes} MB. "
            "Check that it is the right file, or save just the part that is needed.",
            shown=shown,
            megabytes=MAX_FILE_BYTES // 10**6,
        )
    return data


def is_utf_8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def decode(data: bytes, code_pages: Sequence[str] = ("cp1252",)) -> str:
    """Read text in any UTF or one of these code pages, and make its newlines plain.

    Only a sheet has enough words to choose among several code pages.
    """
    text = data.decode(errors="replace")
    # All that we write is UTF-8, and loading the detector would double the time of an answer.
    if "\0" in text or not is_utf_8(data):
        import chardet

        allowed = [*_UNICODE, *code_pages]
        sample = data.replace(b"\x1a", b" ")  # DOS ends a text with this, which would look binary.
        found = chardet.detect(sample, include_encodings=allowed, max_bytes=len(data))
        text = data.decode(found["encoding"], "replace") if found["encoding"] else "\0"
        if "\0" in text or "\ufffd" in text:
            raise InputError("This is not a text file. Save it as plain text, in UTF-8.")
    return re.sub("\r\n?", "\n", text.replace("\ufeff", "").removesuffix("\x1a"))
