"""One turn of many games, played for a target or the win: the twin of `CurveEstimator`."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import as_int, helper, kernel
from yacht_solver.rules.transition import FIELDS, FILLED
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.distribution import COUNT, KNOTS, TO_THE_PARENT, Distribution
from yacht_solver.values.learned.kernels.card_arrays import CardArrays
from yacht_solver.values.learned.kernels.curves import PER_WIDTH, Curves, find_curve, read_curve
from yacht_solver.values.learned.kernels.ending_curves import PLACE, EndingCurves, weigh_exactly
from yacht_solver.values.learned.kernels.forward_pass import (
    open_count,
)
from yacht_solver.values.learned.kernels.play_games import end_turn, play_turn
from yacht_solver.values.learned.kernels.solve_turns import count_spares, value_lanes
from yacht_solver.values.learned.kernels.value_entries import (
    FIRST_CHILD,
    Rollout,
    enter_card,
    enter_children,
    guess,
    written,
)
from yacht_solver.values.learned.kernels.workspace import L, Paths, Turn, Workspace
from yacht_solver.values.learned.network import Network

_BANDS = 384  # Final scores are taken in at most so many bands, each of one worth.
_PARENT = 0  # Its place among the curves, before those of its children.
_FOR_CERTAINTY, _FOR_A_POINT = 1000.0, 0.01  # So that the average only breaks ties, in float32.


class Goals(NamedTuple):
    """What each game's turn is played for. With no rivals, that is a lead of at least 0."""

    leads: Ints  # [game]: the mover's banked points, less any target
    rivals: Ints  # [game, rival, field]: their cards
    totals: Ints  # [game, rival]: their banked points
    numbers: Ints  # [game, player], the mover first: among the known endings. It is empty if early.


class _Bands(NamedTuple):
    """So many bands from `start` on are numbered from 1. Below is a loss, and above is a win."""

    start: float
    width: float
    number: int


def new_lines() -> Floats:
    """Make [band, 2]: room for the integral of the worth over each band, as a line."""
    return np.zeros((_BANDS + 3, 2))


@kernel
def play_for_odds(
    game: CardArrays,
    network: Network,
    distribution: Distribution,
    rollout: Rollout,
    first_game: int,
    game_step: int,
    number: int,
    goals: Goals,
    paths: Paths,
    work: Workspace,
    curves: Curves,
    lines: Floats,
    known: EndingCurves,
    shares: Floats,
) -> None:
    """Play turn `number` in every row of the paths, as `play_games` would but for step 2."""
    for first in range(0, len(paths.gains), L):
        lanes = min(L, len(paths.gains) - first)
        turn = Turn(number, first, lanes, first_game + first * game_step, game_step, first < 0)
        # Step 1. Ask the value what each entry is worth on average.
        value_lanes(game, network, rollout, turn, paths, work)
        for lane in range(lanes):
            # Step 2. Find what each final score is worth, and from that what each entry is.
            if len(goals.numbers):
                _weigh_ending(game, turn, lane, goals, paths, work, known, shares)
                continue
            bands = _bands(game, network, distribution, goals, first + lane, work, curves, lines)
            _weigh(game, distribution, turn, lane, goals, bands, paths, work, curves, lines)
        # Step 3. Solve the turn, roll it, and write it down.
        play_turn(game, rollout, turn, paths, work)
        for lane in range(lanes):
            end_turn(game, rollout, turn, lane, network.scale, paths, work)


@helper
def _bands(
    game: CardArrays,
    network: Network,
    distribution: Distribution,
    goals: Goals,
    row: int,
    work: Workspace,
    curves: Curves,
    lines: Floats,
) -> _Bands:
    """Set the `lines`. A tie counts half against each rival, which is exact against one."""
    rivals, low, high = goals.rivals.shape[1], -np.inf, -np.inf
    for rival in range(rivals):
        card, turns = goals.rivals[row, rival], _turns_left(game, goals.rivals[row, rival])
        score = goals.totals[row, rival] + (turns > 0) * guess(game, network, card, work.network)
        enter_card(game, distribution.network, card, curves.first)
        find_curve(distribution.network, as_int(FIRST_CHILD), rival, curves)
        spread = distribution.spreads[turns]
        centre = curves.means[rival] = score - spread * curves.means[rival]
        low, high = max(low, centre + spread * KNOTS[0]), max(high, centre + spread * KNOTS[-1])
    start = np.floor(low) - 0.5 if rivals else -0.5
    width = np.ceil((high - start) / _BANDS) if rivals else 1.0
    count = as_int((high - start) / width + 1) if rivals else as_int(0)

    for band in range(count + 2):
        lines[np.uint64(band), 1] = band > 0
    for rival in range(rivals):
        per_point = 1 / distribution.spreads[_turns_left(game, goals.rivals[row, rival])]
        knot, before = as_int(0), 1.0
        for band in range(count + 1):
            # Its two edges' mean is the chance of losing to them, and half that of a tie.
            edge = (start + band * width - curves.means[rival]) * per_point
            passes, knot = read_curve(curves.chances[rival], edge, knot)
            lines[np.uint64(band), 1] *= 1 - (before + passes) / 2
            before = passes
    integral = 0.0
    for band in range(count + 2):
        worth = lines[np.uint64(band), 1]
        lines[np.uint64(band), 0] = integral - (band - 1) * worth
        integral += worth
    return _Bands(start, width, count)


@helper
def _turns_left(game: CardArrays, card: Ints) -> int:
    turns = 0
    for column in range(game.features.columns):
        turns += open_count(game.features, as_int(card[FILLED + FIELDS * column]))
    return turns


@helper
def _draw_to_the_parent(child: int, curves: Curves) -> None:
    own, parents = curves.chances[np.uint64(child)], curves.chances[_PARENT]
    for knot in range(np.uint64(COUNT)):
        own[knot] += TO_THE_PARENT * (parents[knot] - own[knot])
    curves.means[child] += TO_THE_PARENT * (curves.means[_PARENT] - curves.means[child])


@helper
def _find_bends(child: int, curves: Curves) -> None:
    """Put in place of a child's chances how far its density falls at each knot.

    Summed by parts, its mean worth is then the integral of the worth at each knot, times that.
    """
    chances, before = curves.chances[np.uint64(child)], 0.0
    for knot in range(np.uint64(COUNT - 1)):
        density = (chances[knot] - chances[knot + np.uint64(1)]) * PER_WIDTH[knot]
        chances[knot], before = before - density, density
    chances[COUNT - 1] = before


@helper
def _mean_worth(
    score: float, spread: float, child: int, bands: _Bands, curves: Curves, lines: Floats
) -> float:
    """Average the worth over a child's curve, whose mean is `score`."""
    stretch, bends = spread / bands.width, curves.chances[np.uint64(child)]
    centre = (score - bands.start) / bands.width - stretch * curves.means[np.uint64(child)]
    low = high = 0.0  # Two sums don't wait for each other.
    for knot in range(np.uint64(COUNT // 2)):
        other = knot + np.uint64(COUNT // 2)
        low += bends[knot] * _integral_at(centre + stretch * KNOTS[knot], bands, lines)
        high += bends[other] * _integral_at(centre + stretch * KNOTS[other], bands, lines)
    return (low + high) / stretch


@helper
def _integral_at(place: float, bands: _Bands, lines: Floats) -> float:
    band = min(max(as_int(place + 1), 0), bands.number + 1)
    return float(lines[np.uint64(band), 0] + place * lines[np.uint64(band), 1])


@helper
def _weigh(
    game: CardArrays,
    distribution: Distribution,
    turn: Turn,
    lane: int,
    goals: Goals,
    bands: _Bands,
    paths: Paths,
    work: Workspace,
    curves: Curves,
    lines: Floats,
) -> None:
    """Turn one lane's entries from points into chances."""
    row, entries, network = turn.first_row + lane, work.entries, distribution.network
    card, turns = paths.cards[row, turn.number], paths.gains.shape[1] - turn.number - 1
    spread, usual = distribution.spreads[turns], paths.guesses[row, turn.number]
    enter_card(game, network, card, curves.first)
    find_curve(network, as_int(FIRST_CHILD), as_int(_PARENT), curves)
    for column in range(game.features.columns):
        allowed = entries.allowed[lane, column]
        for left in range(count_spares(game, turn, paths, work) if allowed else 0):
            end = enter_children(
                game, network, card, column, turns, left, lane, entries, curves.first
            )
            for child in range(FIRST_CHILD, end):
                find_curve(distribution.network, child, child, curves)
                _draw_to_the_parent(child, curves)
                _find_bends(child, curves)
            for entry in range(len(game.box)):
                place = np.uint64(left), np.uint64(column), np.uint64(entry), np.uint64(lane)
                points = float(entries.worth[place])
                if points > -np.inf:
                    _, _, _, amount = written(game, card, column, entry, allowed)
                    child = as_int(entries.child[np.uint64(amount)])
                    chance = _mean_worth(
                        goals.leads[row] + points, spread, child, bands, curves, lines
                    )
                    entries.worth[place] = _as_worth(chance, points - usual)


@helper
def _weigh_ending(
    game: CardArrays,
    turn: Turn,
    lane: int,
    goals: Goals,
    paths: Paths,
    work: Workspace,
    known: EndingCurves,
    shares: Floats,
) -> None:
    """Do the same by exact curves."""
    row, worth = turn.first_row + lane, work.entries.worth
    lead, usual = as_int(goals.leads[row]), paths.guesses[row, turn.number]
    for n in range(weigh_exactly(game, goals.numbers[row], goals.totals[row], lead, known, shares)):
        place = known.ends[n, PLACE] + lane
        worth.flat[place] = _as_worth(shares[n], worth.flat[place] - usual)


@helper
def _as_worth(chance: float, points: float) -> float:
    return _FOR_CERTAINTY * chance + _FOR_A_POINT * points
