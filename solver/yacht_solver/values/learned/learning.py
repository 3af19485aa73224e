"""A learned value: finding the strongest at hand, training one, and storing it.

Its file is a table with these arrays. `features.VERSION` is part of its name.

    rows      the features that training ever met
    first     their rows of the first layer, in float16
    straight  their weights that go straight to the end
    head      the other layers
    json      the `_Facts`
"""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from yacht_solver.engine import cost
from yacht_solver.engine.engine import Engine
from yacht_solver.errors import whole_number
from yacht_solver.game.seating import checked_seed
from yacht_solver.values.learned.features import VERSION, Features, features_of
from yacht_solver.values.learned.network import Network
from yacht_tables import Arrays, DamagedTableError, Store, Table

MAX_GAMES = 10**9

_SHIPPED = Path(__file__).parent / "shipped"


class Learned(Struct, frozen=True):
    """A value that was learned from so many `games`, in so many `seconds`.

    `expected_score` is the measured mean of playing by it. `error` is the points within which it
    can't tell two moves apart. `path` is None if it was not stored.
    """

    expected_score: float
    standard_error: float
    error: float
    games: int
    seconds: float
    path: Path | None
    is_shipped: bool


class _Facts(Struct):
    expected_score: float
    standard_error: float
    error: float
    games: int
    seed: int
    scale: float
    careless_losses: list[tuple[float, float]]  # What each carelessness gives away, from 0 up.


class Value(NamedTuple):
    about: Learned
    network: Network
    careless_losses: list[tuple[float, float]]


class Learning:
    """The learned value of one rule set."""

    def __init__(self, engine: Engine, store: Store | None, rules_name: str) -> None:
        self._engine, self._store, self._about = engine, store, {"rules": rules_name}
        self._key = f"learned{VERSION}-{engine.model.fingerprint}"
        self._shipped = Store(_SHIPPED, engine.reporter.warn, engine.reporter.announce)
        self._value: Value | None = None

    @cached_property
    def features(self) -> Features:
        return features_of(self._engine.model)

    @property
    def is_at_hand(self) -> bool:
        return bool(self._value) or any(each.has(self._key) for each in self._stores)

    @property
    def is_shipped(self) -> bool:
        return self._shipped.has(self._key)

    def value(self) -> Value:
        """Take the stronger of a stored and a shipped value. With neither, train one now."""
        if self._value is None:
            self._value = self._strongest() or self._stored_or_trained(None, 0, force=False)
        return self._value

    def train(self, games: int | None, seed: int | None, force: bool) -> Learned:
        """Train a value, unless one is stored and nothing else is asked for.

        Without `force`, what is trained replaces a stored value only if it is at least as strong.
        """
        games = None if games is None else whole_number(games, "games", 1, MAX_GAMES)
        is_asked_for, seed = games is not None or seed is not None, checked_seed(seed or 0)
        stored = self._opened(self._store) if self._store and is_asked_for and not force else None
        if stored is None:
            trained = self._stored_or_trained(games, seed, force or is_asked_for)
        else:
            self._expect(games)
            arrays, seconds = self._trained(games, seed)
            trained = self._value_in(Table(arrays), seconds)
            if self._store and trained.about.expected_score >= stored.about.expected_score:
                table = self._store.ensure(self._key, lambda: arrays, self._about, force=True)
                trained = self._value_in(table, seconds)
        rivals = filter(None, [trained, stored, self._opened(self._shipped)])
        self._value = max(rivals, key=lambda value: value.about.expected_score)
        return trained.about

    @property
    def _stores(self) -> list[Store]:
        return [self._store, self._shipped] if self._store else [self._shipped]

    def _strongest(self) -> Value | None:
        found = filter(None, map(self._opened, self._stores))
        return max(found, key=lambda value: value.about.expected_score, default=None)

    def _opened(self, store: Store) -> Value | None:
        path = store.path(self._key)
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                return self._value_in(Table(Store.open(path), path))
        except (OSError, DamagedTableError) as error:
            if store is self._shipped or self._shipped.has(self._key):  # Else it is trained again.
                self._engine.reporter.warn(f"{path} is damaged ({error}), so it is not used.")
        return None

    def _stored_or_trained(self, games: int | None, seed: int, force: bool) -> Value:
        seconds = 0.0

        def build() -> Arrays:
            nonlocal seconds
            arrays, seconds = self._trained(games, seed)
            return arrays

        if force or not (self._store and self._store.has(self._key)):
            self._expect(games)
        store = self._store
        table = store.ensure(self._key, build, self._about, force) if store else Table(build())
        return self._value_in(table, seconds)

    def _expect(self, games: int | None) -> None:
        model = self._engine.model
        self._engine.expect_learning(cost.learning_job(model, games or cost.usual_games(model)))

    def _trained(self, games: int | None, seed: int) -> tuple[Arrays, float]:
        """Train a value, and return its arrays with the seconds that it took."""
        from yacht_solver.values.learned.training import train

        games = games or cost.usual_games(self._engine.model)
        result = train(self._engine, self.features, games, seed)
        network = result.network
        facts = _Facts(*result.measure, games, seed, network.scale, result.careless_losses)
        rows = np.flatnonzero(network.first.any(axis=1) | (network.straight != 0))
        arrays: Arrays = {
            "rows": rows.astype(np.int32),
            "first": network.first[rows].astype(np.float16),
            "straight": network.straight[rows],
            "head": np.array(network.head),
            "json": np.frombuffer(msgspec.json.encode(facts), np.uint8),
        }
        return arrays, result.seconds

    def _value_in(self, table: Table, seconds: float = 0.0) -> Value:
        facts = msgspec.json.decode(table.read("json").tobytes(), type=_Facts)
        rows, head = table.read("rows"), np.array(table.read("head"))
        first = np.zeros((self.features.rows, len(head) - 2), np.float16)
        straight = np.zeros(self.features.rows, np.float32)
        first[rows], straight[rows] = table.read("first"), table.read("straight")
        figures = facts.expected_score, facts.standard_error, facts.error, facts.games, seconds
        about = Learned(*figures, table.path, table.path == self._shipped.path(self._key))
        return Value(about, Network(first, straight, head, facts.scale), facts.careless_losses)
