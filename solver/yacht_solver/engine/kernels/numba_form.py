"""The compiled form of the engine: it gives the kernels their buffers."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from yacht_solver.engine.curves import Curves, Questions, StoredCurves
from yacht_solver.engine.kernels import policy, solve_curves, solve_states, weigh_chances
from yacht_solver.engine.kernels.entry_chances import entry_chances
from yacht_solver.engine.kernels.jit import is_compiled
from yacht_solver.engine.kernels.list_entries import entries_from
from yacht_solver.engine.kernels.price_options import Positions, price_options
from yacht_solver.engine.kernels.turn import CompiledTurn, TurnCode, Use, work_buffer
from yacht_solver.reporter import Job
from yacht_solver.rules.layers import Places
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import StateArrays
from yacht_solver.types import Floats, Ints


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
        whole_game = self.model.fingerprint, self.model.space.start
        by_number = not self.model.params.most_spare and job.subject == whole_game
        solver = solve_states.solve_states if by_number else solve_states.solve_spare_states
        kernels = {
            "values": solver,
            "bonus": solver,
            "targets": solve_curves.solve_curves,
            "endgame": solve_curves.copy_in_order,
            "drift": entry_chances,
            "casual": entry_chances,
            "multiplayer": entry_chances,
        }
        return is_compiled(kernels[job.kind])

    def list_entries(self, states: Ints) -> Listed:
        return entries_from(self.model, states)

    def solve_values(
        self, space: StateArrays, cards: Ints, spares: int, places: Places, values: Floats
    ) -> None:
        entries, turn = self.model.links.arrays._replace(space=space), self.turn("values")
        buffers = work_buffer(turn.rows), solve_states.new_notes(len(self.model.space.exits))
        if places.is_by_number:
            solve_states.solve_states(entries, turn, cards, values, *buffers)
        else:
            solve_states.solve_spare_states(entries, turn, cards, spares, places, values, *buffers)

    def solve_curves(self, listed: Listed, asked: Questions, after: Curves, room: int) -> Curves:
        turn, count = self.turn("curves"), len(asked.states)
        out = Curves(np.empty((count, 3), np.int32), np.empty(count * room, np.float32))
        work = work_buffer(turn.rows).view(np.float32)
        notes = np.empty((turn.params.most_spare + 1, turn.entries, 4), int)
        used = solve_curves.solve_curves(turn, listed, asked, after, out, work, notes)
        return Curves(out.windows, out.chances[:used])

    def add_win_shares(
        self, targets: StoredCurves, listed: Listed, own: Ints, rivals: Ints, values: Floats
    ) -> None:
        children, (states, totals) = _rows_of(targets, listed), rivals.T
        leads = np.stack([targets.rows(states), totals - own[:, 1:]], axis=2).astype(
            np.int32, order="C"
        )
        steps = np.empty((2, targets.widest + 4), np.uint32)
        weigh_chances.add_win_shares(targets.arrays(), children, listed.gains, leads, steps, values)

    def share_changes(
        self, targets: StoredCurves, listed: Listed, chances: Floats, cards: Ints, mover: int
    ) -> Floats:
        states, totals = cards.T
        by_game = np.stack([targets.rows(states), totals], axis=2).astype(np.int32, order="C")
        work = np.empty((len(cards) + 1, targets.widest + 4))
        changes, children = np.zeros(states.shape), _rows_of(targets, listed)
        weigh_chances.add_share_changes(
            targets.arrays(), children, listed.gains, chances, by_game, mover, work, changes
        )
        return changes

    def entry_chances(self, entry_values: Floats, spares: Ints) -> Floats:
        turn, chances = self.turn("decisions"), np.empty(entry_values.shape)
        if spares.min() != spares.max():
            for spare in np.unique(spares):
                rows = spares == spare
                chances[rows] = self.entry_chances(entry_values[rows], spares[rows])
            return chances
        mass, ends = work_buffer(turn.first_entry), work_buffer(entry_values[0].size)
        buffers = mass, ends, policy.scratch(turn)
        entry_chances(turn, self.choices, entry_values, spares, chances, *buffers)
        return chances

    def price_options(
        self, states: Ints, dice: Ints, rerolls: Ints, places: Places, values: Floats, out: Floats
    ) -> None:
        turn, space = self.turn("values"), self.model.space
        notes = solve_states.new_notes(len(space.exits))
        buffers = work_buffer(turn.rows), notes, np.zeros(2**self.model.dice, int)

        # One sort of these keys groups the rows by rerolls, then spare rolls, then card.
        row_bits = len(states).bit_length()
        keys = np.sort((rerolls * space.size + states) << row_bits | np.arange(len(states)))
        rows, situations = keys & 2**row_bits - 1, keys >> row_bits
        bounds = _bounds(situations)
        stages, cards = np.divmod(situations[bounds[:-1]], space.cards)
        for first, end in pairwise(_bounds(stages).tolist()):
            left, spare = divmod(int(stages[first]), space.size // space.cards)
            asked = Positions(spare, left, cards[first:end], bounds[first : end + 1], rows, dice)
            entries = self.model.links.arrays
            price_options(entries, turn, self.choices, asked, places, values, out, buffers)


def _rows_of(targets: StoredCurves, listed: Listed) -> Ints:
    """Give the children as rows of the target table."""
    if targets.states is None:
        return listed.children
    rows = np.where(listed.children == ILLEGAL, ILLEGAL, targets.rows(listed.children))
    return rows.astype(np.int32)


def _bounds(in_order: Ints) -> Ints:
    """Find where each run of equal numbers starts, and where the last one ends."""
    return np.flatnonzero(np.diff(in_order, prepend=-1, append=-1))
