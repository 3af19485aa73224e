"""From a goal to its valuer."""

from yacht_solver._goals.valuer import GreedyValuer, Valuer
from yacht_solver._play.goal import Goal
from yacht_solver._tables.solution import Solution


def valuer_for(goal: Goal, solution: Solution) -> Valuer:
    if goal.kind == "target":
        from yacht_solver._goals.target import TargetValuer

        return TargetValuer(solution, goal)
    if goal.is_chance:
        from yacht_solver._goals.win import WinValuer

        return WinValuer(solution, goal)
    return GreedyValuer(solution, goal) if goal.kind == "greedy" else Valuer(solution, goal)
