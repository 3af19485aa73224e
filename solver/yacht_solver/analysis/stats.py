"""The distribution of the final score, when playing for the best average."""

from functools import partial
from math import sqrt
from typing import Literal

import numpy as np
from msgspec import Struct

from yacht_solver.analysis.forward_ending import play_out_ending
from yacht_solver.chances.contest import banked_on, final_scores
from yacht_solver.chances.endings import MOST_STEPS, target_steps
from yacht_solver.chances.learned import LearnedEstimator
from yacht_solver.engine.cost import chances_fit, rolling_job
from yacht_solver.errors import InputError, NoNumbaError, quoted
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules import abilities
from yacht_solver.types import Floats
from yacht_solver.values.ends import row_of
from yacht_solver.values.noise import PlayStyle
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import state_of

_GAMES = 12_000  # The chance of at least any score is then right to about a percentage point.
_MOST_OPEN_TO_ROLL, _MOST_SECONDS_TO_ROLL = 0.75, 4


class Stats(Struct, frozen=True, eq=False):
    """`distribution[score]` is the chance of that score, and `boxes` the mean of each box.

    `upper_bonus_rate` is the chance of the first tier, and `upper_bonus` the mean. Both are None if
    a card in short doesn't say what is won. With columns, the rate is the mean of theirs. Scores
    below 0 count at 0. If it isn't `exact`, it knows nothing of the open boxes or of the bonuses.

    >>> stats = Solver.load("yacht-classic").stats()
    >>> round(stats.mean, 2), stats.median, round(stats.at_least(200), 3)
    (166.96, 167, 0.167)
    """

    rules: str
    basis: Literal["final", "to_come"]
    distribution: Floats
    boxes: dict[str, float]
    upper_bonus_rate: float | None
    yahtzee_bonus: float | None
    upper_bonus: float | None = None
    exact: bool = True

    @property
    def mean(self) -> float:
        return float(self.distribution @ np.arange(len(self.distribution)))

    @property
    def sd(self) -> float:
        deviations = np.arange(len(self.distribution)) - self.mean
        return sqrt(self.distribution @ deviations**2)

    @property
    def median(self) -> int:
        return self.percentile(50)

    def percentile(self, percent: float) -> int:
        """Find the lowest score that at least this percentage of games do not exceed."""
        if not 0 <= percent <= 100:
            raise InputError(f"There is no percentile {quoted(percent)}. Give 0 to 100.")
        possible = np.flatnonzero(self.distribution)
        place = np.searchsorted(self.distribution[possible].cumsum(), percent / 100 - 1e-12)
        return int(possible[-1 if percent == 100 else min(int(place), len(possible) - 1)])

    def at_least(self, score: int) -> float:
        return float(self.distribution[max(score, 0) :].sum())

    def __repr__(self) -> str:
        return f"<Stats for {self.rules}: mean {self.mean:.2f}, SD {self.sd:.2f}>"


def stats_of(solution: Solution, card: Scorecard) -> Stats:
    """They are exact by the table or by an ending, and else estimated."""
    rules, model = card.rules, solution.model
    basis: Literal["final", "to_come"] = "to_come" if card.total is None else "final"
    known = {box: float(points) for box, points in card.filled.items()}
    has_tables = abilities.can(model, "odds") and abilities.can(model, "kernels")
    if has_tables and chances_fit(model, [state := state_of(card)]):
        from yacht_solver.analysis.forward import play_out

        to_come, total = solution.values_for(state), card.total or 0
        distribution, means = play_out(solution.engine, to_come, state, total)
    elif planned := target_steps(card, MOST_STEPS):
        distribution, means = play_out_ending(planned[0].ending, card)
    else:
        rolled = _rolled(solution, card)
        distribution = _learned(solution, card) if rolled is None else rolled
        return Stats(rules.name, basis, distribution, known, None, None, exact=False)

    *box_means, upper_bonus, yahtzee_bonus, bonuses_won = means.tolist()
    to_fill = zip((cell.name for cell in rules.cells), box_means, strict=True)
    known |= {name: mean for name, mean in to_fill if name in card.open_boxes}
    rate = (sum(part.upper_bonus > 0 for part in card.columns) + bonuses_won) / len(card.columns)
    return Stats(
        rules=rules.name,
        basis=basis,
        distribution=distribution,
        boxes={cell.name: known[cell.name] for cell in rules.cells if cell.name in known},
        upper_bonus_rate=rate if card.knows_upper_bonus else None,
        yahtzee_bonus=card.yahtzee_bonus + yahtzee_bonus,
        upper_bonus=card.upper_bonus + upper_bonus if card.knows_upper_bonus else None,
    )


def _rolled(solution: Solution, card: Scorecard) -> Floats | None:
    """Later in a game the curve has steps, which the network blurs. Then rolling is quick, too."""
    model, share = solution.model, card.open_count / len(card.rules.cells)
    job = rolling_job(model, _GAMES * share)
    if share > _MOST_OPEN_TO_ROLL or job.seconds > _MOST_SECONDS_TO_ROLL:
        return None
    try:
        from yacht_solver.analysis.self_played import SelfPlayed
    except NoNumbaError:
        return None
    player, row = SelfPlayed(solution, PlayStyle()), np.array(row_of(card))
    with solution.engine.workers(job.task, _GAMES) as workers:
        points = workers.over(partial(player.points_from, row), _GAMES, most=512)
    return np.bincount(np.maximum(banked_on(card) + np.concatenate(points), 0)) / _GAMES


def _learned(solution: Solution, card: Scorecard) -> Floats:
    [least], [most] = np.maximum(final_scores([card]), 0)
    [reaches] = LearnedEstimator(solution).reaches([card], range(most + 2))
    reaches[: least + 1], reaches[-1] = 1, 0
    return np.asarray(np.trim_zeros(reaches[:-1] - reaches[1:], "b"))
