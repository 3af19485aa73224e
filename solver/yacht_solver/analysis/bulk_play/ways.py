"""What every way of playing many games has in common, and the dice that it is given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver.analysis.bulk_play.cards import empty_card
from yacht_solver.engine.draws import draw_place, random_bits, stream_key
from yacht_solver.engine.workers import Workers
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Ints

SIMULATION = 2  # This is its stream of a seed. Training and measuring a value have the first two.


class DiceStream(NamedTuple):
    """One side's dice in all the games of a seed.

    Dice that are `dealt` depend only on the game, the turn and the roll, so they are the same for
    any strategy. Otherwise some ways draw them in an order of their own. That order must stay,
    because a seed's games never change.
    """

    seed: int
    side: int
    dealt: bool = False

    @property
    def stream(self) -> tuple[int, int]:
        return SIMULATION, self.side

    @property
    def key(self) -> np.uint64:
        return stream_key(self.seed, *self.stream)

    def faces(self, games: ArrayLike, turns: ArrayLike, rolls: ArrayLike, dice: int) -> Ints:
        """Return [..., die]: the dealt faces. A roll of fewer dice takes the first of them."""
        bits = random_bits(self.key, draw_place(games, turns, rolls)).astype(np.int64)
        faces = np.empty((*bits.shape, dice), np.uint8)
        for die in range(dice):
            bits = 6 * (bits & 2**48 - 1)
            faces[..., die] = bits >> 48
        return faces + 1


class Way:
    """How one strategy plays a batch of games. Threads can share it, unless it `is_python`."""

    exact = True  # It is False for play by an estimate, or by anything learned.
    games_at_once = 2**21  # This is over all threads, and bounds the memory and the waits.
    is_python = False  # If so, it plays a game at a time, and tells the workers of each.

    def __init__(self, rules: Rules) -> None:
        self.rules, self.model = rules, rules.model

    def play(self, dice: DiceStream, games: range, workers: Workers) -> Ints:
        """Play whole games with no rival. Returns [turn, game, field]: the card after that turn."""
        raise NotImplementedError


class TurnByTurn(Way):
    """A way that can take each turn in sight of the other cards."""

    def take_turn(
        self, cards: Ints, player: int, turn: int, dice: DiceStream, games: range, workers: Workers
    ) -> None:
        """Play one player's turn, in `cards[player, game, field]`."""
        raise NotImplementedError

    def play(self, dice: DiceStream, games: range, workers: Workers) -> Ints:
        start = empty_card(self.rules)
        cards = np.empty((len(self.model.cells), len(games), len(start)), start.dtype)
        for turn in range(len(cards)):
            cards[turn] = cards[turn - 1] if turn else start
            self.take_turn(cards[turn : turn + 1], 0, turn, dice, games, workers)
        return cards
