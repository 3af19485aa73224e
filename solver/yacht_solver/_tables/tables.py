"""The tables of one rule set, wherever they live."""

from collections.abc import Callable
from pathlib import Path

from yacht_solver._arrays.layout import Layout
from yacht_solver._files import FilePath
from yacht_solver._reporter import Reporter
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.rules import Rules
from yacht_tables import Arrays, Store, Table, cache_folder


def open_store(folder: FilePath | None, reporter: Reporter) -> Store:
    return Store(
        cache_folder() if folder is None else Path(folder), reporter.warn, reporter.announce
    )


class Tables:
    """With no store, everything is computed and stays in memory."""

    values: Table

    def __init__(
        self, rules: Rules, store: Store | None, threads: int | None, reporter: Reporter
    ) -> None:
        self.rules = rules
        self.layout = Layout(rules)
        self.store, self.threads, self.reporter = store, threads, reporter

    def load_values(self, verify: bool = False, force: bool = False) -> None:
        self.values = self.obtain("values", self._solve_values, verify, force)

    def obtain(self, kind: str, build: Callable[[], Arrays], verify: bool, force: bool) -> Table:
        if self.store is None:
            return Table(build())
        about = {"rules": self.rules.name}
        if verify or force:
            return self.store.ensure(self.key(kind), build, about, force)
        return self.store.fetch(self.key(kind), build, about)

    def key(self, kind: str) -> str:
        return f"{kind}-{self.rules.fingerprint}"

    def to_come(self, states: Ints | slice = slice(None)) -> Floats:
        """The expected points still to come in these states."""
        return self.values.read("values", states)

    def _solve_values(self) -> Arrays:
        from yacht_solver._tables.values import solve_values

        return {"values": solve_values(self.layout, self.threads, self.reporter)}
