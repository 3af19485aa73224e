"""Reading users' files, however their editor saved them."""

import os
import re
import time
from pathlib import Path

from yacht_solver._errors import InputError, quoted

FilePath = str | os.PathLike[str]

IMPORTED_AT = time.time()  # Source files that are newer than this may not be what is running.

MAX_FILE_BYTES = 2_000_000

# Where several fit, the first counts. The first two fit only with a byte-order mark.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "utf_16_le", "utf_16_be"]


def file_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{quoted(given)} is not a file's name. Give a string or a Path.")
    return Path(os.path.expanduser(given))  # noqa: PTH111 (never raises)


def read_bytes(path: FilePath) -> bytes:
    where, shown = file_path(path), quoted(str(path))
    try:
        with where.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {shown}: {cause}. Check the file's name.") from None
    return within_limit(data, shown)


def within_limit(data: bytes, shown: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{shown} is over the limit of {MAX_FILE_BYTES // 10**6} MB. "
            "Check that it is the right file, or save just the part that is needed."
        )
    return data


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    from charset_normalizer import from_bytes

    # The library's own ranking is statistical, and takes a short text with "JÖ" in it for Chinese.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e3, preemptive_behaviour=False)
    in_order = sorted(matches, key=lambda match: _ENCODINGS.index(match.encoding))
    texts = [text for text in map(str, in_order) if "\0" not in text]
    text = max(texts, key=lambda text: len(text.encode("ascii", "ignore")), default=None)
    if text is None:
        raise InputError("This is not a text file. Save it as plain text, in UTF-8.")
    return re.sub("\r\n?", "\n", text.replace("\ufeff", "").removesuffix("\x1a"))
