"""`GameIndex`: one fact about each saved game, kept in the cache folder until its file changes."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import DecodeError, Struct, msgpack

from yacht_solver.errors import InputError
from yacht_solver.language import said, to_say
from yacht_solver.reporter import Job, Reporter
from yacht_solver.scorekeeping.store import games_folder, record_names, records_by_name
from yacht_tables import cache_folder, read_sealed, write_sealed

Fact = TypeVar("Fact")

_TASK, _SECONDS_A_GAME = to_say("Reading saved games"), 0.02
_RECENT = 1000  # So many of the last games are always looked at.


class _Row(Struct, Generic[Fact], array_like=True, gc=False):
    changed: int
    name: bytes
    size: int
    fact: Fact


class _Stored(Struct, Generic[Fact], array_like=True):
    folder: bytes
    rows: list[_Row[Fact]]  # The last changed is first.


class GameIndex(Generic[Fact]):
    """`name` must change whenever the way that the facts are worked out does."""

    def __init__(
        self, name: str, kind: type[Fact], is_settled: Callable[[Fact], bool] | None = None
    ) -> None:
        """Where a close guess will do, an old file whose fact `is_settled` is not looked at."""
        self._path, self._folder = cache_folder() / f"{name}.msgpack", games_folder()
        stored = _Stored[Fact](b"", [])
        with suppress(DecodeError):
            form = _Stored[kind]  # type: ignore[valid-type]
            stored = msgpack.decode(read_sealed(self._path) or b"", type=form)
        rows = stored.rows if stored.folder == os.fsencode(self._folder) else []
        names = set(record_names(self._folder))
        old = [row.name for row in rows[_RECENT:] if is_settled(row.fact)] if is_settled else []
        trusted = names.intersection(old)
        self._files = records_by_name(names=names - trusted)
        self._rows = [
            row
            for row in rows
            if row.name in trusted
            or (
                (status := self._files.get(row.name))
                and (status.st_mtime_ns, status.st_size) == (row.changed, row.size)
            )
        ]
        self._count = len(trusted) + len(self._files)

    @property
    def newest_first(self) -> list[Fact]:
        """List the facts that are known, the last changed first."""
        return [row.fact for row in self._rows]

    @property
    def facts(self) -> dict[Path, Fact]:
        """Give them in that order, by path."""
        return {self._folder / os.fsdecode(row.name): row.fact for row in self._rows}

    @property
    def unknown(self) -> list[Path]:
        if len(self._rows) == self._count:
            return []
        names = self._files.keys() - {row.name for row in self._rows}
        in_order = sorted(names, key=lambda name: (self._files[name].st_mtime_ns, name))
        return [self._folder / os.fsdecode(name) for name in reversed(in_order)]

    def work_out(
        self, fact_of: Callable[[Path], Fact], paths: list[Path], reporter: Reporter
    ) -> list[InputError]:
        """Work out facts, and return the errors. What was found is kept, even if cut short."""
        seconds, found, faults = len(paths) * _SECONDS_A_GAME, {}, []
        reporter.plan(Job(said(_TASK), "games", self._path, seconds))
        try:
            for number, path in enumerate(paths, 1):
                try:
                    found[path] = fact_of(path)
                except InputError as error:
                    faults.append(error)
                if seconds > 1:
                    reporter.progress(said(_TASK), number / len(paths))
        finally:
            self.note(found)
        return faults

    def note(
        self, facts: Mapping[Path, Fact], written: Mapping[Path, os.stat_result] | None = None
    ) -> None:
        """Keep some facts. They are of the files as this found them, or as they were `written`."""
        if not facts:
            return
        self._files |= {os.fsencode(path.name): each for path, each in (written or {}).items()}
        new = {os.fsencode(path.name): fact for path, fact in facts.items()}
        self._rows = [row for row in self._rows if row.name not in new]
        self._rows += [
            _Row(self._files[name].st_mtime_ns, name, self._files[name].st_size, fact)
            for name, fact in new.items()
        ]
        self._rows.sort(key=attrgetter("changed", "name"), reverse=True)
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_sealed(self._path, msgpack.encode(_Stored(os.fsencode(self._folder), self._rows)))
