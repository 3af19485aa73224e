"""A folder of tables, each built when it is missing or damaged."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Thread

import numpy as np

from yacht_tables.atomic import PARTIAL
from yacht_tables.locks import locked
from yacht_tables.table_file import (
    FORMAT,
    Arrays,
    DamagedTableError,
    TableFile,
    remove_table,
    write_table,
)

Tell = Callable[[str], None]


def cache_folder() -> Path:
    if chosen := os.environ.get("YACHT_CACHE_DIR"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (never raises)
    if sys.platform == "linux":  # Importing platformdirs would add a tenth to every query.
        base = os.environ.get("XDG_CACHE_HOME", "")
        home = os.path.expanduser("~/.cache")  # noqa: PTH111
        return Path(base if base.startswith("/") else home, "yacht-solver")
    import platformdirs

    return platformdirs.user_cache_path("yacht-solver", appauthor=False)


def is_in_use(error: OSError) -> bool:
    """Say whether Windows refused a file because another program has it open."""
    return getattr(error, "winerror", None) == 32


class Table:
    """Arrays that are safe to read. If a read finds damage, the table is rebuilt first."""

    def __init__(
        self,
        source: Arrays | TableFile,
        path: Path | None = None,
        rebuild: "Callable[[], Table] | None" = None,
    ) -> None:
        self._source: Arrays | TableFile | None = source
        if not isinstance(source, TableFile):
            for array in source.values():
                array.flags.writeable = False  # Like a file's, so kernels compile for one type.
        self.path = path
        self._rebuild = rebuild

    def read(self, name: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        try:
            return _read(self._source, name, rows)
        except DamagedTableError:
            if self._rebuild is None:
                raise
        self._source = None  # Windows frees a file's space only once it is no longer mapped.
        fresh = self._rebuild()
        self._source, self.path = fresh._source, fresh.path
        return fresh.read(name, rows)

    @contextmanager
    def checked_meanwhile(self) -> Iterator[None]:
        """Check a table that is about to be read whole. Any damage is left for that read."""
        source = self._source

        def check() -> None:
            with suppress(DamagedTableError):
                if isinstance(source, TableFile) and source.unchecked:
                    source.check_all()

        with ExitStack() as at_the_end:
            with suppress(RuntimeError):  # A browser has no threads.
                (thread := Thread(target=check)).start()
                at_the_end.callback(thread.join)
            yield


def _read(source: Arrays | TableFile | None, name: str, rows: np.ndarray | slice) -> np.ndarray:
    if source is None:
        raise DamagedTableError("it is being rebuilt")
    if not isinstance(source, TableFile):
        return source[name][rows]
    if source.unchecked:
        source.check(name, rows)
    return source.arrays[name][rows]


class Store:
    """`warn` is told about damage and unusable folders; `announce` about waits."""

    def __init__(self, folder: Path, warn: Tell, announce: Tell) -> None:
        self.folder = folder.absolute()
        self._warn, self._announce = warn, announce

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.v{FORMAT}.safetensors"

    def has(self, key: str) -> bool:
        return os.path.exists(self.path(key))  # noqa: PTH110 (never raises)

    def paths(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self.folder.glob("*-*.v*.safetensors"))
        return []

    def fetch(self, key: str, build: Callable[[], Arrays], about: Mapping[str, str]) -> Table:
        """Open a stored table, to be checked as it is read. It is built first if need be."""
        try:
            file = self.open(self.path(key))
        except (OSError, DamagedTableError):
            return self.ensure(key, build, about)
        return Table(file, self.path(key), lambda: self.ensure(key, build, about))

    def ensure(
        self,
        key: str,
        build: Callable[[], Arrays],
        about: Mapping[str, str],
        force: bool = False,
        must_store: bool = False,
    ) -> Table:
        """Open a stored table and check it in full. If need be, one process builds it first.

        If it can't be stored, it stays in memory, unless it `must_store`.
        """
        path = self.path(key)
        with ExitStack() as stack:
            unusable = None
            try:
                stack.enter_context(self._locked(path))
            except OSError as error:
                unusable = error
            if not force and (file := self._sound(key)):
                return Table(file, path)
            arrays = build()
            try:
                if unusable:
                    raise unusable
                self._sweep(path)
                write_table(path, arrays, {"key": key, **about})
            except OSError as error:
                if must_store:
                    raise
                remedy = "Set YACHT_CACHE_DIR to a folder that you can write to"
                if is_in_use(error):
                    remedy = f"Close the program that has {path.name} open"
                self._warn(
                    f"Can't store tables in {self.folder} ({error.strerror or error}), so this one "
                    f"was solved in memory. {remedy}."
                )
                return Table(arrays)
        return Table(arrays, path)

    @staticmethod
    def open(path: Path) -> TableFile:
        file = TableFile(path)
        if not path.name.startswith(f"{file.metadata['key']}."):
            raise DamagedTableError("it holds another table")
        return file

    def remove(self, path: Path) -> None:
        with self._locked(path):
            self._sweep(path)
            remove_table(path)

    def _sound(self, key: str) -> TableFile | None:
        if not self.has(key):
            return None
        try:
            file = self.open(self.path(key))
            file.check_all()
        except (OSError, DamagedTableError) as error:
            self._warn(f"The table {self.path(key)} is damaged ({error}). Rebuilding it.")
            return None
        return file

    def _sweep(self, path: Path) -> None:
        """Under the lock, any partial file is left from a process that was killed."""
        for partial in self.folder.glob(f"{path.name}.*{PARTIAL}"):
            partial.unlink()

    def _locked(self, path: Path) -> AbstractContextManager[None]:
        waiting = "Waiting for another process, which is making the same table."
        return locked(path, lambda: self._announce(waiting))
