"""All the saved games as one zip, to keep or to take to another device.

Format 1 has each record as `ID.txt`, dated as its file is. Format 2 adds `.ID.undo.json`, with
the steps of its journal, for a game that was corrected. Only those tell the game's earlier selves
from other games.
"""

import io
import re
import time
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec import Struct

from yacht_solver.errors import InputError, quoted
from yacht_solver.files import MAX_FILE_BYTES, decode, read_bytes
from yacht_solver.game.files import is_record
from yacht_solver.game.game import Game
from yacht_solver.game.records.notes import notes_in, with_notes
from yacht_solver.game.records.reader import needs_rule_file
from yacht_solver.language import said
from yacht_solver.scorekeeping.journal import Journal
from yacht_solver.scorekeeping.store import read_saved, saved_files, version_of

FORMAT = 2
MAX_BYTES = 500_000_000  # Packed or not. That is over 100,000 games.

_LABEL = b"yacht games "
_STEPS = ".{}.undo.json"
_LONGEST_ID = 200  # Bytes.
_FIRST_DAY = (1980, 1, 1, 0, 0, 0)  # Of those that a zip can hold.
# What Finder and Explorer leave in a folder, for one that was unpacked and zipped again.
_CLUTTER = re.compile(r"\..*|desktop\.ini|thumbs\.db", re.IGNORECASE)
_DOCUMENT = re.compile(rb"\[Content_Types]\.xml|xl/work|mimetypeapplication|content\.xml|Index/Doc")


class GameFile(Struct, frozen=True):
    """A record on its way into the games folder. With no `id`, it gets a new one."""

    record: bytes
    id: str | None = None
    changed: float | None = None  # When, as a file's time.
    steps: bytes = b""  # For Undo.

    @staticmethod
    def of(game: Game, source: bytes = b"", file_name: str = "") -> "GameFile":
        """Wrap a game, with the comments and the id of the file that it was read from."""
        record = game.to_record()
        if not _is_a_record(source):
            return GameFile(record.encode())
        if notes_in(text := decode(source)):
            record = with_notes(record, text, record)
        found = re.search(r"\d{4}-\d\d-\d\d-\d{6}(_\d{1,9})?(~[0-9a-f]{6})?", file_name)
        return GameFile(record.encode(), found[0] if found else None)


def pack() -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.comment = b"%s%d" % (_LABEL, FORMAT)
        for path, status in reversed(saved_files().items()):
            if not (record := _standalone_record(path)):
                continue
            game_id = path.stem.encode(errors="replace").decode()
            when = max(time.localtime(status.st_mtime)[:6], _FIRST_DAY)
            steps = Journal(path.resolve(), version_of(record)).steps
            for name, content in ((f"{game_id}.txt", record), (_STEPS.format(game_id), steps)):
                if content:
                    member = zipfile.ZipInfo(name, when)
                    archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def is_backup(data: bytes) -> bool:
    """Say whether a file is meant as a backup, whole or not. A workbook is a zip too."""
    return bool(re.search(b"PK(\1\2|\3\4|\5\6)", data)) and not _DOCUMENT.search(data)


def unpack(data: bytes) -> list[GameFile]:
    """Return all of a zip's games, or raise an error."""
    members = _members(data)
    steps = {name: content for name, _, content in members if name.endswith(".undo.json")}
    games = []
    for name, changed, content in members:
        if _CLUTTER.fullmatch(name):
            continue
        if not name.lower().endswith(".txt"):
            raise _not_a_record(name, said("is not a record"))
        if not _is_a_record(content):
            raise _not_a_record(name, said("can't be read as a record"))
        stem = name[: -len(".txt")]
        games.append(GameFile(content, _id_of(stem), changed, steps.get(_STEPS.format(stem), b"")))
    if not games:
        raise InputError("This zip holds no games. Choose the one that History gave you.")
    return games


def _id_of(stem: str) -> str:
    """Make an id that any disk takes as a name."""
    harmless = re.sub(r'[<>:"|?*\x00-\x1f]', "_", stem)
    return harmless.encode()[:_LONGEST_ID].decode(errors="ignore")


def _is_a_record(content: bytes) -> bool:
    with suppress(InputError):
        return is_record(decode(content))
    return False


def _not_a_record(name: str, fault: str) -> InputError:
    return InputError(
        "{name} {fault}, so no game was added. "
        "Zip only the records, and give a score sheet by itself.",
        name=quoted(name)[1:-1],
        fault=fault,
    )


def _standalone_record(path: Path) -> bytes | None:
    """Give a record that needs no other file, or None for a file that holds no game."""
    with suppress(InputError):
        text = decode(record := read_bytes(path))
        if not is_record(text):
            return read_saved(path).to_record().encode()
        with suppress(InputError):  # As it is, it may yet be mended.
            if needs_rule_file(text):
                bare = read_saved(path).to_record()
                return with_notes(bare, text, bare).encode()
        return record
    return None


def _members(data: bytes) -> list[tuple[str, float, bytes]]:
    """List each file's name, time and content."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive, data)
            # Reading checks each name and content, so a damaged name can't pass for a folder's.
            contents = [(member, archive.read(member)) for member in archive.infolist()]
            return [
                (
                    PurePosixPath(member.filename.replace("\\", "/")).name,
                    time.mktime((*member.date_time, 0, 0, -1)),
                    content,
                )
                for member, content in contents
                if not member.filename.endswith(("/", "\\"))
            ]
    except InputError:
        raise
    except Exception:  # Each way of packing has errors of its own.
        raise InputError(
            "This zip is damaged, or has a password, so no game was added. "
            "Copy it again, or download the games again."
        ) from None


def _check(archive: zipfile.ZipFile, data: bytes) -> None:
    # One wrong length hides the rest of the list of files, and `zipfile` doesn't count them.
    end = data.rindex(b"PK\5\6")
    stated = int.from_bytes(data[end + 10 : end + 12], "little")
    if stated not in (len(archive.infolist()) % 2**16, 2**16 - 1):
        raise zipfile.BadZipFile
    label = re.fullmatch(_LABEL + rb"(\d{1,9})", archive.comment)
    if label and int(label[1]) > FORMAT:
        raise InputError("This zip of games is of a later version. Upgrade yacht-solver.")
    sizes = [member.file_size for member in archive.infolist()]
    if sum(sizes) > MAX_BYTES or max(sizes, default=0) > 10 * MAX_FILE_BYTES:
        raise InputError(
            "This zip unpacks to over {megabytes} MB, or holds a file that is too big for a game. "
            "Check that it is the right one.",
            megabytes=MAX_BYTES // 10**6,
        )
