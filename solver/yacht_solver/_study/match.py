"""Playing a batch of games, all advanced a turn at a time."""

import numpy as np

from yacht_solver._arrays.curves import FIRST, LENGTH
from yacht_solver._games.strategy import Strategy
from yacht_solver._kernels.games import Stream, Turns, group_games, roll_turns
from yacht_solver._kernels.goals import add_target_chances, add_win_shares
from yacht_solver._kernels.moves import expected_values, moves_from
from yacht_solver._kernels.policy import scratch
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._tables.tables import Tables
from yacht_solver._tables.workers import Workers

_GROUPS = 512
_STATE, _TOTAL = range(2)


class Match:
    """The players of a simulation, and how each takes a turn."""

    def __init__(self, tables: Tables, players: list[Strategy], seed: int) -> None:
        self._layout, self._players, self._seed = tables.layout, players, seed
        self.targets: tuple[Ints, Ints] | None = None
        if any(player.kind in ("win", "target") for player in players):
            table = tables.whole_targets().table
            self.targets = table.read("windows"), table.read("chances")
            windows = self.targets[0]
            self._widest = int((windows[:, FIRST] + windows[:, LENGTH]).max()) + 4
        self._values = tables.to_come()

    def play(self, games: range, workers: Workers) -> Ints:
        """[player, game]: the final scores."""
        count = len(self._players)
        cards = np.zeros((count, len(games), 2), np.int32)
        for turn in range(len(self._layout.rules.boxes)):
            for seat in range(count):
                self._take_turn(cards, (seat - games.start) % count, turn, games, workers)
        return cards[:, :, _TOTAL].astype(int)

    def _take_turn(
        self, cards: Ints, player: int, turn: int, games: range, workers: Workers
    ) -> None:
        layout, plan = self._layout, self._layout.plan
        key = np.random.SeedSequence(self._seed, spawn_key=(player, turn)).generate_state(
            1, np.uint64
        )
        stream = Stream(key[0], games.start, games.step)
        order, bounds, states = self._groups(cards[player], self._players[player])
        decided = np.empty(plan.first_move - plan.first_hand, np.int16)
        picks = np.empty(len(games), np.uint16)
        buffers = scratch(plan)
        for start in range(0, len(states), _GROUPS):
            if workers.stopped:
                raise InterruptedError
            chunk = slice(start, start + _GROUPS)
            children, gains = moves_from(layout.moves, states[chunk])
            values = self._move_values(children, gains, cards[:, chunk], player)
            turns = Turns(
                order, picks, bounds[start : start + _GROUPS + 1], children, gains, values
            )
            roll_turns(plan, layout.choices, turns, stream, cards[player], decided, buffers)

    def _groups(self, cards: Ints, strategy: Strategy) -> tuple[Ints, Ints, Ints]:
        """Games in one state share a turn's solution, unless the strategy looks at the score."""
        if strategy.kind in ("win", "target"):
            bounds = np.arange(len(cards) + 1, dtype=np.int32)
            return bounds[:-1], bounds, cards[:, _STATE].copy()
        games, bounds, states = np.empty((3, len(cards) + 1), np.int32)
        places = np.zeros(min(2 ** len(self._values).bit_length(), 2**20), np.int32)
        groups = group_games(cards, places, games, bounds, states)
        return games, bounds[: groups + 1], states[:groups]

    def _move_values(self, children: Ints, gains: Ints, cards: Ints, player: int) -> Floats:
        strategy = self._players[player]
        if strategy.kind == "greedy":
            return np.where(children < 0, -np.inf, gains)
        values = expected_values(children, gains, self._values)
        if self.targets is None or strategy.kind == "expected":
            return values

        totals = cards[player, :, _TOTAL]
        if strategy.target is not None:
            add_target_chances(self.targets, children, gains, strategy.target - totals, values)
        else:
            rivals = np.delete(cards, player, axis=0).swapaxes(0, 1).copy()
            rivals[:, :, _TOTAL] -= totals[:, None]
            steps = np.empty((2, self._widest), np.uint32)
            add_win_shares(self.targets, children, gains, rivals, steps, values)
        return values
