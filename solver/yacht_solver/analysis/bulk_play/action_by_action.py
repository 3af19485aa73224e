"""Simulated games of the strategies that choose each action, and value no entries."""

from typing import Any

import numpy as np

from yacht_solver.analysis.batch import Batch
from yacht_solver.analysis.bulk_play.cards import ROW
from yacht_solver.analysis.bulk_play.ways import DiceStream, Way
from yacht_solver.analysis.guide.guide import Guide, lists_of
from yacht_solver.analysis.guide.view import View
from yacht_solver.chances.evaluator import STATE, TOTAL
from yacht_solver.engine.draws import random_bits
from yacht_solver.engine.workers import Workers
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.transition import ARMED, FIELDS, FILLED, SPARE, UPPER
from yacht_solver.types import Ints

_MOST_IN_A_DRAW = 8


class _HashedDraws:
    """Each is a hash of its game's number and its place there, so batches can be cut anywhere."""

    def __init__(self, dice: DiceStream, games: range) -> None:
        self._seeds = np.random.SeedSequence(dice.seed, spawn_key=(dice.side,))
        self._games = np.arange(games.start, games.stop, games.step, dtype=np.uint64)[:, None]

    def integers(self, low: int, high: Any, size: tuple[int, ...], dtype: Any = int, /) -> Any:
        [key] = self._seeds.spawn(1)[0].generate_state(1, np.uint64)
        throws = self._games * np.uint64(_MOST_IN_A_DRAW) + np.arange(size[1], dtype=np.uint64)
        return (low + (random_bits(key, throws).astype(int) * (high - low) >> 48)).astype(dtype)


class ActionByAction(Way):
    """With no guide, it plays at random."""

    games_at_once = 2**15

    def __init__(self, rules: Rules, guide: Guide | None) -> None:
        super().__init__(rules)
        self._lists = lists_of(guide) if guide else None

    def play(self, dice: DiceStream, games: range, workers: Workers) -> Ints:
        batch, draws = Batch(self.rules, len(games)), _HashedDraws(dice, games)
        numbers = np.arange(games.start, games.stop, games.step)
        # The fields come first here, since each is written by itself.
        cards = np.zeros((ROW + 1 + FIELDS, len(self.rules.boxes), len(games)), np.int32)
        now, by_field = batch.games, cards.reshape(len(cards), -1)
        batch.restart(slice(None), draws)
        if dice.dealt:
            now.dice[:] = np.sort(dice.faces(numbers, 0, 1, self.rules.dice))
        row = {SPARE: now.spare, FILLED: now.filled, UPPER: now.upper, ARMED: now.armed}
        facts = {STATE: now.card, TOTAL: now.score} | {ROW + n: fact for n, fact in row.items()}
        while not (is_over := batch.is_over).all():
            actions = self._choose(batch, draws)
            if dice.dealt:
                batch.play_with(actions, _dealt_after(batch, actions, dice, numbers))
            else:
                batch.play(actions, draws)
            ended = np.flatnonzero((actions >= batch.keeps) & ~is_over)
            places = (np.bitwise_count(now.filled[ended]).astype(int) - 1) * len(games) + ended
            for field, fact in facts.items():
                by_field[field][places] = fact.take(ended)
        cards[STATE] += cards[ROW + SPARE] * self.model.space.cards
        return np.moveaxis(cards, 0, -1)

    def _choose(self, batch: Batch, draws: _HashedDraws) -> Ints:
        if self._lists:
            return self._lists.follow(self.model, View.of_batch(batch)).actions
        legal, dice = batch.legal(), batch.games.dice
        # Of keeps that hold the same dice, only the one that holds the first of them counts.
        repeats = (dice[:, 1:] == dice[:, :-1]) @ (2 << np.arange(self.rules.dice - 1))
        keeps = np.arange(batch.keeps)
        legal[:, : batch.keeps] &= (keeps[:, None] & keeps & ~(keeps << 1) == 0).take(repeats, 0)
        counted = legal.cumsum(axis=1, dtype=np.int8)
        drawn = draws.integers(0, counted[:, -1:], (len(batch), 1), np.int8)
        actions: Ints = (counted > drawn).argmax(axis=1)
        return actions


def _dealt_after(batch: Batch, actions: Ints, dice: DiceStream, games: Ints) -> Ints:
    """Return [game, die]: the face that each die shows if these actions roll it."""
    now, count, fills = batch.games, batch.rules.dice, actions >= batch.keeps
    turns, rolls = np.bitwise_count(now.filled) + fills, np.where(fills, 1, now.roll + 1)
    is_rolled = np.arange(batch.keeps)[:, None] >> np.arange(count) & 1 == 0  # [keep, die]
    places = (is_rolled.cumsum(axis=1) - 1).take(np.where(fills, 0, actions), axis=0)
    faces = dice.faces(games, turns, rolls, count)
    return np.asarray(faces.ravel().take(places + count * np.arange(len(games))[:, None]))
