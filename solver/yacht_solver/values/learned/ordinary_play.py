"""How training comes to the cards that people make, which good play never reaches.

Most games begin with an *ordinary player*, and are played well from some turn on. That player
counts later turns for too little, or for nothing, as the strategy greedy does. Some also have
*tastes*: what filling each cell seems to add. With strong ones, a column or a section comes first.
"""

import numpy as np

from yacht_solver.rules.model import Model
from yacht_solver.types import Floats
from yacht_solver.values.learned.kernels.workspace import Paths

GROUP = 16  # So many games have their ordinary turns together. Any processor's lanes divide it.
USUAL_SHARE = 0.55  # Of a box's most points, this is roughly what it brings.


_ORDINARY_GAMES = 0.7
_HABITS = (1.0, 0.7)  # The share of its turns in which the player doesn't find the best play.
_DISCOUNTS = (0.0, 0.3, 0.6, 0.9)
_NO_TASTES = 0.6  # Of the players.
# The SDs of tastes, in usual boxes. Each player has one of each.
_BY_BOX, _BY_SECTION, _BY_COLUMN = (0.1, 0.3, 1.0), (0.0, 0.0, 1.0), (0.0, 0.3, 1.0, 10.0, 10.0)


def add_ordinary_players(model: Model, paths: Paths, random: np.random.Generator) -> None:
    """Decide who plays which turns of these games, which have yet to be played."""
    games, turns = paths.is_ordinary.shape
    groups = -(-games // GROUP), 1
    last_turn = random.integers(turns, size=groups) * (random.random(groups) < _ORDINARY_GAMES)
    is_ordinary = random.random((groups[0], turns)) < random.choice(_HABITS, groups)
    paths.is_ordinary[:] = (is_ordinary & (np.arange(turns) < last_turn)).repeat(GROUP, 0)[:games]

    def noise(sds: tuple[float, ...], columns: int, boxes: int) -> Floats:
        own: Floats = random.choice(sds, (games, 1, 1))
        return own * random.normal(size=(games, columns, boxes))

    weights = np.array([[own.times] for own in model.columns])
    usual = USUAL_SHARE * np.array([amounts[-1] for amounts in model.amounts])
    is_upper = np.array([box.is_upper for box in model.boxes])
    likings = noise(_BY_BOX, 1, len(usual)) + noise(_BY_SECTION, 1, 1) * is_upper
    likings = likings * weights + noise(_BY_COLUMN, len(weights), 1) * weights.mean()
    by_cell = usual.mean() * likings
    paths.discounts[:] = random.choice(_DISCOUNTS, games)
    for_a_spare_roll = usual.mean() * weights.mean() * random.random(games) / 2
    paths.tastes[:] = np.column_stack([by_cell.reshape(games, -1), for_a_spare_roll])
    paths.tastes[random.random(games) < _NO_TASTES] = 0
