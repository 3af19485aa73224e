"""Whether a file holds a game that is saved already, when no id says so.

Two games share some scores by chance, and the more games are saved, the more often. So what they
share is weighed as evidence, in bits: each bit halves the chance of a coincidence.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import comb, log2
from typing import NamedTuple

import numpy as np

from yacht_solver.errors import InputError
from yacht_solver.game.game import Game
from yacht_solver.game.seating import name_key
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Floats, Ints

CELL = np.dtype("<i4")

_OPEN = -1
_PROOF = 10  # Bits, beyond those that the number of saved games uses up.
_A_DIFFERENCE = 4  # What a score or a name that differs takes away.
_SAME_BOX, _SAME_ROLL = 3, 6  # For choosing the same box at the same turn, and for each roll.
# Neither a box's scores nor the order of the boxes are equally likely. With these discounts, two
# perfect players' games of Yahtzee, Yatzy or Generala share n bits about once in 2 ** (n + 2).
_SHARE_OF_BITS, _BITS_LESS = 0.7, 0.3


class Likeness(NamedTuple):
    """How a given game compares with a saved one. The last three count cells, or names."""

    bits: float
    differing: int
    only_saved: int
    only_given: int

    def is_possible(self, among: int) -> bool:
        """Say whether the best match `among` so many games is better than chance would give."""
        return self.bits > log2(among)

    def is_likely(self, among: int) -> bool:
        """Say whether the evidence is enough where a wrong match would change no score."""
        return self.bits >= _PROOF / 2 + log2(among)

    def is_proven(self, among: int) -> bool:
        return self.bits >= _PROOF + log2(among)


def cards_in(game: Game) -> Ints:
    """Return [seat, cell]: what it holds."""
    cells, filled = game.rules.cells, (card.filled for card in game.cards)
    return np.array([[own.get(cell.name, _OPEN) for cell in cells] for own in filled], CELL)


def likeness_of_cards(
    players: Sequence[str], saved: Ints, given: Game
) -> tuple[Floats, Ints, Ints, Ints]:
    """Compare `saved[seat, cell, game]` with a game. Return a `Likeness`'s fields, each by game."""
    cards, worth = cards_in(given), _bits_by_cell(given.rules)
    bits = np.zeros(saved.shape[-1])
    differing, only_saved, only_given = np.zeros((3, len(bits)), np.int16)
    for name, other in _paired(list(players), list(given.players)):
        old, new = saved[players.index(name)], cards[given.players.index(other), :, None]
        was_filled, is_filled = old != _OPEN, new != _OPEN
        in_both, is_same = _count(was_filled & is_filled), (old == new) & is_filled
        bits += np.einsum("c,cg->g", worth, is_same)
        differing += in_both - _count(is_same) + (name_key(name) != name_key(other))
        only_saved += _count(was_filled) - in_both
        only_given += _count(is_filled) - in_both
    return bits - _A_DIFFERENCE * differing, differing, only_saved, only_given


def _count(by_cell: np.ndarray) -> Ints:
    return np.asarray(by_cell.sum(axis=0, dtype=np.int16))


def likeness_of(saved: Game, given: Game) -> Likeness:
    """Weigh the evidence of the cards, with what the order of play and the dice add."""
    [bits], *counts = likeness_of_cards(saved.players, cards_in(saved)[..., None], given)
    for first, second in zip(saved.starts, given.starts, strict=False):
        if first.open_boxes == second.open_boxes:
            bits += _SHARE_OF_BITS * log2(comb(len(saved.rules.cells), first.filled_count))
    for old, new in zip(saved.turns, given.turns, strict=False):
        if old.rolls and new.rolls:
            bits += _SAME_ROLL * len(old.rolls) * (1 if old.rolls == new.rolls else -1)
        bits += _SAME_BOX * (old.box == new.box)
    return Likeness(float(bits), *(int(each) for [each] in counts))


def combined(saved: Game, given: Game) -> Game | None:
    """Put the given scores with all the dice of the saved game, if that can be done."""
    pairs = _paired(saved.players, given.players)
    if given.turns:
        with_dice = {(turn.player, turn.box) for turn in given.turns if turn.rolls}
        names = dict(pairs)
        kept = (
            (names[turn.player], turn.box) in with_dice
            or given.card(names[turn.player]).filled.get(turn.box) != turn.points
            for turn in saved.turns
            if turn.rolls
        )
        return given if all(kept) else None
    if not (saved.computers or saved.rolls or any(turn.rolls for turn in saved.turns)):
        return given.with_settings_of(saved)
    with suppress(InputError):  # A sheet goes on from a game that was played with the dice noted.
        game = saved
        for name, other in pairs:
            for box, points in given.card(other).filled.items():
                if box not in game.card(name).filled:
                    game = game.write(box, points, player=name)
        cards = ((game.card(name), given.card(other)) for name, other in pairs)
        if all((own.filled, own.total) == (other.filled, other.total) for own, other in cards):
            return game
    return None


def _paired(saved: Sequence[str], given: Sequence[str]) -> list[tuple[str, str]]:
    """Players go by name, since a sheet may seat them otherwise; or by seat, if a name differs."""
    if saved != given:
        by_name = {name_key(name): name for name in given}
        if by_name.keys() == set(map(name_key, saved)):
            return [(name, by_name[name_key(name)]) for name in saved]
    return list(zip(saved, given, strict=False))  # Someone may have joined since.


@lru_cache(4)
def _bits_by_cell(rules: Rules) -> Floats:
    counts = (len(rules.amounts(cell.name)) for cell in rules.cells)
    return np.array([max(_SHARE_OF_BITS * log2(count) - _BITS_LESS, 0) for count in counts])
