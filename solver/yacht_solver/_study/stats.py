"""The exact distribution of the final score under optimal play."""

from typing import Literal

import numpy as np
from msgspec import Struct

from yacht_solver._arrays.curves import FIRST, LENGTH, START
from yacht_solver._arrays.states import rows_by_state, state_count, state_of
from yacht_solver._errors import InputError, quoted
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.reach import check_reach
from yacht_solver._tables.tables import Tables
from yacht_solver._tables.workers import Workers

_CHUNK = 1024

_Scores = tuple[Ints, Floats]  # Windows, as for curves, and the chance of each number of points.


class Stats(Struct, frozen=True, eq=False):
    """`distribution[score]` is the chance of that score, and `boxes` the mean of each box.

    `upper_bonus_rate` is None if a card in short doesn't say whether the bonus is won.

    >>> stats = Solver.load("yacht-classic").stats()
    >>> round(stats.mean, 2), stats.median, round(stats.at_least(200), 3)
    (166.96, 167, 0.175)
    """

    rules: str
    basis: Literal["final", "to_come"]
    distribution: Floats
    boxes: dict[str, float]
    upper_bonus_rate: float | None
    yahtzee_bonus: float

    @property
    def mean(self) -> float:
        return float(self.distribution @ np.arange(len(self.distribution)))

    @property
    def sd(self) -> float:
        return (
            float(self.distribution @ (np.arange(len(self.distribution)) - self.mean) ** 2) ** 0.5
        )

    @property
    def median(self) -> int:
        return self.percentile(50)

    def percentile(self, percent: float) -> int:
        """The lowest score that at least this percentage of games do not exceed."""
        if not 0 <= percent <= 100:
            raise InputError(f"There is no percentile {quoted(percent)}. Give 0 to 100.")
        possible = np.flatnonzero(self.distribution)
        place = np.searchsorted(self.distribution[possible].cumsum(), percent / 100 - 1e-12)
        return int(possible[-1 if percent == 100 else min(int(place), len(possible) - 1)])

    def at_least(self, score: int) -> float:
        return float(self.distribution[max(score, 0) :].sum())

    def __repr__(self) -> str:
        return f"<Stats for {self.rules}: mean {self.mean:.2f}, SD {self.sd:.2f}>"


def exact_stats(tables: Tables, card: Scorecard) -> Stats:
    """Walk forwards a turn at a time, with each state's distribution of the points so far."""
    rules = tables.rules
    check_reach(tables.layout, card)
    states, reach = np.array([state_of(card)], np.int32), np.ones(1)
    scores: _Scores = np.array([[0, card.total or 0, 1]]), np.ones(1)
    means = np.zeros(len(rules.boxes) + 2)  # The boxes, then the two bonuses.

    size = tables.layout.moves.ahead(state_of(card)).size
    with Workers(tables.threads, tables.reporter, "Adding up every game", 2 * size) as workers:
        for _ in card.open_boxes:
            states, reach, scores = _one_turn(tables, workers, states, reach, scores, means)

    windows, chances = scores
    distribution = np.zeros((windows[:, FIRST] + windows[:, LENGTH]).max())
    for start, first, length in windows.tolist():
        distribution[first : first + length] += chances[start : start + length]
    *box_means, upper_bonus, yahtzee_bonus = means.tolist()
    known = dict(card.filled) | {n: box_means[rules._names.find(n)] for n in card.open_boxes}
    rate = (card.upper_bonus + upper_bonus) / (rules._upper_points or 1)
    return Stats(
        rules=rules.name,
        basis="to_come" if card.total is None else "final",
        distribution=distribution,
        boxes={box.name: float(known[box.name]) for box in rules.boxes if box.name in known},
        upper_bonus_rate=rate if card._standing.bonus_known else None,
        yahtzee_bonus=card.yahtzee_bonus + yahtzee_bonus,
    )


def _one_turn(
    tables: Tables, workers: Workers, states: Ints, reach: Floats, before: _Scores, means: Floats
) -> tuple[Ints, Floats, _Scores]:
    from yacht_solver._kernels.odds import Edges, spread_scores

    def chunk_edges(chunk: slice) -> tuple[tuple[np.ndarray, ...], Floats]:
        return _edges(tables, states[chunk], reach[chunk], chunk.start)

    columns, chunk_means = zip(*workers.over(chunk_edges, len(states), _CHUNK), strict=True)
    means += sum(chunk_means)
    source, child, gain, chance = map(np.concatenate, zip(*columns, strict=True))
    reached = np.zeros(state_count(tables.rules), bool)
    reached[child] = True
    following = np.flatnonzero(reached).astype(np.int32)
    edges = Edges(source, rows_by_state(tables.rules, following)[child].astype(int), gain, chance)

    windows = np.zeros((len(following), 3), int)
    lows, low, end = (
        before[0][:, FIRST][source] + gain,
        np.full(len(following), 2**30),
        windows[:, 0].copy(),
    )
    np.minimum.at(low, edges.target, lows)
    np.maximum.at(end, edges.target, lows + before[0][:, LENGTH][source])
    windows[:, FIRST], windows[:, LENGTH] = low, end - low
    windows[1:, START] = windows[:-1, LENGTH].cumsum()
    after = windows, np.zeros(windows[:, LENGTH].sum())

    def spread(chunk: slice) -> None:
        spread_scores(edges, chunk.start, chunk.stop, before, after)

    workers.over(spread, len(following), 8 * _CHUNK)
    return following, np.bincount(edges.target, reach[source] * chance), after


def _edges(
    tables: Tables, states: Ints, reach: Floats, first_row: int
) -> tuple[tuple[np.ndarray, ...], Floats]:
    """The moves made from these states, and what they add to the mean of each box and bonus."""
    from yacht_solver._kernels.moves import expected_values, moves_from
    from yacht_solver._kernels.odds import move_chances
    from yacht_solver._kernels.policy import scratch

    rules, layout, moves = tables.rules, tables.layout, tables.layout.moves
    children, gains = moves_from(moves, states)
    values, chances = expected_values(children, gains, tables.to_come()), np.zeros(gains.shape)
    mass = np.zeros(layout.plan.first_move)
    move_chances(layout.plan, layout.choices, values, chances, mass, scratch(layout.plan))

    made = np.flatnonzero(chances != 0)
    row, move = np.divmod(made, len(moves))
    gain, chance = gains.take(made), chances.take(made)
    lower, upper = np.divmod(states, len(rules._upper))
    upper_bonus = moves.arrays.exit_bonus[upper[row], moves.exit[move]]
    armed = lower >= rules._lower.first_armed
    yahtzee_bonus = (armed[row] & (move >= moves.plain_moves)) * rules._extra_bonus
    weight = reach[row] * chance
    points = weight * (gain - upper_bonus - yahtzee_bonus)
    means = np.bincount(moves.box[move], points, len(rules.boxes))
    bonuses = [(weight * upper_bonus).sum(), (weight * yahtzee_bonus).sum()]
    return (first_row + row, children.take(made), gain, chance), np.append(means, bonuses)
