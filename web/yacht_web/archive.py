"""All the saved games as one zip of records, to keep or to take to another device."""

import io
import re
import zipfile
import zlib

from yacht_solver import Game, InputError, SavedGame
from yacht_solver.phrases import shown

_MAX_UNPACKED = 20_000_000
_AN_ID = re.compile(r"\d{4}-\d\d-\d\d-\d{6}(_\d{1,9})?\.txt")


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
            members = archive.infolist()
            if not all(member.filename.endswith(".txt") for member in members):
                return []
            if sum(member.file_size for member in members) > _MAX_UNPACKED:
                raise InputError(f"Those games are over {_MAX_UNPACKED // 10**6} MB. Send fewer.")
            return [_game_of(member.filename, archive.read(member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"This zip can't be read ({error}). Download the games again.") from None


def _game_of(name: str, record: bytes) -> tuple[str | None, Game]:
    try:
        return name if _AN_ID.fullmatch(name) else None, Game.from_bytes(record)
    except InputError as error:
        raise InputError(
            f"{shown(name[:80])} can't be read, so no game was added. {error}"
        ) from None
