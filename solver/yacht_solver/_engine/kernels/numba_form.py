"""The compiled form of the engine: it gives the kernels their buffers."""

from functools import cached_property

import numpy as np

from yacht_solver._engine.curves import Curves, Questions, StoredCurves
from yacht_solver._engine.kernels import policy, solve_curves, solve_states, weigh_chances
from yacht_solver._engine.kernels.jit import is_compiled
from yacht_solver._engine.kernels.list_moves import moves_from
from yacht_solver._engine.kernels.turn import CompiledTurn, TurnCode, Use, work_buffer
from yacht_solver._model.layers import Places
from yacht_solver._model.model import Model
from yacht_solver._model.moves import ILLEGAL, Listed
from yacht_solver._reporter import Job
from yacht_solver._types import Floats, Ints


class NumbaForm:
    packed = staticmethod(solve_curves.packed)
    unpacked = staticmethod(solve_curves.unpacked)
    in_order = staticmethod(solve_curves.in_order)

    def __init__(self, model: Model) -> None:
        self.model = model
        self._turns: dict[Use, CompiledTurn] = {}

    def turn(self, use: Use) -> TurnCode:
        compiled = self._turns.get(use) or CompiledTurn(self.model, use)
        return self._turns.setdefault(use, compiled).turn  # Of two threads' code, one is kept.

    @cached_property
    def choices(self) -> policy.Choices:
        return policy.list_choices(self.model)

    def is_compiled_for(self, job: Job) -> bool:
        by_number = not self.model.law.most_spare and job.key[2:] == (self.model.space.start,)
        kernels = {
            "values": solve_states.solve_states if by_number else solve_states.solve_spare_states,
            "targets": solve_curves.solve_curves,
            "endgame": solve_curves.copy_in_order,
            "drift": policy.move_chances,
            "casual": policy.move_chances,
        }
        return is_compiled(kernels[str(job.key[0])])

    def list_moves(self, states: Ints) -> Listed:
        return moves_from(self.model, states)

    def solve_values(self, cards: Ints, spares: int, places: Places, values: Floats) -> None:
        moves, turn = self.model.moves.arrays, self.turn("values")
        buffers = work_buffer(turn.rows), solve_states.new_notes(len(self.model.space.exits))
        if places.is_by_number:
            solve_states.solve_states(moves, turn, cards, values, *buffers)
        else:
            solve_states.solve_spare_states(moves, turn, cards, spares, places, values, *buffers)

    def solve_curves(self, listed: Listed, asked: Questions, after: Curves, room: int) -> Curves:
        turn, count = self.turn("curves"), len(asked.states)
        out = Curves(np.empty((count, 3), np.int32), np.empty(count * room, np.float32))
        work = work_buffer(turn.rows).view(np.float32)
        notes = np.empty((turn.law.most_spare + 1, turn.moves, 4), int)
        used = solve_curves.solve_curves(turn, listed, asked, after, out, work, notes)
        return Curves(out.windows, out.chances[:used].copy())

    def add_win_shares(
        self, targets: StoredCurves, listed: Listed, own: Ints, rivals: Ints, values: Floats
    ) -> None:
        children, (states, totals) = listed.children, rivals.T
        if targets.states is not None:
            children = np.where(children == ILLEGAL, ILLEGAL, targets.rows(children)).astype(
                np.int32
            )
        leads = np.stack([targets.rows(states), totals - own[:, 1:]], axis=2).astype(
            np.int32, order="C"
        )
        steps = np.empty((2, targets.widest + 4), np.uint32)
        weigh_chances.add_win_shares(targets.arrays(), children, listed.gains, leads, steps, values)

    def move_chances(self, move_values: Floats, spares: Ints) -> Floats:
        turn, chances = self.turn("decisions"), np.zeros(move_values.shape)
        buffers = np.zeros(turn.first_move), policy.scratch(turn)
        policy.move_chances(turn, self.choices, move_values, spares, chances, *buffers)
        return chances

    def price_options(
        self, move_values: Floats, spares: Ints, dice: Ints, rerolls: Ints, out: Floats
    ) -> None:
        turn = self.turn("decisions")
        policy.price_options(
            turn, self.choices, move_values, spares, dice, rerolls, out, policy.scratch(turn)
        )
