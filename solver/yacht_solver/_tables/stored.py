"""Looking after the tables in the cache folder."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from yacht_solver._files import FilePath
from yacht_solver._reporter import Reporter
from yacht_solver._tables.solution import open_store
from yacht_tables import DamagedTableError, Store


class StoredTable(Struct, frozen=True):
    """A table on disk. `kind` is "values" or "targets"; `rules` names the rules that built it.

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

    @staticmethod
    def folder() -> Path:
        """$YACHT_CACHE_DIR, or else the platform's cache folder."""
        return open_store(None, Reporter()).folder

    @classmethod
    def all(cls, cache_dir: FilePath | None = None) -> list["StoredTable"]:
        tables = []
        for path in open_store(cache_dir, Reporter()).paths():
            kind, _, fingerprint = path.name.partition(".")[0].partition("-")
            if kind not in ("values", "targets"):
                continue
            rules, size = None, 0
            with suppress(OSError, DamagedTableError):
                size = path.stat().st_size
                rules = Store.open(path).metadata["rules"]
            tables.append(cls(path, kind, fingerprint, rules, size))
        return tables

    def fault(self) -> str | None:
        """Read the whole table, and say what is wrong with it, if anything."""
        try:
            Store.open(self.path).check_all()
        except (OSError, DamagedTableError) as error:
            return str(error)
        return None

    def remove(self) -> None:
        open_store(self.path.parent, Reporter()).remove(self.path)
