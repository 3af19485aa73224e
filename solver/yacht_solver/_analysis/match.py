"""Playing a batch of games, all advanced a turn at a time."""

from typing import TYPE_CHECKING

import numpy as np

from yacht_solver._analysis.adviser import valuer_for
from yacht_solver._engine.kernels.policy import scratch
from yacht_solver._engine.kernels.roll_turns import Groups, Stream, group_games, roll_turns
from yacht_solver._engine.workers import Workers
from yacht_solver._goals.valuers import STATE, TOTAL
from yacht_solver._play.goal import Goal
from yacht_solver._play.seating import turns_to_come
from yacht_solver._tables.solution import Solution
from yacht_solver._types import Ints

if TYPE_CHECKING:
    from yacht_solver._analysis.action_by_action import ActionByAction

_GROUPS = 512


class Match:
    """The players of a simulation, and how each takes a turn."""

    def __init__(self, solution: Solution, goals: list[Goal], seed: int) -> None:
        self._form, self._model, self._seed = solution.engine.compiled, solution.model, seed
        self._valuers = [valuer_for(goal, solution) for goal in goals]
        self._by_action = {
            player: _action_by_action(solution, goal)
            for player, goal in enumerate(goals)
            if goal.kind in ("guide", "random")
        }
        for valuer in self._valuers:
            valuer.prepare_batches(len(goals))
        self.goes_action_by_action = bool(self._by_action)
        self.is_exact = all(valuer.batches_are_exact for valuer in self._valuers)

    def play(self, games: range, workers: Workers) -> Ints:
        """[player, game]: the final scores."""
        count = len(self._valuers)
        cards = np.zeros((count, len(games), 2), np.int32)
        cards[:, :, STATE] = self._model.space.start
        played = {n: each.play(self._seed, n, games) for n, each in self._by_action.items()}
        for number, seat in enumerate(turns_to_come([len(self._model.boxes)] * count)):
            player, turn = (seat - games.start) % count, number // count
            if player in played:
                cards[player] = played[player][turn]
            else:
                self._take_turn(cards, player, turn, games, workers)
        return cards[:, :, TOTAL].astype(int)

    def _take_turn(
        self, cards: Ints, player: int, number: int, games: range, workers: Workers
    ) -> None:
        turn, valuer = self._form.turn("decisions"), self._valuers[player]
        seeds = np.random.SeedSequence(self._seed, spawn_key=(player, number))
        stream = Stream(seeds.generate_state(1, np.uint64)[0], games.start, games.step)
        order, bounds, states = self._groups(cards[player], valuer.goal)
        decided = np.empty(turn.first_move - turn.first_hand, np.int32)
        picks = np.empty(len(games), np.int32)
        buffers = scratch(turn)
        for start in range(0, len(states), _GROUPS):
            if workers.stopped:
                raise InterruptedError
            chunk = slice(start, start + _GROUPS)
            listed = self._form.list_moves(states[chunk])
            values = valuer.value_batch(listed, cards[:, order[bounds[:-1][chunk]]], player)
            chunk_bounds = bounds[start : start + _GROUPS + 1]
            groups = Groups(order, picks, chunk_bounds, listed, values)
            roll_turns(turn, self._form.choices, groups, stream, cards[player], decided, buffers)

    def _groups(self, cards: Ints, goal: Goal) -> tuple[Ints, Ints, Ints]:
        """Games in one state share a turn's solution, unless the goal looks at the score."""
        if goal.is_chance:
            bounds = np.arange(len(cards) + 1, dtype=np.int32)
            return bounds[:-1], bounds, cards[:, STATE].copy()
        games, bounds, states = np.empty((3, len(cards) + 1), np.int32)
        places = np.zeros(min(2 ** self._model.space.size.bit_length(), 2**20), np.int32)
        groups = group_games(cards, places, games, bounds, states)
        return games, bounds[: groups + 1], states[:groups]


def _action_by_action(solution: Solution, goal: Goal) -> "ActionByAction":
    from yacht_solver._analysis.action_by_action import ActionByAction

    return ActionByAction(solution, goal)
