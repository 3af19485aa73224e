"""What the kernels that play by a network work on: some games, and room for a turn of each."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.by_reference import by_reference
from yacht_solver.engine.kernels.lanes import (
    CURVE_LANES,
)
from yacht_solver.engine.kernels.turn import aligned_zeros
from yacht_solver.rules.transition import FIELDS, FILLED
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.kernels.card_arrays import (
    THROWS,
    CardArrays,
)
from yacht_solver.values.learned.kernels.forward_pass import Pass, new_pass
from yacht_solver.values.learned.kernels.value_entries import (
    FIRST_CHILD,
    EntryWorth,
)

L = CURVE_LANES
NONE = -1  # It stands for no announcement, no keep or no slot.
TIE = 1e-4  # Points this close are tied, in float32.


@by_reference
class Paths(NamedTuple):
    """What happened in some games. Each array is [game, turn], unless it says otherwise.

    The last three are set beforehand, by `ordinary_play.py`.
    """

    cards: Ints  # It has a further axis of fields, and one more turn for the end.
    cells: Ints  # These are the cells that were filled, and `points` is what was written there.
    points: Ints
    gains: Ints  # These are the points that were banked.
    turn_values: Floats  # The turn's exact value, over the network's guesses at what follows.
    guesses: Floats  # The network's own guess at the card.
    is_careless: Ints
    is_ordinary: Ints  # Whether the turn is played by the game's tastes.
    discounts: Floats  # [game]: what later turns then count for
    tastes: Floats  # [game, cell]: what filling it seems to add. The last is for a spare roll.


@by_reference
class Stops(NamedTuple):
    """Where each lane's turn stops, under the best announcement so far. Each array is [lane]."""

    merit: Floats  # It is the value of the first roll under that announcement.
    announced: Ints
    hand: Ints
    rerolls: Ints
    is_whole: Ints


@by_reference
class Workspace(NamedTuple):
    """Room for a turn of each lane's game. Its floats are rows of lanes."""

    entries: EntryWorth
    network: Pass
    lattice: Floats  # [keep or hand], as the passes of `plan.py` take it
    keeps: Floats  # [rerolls, keep]
    thrown: Floats  # [hand], when all the dice were just rolled
    first_rolls: Floats  # [hand], under the best of all the announcements
    one_row: Floats
    boxes: Ints
    stops: Stops


class Turn(NamedTuple):
    """The same turn of some games. Lane 0 is row `first_row` of the paths, and `first_game`."""

    number: int
    first_row: int
    lanes: int
    first_game: int
    game_step: int
    is_ordinary: bool


class Moment(NamedTuple):
    """A hand in the course of one lane's turn."""

    announced: int
    hand: int
    rerolls: int
    roll: int
    is_whole: bool


def new_paths(game: CardArrays, games: int, start: Ints | None = None) -> Paths:
    """They begin with the empty card, or else with the row `start`."""
    start = game.start if start is None else start
    cells = game.features.columns * game.features.boxes
    turns = cells - int(np.bitwise_count(start[FILLED::FIELDS]).sum())
    cards = np.zeros((games, turns + 1, len(game.start)), np.int32)
    cards[:, 0] = start
    filled, points, gains, is_careless, is_ordinary = np.zeros((5, games, turns), np.int32)
    turn_values, guesses = np.zeros((2, games, turns), np.float32)
    by_game = np.zeros(games), np.zeros((games, cells + 1), np.float32)
    return Paths(
        cards, filled, points, gains, turn_values, guesses, is_careless, is_ordinary, *by_game
    )


def new_workspace(game: CardArrays, width: int) -> Workspace:
    features, params, hands = game.features, game.params, len(game.chances)
    worth = aligned_zeros((params.most_spare + 1, features.columns + THROWS, len(game.box), L))
    allowed = np.zeros((L, features.columns), np.int64)
    child = np.zeros(len(game.amounts), np.uint32)
    return Workspace(
        entries=EntryWorth(worth, allowed, child),
        network=new_pass(features, width, FIRST_CHILD + len(game.amounts)),
        lattice=aligned_zeros(((game.first_hand + hands) * L,)),
        keeps=aligned_zeros((params.rolls + params.most_spare, game.first_hand, L)),
        thrown=aligned_zeros((hands * L,)),
        first_rolls=aligned_zeros((hands * L,)),
        one_row=aligned_zeros((L,)),
        boxes=np.zeros(features.boxes, np.uint32),
        stops=Stops(np.zeros(L), *np.zeros((4, L), np.int64)),
    )
