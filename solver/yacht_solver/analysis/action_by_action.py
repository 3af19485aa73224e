"""Simulated games of the strategies that choose each action, and value no entries."""

from typing import Any

import numpy as np

from yacht_solver.analysis.batch import Batch
from yacht_solver.analysis.guide.guide import Guide, lists_of
from yacht_solver.analysis.guide.view import View
from yacht_solver.chances.evaluator import STATE, TOTAL
from yacht_solver.engine.kernels.roll_turns import random_bits
from yacht_solver.types import Ints
from yacht_solver.values.solution import Solution

_MOST_IN_A_DRAW = 8


class _HashedDraws:
    """Each is a hash of its game's number and its place there, so batches can be cut anywhere."""

    def __init__(self, seed: int, player: int, games: range) -> None:
        self._seeds = np.random.SeedSequence(seed, spawn_key=(player,))
        self._games = np.arange(games.start, games.stop, games.step, dtype=np.uint64)[:, None]

    def integers(self, low: int, high: Any, size: tuple[int, ...], dtype: Any = int, /) -> Any:
        [key] = self._seeds.spawn(1)[0].generate_state(1, np.uint64)
        throws = self._games * np.uint64(_MOST_IN_A_DRAW) + np.arange(size[1], dtype=np.uint64)
        return (low + (random_bits(key, throws).astype(int) * (high - low) >> 48)).astype(dtype)


class ActionByAction:
    """They take no notice of other players, so their whole games can be played beforehand.

    With no guide, they play at random.
    """

    exact = True

    def __init__(self, solution: Solution, guide: Guide | None) -> None:
        self._rules, self._model = solution.rules, solution.model
        self._lists = lists_of(guide) if guide else None

    def play(self, seed: int, player: int, games: range) -> Ints:
        """Return [turn, game, field]: the state and the total after that turn."""
        batch, draws = Batch(self._rules, len(games)), _HashedDraws(seed, player, games)
        cards = np.empty((len(self._rules.boxes), len(games), 2), np.int32)
        batch.restart(slice(None), draws)
        while not (is_over := batch.is_over).all():
            actions = self._choose(batch, draws)
            batch.play(actions, draws)
            ended, now = np.flatnonzero((actions >= batch.keeps) & ~is_over), batch.games
            turns = np.bitwise_count(now.filled[ended]) - 1
            cards[turns, ended, STATE] = (
                now.card[ended] + now.spare[ended] * self._model.space.cards
            )
            cards[turns, ended, TOTAL] = now.score[ended]
        return cards

    def _choose(self, batch: Batch, draws: _HashedDraws) -> Ints:
        if self._lists:
            return self._lists.follow(self._model, View.of_batch(batch)).actions
        legal, dice = batch.legal(), batch.games.dice
        # Of keeps that hold the same dice, only the one that holds the first of them counts.
        repeats = (dice[:, 1:] == dice[:, :-1]) @ (2 << np.arange(self._rules.dice - 1))
        keeps = np.arange(batch.keeps)
        legal[:, : batch.keeps] &= repeats[:, None] & keeps & ~(keeps << 1) == 0
        counted = legal.cumsum(axis=1)
        actions: Ints = (counted > draws.integers(0, counted[:, -1:], (len(batch), 1))).argmax(
            axis=1
        )
        return actions
