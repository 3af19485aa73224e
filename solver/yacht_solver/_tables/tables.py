"""The tables of one rule set, wherever they live."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.states import state_of
from yacht_solver._files import FilePath
from yacht_solver._reporter import Reporter
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.rules import Rules
from yacht_solver._rules.scorecard import Scorecard
from yacht_tables import Arrays, Store, Table, cache_folder

if TYPE_CHECKING:
    from yacht_solver._tables.targets import Targets


def open_store(folder: FilePath | None, reporter: Reporter) -> Store:
    folder = cache_folder() if folder is None else Path(folder)
    return Store(folder, reporter.warn, reporter.announce)


class Tables:
    """With no store, everything is computed and stays in memory."""

    values: Table

    def __init__(
        self, rules: Rules, store: Store | None, threads: int | None, reporter: Reporter
    ) -> None:
        self.rules = rules
        self.layout = Layout(rules)
        self.store, self.threads, self.reporter = store, threads, reporter
        self._whole: Targets | None = None
        self._part: Targets | None = None

    def load_values(self, verify: bool = False, force: bool = False) -> None:
        self.values = self._obtain("values", self._solve_values, verify, force)

    def to_come(self, states: Ints | slice = slice(None)) -> Floats:
        """The expected points still to come in these states."""
        return self.values.read("values", states)

    def value(self, card: Scorecard) -> float:
        state = state_of(card)
        return (card.total or 0) + float(self.to_come(slice(state, state + 1))[0])

    def whole_targets(self, verify: bool = False, force: bool = False) -> "Targets":
        from yacht_solver._tables.targets import Targets

        if self._whole is None or verify or force:
            empty = [Scorecard(self.rules)]
            table = self._obtain("targets", lambda: self._solve_targets(empty, True), verify, force)
            self._whole = Targets(table, whole=True)
        return self._whole

    def targets_for(self, cards: list[Scorecard]) -> "Targets":
        """The whole table if it is stored or mostly needed; else only what lies ahead."""
        from yacht_solver._tables.reach import MAX_CHANCES, chances_ahead
        from yacht_solver._tables.targets import Targets

        if self._whole or (self.store and self.store.has(self._key("targets"))):
            return self.whole_targets()
        if (part := self._part) and part.covers([state_of(card) for card in cards]):
            return part
        ahead = sum(chances_ahead(self.layout, card) for card in set(cards))
        if chances_ahead(self.layout, Scorecard(self.rules)) <= min(3 * ahead, MAX_CHANCES):
            return self.whole_targets()
        part = self._part = Targets(Table(self._solve_targets(cards, False)), whole=False)
        return part

    def _key(self, kind: str) -> str:
        return f"{kind}-{self.rules.fingerprint}"

    def _obtain(self, kind: str, build: Callable[[], Arrays], verify: bool, force: bool) -> Table:
        if self.store is None:
            return Table(build())
        about = {"rules": self.rules.name}
        if verify or force:
            return self.store.ensure(self._key(kind), build, about, force)
        return self.store.fetch(self._key(kind), build, about)

    def _solve_values(self) -> Arrays:
        from yacht_solver._tables.values import solve_values

        return {"values": solve_values(self.layout, self.threads, self.reporter)}

    def _solve_targets(self, cards: list[Scorecard], whole: bool) -> Arrays:
        from yacht_solver._tables.targets import solve_targets

        return solve_targets(self.layout, cards, whole, self.threads, self.reporter)
