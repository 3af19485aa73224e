"""What a learned value sees of a card. All of it follows from the rules.

A *feature* is a row of the network's first layer, with a size that is mostly 1. A card has one

    for each open cell;
    for each box, saying in which columns it is open;
    for the turns left, and for the spare rolls held;

and each column has `IN_A_COLUMN` more:

    its open upper boxes, and whether a bonus is still at stake;
    how far it is behind par for that bonus;
    three rough chances of the bonus, for few, some and many turns to spare;
    how many of its boxes are open, and whether it is armed;
    which boxes of its difference are open, and what that will roughly still bank.

The functions take ints or arrays, and the kernels compile them. Stored values rest on the meaning
of every row, so any change here needs a new version.
"""

from math import comb
from typing import Any, NamedTuple

import numpy as np

from yacht_solver.rules.legal import DifferenceBoxes
from yacht_solver.rules.model import Model
from yacht_solver.rules.transition import FIELDS, FILLED, UPPER
from yacht_solver.types import Floats, Ints
from yacht_solver.values.noise import NOISE_ROWS

VERSION = 2
IN_A_COLUMN = 8

# By version, each rough chance has its luck and its retries. Luck times a turn's rolls is the tries
# that a die has at the wanted face. Retries are poor turns that can be written somewhere else.
_ROUGH = {1: ((1.1, 0), (1.45, 0), (1.9, 0)), 2: ((1.2, 1), (1.2, 4), (1.2, 12))}
_CHANCES = 3
OF_THE_UPPER = 2 + _CHANCES
_MOST_BEHIND = 20
_MULTIPLIERS = 8  # Higher ones share the last row.
_MOST_FOR_PATTERNS = 6  # Columns. With more, a box's feature only counts where it is open.


class Features(NamedTuple):
    """The `first_` fields are rows; the three after `in_a_column` count from a column's own."""

    rows: int
    columns: int
    boxes: int
    pattern_steps: Ints  # [column]: what being open there adds to a box's pattern
    patterns: int
    first_pattern: int
    first_turns: int
    first_spare: int
    first_column: int
    in_a_column: int
    first_open: int
    first_multiplier: int
    first_to_bank: int
    upper_boxes: Ints
    cap: int
    upper_rows: Ints  # [upper index, feature]
    upper_sizes: Floats
    settled: Ints  # [upper index]: its total, or the cap if nothing more is at stake
    difference: DifferenceBoxes
    usual: tuple[float, float, float]  # What the terms of the difference hold.
    unit: float  # Of what is still to bank.


def upper_index(features: Features, filled: Any, total: Any) -> Any:
    open_boxes = filled * 0
    for place in range(len(features.upper_boxes)):
        open_boxes += (~filled >> features.upper_boxes[place] & 1) << place
    return open_boxes * (features.cap + 1) + np.minimum(total, features.cap)


def upper_features(features: Features, column: Any, upper: Any, rows: Any, sizes: Any) -> None:
    """Write the first of a column's features, from its upper index."""
    first = features.first_column + column * features.in_a_column
    for n in range(OF_THE_UPPER):
        rows[n], sizes[n] = first + features.upper_rows[upper, n], features.upper_sizes[upper, n]


def other_features(
    features: Features, column: Any, state: tuple[Any, Any, Any, Any], rows: Any, sizes: Any
) -> None:
    """Write the rest of a column's features, after those.

    The state is its open count, its filled boxes, whether it is armed, and its carry.
    """
    (open_count, filled, armed, carry), at = state, OF_THE_UPPER
    first, terms = features.first_column + column * features.in_a_column, features.difference
    rows[at], sizes[at] = first + features.first_open + 2 * open_count + armed, 1

    usual_plus, usual_minus, usual_times = features.usual
    plus, minus = (terms.plus & ~filled != 0) * 1, (terms.minus & ~filled != 0) * 1
    times = (terms.times & ~filled != 0) * 1
    still_open, to_come = plus + 2 * minus + 4 * times, plus * usual_plus - minus * usual_minus
    multiplier = (1 - times) * np.minimum(carry, _MULTIPLIERS - 1)
    rows[at + 1] = first + features.first_multiplier + still_open * _MULTIPLIERS + multiplier
    sizes[at + 1] = (still_open > 0) * 1
    rows[at + 2] = first + features.first_to_bank + still_open
    to_bank = times * usual_times * (carry + to_come) + (1 - times) * carry * to_come
    sizes[at + 2] = to_bank / features.unit


def noise_row_of(card: Any, columns: int) -> Any:
    """Pick a row of noise that follows from a card as if by chance."""
    noise_row = 0
    for column in range(columns):
        own = card[FILLED + FIELDS * column] + 7 * card[UPPER + FIELDS * column]
        noise_row = (31 * noise_row + own) % NOISE_ROWS
    return noise_row


def features_of(model: Model, version: int = VERSION) -> Features:
    columns, boxes = len(model.columns), len(model.boxes)
    steps = 1 << np.arange(columns) if columns <= _MOST_FOR_PATTERNS else np.ones(columns, int)
    patterns = int(steps.sum()) + 1
    first_turns = (columns + patterns) * boxes
    first_spare = first_turns + columns * boxes + 1
    first_column = first_spare + model.params.most_spare + 2
    upper_rows, upper_sizes, settled = _upper_features(model, version)
    first_open = int(upper_rows.max()) + 1
    first_multiplier = first_open + 2 * boxes + 2
    first_to_bank = first_multiplier + 8 * _MULTIPLIERS
    usual = _usual_terms(model)
    return Features(
        rows=first_column + columns * (first_to_bank + 8),
        columns=columns,
        boxes=boxes,
        pattern_steps=steps.astype(np.int64),
        patterns=patterns,
        first_pattern=columns * boxes,
        first_turns=first_turns,
        first_spare=first_spare,
        first_column=first_column,
        in_a_column=first_to_bank + 8,
        first_open=first_open,
        first_multiplier=first_multiplier,
        first_to_bank=first_to_bank,
        upper_boxes=np.array(model.upper_boxes, np.int64),
        cap=max(_thresholds(model)),
        upper_rows=upper_rows,
        upper_sizes=upper_sizes,
        settled=settled,
        difference=model.params.difference,
        usual=usual,
        unit=max(usual[0] * usual[2] / 3, 1.0),
    )


def _thresholds(model: Model) -> list[int]:
    return sorted({0, *model.bonus.thresholds, *(own.params.opens_at for own in model.columns)})


def _upper_features(model: Model, version: int) -> tuple[Ints, Floats, Ints]:
    """Return the rows, their sizes and the settled total, by [open upper boxes, total], flat."""
    thresholds, upper = np.array(_thresholds(model)), model.upper_boxes
    masks, totals = np.arange(2 ** len(upper))[:, None], np.arange(thresholds[-1] + 1)
    is_open = masks >> np.arange(len(upper)) & 1
    most = is_open @ np.array([model.amounts[box][-1] for box in upper], int)[:, None]
    aim = thresholds[np.minimum(thresholds.searchsorted(totals, "right"), len(thresholds) - 1)]
    is_at_stake = (totals < aim) & (aim <= totals + most)
    count = is_open.sum(axis=1, keepdims=True)

    par = aim * most // max(int(most[-1, 0]), 1)
    behind = np.clip(aim - totals - par, -_MOST_BEHIND, _MOST_BEHIND) + _MOST_BEHIND
    first_behind, behinds = 2 * len(masks), 2 * _MOST_BEHIND + 1
    first_chance = first_behind + (len(upper) + 1) * behinds
    rows = [2 * masks + is_at_stake, first_behind + count * behinds + behind]
    rows += [first_chance + _CHANCES * count + n for n in range(_CHANCES)]
    chances = (_rough_chance(model, totals, *each) for each in _ROUGH[version])
    sizes = [np.ones(1), is_at_stake, *(2 * is_at_stake * each for each in chances)]

    def flat(columns: list[Any], kind: type[np.generic]) -> Any:
        whole = [np.broadcast_to(each, is_at_stake.shape).ravel() for each in columns]
        return np.stack(whole, axis=1).astype(kind)

    settled = np.where(is_at_stake, totals, totals[-1]).ravel().astype(np.int32)
    return flat(rows, np.int32), flat(sizes, np.float32), settled


def _rough_chance(model: Model, totals: Ints, luck: float, retries: int) -> Floats:
    """Return [open upper boxes, total]: the share of the bonus still to be won.

    Each turn chases the last of the open boxes, and takes what it gets or spends a retry.
    """
    bonus = model.bonus.by_total[totals] / max(model.bonus.most, 1)
    hits = 1 - (5 / 6) ** (luck * (model.rolls + model.start_spare / len(model.boxes)))
    dice = np.arange(model.dice + 1)
    ways = np.array([comb(model.dice, count) for count in range(model.dice + 1)])
    chances = ways * hits**dice * (1 - hits) ** (model.dice - dice)
    final = np.tile(bonus, (retries + 1, 1, 1))  # [retries left, open upper boxes, total]
    for box in model.upper_boxes:
        amounts = np.take(model.scoring.amounts[box], dice, mode="clip")
        after, with_it = np.minimum(totals + amounts[:, None], totals[-1]), np.zeros_like(final)
        for left in range(retries + 1):
            retrying = with_it[left - 1, :, None] if left else 0
            with_it[left] = chances @ np.maximum(final[left].take(after, axis=1), retrying)
        final = np.concatenate([final, with_it], axis=1)
    return np.asarray(final[-1] - bonus)


def _usual_terms(model: Model) -> tuple[float, float, float]:
    def part_way(bit: int, share: float, otherwise: float) -> float:
        amounts = model.amounts[bit.bit_length() - 1]
        return amounts[0] + share * (amounts[-1] - amounts[0]) if bit else otherwise

    plus, minus, times = model.params.difference
    return part_way(plus, 0.75, 0.0), part_way(minus, 0.2, 0.0), part_way(times, 0.7, 1.0)
