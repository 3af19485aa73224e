"""The exact distribution of the final score under optimal play."""

from math import sqrt
from typing import Literal

import numpy as np
from msgspec import Struct

from yacht_solver.chances.contest import check_reach
from yacht_solver.errors import InputError, quoted
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.types import Floats
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import state_of


class Stats(Struct, frozen=True, eq=False):
    """`distribution[score]` is the chance of that score, and `boxes` the mean of each box.

    `upper_bonus_rate` is the chance of the first tier, and `upper_bonus` the mean. Both are None if
    a card in short doesn't say what is won.

    >>> stats = Solver.load("yacht-classic").stats()
    >>> round(stats.mean, 2), stats.median, round(stats.at_least(200), 3)
    (166.96, 167, 0.167)
    """

    rules: str
    basis: Literal["final", "to_come"]
    distribution: Floats
    boxes: dict[str, float]
    upper_bonus_rate: float | None
    yahtzee_bonus: float
    upper_bonus: float | None = None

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


def exact_stats(solution: Solution, card: Scorecard) -> Stats:
    check_reach(card)
    rules, state = card.rules, state_of(card)
    from yacht_solver.analysis.forward import play_out

    distribution, means = play_out(
        solution.engine, solution.values_for(state), state, card.total or 0
    )
    *box_means, upper_bonus, yahtzee_bonus, wins_bonus = means.tolist()
    to_come = zip((box.name for box in rules.boxes), box_means, strict=True)
    known = dict(card.filled) | {name: mean for name, mean in to_come if name in card.open_boxes}
    rate = bool(card.upper_bonus) + wins_bonus
    return Stats(
        rules=rules.name,
        basis="to_come" if card.total is None else "final",
        distribution=distribution,
        boxes={box.name: float(known[box.name]) for box in rules.boxes if box.name in known},
        upper_bonus_rate=rate if card.knows_upper_bonus else None,
        yahtzee_bonus=card.yahtzee_bonus + yahtzee_bonus,
        upper_bonus=card.upper_bonus + upper_bonus if card.knows_upper_bonus else None,
    )
