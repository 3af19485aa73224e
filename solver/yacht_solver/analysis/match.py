"""Playing a batch of games, all advanced a turn at a time."""

import numpy as np

from yacht_solver.analysis.objectives import InBulk
from yacht_solver.analysis.players import Player
from yacht_solver.analysis.self_played import ByCurves, SelfPlayed, empty_card
from yacht_solver.chances.evaluator import STATE, TOTAL
from yacht_solver.engine.kernels.policy import scratch
from yacht_solver.engine.kernels.roll_turns import Groups, Stream, group_games, roll_turns
from yacht_solver.engine.workers import Workers
from yacht_solver.game.seating import turns_to_come
from yacht_solver.types import Ints
from yacht_solver.values.solution import Solution

_GROUPS = 512


class Match:
    """The players of a simulation, and how each takes a turn."""

    def __init__(self, solution: Solution, players: list[Player], seed: int) -> None:
        self._model, self._seed, self._players = solution.model, seed, len(players)
        ways = dict(enumerate(player.in_bulk(len(players)) for player in players))
        self._by_value = {n: way for n, way in ways.items() if isinstance(way, InBulk)}
        self._by_curves = {n: way for n, way in ways.items() if isinstance(way, ByCurves)}
        self._by_action = {
            n: way for n, way in ways.items() if not isinstance(way, InBulk | ByCurves)
        }
        self.goes_action_by_action = bool(self._by_action)
        self.plays_itself = any(isinstance(way, SelfPlayed | ByCurves) for way in ways.values())
        self.sees_scores = any(way.sees_score for way in self._by_value.values())
        self.is_exact = all(way.exact for way in ways.values())
        if self._by_value:
            self._form = solution.engine.compiled

    def play(self, games: range, workers: Workers) -> Ints:
        """Return [player, game]: the final score."""
        count = self._players
        cards = np.tile(empty_card(self._model), (count, len(games), 1))
        played = {n: each.play(self._seed, n, games) for n, each in self._by_action.items()}
        for number, seat in enumerate(turns_to_come([len(self._model.cells)] * count)):
            player, turn = (seat - games.start) % count, number // count
            if player in played:
                cards[player] = played[player][turn]
            elif player in self._by_curves:
                self._by_curves[player].take_turn(self._seed, cards, player, turn, games)
            else:
                self._take_turn(cards, player, turn, games, workers)
        return cards[:, :, TOTAL].astype(int)

    def _take_turn(
        self, cards: Ints, player: int, number: int, games: range, workers: Workers
    ) -> None:
        turn, way = self._form.turn("decisions"), self._by_value[player]
        seeds = np.random.SeedSequence(self._seed, spawn_key=(player, number))
        stream = Stream(seeds.generate_state(1, np.uint64)[0], games.start, games.step)
        order, bounds, states = self._groups(cards[player], way.sees_score)
        decided = np.empty(turn.first_entry - turn.first_hand, np.int32)
        picks = np.empty(len(games), np.int32)
        buffers = scratch(turn)
        for start in range(0, len(states), _GROUPS):
            if workers.stopped:
                raise InterruptedError
            chunk = slice(start, start + _GROUPS)
            listed = self._form.list_entries(states[chunk])
            values = way.value(listed, cards[:, order[bounds[:-1][chunk]]], player)
            chunk_bounds = bounds[start : start + _GROUPS + 1]
            groups = Groups(order, picks, chunk_bounds, listed, values)
            roll_turns(turn, self._form.choices, groups, stream, cards[player], decided, buffers)

    def _groups(self, cards: Ints, sees_score: bool) -> tuple[Ints, Ints, Ints]:
        if sees_score:
            bounds = np.arange(len(cards) + 1, dtype=np.int32)
            return bounds[:-1], bounds, cards[:, STATE].copy()
        games, bounds, states = np.empty((3, len(cards) + 1), np.int32)
        places = np.zeros(min(2 ** self._model.space.size.bit_length(), 2**20), np.int32)
        groups = group_games(cards, places, games, bounds, states)
        return games, bounds[: groups + 1], states[:groups]
