"""An evaluator, with the work that questions about it share."""

from functools import cached_property, lru_cache, partial

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.objectives import Average
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import Seating
from yacht_solver.values.evaluator import Evaluator, expected_score
from yacht_solver.values.solution import Solution
from yacht_solver.values.table_evaluator import TableEvaluator

_TURNS_KEPT = 128  # The rolls of a turn share their work. Each turn takes some 40 kB.
_ESTIMATES_KEPT = 16  # Correcting one takes a moment, and every phone at a table asks for it.


class AdviceCache:
    """By default, the evaluator is the solution's table, if it has one. Threads can share it."""

    def __init__(self, solution: Solution, evaluator: Evaluator | None = None) -> None:
        self.solution, self.evaluator = solution, evaluator or _own_evaluator(solution)
        self.given_evaluator = evaluator
        self.average = Average(solution)
        self.forget()

    def forget(self) -> None:
        """For when what was estimated has been solved. No cache refers back to this object."""
        from yacht_solver.analysis.win import Win

        solution = self.solution
        self.adviser = advisers = lru_cache(_TURNS_KEPT)(partial(Adviser, self.evaluator))
        self._corrected = lru_cache(_ESTIMATES_KEPT)(
            lambda adviser, position: adviser.objective.corrected(adviser, position, False)
        )
        self.standings = lru_cache(_ESTIMATES_KEPT)(
            lambda cards, seat, at_a_glance: Win(solution).standings(
                advisers, cards, seat, at_a_glance
            )
        )

    @cached_property
    def learned(self) -> "AdviceCache":
        """By the learned value alone, to the last turn."""
        from yacht_solver.values.learned.evaluator import LearnedEvaluator

        return AdviceCache(
            self.solution, LearnedEvaluator(self.solution.model, self.solution.learning)
        )

    def worth(self, card: Scorecard) -> float:
        return expected_score(self.evaluator, card)

    def by_average(self, card: Scorecard) -> Adviser:
        return self.adviser(Seating((card,)), self.average)

    def advice(self, adviser: Adviser, position: Position) -> Advice:
        if not adviser.needs_correcting:
            return adviser.advise(position)
        corrected: Advice = self._corrected(adviser, position)
        return corrected

    @staticmethod
    def decision(adviser: Adviser, position: Position) -> Advice:
        """With the same best move as `advice`, at the least cost."""
        if not adviser.needs_correcting:
            return adviser.advise(position)
        return adviser.objective.corrected(adviser, position, in_order=True)


def _own_evaluator(solution: Solution) -> Evaluator:
    from yacht_solver.values.ending_evaluator import LateEvaluator

    if solution.goes_by_table:
        return TableEvaluator(solution)
    return LateEvaluator(solution)
