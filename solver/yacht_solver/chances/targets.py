"""The exact chance of a target, from the target table or from the part of it that lies ahead."""

from functools import partial

import numpy as np

from yacht_solver.chances.contest import Contest
from yacht_solver.chances.evaluator import TOTAL, AddChances, ChanceEvaluator
from yacht_solver.engine import cost
from yacht_solver.engine.curves import StoredCurves
from yacht_solver.rules.links import Listed
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import PART_BYTES_KEPT, PARTS_KEPT, Solution
from yacht_solver.values.table import children_of, states_of
from yacht_tables import Arrays, Table

_MOST_SECONDS_IN_A_GAME = 4


def is_covered(contest: Contest) -> bool:
    """Say whether the whole table is within reach, or else the part that lies ahead."""
    if cost.has_target_table(model := contest.card.rules.model):
        return True
    states = states_of(contest.cards)
    is_quick = cost.targets_job(model, states).seconds <= _MOST_SECONDS_IN_A_GAME
    return cost.chances_fit(model, states) and (is_quick or contest.can_wait)


class TargetEvaluator(ChanceEvaluator):
    def __init__(self, solution: Solution) -> None:
        self._solution, self._model = solution, solution.model
        self._full: StoredCurves | None = None
        self._parts: tuple[StoredCurves, ...] = ()  # It is replaced whole, so threads are safe.

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        if contest.target is None or not is_covered(contest):
            return None
        need = contest.target - (contest.card.total or 0)
        return self.table_for(states_of(contest.cards)).chances(
            children_of(ends), need - ends.gains
        )

    def before(self, contest: Contest, at_a_glance: bool = False) -> list[float] | None:
        if contest.target is None or not is_covered(contest):
            return None
        states = np.array(states_of(contest.cards))
        need = contest.target - (contest.card.total or 0)
        chances = self.table_for(states.tolist()).chances(states, np.array([need]))
        return list(chances.clip(*contest.bounds()).tolist())

    def prepare(self, contest: Contest) -> bool:
        is_own = contest.target is not None and is_covered(contest)
        return is_own and bool(self.table_for(states_of(contest.cards)))

    def in_bulk(self, players: int, target: int | None) -> AddChances | None:
        if target is None:
            return None
        from yacht_solver.engine.kernels.weigh_chances import add_target_chances

        table = self.full_table()

        def add_chances(listed: Listed, cards: Ints, player: int, values: Floats) -> None:
            needs = target - cards[player, :, TOTAL]
            add_target_chances(table.arrays(), listed.children, listed.gains, needs, values)

        return add_chances

    def full_table(self, verify: bool = False, force: bool = False) -> StoredCurves:
        cost.check_target_table(self._model)
        solution, start = self._solution, [self._model.space.start]
        if not (self._full or solution.is_stored("targets")):
            solution.engine.expect(cost.targets_job(self._model, start))
        if verify or force:
            self._full = None  # Windows can't replace a file while it is mapped.
        build = partial(self._solved, start, is_full=True)
        table = self._full or StoredCurves(solution.obtain("targets", build, verify, force), True)
        self._full = table
        return table

    def table_for(self, states: list[int]) -> StoredCurves:
        """Use the full table if it is stored or mostly needed, and else solve what lies ahead."""
        if known := self._full or next((each for each in self._parts if each.covers(states)), None):
            return known
        if self._solution.is_stored("targets") or self._needs_most(states):
            return self.full_table()
        self._solution.engine.expect(cost.targets_job(self._model, states))
        part = StoredCurves(Table(self._solved(states, is_full=False)), False)
        older = [each for each in self._parts if each.arrays()[1].nbytes < PART_BYTES_KEPT]
        self._parts = (part, *older[: PARTS_KEPT - 1])
        return part

    def _solved(self, states: list[int], is_full: bool) -> Arrays:
        from yacht_solver.chances.target_table import solve_targets

        return solve_targets(self._solution.engine, states, is_full)

    def _needs_most(self, states: list[int]) -> bool:
        everything = cost.chances_ahead(self._model, [self._model.space.start])
        return everything <= min(3 * cost.chances_ahead(self._model, states), cost.MAX_CHANCES)
