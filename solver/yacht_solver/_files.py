"""Reading users' files, however their editor saved them."""

import codecs
import os
from pathlib import Path

from yacht_solver._errors import InputError, quoted

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 2_000_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: FilePath) -> bytes:
    shown = quoted(os.fspath(path))
    try:
        with Path(os.path.expanduser(path)).open("rb") as file:  # noqa: PTH111 (never raises)
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {shown}: {cause}. Check the file's name.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{shown} is over the limit of {MAX_FILE_BYTES // 10**6} MB. "
            "Check that it is the right file, or save just the part that is needed."
        )
    return data


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\ufeff", "").removesuffix("\x1a")
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("This is not a text file. Save it as plain text, in UTF-8.")


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return [encoding]
    if data.count(0) * 3 > len(data):
        return ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    return ["utf-8", "cp1252"]
