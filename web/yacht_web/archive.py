"""All the saved games as one zip of records, to keep or to take to another device."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from yacht_solver import Game, InputError, SavedGame
from yacht_solver.phrases import shown

_MAX_UNPACKED = 20_000_000
_AN_ID = re.compile(r"\d{4}-\d\d-\d\d-\d{6}(_\d{1,9})?\.txt")
# What Finder and Explorer leave in a folder, for one that was unpacked and zipped again.
_CLUTTER = re.compile(r"\..*|desktop\.ini|Thumbs\.db")


def packed_games() -> bytes:
    with zipfile.ZipFile(
        out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as archive:
        for path in reversed(SavedGame.files()):
            archive.write(path, path.name)
    return out.getvalue()


def games_in(file: bytes) -> list[tuple[str | None, Game]]:
    """Each with its name if that is an id, which holds its date. Nothing, for other files."""
    if not zipfile.is_zipfile(io.BytesIO(file)):
        return []
    try:
        with zipfile.ZipFile(io.BytesIO(file)) as archive:
            files = (member for member in archive.infolist() if not member.is_dir())
            members = [member for member in files if not _CLUTTER.fullmatch(_name_of(member))]
            if not any(member.filename.endswith(".txt") for member in members):
                return []  # A workbook is a zip too.
            if sum(member.file_size for member in members) > _MAX_UNPACKED:
                raise InputError(f"Those games are over {_MAX_UNPACKED // 10**6} MB. Send fewer.")
            return [_game_of(_name_of(member), archive.read(member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"This zip can't be read ({error}). Download the games again.") from None


def _name_of(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename).name


def _game_of(name: str, record: bytes) -> tuple[str | None, Game]:
    if not name.endswith(".txt"):
        raise InputError(
            f"{shown(name[:80])} is not a record, so no game was added. "
            "Zip only the .txt files, and upload a score sheet by itself."
        )
    try:
        return name if _AN_ID.fullmatch(name) else None, Game.from_bytes(record)
    except InputError as error:
        raise InputError(
            f"{shown(name[:80])} can't be read, so no game was added. {error}"
        ) from None
