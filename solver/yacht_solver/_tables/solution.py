"""`Solution`: the tables of one rule set, wherever they live."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.engine import Engine
from yacht_solver._files import FilePath, file_path
from yacht_solver._model.rules import Rules, model_of
from yacht_solver._model.states import EMPTY_CARD
from yacht_solver._reporter import Reporter
from yacht_tables import Arrays, Store, Table, cache_folder

if TYPE_CHECKING:
    from yacht_solver._tables.targets import Targets

_STEPS_A_SECOND = 2e9  # Keeps times rolls, on one core of the benchmark machine.
_PARTS_KEPT = 8
_PART_BYTES_KEPT = 200_000_000


def open_store(folder: FilePath | None, reporter: Reporter) -> Store:
    folder = cache_folder() if folder is None else file_path(folder)
    return Store(folder, reporter.warn, reporter.announce)


class Solution:
    """With no store, everything is computed and stays in memory."""

    values: Table

    def __init__(
        self, rules: Rules, store: Store | None, threads: int | None, reporter: Reporter
    ) -> None:
        self.rules, self.model, self.store = rules, model_of(rules), store
        self.engine = Engine(self.model, threads, reporter)
        self._whole: Targets | None = None
        self._parts: tuple[Targets, ...] = ()  # Newest first. Replaced whole, so threads are safe.

    def load_values(self, verify: bool = False, force: bool = False) -> None:
        if not self._is_stored("values"):
            task, seconds = f"Solving {self.model.title}", seconds_for_values(self.rules)
            self.engine.reporter.expect(task, seconds, 8 * self.model.space.size)
        self.values = self._obtain("values", self._solve_values, verify, force)

    def to_come(self, states: Ints | slice = slice(None)) -> Floats:
        """The expected points still to come in these states."""
        return self.values.read("values", states)

    def whole_targets(self, verify: bool = False, force: bool = False) -> "Targets":
        from yacht_solver._tables.targets import Targets, expect_targets, solve_targets

        def build() -> Arrays:
            return solve_targets(self.engine, [EMPTY_CARD], whole=True)

        if not (self._whole or self._is_stored("targets")):
            expect_targets(self.engine, [EMPTY_CARD])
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
        return chances_ahead(self.model, [EMPTY_CARD]) <= min(3 * needed, MAX_CHANCES)

    def _obtain(self, kind: str, build: Callable[[], Arrays], verify: bool, force: bool) -> Table:
        if self.store is None:
            return Table(build())
        key, about = table_key(kind, self.rules), {"rules": self.rules.name}
        if verify or force:
            return self.store.ensure(key, build, about, force)
        return self.store.fetch(key, build, about)

    def _solve_values(self) -> Arrays:
        from yacht_solver._engine.backward import values_back
        from yacht_solver._engine.workers import long_wait

        model, ahead = self.model, self.model.space.ahead()
        if wait := long_wait(seconds_for_values(self.rules), self.engine.threads):
            self.engine.reporter.announce(
                f"{model.title} has {ahead.size:,} states. Solving it takes {wait}, "
                f"and its table {model.space.size * 8 / 1e6:,.0f} MB."
            )
        with self.engine.workers(f"Solving {model.title}", ahead.size) as workers:
            return {"values": values_back(self.engine, workers, ahead)}


def table_key(kind: str, rules: Rules) -> str:
    return f"{kind}-{rules.fingerprint}"


def seconds_for_values(rules: Rules) -> float:
    """About how long one core takes to solve the value table."""
    model = model_of(rules)
    return model.space.size * len(model.lattice.keeps) * model.rolls / _STEPS_A_SECOND
