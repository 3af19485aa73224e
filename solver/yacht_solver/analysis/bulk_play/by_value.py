"""Simulated games of the strategies that value each entry from a table."""

import numpy as np

from yacht_solver.analysis.bulk_play.cards import ROW, rows_of_states
from yacht_solver.analysis.bulk_play.ways import DiceStream, TurnByTurn
from yacht_solver.analysis.objectives import InBulk
from yacht_solver.chances.evaluator import STATE
from yacht_solver.engine.draws import draw_place, stream_key
from yacht_solver.engine.kernels.policy import scratch
from yacht_solver.engine.kernels.roll_turns import Groups, Stream, group_games, roll_turns
from yacht_solver.engine.workers import Workers
from yacht_solver.rules.transition import ARMED, UPPER
from yacht_solver.types import Ints
from yacht_solver.values.solution import Solution

_GROUPS = 512


class ByValue(TurnByTurn):
    """Unless the score matters, games in one state share a turn's solution, so big batches pay."""

    def __init__(self, solution: Solution, objective: InBulk) -> None:
        super().__init__(solution.rules)
        self._objective, self._form = objective, solution.engine.compiled
        self.exact = objective.exact
        if objective.sees_score:
            self.games_at_once = 2**13

    def take_turn(
        self, cards: Ints, player: int, turn: int, dice: DiceStream, games: range, workers: Workers
    ) -> None:
        code, stream = self._form.turn("decisions"), self._stream(dice, turn, games)
        order, bounds, states = self._groups(cards[player])
        decided = np.empty(code.first_entry - code.first_hand, np.int32)
        picks = np.empty(len(games), np.int32)
        buffers = scratch(code)
        for start in range(0, len(states), _GROUPS):
            if workers.stopped:
                raise InterruptedError
            chunk = slice(start, start + _GROUPS)
            listed = self._form.list_entries(states[chunk])
            values = self._objective.value(
                listed, cards[:, order[bounds[:-1][chunk]], :ROW], player
            )
            chunk_bounds = bounds[start : start + _GROUPS + 1]
            groups = Groups(order, picks, chunk_bounds, listed, values)
            roll_turns(code, self._form.choices, groups, stream, cards[player], decided, buffers)
        if cards.shape[-1] > ROW:
            entries = np.empty_like(picks)
            entries[order] = ~picks % len(self.model.entries)
            self._write_rows(cards[player], entries)

    def _stream(self, dice: DiceStream, turn: int, games: range) -> Stream:
        if dice.dealt:
            first, step = draw_place(games.start, turn, 0), draw_place(games.step, 0, 0)
            return Stream(dice.key, int(first), int(step), True)
        key, rolls = stream_key(dice.seed, dice.side, turn), self.model.params.rolls
        rolls += self.model.params.most_spare
        return Stream(key, games.start * rolls, games.step * rolls, False)

    def _groups(self, cards: Ints) -> tuple[Ints, Ints, Ints]:
        if self._objective.sees_score:
            bounds = np.arange(len(cards) + 1, dtype=np.int32)
            return bounds[:-1], bounds, cards[:, STATE].copy()
        games, bounds, states = np.empty((3, len(cards) + 1), np.int32)
        room = min(self.model.space.size, 16 * len(cards))
        places = np.zeros(min(2 ** room.bit_length(), 2**20), np.int32)
        groups = group_games(cards, places, games, bounds, states)
        return games[:-1], bounds[: groups + 1], states[:groups]

    def _write_rows(self, cards: Ints, entries: Ints) -> None:
        """Bring the rows up to date. A state doesn't tell the upper total, but the entries do."""
        facts, rows = self.model.entries, cards[:, ROW:]
        # Only the best joker changes an upper box's points, and it applies just when armed.
        upper_points = facts.points * (self.model.params.upper_boxes >> facts.box & 1)
        upper = rows[:, UPPER] + upper_points[rows[:, ARMED], entries]
        rows[:] = rows_of_states(self.model, cards[:, STATE])
        rows[:, UPPER] = upper
