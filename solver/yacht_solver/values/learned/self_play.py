"""Playing whole games by a network, in the compiled form."""

import threading
from functools import cached_property

import numpy as np

from yacht_solver.engine.draws import stream_key
from yacht_solver.engine.kernels.lanes import WIDE
from yacht_solver.engine.kernels.turn import aligned_zeros, lattice_code
from yacht_solver.game.seating import MAX_PLAYERS
from yacht_solver.rules.model import Model
from yacht_solver.rules.transition import CARRY, FIELDS, SPARE
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.distribution import Distribution
from yacht_solver.values.learned.features import Features
from yacht_solver.values.learned.kernels.card_arrays import card_arrays
from yacht_solver.values.learned.kernels.curve_targets import Flow, find_curve_targets, new_flow
from yacht_solver.values.learned.kernels.curves import Curves, new_curves
from yacht_solver.values.learned.kernels.play_games import play_games
from yacht_solver.values.learned.kernels.value_entries import FIRST_CHILD, Rollout
from yacht_solver.values.learned.kernels.workspace import Paths, Workspace, new_paths, new_workspace
from yacht_solver.values.learned.network import HEAD, Network
from yacht_solver.values.noise import PlayStyle, noise_for

_TRACE = 0.85  # This is λ for curves. Without it, each turn would blur them a little more.


class SelfPlay:
    """It plays games under one rule set. Threads can share it."""

    def __init__(self, model: Model, features: Features) -> None:
        self._code = lattice_code(model.dice, 32)  # The arrays hold only its addresses.
        self.arrays = card_arrays(model, features, empty_row(model), self._code)
        self.turns = len(model.cells)
        self._own = threading.local()

    def rollout(self, style: PlayStyle, seed: int, *stream: int) -> Rollout:
        return Rollout(stream_key(seed, *stream), noise_for(self.arrays.features.boxes), *style)

    def games(
        self, network: Network, rollout: Rollout, games: range, start: Ints | None = None
    ) -> Paths:
        paths = new_paths(self.arrays, len(games), start)
        self.fill(network, rollout, games, range(len(games)), paths)
        return paths

    def fill(
        self, network: Network, rollout: Rollout, games: range, rows: range, paths: Paths
    ) -> None:
        """Play just some `rows` of these games."""
        numbers = games.start, games.step, rows.start, rows.stop
        play_games(self.arrays, network, rollout, *numbers, paths, self._workspace(network))

    def curve_targets(
        self,
        network: Network,
        distribution: Distribution,
        paths: Paths,
        rows: range,
        first_turn: int,
        targets: Floats,
    ) -> None:
        """Set `targets[game, turn, knot]` from `first_turn` on, for one row of lanes."""
        room = self.workspaces(network, distribution)
        given = (
            network,
            distribution,
            self._best_play,
            rows.start,
            rows.stop,
            first_turn,
            _TRACE,
            paths,
        )
        find_curve_targets(self.arrays, *given, targets, *room)

    @cached_property
    def _best_play(self) -> Rollout:
        return self.rollout(PlayStyle(), 0)

    def _workspace(self, network: Network) -> Workspace:
        workspaces: dict[int, Workspace] = vars(self._own).setdefault("workspaces", {})
        if (width := network.first.shape[1]) not in workspaces:
            workspaces[width] = new_workspace(self.arrays, width)
        return workspaces[width]

    def workspaces(
        self, network: Network, distribution: Distribution
    ) -> tuple[Workspace, Flow, Curves]:
        work, others = self._workspace(network), vars(self._own).setdefault("for_curves", {})
        if (width := distribution.network.first.shape[1]) not in others:
            cards = FIRST_CHILD + len(self.arrays.amounts) + MAX_PLAYERS
            curves = new_curves(self.arrays.features, distribution.network, cards)
            others[width] = new_flow(self.arrays, work), curves
        flow, curves = others[width]
        return work, flow, curves


def empty_row(model: Model) -> Ints:
    row = np.zeros(1 + FIELDS * len(model.columns), np.int32)
    row[SPARE], row[CARRY::FIELDS] = model.start_spare, model.empty_column.carry
    return row


def blank_network(
    features: Features, width: int = 2 * WIDE, scale: float = 1.0, last_rows: int = 1
) -> Network:
    """Make a network of zeros in the form that kernels take. The width is a multiple of 64."""
    shapes = (features.rows, width), (features.rows,), (width + 1 + last_rows, HEAD)
    first, straight, head = map(aligned_zeros, shapes)
    return Network(first, straight, head, scale)


def blank_like(network: Network) -> Network:
    first, straight, head = (aligned_zeros(each.shape) for each in network[:3])
    return Network(first, straight, head, network.scale)


def copied(network: Network, into: Network | None = None) -> Network:
    """Copy a network into the form that kernels take."""
    copy = into or blank_like(network)
    copy.first[:], copy.straight[:], copy.head[:] = network.first, network.straight, network.head
    return copy
