"""Playing whole games by a network, in the compiled form."""

import threading

import numpy as np

from yacht_solver.engine.kernels.lanes import WIDE
from yacht_solver.engine.kernels.turn import aligned_zeros, lattice_code
from yacht_solver.rules.model import Model
from yacht_solver.values.learned.features import CARRY, FIELDS, SPARE, Features
from yacht_solver.values.learned.kernels.card_arrays import card_arrays
from yacht_solver.values.learned.kernels.play_games import (
    Paths,
    Workspace,
    new_paths,
    new_workspace,
    play_games,
)
from yacht_solver.values.learned.kernels.value_entries import Rollout
from yacht_solver.values.learned.network import HEAD, Network
from yacht_solver.values.noise import PlayStyle, noise_for


class SelfPlay:
    """It plays games under one rule set. Threads can share it."""

    def __init__(self, model: Model, features: Features) -> None:
        self._code = lattice_code(model.dice, 32)  # The arrays hold only its addresses.
        start = np.zeros(1 + FIELDS * len(model.columns), np.int32)
        start[SPARE] = model.start_spare
        start[CARRY::FIELDS] = model.empty_column.carry
        self.arrays, self.turns = card_arrays(model, features, start, self._code), len(model.cells)
        self._own = threading.local()

    def rollout(self, style: PlayStyle, seed: int, *stream: int) -> Rollout:
        """Each `stream` of a seed has dice of its own."""
        [key] = np.random.SeedSequence(seed, spawn_key=stream).generate_state(1, np.uint64)
        return Rollout(key, noise_for(self.arrays.features.boxes), *style)

    def games(self, network: Network, rollout: Rollout, games: range) -> Paths:
        paths = new_paths(self.arrays, len(games))
        self.fill(network, rollout, games, range(len(games)), paths)
        return paths

    def fill(
        self, network: Network, rollout: Rollout, games: range, rows: range, paths: Paths
    ) -> None:
        """Play just some `rows` of these games."""
        workspaces: dict[int, Workspace] = vars(self._own).setdefault("workspaces", {})
        if (width := network.first.shape[1]) not in workspaces:
            workspaces[width] = new_workspace(self.arrays, width)
        numbers = games.start, games.step, rows.start, rows.stop
        play_games(self.arrays, network, rollout, *numbers, paths, workspaces[width])


def blank_network(features: Features, width: int = 2 * WIDE, scale: float = 1.0) -> Network:
    """Make a network of zeros in the form that kernels take. The width is a multiple of 64."""
    shapes = (features.rows, width), (features.rows,), (width + 2, HEAD)
    first, straight, head = map(aligned_zeros, shapes)
    return Network(first, straight, head, scale)


def copied(network: Network, features: Features, into: Network | None = None) -> Network:
    copy = into or blank_network(features, network.first.shape[1], network.scale)
    copy.first[:], copy.straight[:], copy.head[:] = network.first, network.straight, network.head
    return copy
