"""`Solution`: the tables of one rule set, wherever they live."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from yacht_solver._engine.engine import Engine
from yacht_solver._engine.values import Values
from yacht_solver._files import FilePath, file_path
from yacht_solver._model.rules import Rules, model_of
from yacht_solver._reporter import Reporter
from yacht_solver._rules.parts import MAX_STATES
from yacht_solver._tables.values import expect_values, places_for, solve_values
from yacht_tables import Arrays, Store, Table, cache_folder

if TYPE_CHECKING:
    from yacht_solver._tables.targets import Targets

_PARTS_KEPT = 8
_PART_BYTES_KEPT = 200_000_000


def open_store(folder: FilePath | None, reporter: Reporter) -> Store:
    folder = cache_folder() if folder is None else file_path(folder)
    return Store(folder, reporter.warn, reporter.announce)


class Solution:
    """With no store, everything is computed and stays in memory."""

    def __init__(
        self, rules: Rules, store: Store | None, threads: int | None, reporter: Reporter
    ) -> None:
        self.rules, self.model, self.store = rules, model_of(rules), store
        self.engine = Engine(self.model, threads, reporter)
        self._values: Values | None = None
        self._values_part: Values | None = None
        self._whole: Targets | None = None
        self._parts: tuple[Targets, ...] = ()  # Newest first. Replaced whole, so threads are safe.

    @property
    def is_huge(self) -> bool:
        """Whether its values are solved only as far as they are asked for."""
        return self.model.space.size > MAX_STATES and self.model.space.ahead().size > MAX_STATES

    @property
    def path(self) -> Path | None:
        return self._values.table.path if self._values else None

    def whole_values(self, verify: bool = False, force: bool = False) -> Values:
        if self._values is None or verify or force:
            if force or not self._is_stored("values"):
                size = expect_values(self.engine, self.model.space.ahead())
                if self.store and self.is_huge:
                    from yacht_solver._tables.disk import check_room

                    check_room(self.store.folder, size, f"The table of {self.model.title}")
            build = partial(solve_values, self.engine)
            self.adopt(self._obtain("values", build, verify, force))
        assert self._values
        return self._values

    def adopt(self, table: Table) -> None:
        self._values = Values(table, places_for(self.model))

    def values_for(self, state: int) -> Values:
        """The whole table if it is at hand or mostly needed; else only what lies ahead."""
        if self._values or self._is_stored("values"):
            return self.whole_values()
        if (part := self._values_part) and part.places.holds(state):
            return part
        ahead = self.model.space.ahead(state)
        if 10 * ahead.size > self.model.space.ahead().size:
            return self.whole_values()
        expect_values(self.engine, ahead)
        self._values_part = part = Values(Table(solve_values(self.engine, ahead)), ahead.places())
        return part

    def whole_targets(self, verify: bool = False, force: bool = False) -> "Targets":
        from yacht_solver._tables.targets import Targets, expect_targets, solve_targets

        def build() -> Arrays:
            return solve_targets(self.engine, [self.model.space.start], whole=True)

        if not (self._whole or self._is_stored("targets")):
            expect_targets(self.engine, [self.model.space.start])
        if verify or force:
            self._whole = None  # Windows can't replace a file while it is mapped.
        whole = self._whole or Targets(self._obtain("targets", build, verify, force), whole=True)
        self._whole = whole
        return whole

    def targets_for(self, states: list[int]) -> "Targets":
        """The whole table if it is stored or mostly needed; else only what lies ahead."""
        from yacht_solver._tables.targets import Targets, expect_targets, solve_targets

        if part := self._part_covering(states):
            return part
        if self._is_stored("targets") or self._needs_most_targets(states):
            return self.whole_targets()
        expect_targets(self.engine, states)
        part = Targets(Table(solve_targets(self.engine, states, whole=False)), whole=False)
        older = [each for each in self._parts if each.size < _PART_BYTES_KEPT // _PARTS_KEPT]
        self._parts = (part, *older[: _PARTS_KEPT - 1])
        return part

    def _part_covering(self, states: list[int]) -> "Targets | None":
        return self._whole or next((part for part in self._parts if part.covers(states)), None)

    def _is_stored(self, kind: str) -> bool:
        return self.store is not None and self.store.has(table_key(kind, self.rules))

    def _needs_most_targets(self, states: list[int]) -> bool:
        from yacht_solver._tables.reach import MAX_CHANCES, chances_ahead

        needed = chances_ahead(self.model, states)
        return chances_ahead(self.model, [self.model.space.start]) <= min(3 * needed, MAX_CHANCES)

    def _obtain(self, kind: str, build: Callable[[], Arrays], verify: bool, force: bool) -> Table:
        if self.store is None:
            return Table(build())
        key, about = table_key(kind, self.rules), {"rules": self.rules.name}
        if verify or force:
            return self.store.ensure(key, build, about, force)
        return self.store.fetch(key, build, about)


def table_key(kind: str, rules: Rules) -> str:
    return f"{kind}-{rules.fingerprint}"
