"""`Solution`: the tables of one rule set, wherever they live.

A table's file is `KIND-FINGERPRINT.v1.safetensors`, and its metadata has `format`, `key` and the
name of the `rules` that built it. `rules/states.py` numbers the states, and `rules/layers.py`
says where each lies.

    values    values   float64, states    points to come; NaN where the order rules a state out
    bonus     values   float32, states    the chance that the bonus is yet to be won; 0 if settled
    targets   windows  int32, states × 3  start, first and length, as `engine/curves.py` draws
              chances  uint16             out of 65,535
    duel      layer-N  int32, states × 3  each state with N boxes open, and its least and most score
              strips   int64, 1           how many there are, in `duel-FINGERPRINT.v1.strips/`
    guideN    json     uint8              `Found`, in `analysis/guide/lists.py`
    casualN   json     uint8              the carelessness that loses N, and the most it can lose

A strip has `windows` and `chances`, for the mover's share by how far behind they are.
`chances/schedule.py` says how they are cut. `learned/learning.py` has the arrays of a learned
value.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np

from yacht_solver.engine import cost
from yacht_solver.engine.engine import Engine
from yacht_solver.errors import RefusedError
from yacht_solver.files import FilePath, file_path
from yacht_solver.reporter import Job, Reporter
from yacht_solver.rules import abilities
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Floats, Ints
from yacht_solver.values.table import Values, places_from, solve_values
from yacht_tables import Arrays, Store, Table, cache_folder

if TYPE_CHECKING:
    from yacht_solver.values.learned.learning import Learning

Finding = TypeVar("Finding")

# Seconds of one core. Nobody asks for the chance of the bonus by name, so it is not worth more.
_MOST_FOR_A_BONUS_TABLE, _MOST_FOR_A_BONUS_PART, _MOST_WITHOUT_NUMBA = 1.0, 0.2, 2.0
PARTS_KEPT = 8
PART_BYTES_KEPT = 25_000_000  # A larger part is kept only until the next.


def open_store(folder: FilePath | None, reporter: Reporter) -> Store:
    folder = cache_folder() if folder is None else file_path(folder)
    return Store(folder, reporter.warn, reporter.announce)


class Solution:
    """With no store, everything is computed and stays in memory."""

    def __init__(
        self, rules: Rules, store: Store | None, threads: int | None, reporter: Reporter
    ) -> None:
        self.rules, self.model, self.store = rules, rules.model, store
        self.engine = Engine(self.model, threads, reporter)
        for warning in rules.warnings:
            reporter.warn(warning)
        self._values: Values | None = None
        # Parts are the tables of what lies ahead of some cards. The newest is first, and these are
        # replaced whole, so threads are safe.
        self._value_parts: tuple[Values, ...] = ()
        self._bonus_parts: tuple[Values, ...] = ()
        self._spent_on_parts = 0.0
        self._findings: dict[str, Any] = {}

    @property
    def has_full_values(self) -> bool:
        return self._values is not None or self.is_stored("values")

    @property
    def path(self) -> Path | None:
        if not self.goes_by_table:
            return self.learning.value().about.path
        return self.full_values().table.path if self._values or not self.model.is_huge else None

    @property
    def optimal(self) -> float:
        """This is the expected score of an empty card."""
        return float(self.full_values().at(np.array([self.model.space.start]))[0])

    @cached_property
    def learning(self) -> "Learning":
        from yacht_solver.values.learned.learning import Learning

        return Learning(self.engine, self.store, self.rules.name)

    @cached_property
    def goes_by_table(self) -> bool:
        """Say whether the table is used. A learned value may stand in for one too big for here."""
        if not abilities.can(self.model, "table"):
            return False
        fits = 8 * self.model.space.size <= self.engine.reporter.largest_table
        return fits or not self.learning.is_at_hand

    def full_values(self, verify: bool = False, force: bool = False) -> Values:
        if self._values is None or verify or force:
            start = self.model.space.start
            if force or not self.is_stored("values"):
                self.engine.expect(job := cost.values_job(self.model, start))
                if self.store and self.model.is_huge:
                    cost.check_room(self.store.folder, job.size, f"The table of {self.model.title}")
            self.adopt(
                self.obtain("values", partial(solve_values, self.engine, start), verify, force)
            )
        assert self._values
        return self._values

    def adopt(self, table: Table) -> None:
        self._values = Values(table, places_from(self.model, self.model.space.start))

    def values_for(self, state: int) -> Values:
        """Solve only what lies ahead, while that is small and the whole table is not at hand."""
        if self.has_full_values:
            return self.full_values()
        if part := next((each for each in self._value_parts if each.places.holds(state)), None):
            return part
        job, full = (cost.values_job(self.model, n) for n in (state, self.model.space.start))
        spent = self._spent_on_parts + cost.wait_for(job)
        # The whole table is solved only once, so parts may take no more than a share of its time.
        if 10 * job.size > full.size or (
            3 * spent > cost.wait_for(full) and not self.model.is_huge
        ):
            return self.full_values()
        self.engine.expect(job)
        part = Values(Table(solve_values(self.engine, state)), places_from(self.model, state))
        older = [each for each in self._value_parts if each.all().nbytes < PART_BYTES_KEPT]
        self._value_parts, self._spent_on_parts = (part, *older[: PARTS_KEPT - 1]), spent
        return part

    def bonus_after(self, state: int, children: Ints) -> Floats | None:
        """Return [child]: the chance of still winning the upper bonus, unless that takes long."""
        from yacht_solver.values.bonus import unsettled

        if not len(unsettled(self.model, children)):
            return np.zeros(len(children))
        with suppress(RefusedError):
            if chances := self._bonus_for(state):
                return chances.at(children)
        return None

    def _bonus_for(self, state: int) -> Values | None:
        from yacht_solver.values.bonus import solve_bonus

        if known := next((each for each in self._bonus_parts if each.places.holds(state)), None):
            return known
        start = self.model.space.start
        if not self.is_stored("bonus"):
            part, full = (cost.bonus_job(self.model, each) for each in (state, start))
            is_small = cost.wait_for(part) < cost.NUMBA_START / 4
            if is_small or not self.has_full_values or self._is_over(full, _MOST_FOR_A_BONUS_TABLE):
                start = state
                if self._is_over(part, _MOST_FOR_A_BONUS_PART):
                    return None
            self.engine.expect(part if start == state else full)

        def build() -> Arrays:
            return solve_bonus(self.engine, self.values_for(start), start)

        is_full = start == self.model.space.start
        table = self.obtain("bonus", build, False, False) if is_full else Table(build())
        found = Values(table, places_from(self.model, start))
        self._bonus_parts = (found, *self._bonus_parts[: PARTS_KEPT - 1])
        return found

    def has_finding(self, kind: str, number: int) -> bool:
        return f"{kind}{number}" in self._findings or self.is_stored(f"{kind}{number}")

    def finding(
        self,
        kind: str,
        number: int,
        form: type[Finding],
        plan: Callable[[], None],
        find: Callable[[], Finding],
    ) -> Finding:
        """Find a small result of long work once, and keep it as JSON.

        `plan` may refuse the work.
        """

        def build() -> Arrays:
            return {"json": np.frombuffer(msgspec.json.encode(find()), np.uint8)}

        if (name := f"{kind}{number}") not in self._findings:
            if not self.is_stored(name):
                plan()
            text = self.obtain(name, build, verify=False, force=False).read("json").tobytes()
            self._findings[name] = msgspec.json.decode(text, type=form)
        found: Finding = self._findings[name]
        return found

    def _is_over(self, job: Job, seconds: float) -> bool:
        return job.seconds > seconds or self.engine.seconds_for(job) > _MOST_WITHOUT_NUMBA

    def is_stored(self, kind: str) -> bool:
        return self.store is not None and self.store.has(table_key(kind, self.rules))

    def obtain(self, kind: str, build: Callable[[], Arrays], verify: bool, force: bool) -> Table:
        if self.store is None:
            return Table(build())
        key, about = table_key(kind, self.rules), {"rules": self.rules.name}
        if verify or force:
            return self.store.ensure(key, build, about, force)
        return self.store.fetch(key, build, about)


def table_key(kind: str, rules: Rules) -> str:
    return f"{kind}-{rules.fingerprint}"
