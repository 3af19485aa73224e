"""What some rules can do on this device. Every form, tab and robot asks here before it is offered.

It solves nothing. `rules/abilities.py` knows the rules' part, and `Solves.check` the device's.
"""

from contextlib import suppress

from yacht_solver import Job, RefusedError, Rules, Scorecard
from yacht_solver.engine import cost
from yacht_solver.game.strategy import GUIDE_LINES
from yacht_solver.language import said
from yacht_solver.rules import abilities
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import state_of
from yacht_web.solves import Solves


class Offers:
    def __init__(self, rules: Rules, solution: Solution, solves: Solves) -> None:
        """Equal rules share a `solution`, whatever they are called."""
        self._rules, self._model = rules, rules.model
        self._solution, self._solves = solution, solves

    @property
    def is_exact(self) -> bool:
        return self._solution.goes_by_table

    @property
    def has_advice(self) -> bool:
        """Say whether there is advice from the first turn, which robots and puzzles need."""
        solution = self._solution
        if not solution.goes_by_table:
            return solution.learning.is_at_hand or self._can_learn
        return solution.has_full_values or self._fits(cost.values_job(self._model, self._start))

    def has_chances(self, card: Scorecard | None = None) -> bool:
        """Say whether a target or the win can be played for, from this card or from the start."""
        solution, model = self._solution, self._model
        if (card is None and not self.has_advice) or not abilities.can(model, "odds"):
            return self.has_advice and (solution.learning.has_curves or self._can_learn)
        if self.has_advice and (self._can_learn or solution.learning.has_curves):
            return True
        states = [state_of(card) if card else self._start]
        return cost.chances_fit(model, states) and self._fits(cost.targets_job(model, states))

    @property
    def has_guide(self) -> bool:
        if not abilities.can(self._model, "guide"):
            return False
        is_found = self._solution.has_finding("guide", GUIDE_LINES)
        return is_found or (
            self.has_advice and self._fits(cost.guide_job(self._model, GUIDE_LINES))
        )

    @property
    def robots(self) -> dict[str, str]:
        """Map each kind of robot that can play to its label."""
        if not self.has_advice:
            return {}
        robots = {"Beginner": said("Beginner robot"), "Casual": said("Casual robot")}
        robots["Keen"] = said("Keen robot")
        robots |= {"guide": said("Studious robot")} if self.has_guide else {}
        robots["expected"] = said("Perfect robot") if self.is_exact else said("Strongest robot")
        if self.has_chances():
            robots |= {"win": said("Robot out to win"), "target": said("Robot with a target")}
        return robots

    @property
    def left_out(self) -> list[str]:
        """Say what is not offered, and why."""
        return [*filter(None, [self.why_no_advice, self.why_no_chances, self.why_no_guide])]

    @property
    def why_no_advice(self) -> str:
        if self.has_advice:
            return ""
        why = said(
            "{title} is too much for this device to work out. So advice begins in the last turns, "
            "and there are no robots or puzzles.",
            title=self._rules.local_title,
        )
        remedy = said("Whoever runs the app can prepare them with yacht precompute.")
        return why if self._solves.is_on_a_phone else f"{why} {remedy}"

    @property
    def why_no_chances(self) -> str:
        if self.has_chances() or not self.has_advice:
            return ""
        return said(
            "Until the last turns, the chance of a win or a target in {title} is too much for this "
            "device to work out. So hints and robots play for points.",
            title=self._rules.local_title,
        )

    @property
    def why_no_guide(self) -> str:
        title = self._rules.local_title
        if self.has_guide:
            return ""
        if abilities.can(self._model, "guide"):
            return said(
                "A guide to {title}, and the robot that plays by it, need a bigger computer.",
                title=title,
            )
        return said(
            "{title} has too many choices for a one-page guide, or a robot that plays by one.",
            title=title,
        )

    @property
    def _start(self) -> int:
        return self._model.space.start

    @property
    def _can_learn(self) -> bool:
        return self._fits(cost.learning_job(self._model, cost.usual_games(self._model)))

    def _fits(self, job: Job) -> bool:
        slower = cost.NUMPY_TIMES if self._solves.is_on_a_phone else 1
        with suppress(RefusedError):
            self._solves.check(job._replace(seconds=slower * job.seconds))
            return True
        return False
