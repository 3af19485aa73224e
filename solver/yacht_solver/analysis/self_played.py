"""Simulated games that need no table: by the learned value, greedily, or at random.

Where rules have no table, a simulated card has its row of numbers after its state and its total.
"""

import numpy as np

from yacht_solver.chances.evaluator import STATE, TOTAL
from yacht_solver.rules import abilities
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import decode
from yacht_solver.rules.transition import ARMED, FILLED, SPARE, UPPER
from yacht_solver.types import Ints
from yacht_solver.values.learned.odds_play import OddsPlay
from yacht_solver.values.learned.self_play import SelfPlay, blank_network, copied, empty_row
from yacht_solver.values.noise import PlayStyle
from yacht_solver.values.solution import Solution

_STREAM = 2  # Of a seed. Training and measuring have the first two.
_ROW = slice(TOTAL + 1, None)


class SelfPlayed:
    """Like those of `ActionByAction`, these games take no notice of other players."""

    def __init__(self, solution: Solution, style: PlayStyle) -> None:
        self._model, self._style, self.exact = solution.model, style, not style.discount
        value = solution.learning.value() if style.discount else None
        features = value.features if value else solution.learning.features
        self._play = SelfPlay(self._model, features)
        self._network = copied(value.network) if value else blank_network(features)

    def play(self, seed: int, player: int, games: range) -> Ints:
        """Return [turn, game, field]: the card after that turn."""
        rollout = self._play.rollout(self._style, seed, _STREAM, player)
        paths = self._play.games(self._network, rollout, games)
        rows, totals = paths.cards[:, 1:].swapaxes(0, 1), paths.gains.cumsum(axis=1).T
        return _cards_of(self._model, rows, totals)

    def points_from(self, row: Ints, games: slice) -> Ints:
        """Return [game]: the points that are banked from a card on. The dice never change."""
        rollout, numbers = (
            self._play.rollout(self._style, 0, _STREAM),
            range(games.start, games.stop),
        )
        return np.asarray(self._play.games(self._network, rollout, numbers, row).gains.sum(axis=1))


class ByCurves:
    """It plays for a `target`, or else for the win, with no table of chances."""

    exact = False

    def __init__(self, solution: Solution, target: int | None) -> None:
        self._model, self._target = solution.model, target
        self._odds = OddsPlay(self._model, *solution.learning.with_distribution())

    def take_turn(self, seed: int, cards: Ints, player: int, number: int, games: range) -> None:
        """Play turn `number` of one player, in `cards[player, game, field]`."""
        seen = np.roll(cards, -player, axis=0)[: None if self._target is None else 1].swapaxes(0, 1)
        rows, totals = _rows_in(self._model, seen), seen[..., TOTAL] - (self._target or 0)
        rollout = self._odds.play.rollout(PlayStyle(), seed, _STREAM, player)
        paths = self._odds.turn(rollout, games, number, rows, totals)
        total = cards[player, :, TOTAL] + paths.gains[:, number]
        cards[player] = _cards_of(self._model, paths.cards[:, number + 1], total)


def empty_card(model: Model) -> Ints:
    """Return [field]."""
    return _cards_of(model, empty_row(model)[None], np.zeros(1, int)).ravel()


def _cards_of(model: Model, rows: Ints, totals: Ints) -> Ints:
    """From `rows[..., field]` and `totals[...]`, make simulated cards."""
    has_table = abilities.can(model, "table")
    cards = np.zeros((*totals.shape, TOTAL + 1 + (0 if has_table else rows.shape[-1])), np.int32)
    cards[..., TOTAL] = totals
    if has_table:
        fields = (rows[..., field] for field in (FILLED, UPPER, ARMED, SPARE))
        cards[..., STATE] = model.space.encode(*fields)
    else:
        cards[..., _ROW] = rows
    return cards


def _rows_in(model: Model, cards: Ints) -> Ints:
    if not abilities.can(model, "table"):
        return cards[..., _ROW]
    states = cards[..., STATE]
    filled, upper, armed, _ = decode(model.space.arrays, states)
    carry = sum(model.params.difference) & ~filled != 0  # With a table, it has no multiplier.
    return np.stack([model.space.spare_of(states), filled, upper, armed, carry], axis=-1)
