"""The distribution of the final score, when playing for the best average."""

from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct, structs

from yacht_solver.analysis.forward_ending import play_out_ending
from yacht_solver.chances.contest import Contest, banked_on, final_scores
from yacht_solver.chances.endings import MOST_STEPS, target_steps
from yacht_solver.chances.learned import LearnedEstimator
from yacht_solver.chances.odds import Odds
from yacht_solver.engine.cost import chances_fit, rolling_job
from yacht_solver.errors import InputError, NoNumbaError, quoted
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules import abilities
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import row_of
from yacht_solver.values.noise import PlayStyle
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import state_of

_GAMES = 12_000  # The chance of at least any score is then right to about a percentage point.
_GAMES_FOR_BOXES = 200, 2000  # These are the fewest and the most.
_MOST_OPEN_TO_ROLL, _MOST_SECONDS_TO_ROLL = 0.75, 4


class Stats(Struct, frozen=True, eq=False):
    """`distribution[score]` is the chance of that score, and `boxes` the mean of each box.

    `zero_rates` has each box's chance of ending with a 0. `upper_bonus_rate` is the chance of the
    first tier, and `upper_bonus` the mean. Both are None if a card in short doesn't say what is
    won. With columns, the rate is the mean of theirs. Scores below 0 count at 0. If it isn't
    `exact`, the bonuses are None, and the open boxes are measured in so many rolled `games`.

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
    zero_rates: dict[str, float] = {}
    games: int = 0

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
    model = solution.model
    has_tables = abilities.can(model, "odds") and abilities.can(model, "kernels")
    if has_tables and chances_fit(model, [state := state_of(card)]):
        from yacht_solver.analysis.forward import play_out

        to_come, total = solution.values_for(state), card.total or 0
        distribution, means = play_out(solution.engine, to_come, state, total)
    elif planned := target_steps(card, MOST_STEPS):
        distribution, means = play_out_ending(planned[0].ending, card)
    else:
        return _estimated(solution, card)

    upper_bonus, yahtzee_bonus, bonuses_won = means[-3:].tolist()
    rate = (sum(part.upper_bonus > 0 for part in card.columns) + bonuses_won) / len(card.columns)
    return structs.replace(
        _with_boxes(card, distribution, means[:-3].reshape(2, -1)),
        upper_bonus_rate=rate if card.knows_upper_bonus else None,
        yahtzee_bonus=card.yahtzee_bonus + yahtzee_bonus,
        upper_bonus=card.upper_bonus + upper_bonus if card.knows_upper_bonus else None,
    )


class TargetOdds(NamedTuple):
    """The chance of a target if it is played for, and if the best average is.

    Unless the first `is_exact`, it counts on play for the target in only the next turn.
    """

    chance: float
    by_average: float
    is_exact: bool


def target_odds(odds: Odds, card: Scorecard, stats: Stats, target: int) -> TargetOdds:
    """The two come from different sources, so here they are kept in order, and within bounds."""
    [best], is_exact = odds.of_target(card, target)
    [least], [most] = Contest((card,), target=target).bounds()
    # Exact play for the average may be sure to miss a target that could be reached.
    floor, ceiling = (0, 1) if stats.exact and least < most else (least, most)
    by_average = float(np.clip(stats.at_least(target), floor, ceiling))
    return TargetOdds(max(best, by_average), by_average, is_exact)


def _with_boxes(card: Scorecard, distribution: Floats, by_cell: Floats | None) -> Stats:
    """`by_cell[fact, cell]` has each open cell's mean and its chance of a 0, if they are known."""
    boxes, zero_rates, filled, open_boxes = {}, {}, card.filled, card.open_boxes
    for number, name in enumerate(cell.name for cell in card.rules.cells):
        if name in filled:
            boxes[name], zero_rates[name] = float(filled[name]), float(filled[name] == 0)
        elif name in open_boxes and by_cell is not None:
            boxes[name], rate = by_cell[:, number].tolist()
            zero_rates[name] = min(rate, 1.0)
    basis: Literal["final", "to_come"] = "to_come" if card.total is None else "final"
    return Stats(card.rules.name, basis, distribution, boxes, None, None, zero_rates=zero_rates)


def _estimated(solution: Solution, card: Scorecard) -> Stats:
    """Later in a game the curve has steps, which the network blurs. Then rolling is quick, too.

    Earlier, it takes far fewer games to tell about the boxes alone.
    """
    share = card.open_count / len(card.rules.cells)
    affordable = _MOST_SECONDS_TO_ROLL / rolling_job(solution.model, share).seconds
    rolls_scores = share <= _MOST_OPEN_TO_ROLL and affordable >= _GAMES
    games = _GAMES if rolls_scores else int(np.clip(affordable, *_GAMES_FOR_BOXES))
    try:
        points, by_cell = _rolled(solution, card, games)
    except NoNumbaError:
        return structs.replace(_with_boxes(card, _learned(solution, card), None), exact=False)
    rolled = np.bincount(np.maximum(banked_on(card) + points, 0)) / games
    stats = _with_boxes(card, rolled if rolls_scores else _learned(solution, card), by_cell)
    return structs.replace(stats, exact=False, games=games)


def _rolled(solution: Solution, card: Scorecard, games: int) -> tuple[Ints, Floats]:
    """Return [game]: the points that it banks; and what `_with_boxes` takes."""
    from yacht_solver.analysis.bulk_play.self_played import SelfPlayed

    player, row = SelfPlayed(solution, PlayStyle()), np.array(row_of(card))

    def roll(some: slice) -> tuple[Ints, Floats]:
        paths, count = player.paths_from(row, some), len(card.rules.cells)
        cells, points = paths.cells.ravel(), paths.points.ravel()
        sums = [np.bincount(cells, fact, count) for fact in (points, points == 0)]
        return paths.gains.sum(axis=1), np.array(sums, float)

    with solution.engine.workers(rolling_job(solution.model, games).task, games) as workers:
        points, sums = zip(*workers.over(roll, games, most=512), strict=True)
    return np.concatenate(points), np.sum(sums, axis=0) / games


def _learned(solution: Solution, card: Scorecard) -> Floats:
    [least], [most] = np.maximum(final_scores([card]), 0)
    [reaches] = LearnedEstimator(solution).reaches([card], range(most + 2))
    reaches[: least + 1], reaches[-1] = 1, 0
    return np.asarray(np.trim_zeros(reaches[:-1] - reaches[1:], "b"))
