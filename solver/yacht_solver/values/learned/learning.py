"""A learned value: finding the strongest at hand, training one, and storing it.

Its file is a table with these arrays, and `features.VERSION` is part of its name.

    rows      the features that training ever met
    first     their rows of the first layer, in float16
    straight  their weights that go straight to the end
    head      the other layers
    json      the `_Facts`

Since version 2 it also has the distribution, as `curve_first`, `curve_head` and `spreads`.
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
from yacht_solver.types import Floats
from yacht_solver.values.learned.distribution import Distribution
from yacht_solver.values.learned.features import VERSION, Features, features_of
from yacht_solver.values.learned.network import Network
from yacht_tables import Arrays, DamagedTableError, Store, Table

MAX_GAMES = 10**9

_OLDER = 1  # This version has no distribution, and still serves for the average.

SHIPPED = Path(__file__).parent / "shipped"


class Learned(Struct, frozen=True):
    """A value that was learned from so many `games`, in so many `seconds`.

    `expected_score` is the measured mean of playing by it. `error` is its usual error in points,
    which each answer adjusts to its own card. `path` is None if it was not stored.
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
    features: Features
    network: Network
    careless_losses: list[tuple[float, float]]
    table: Table  # The distribution is read from it only when that is asked for.


class Learning:
    """The learned value of one rule set, and its distribution."""

    def __init__(self, engine: Engine, store: Store | None, rules_name: str) -> None:
        self._engine, self._store, self._about = engine, store, {"rules": rules_name}
        self._key = self._key_of(VERSION)
        self._shipped = Store(SHIPPED, engine.reporter.warn, engine.reporter.announce)
        self._latest: Value | None = None  # It is the strongest of this version.

    @cached_property
    def features(self) -> Features:
        return features_of(self._engine.model)

    @property
    def is_at_hand(self) -> bool:
        return self.has_curves or bool(self._store and self._store.has(self._key_of(_OLDER)))

    @property
    def has_curves(self) -> bool:
        """Say whether a value is at hand that has its distribution."""
        return bool(self._latest) or any(each.has(self._key) for each in self._stores)

    @property
    def is_shipped(self) -> bool:
        return self._shipped.has(self._key)

    def value(self) -> Value:
        """Take the strongest that is stored or shipped. With none, train one now."""
        if self._older and not self.has_curves:
            return self._older
        return _strongest(self._latest_value(), self._older)

    def with_distribution(self) -> tuple[Value, Distribution]:
        """Take the strongest value that has a distribution. With none, train one now."""
        return self._latest_value(), self._distribution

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
        if force and self._store and self._older and trained.about.path:
            self._older = None
            self._store.remove(self._store.path(self._key_of(_OLDER)))
        self._latest = _strongest(trained, stored, self._opened(self._shipped))
        vars(self).pop("_distribution", None)
        return trained.about

    @property
    def _stores(self) -> list[Store]:
        return [self._store, self._shipped] if self._store else [self._shipped]

    @cached_property
    def _older(self) -> Value | None:
        return self._opened(self._store, _OLDER) if self._store else None

    @cached_property
    def _distribution(self) -> Distribution:
        value = self._latest_value()
        first = _by_feature(value.features, value.table, "curve_first")
        straight, head = np.zeros(len(first), np.float32), value.table.read("curve_head")
        network = Network(first, straight, head.astype(np.float32), 1.0)
        return Distribution(network, np.array(value.table.read("spreads")))

    def _key_of(self, version: int) -> str:
        return f"learned{version}-{self._engine.model.fingerprint}"

    def _latest_value(self) -> Value:
        if self._latest is None:
            found = list(filter(None, map(self._opened, self._stores)))
            self._latest = _strongest(*found or [self._stored_or_trained(None, 0, force=False)])
        return self._latest

    def _opened(self, store: Store, version: int = VERSION) -> Value | None:
        path = store.path(self._key_of(version))
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                return self._value_in(Table(Store.open(path), path), version=version)
        except (OSError, DamagedTableError) as error:
            if self.is_shipped or version != VERSION:  # Else it is trained again.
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
        network, (curves, spreads) = result.network, result.distribution
        facts = _Facts(*result.measure, games, seed, network.scale, result.careless_losses)
        is_met = network.first.any(axis=1) | (network.straight != 0) | curves.first.any(axis=1)
        rows = np.flatnonzero(is_met)
        arrays: Arrays = {
            "rows": rows.astype(np.int32),
            "first": network.first[rows].astype(np.float16),
            "straight": network.straight[rows],
            "head": np.array(network.head),
            "curve_first": curves.first[rows].astype(np.float16),
            "curve_head": curves.head.astype(np.float16),
            "spreads": spreads,
            "json": np.frombuffer(msgspec.json.encode(facts), np.uint8),
        }
        return arrays, result.seconds

    def _value_in(self, table: Table, seconds: float = 0.0, version: int = VERSION) -> Value:
        # It is small, so any damage is found now and not in the middle of a game.
        names = ["rows", "first", "straight", "head", "json"]
        names += ["curve_first", "curve_head", "spreads"] if version == VERSION else []
        own = Table({name: np.array(table.read(name)) for name in names})
        facts = msgspec.json.decode(own.read("json").tobytes(), type=_Facts)
        features = self.features if version == VERSION else features_of(self._engine.model, version)
        first, straight = (_by_feature(features, own, name) for name in ("first", "straight"))
        figures = facts.expected_score, facts.standard_error, facts.error, facts.games, seconds
        about = Learned(*figures, table.path, table.path == self._shipped.path(self._key))
        network = Network(first, straight, own.read("head"), facts.scale)
        return Value(about, features, network, facts.careless_losses, own)


def _by_feature(features: Features, table: Table, name: str) -> Floats:
    """Read an array of the rows that training met, and give it one for every feature."""
    stored = table.read(name)
    whole = np.zeros((features.rows, *stored.shape[1:]), np.float32)
    whole[table.read("rows")] = stored
    return whole


def _strongest(*values: Value | None) -> Value:
    return max(filter(None, values), key=lambda value: value.about.expected_score)
