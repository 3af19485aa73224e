"""Looking after the tables in the cache folder."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from yacht_solver.chances.stored_duel import strips_folder
from yacht_solver.errors import InputError
from yacht_solver.files import FilePath
from yacht_solver.reporter import Reporter
from yacht_solver.values.solution import open_store
from yacht_tables import DamagedTableError, Store, cache_folder, is_in_use


class StoredTable(Struct, frozen=True):
    """A table on disk. `kind` is "values", "bonus", "targets" or "duel"; `rules` built it.

    A guide, a tuned robot and a learned value are kinds like "guide40", "casual25" and "learned1".
    A duel table is many files, which count as one. It isn't `whole` until the last is solved.

    >>> solver = Solver.load("yahtzee")
    >>> [table] = [table for table in StoredTable.all() if table.path == solver.path]
    >>> table.kind, table.fingerprint == solver.rules.fingerprint, table.fault()
    ('values', True, None)
    """

    path: Path
    kind: str
    fingerprint: str
    rules: str | None
    size: int
    whole: bool = True

    @staticmethod
    def folder() -> Path:
        """Give $YACHT_CACHE_DIR, or else the platform's cache folder."""
        return cache_folder()

    @classmethod
    def all(cls, cache_dir: FilePath | None = None) -> list["StoredTable"]:
        store, tables = open_store(cache_dir, Reporter()), []
        begun = {each.with_suffix(".safetensors") for each in store.folder.glob("duel-*.strips")}
        for path in sorted({*store.paths(), *begun}):
            kind, _, fingerprint = path.name.partition(".")[0].partition("-")
            if not re.fullmatch(r"values|bonus|targets|duel|(guide|casual|learned)\d+", kind):
                continue
            rules, size, files = None, 0, _files(path)
            with suppress(OSError, DamagedTableError, IndexError):
                size = sum(file.stat().st_size for file in files)
                rules = Store.open(files[0]).metadata["rules"]
            tables.append(cls(path, kind, fingerprint, rules, size, os.path.lexists(path)))
        return tables

    def fault(self) -> str | None:
        """Read the whole table, and say what is wrong with it, if anything."""
        files = _files(self.path)
        try:
            for file in files or [self.path]:
                Store.open(file).check_all()
            if self.kind == "duel" and self.whole:
                missing = int(Store.open(self.path).arrays["strips"][0]) + 1 - len(files)
                return f"{missing} of its strips are missing" if missing > 0 else None
        except (OSError, DamagedTableError) as error:
            return str(error)
        return None

    def remove(self) -> None:
        store, strips = open_store(self.path.parent, Reporter()), strips_folder(self.path)
        try:
            store.remove(self.path)
            if strips.exists():
                shutil.rmtree(strips)
        except OSError as error:
            if not is_in_use(error):
                raise
            raise InputError(
                f"{error.filename} is open in another program. Close that, and try again."
            ) from None


def _files(path: Path) -> list[Path]:
    strips = open_store(strips_folder(path), Reporter()).paths()
    return [path, *strips] if os.path.lexists(path) else strips
