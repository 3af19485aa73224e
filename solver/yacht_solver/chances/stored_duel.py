"""The whole two-player table of a rule set, as a folder of strips and an index to it.

A strip's file appears only when it is complete, so the strips are also the checkpoint. The index is
written last, and says that the table is whole.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
from msgspec import Struct

from yacht_solver.chances.schedule import DuelSize, Schedule, duel_size, layers_ahead
from yacht_solver.chances.strips import Duel, Tallies, solve_strip
from yacht_solver.engine.cost import check_room
from yacht_solver.engine.engine import Engine, Form
from yacht_solver.errors import InputError
from yacht_solver.reporter import Job
from yacht_solver.rules import abilities
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints
from yacht_tables import Arrays, Store, Table

_STRIPS_OPEN = 192  # Each takes one of the process's file descriptors.

Runner = Callable[[int, range], Iterator[int]]  # Stores a step's strips, yielding their numbers.


class DuelTable(Struct, frozen=True):
    """A stored two-player table. `first_player_share` counts a tie as half a win."""

    path: Path
    pairs: int
    bytes: int
    first_player_share: float


def strips_folder(index: Path) -> Path:
    """Name the folder where a duel table keeps all but its index."""
    return index.with_suffix(".strips")


def full_duel_size(model: Model) -> DuelSize:
    abilities.require(model, "odds")
    return duel_size(model, [model.space.start] * 2, [0, 1] * len(model.boxes))


class StoredDuel:
    def __init__(self, engine: Engine, store: Store, rules_name: str) -> None:
        self._engine, self._model, self._store = engine, engine.model, store
        self._key = f"duel-{engine.model.fingerprint}"
        self._about = {"rules": rules_name}
        self.path = store.path(self._key)
        self._strips = Store(strips_folder(self.path), engine.reporter.warn, lambda _: None)
        self._open = lru_cache(_STRIPS_OPEN)(self._fetch)

    @property
    def is_stored(self) -> bool:
        return self._store.has(self._key)

    @cached_property
    def schedule(self) -> Schedule:
        index = self._store.fetch(self._key, self._index, self._about) if self.is_stored else None
        arrays = index or Table(self._index())
        return self._schedule_of(
            [arrays.read(f"layer-{n}") for n in range(len(self._model.boxes) + 1)]
        )

    @cached_property
    def duel(self) -> Duel:
        """A strip that is missing or damaged is solved again when it is read."""
        return Duel(
            self.schedule,
            self._open,
            range(len(self.schedule.movers) + 1),
            full_duel_size(self._model),
        )

    def store_strip(self, step: int, number: int, force: bool = False) -> int:
        build, key = partial(self._solve, step, number), self._strip_key(step, number)
        try:
            self._strips.ensure(key, build, self._about, force, must_store=True)
        except OSError as error:
            cause = f"{error.strerror}, so the table is not whole. Its finished strips are kept"
            raise OSError(error.errno, cause, str(self._strips.folder)) from None
        return number

    def has_strip(self, step: int, number: int) -> bool:
        return self._strips.has(self._strip_key(step, number))

    def forget_open_strips(self) -> None:
        self._open.cache_clear()

    def check_room(self) -> None:
        """Refuse a table that the disk can't hold."""
        size, what = full_duel_size(self._model), f"The two-player table of {self._model.title}"
        if not self.is_stored:
            check_room(self._store.folder, size.bytes - self._bytes(), what)
        if size.pairs > 10**12:
            raise InputError(
                f"{what} has {size.pairs:,} pairs; the limit is 10^12. Use fewer boxes."
            )

    def build(self, run: Runner | None, force: bool) -> DuelTable:
        """Solve the table on this machine's threads, unless `run` takes the tasks elsewhere."""
        schedule, pairs = self.schedule, 0
        with self._engine.working(self._job, full_duel_size(self._model).pairs) as (_, workers):
            for step in reversed(range(len(schedule.movers))):
                blocks = schedule.strips(step)
                moving = len(schedule.layer(step, schedule.mover(step)))
                numbers, here = range(len(blocks)), partial(self.store_strip, step, force=force)
                for number in run(step, numbers) if run else workers.map(here, numbers):
                    pairs += moving * len(blocks[number])
                    workers.advance(moving * len(blocks[number]))
                self.forget_open_strips()
        self._store.ensure(self._key, self._index, self._about, must_store=True)
        start = Tallies(np.array([self._model.space.start]), np.zeros(1, int))
        shares = self.duel.shares(0, 0, start, start)
        assert shares is not None, "The start of the game is in its table."
        return DuelTable(self.path, pairs, self._bytes(), float(shares[0]))

    @cached_property
    def _job(self) -> Job:
        size, task = full_duel_size(self._model), f"Solving two-player {self._model.title}"
        return Job(task, "duel", self._key, size.core_seconds, size.bytes)

    @property
    def _form(self) -> Form:
        return self._engine.form_for(self._job)

    def _bytes(self) -> int:
        return sum(path.stat().st_size for path in self._strips.paths())

    def _index(self) -> Arrays:
        layers = layers_ahead(self._form, self._model.space.start, 0)
        schedule = self._schedule_of(layers)
        strips = sum(len(schedule.strips(step)) for step in range(len(schedule.movers)))
        return {"strips": np.array([strips])} | {
            f"layer-{n}": each for n, each in enumerate(layers)
        }

    def _schedule_of(self, layers: list[Ints]) -> Schedule:
        return Schedule([0, 1] * len(self._model.boxes), [layers, layers], 1 / 2)

    def _strip_key(self, step: int, number: int) -> str:
        return f"{self._key}-{step:02}-{number:05}"

    def _fetch(self, step: int, number: int) -> Table:
        build = partial(self._solve, step, number)
        return self._strips.fetch(self._strip_key(step, number), build, self._about)

    def _solve(self, step: int, number: int) -> Arrays:
        return solve_strip(self._form, self.schedule, self._open, step, number)
