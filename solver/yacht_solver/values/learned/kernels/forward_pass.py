"""From cards to what the network makes of them: the twin of `network_values`."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver.engine.kernels.by_reference import by_reference
from yacht_solver.engine.kernels.jit import as_int, helper
from yacht_solver.engine.kernels.lanes import (
    CURVE_LANES,
    WIDE,
    Lanes,
    load_wide,
    maximum,
    multiply,
    multiply_add,
    positive_bits,
    splat_wide,
    store,
    total,
)
from yacht_solver.engine.kernels.turn import aligned_zeros
from yacht_solver.rules.transition import ARMED, CARRY, FIELDS, FILLED, SPARE, UPPER
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned import features as layout
from yacht_solver.values.learned.features import IN_A_COLUMN, Features
from yacht_solver.values.learned.network import Network

upper_index = helper(layout.upper_index)
upper_features, other_features = helper(layout.upper_features), helper(layout.other_features)

by_reference(Features)
by_reference(Network)

# So many cards go through the head together. The sums of more would not fit in the registers.
AT_ONCE = 4 if CURVE_LANES >= 16 else 2


@by_reference
class Pass(NamedTuple):
    """Room for a list of features, and for some cards on their way through the network."""

    rows: Ints
    sizes: Floats
    hidden: Floats  # [card, unit]
    results: Floats  # [card]
    active: Ints  # The units that any of the cards has above 0.
    column_rows: Ints  # [list, feature]: two lists of a column's features, to be compared
    column_sizes: Floats


def new_pass(features: Features, width: int, cards: int) -> Pass:
    most = (IN_A_COLUMN + features.boxes) * (features.columns + 1) + 8
    hidden = aligned_zeros((cards + AT_ONCE, width))
    lists = np.zeros(most, np.uint32), np.zeros(most, np.float32)
    results, active = np.zeros(len(hidden), np.float32), np.zeros(width, np.uint32)
    to_compare = np.zeros((2, IN_A_COLUMN), np.uint32), np.zeros((2, IN_A_COLUMN), np.float32)
    return Pass(*lists, hidden, results, active, *to_compare)


@helper
def open_count(features: Features, filled: int) -> int:
    count = features.boxes
    while filled:
        filled &= filled - 1
        count -= 1
    return count


@helper
def list_column(features: Features, card: Ints, column: int, work: Pass, at: int) -> int:
    """List a column's features from `at` on, and return the new end, as the next three do."""
    first = FIELDS * column
    filled, armed = as_int(card[first + FILLED]), as_int(card[first + ARMED])
    upper = upper_index(features, filled, as_int(card[first + UPPER]))
    state = open_count(features, filled), filled, armed, as_int(card[first + CARRY])
    upper_features(features, column, np.uint64(upper), work.rows[at:], work.sizes[at:])
    other_features(features, column, state, work.rows[at:], work.sizes[at:])
    return at + IN_A_COLUMN


@helper
def list_one(work: Pass, at: int, row: int, size: float) -> int:
    work.rows[np.uint64(at)], work.sizes[np.uint64(at)] = row, size
    return at + 1


@helper
def list_turns(features: Features, turns: int, spare: int, sign: float, work: Pass, at: int) -> int:
    at = list_one(work, at, features.first_turns + turns, sign)
    if spare:
        at = list_one(work, at, features.first_spare + 1 + spare, sign)
        at = list_one(work, at, features.first_spare, sign * np.sqrt(spare) / 2)
    return at


@helper
def list_card(features: Features, card: Ints, work: Pass) -> int:
    at = turns = as_int(0)
    for column in range(features.columns):
        at = list_column(features, card, column, work, at)
        open_boxes = ~as_int(card[FIELDS * column + FILLED]) & (1 << features.boxes) - 1
        while open_boxes:
            at = list_one(work, at, column * features.boxes + trailing_zeros(open_boxes), 1.0)
            open_boxes &= open_boxes - 1
            turns += 1
    for box in range(features.boxes if features.columns > 1 else 0):
        at = list_one(work, at, pattern_row(features, card, box), 1.0)
    return list_turns(features, turns, as_int(card[SPARE]), 1.0, work, at)


@helper
def list_changes(work: Pass, first: int) -> int:
    """List what turns one of a column's two lists into the other, from feature `first` on."""
    at = as_int(0)
    for n in range(np.uint64(first), np.uint64(IN_A_COLUMN)):
        row, size = work.column_rows[0, n], work.column_sizes[0, n]
        new_row, new_size = work.column_rows[1, n], work.column_sizes[1, n]
        if row != new_row:
            at, size = list_one(work, at, as_int(row), -float(size)), np.float32(0)
        if size != new_size:
            at = list_one(work, at, as_int(new_row), float(new_size - size))
    return at


@helper
def pattern_row(features: Features, card: Ints, box: int) -> int:
    row = features.first_pattern + features.patterns * box
    for column in range(features.columns):
        row += (~card[FIELDS * column + FILLED] >> box & 1) * features.pattern_steps[column]
    return row


@helper
def without_zeros(work: Pass, count: int) -> int:
    kept = 0
    for n in range(count):
        place, size = np.uint64(kept), work.sizes[np.uint64(n)]
        work.rows[place], work.sizes[place] = work.rows[np.uint64(n)], size
        kept += size != 0
    return kept


@helper
def add_listed(
    network: Network, work: Pass, count: int, source: int, target: int, floor: float
) -> None:
    """Card `target` becomes card `source` plus the listed features, with no unit under `floor`."""
    first, hidden, width = network.first, work.hidden, network.first.shape[1]
    lowest, straight = splat_wide(hidden, floor), work.results[np.uint64(source)]
    is_wide = AT_ONCE > 2 and width % (4 * WIDE) == 0  # More sums then hide each other's waits.
    for part in range(0, width, 4 * WIDE if is_wide else 2 * WIDE):
        sums, out = source * width + part, target * width + part
        a = c = load_wide(hidden, sums)
        b = d = load_wide(hidden, sums + WIDE)
        if is_wide:
            c, d = load_wide(hidden, sums + 2 * WIDE), load_wide(hidden, sums + 3 * WIDE)
        for n in range(np.uint64(count)):
            start, size = work.rows[n] * width + part, splat_wide(hidden, work.sizes[n])
            a = multiply_add(load_wide(first, start), size, a)
            b = multiply_add(load_wide(first, start + WIDE), size, b)
            if is_wide:
                c = multiply_add(load_wide(first, start + 2 * WIDE), size, c)
                d = multiply_add(load_wide(first, start + 3 * WIDE), size, d)
        store(hidden, out, maximum(a, lowest))
        store(hidden, out + WIDE, maximum(b, lowest))
        if is_wide:
            store(hidden, out + 2 * WIDE, maximum(c, lowest))
            store(hidden, out + 3 * WIDE, maximum(d, lowest))
    for n in range(np.uint64(count)):
        straight += network.straight[work.rows[n]] * work.sizes[n]
    work.results[np.uint64(target)] = straight


@helper
def list_active(work: Pass, first: int, end: int) -> int:
    """Cards that differ by one box have mostly the same units at 0, and those can be skipped."""
    hidden, width, count = work.hidden, work.hidden.shape[1], 0
    for part in range(0, width, WIDE):
        most = splat_wide(hidden, 0)
        for card in range(first, end):
            most = maximum(most, load_wide(hidden, card * width + part))
        bits = positive_bits(most)
        while bits:
            work.active[np.uint64(count)] = part + trailing_zeros(bits)
            bits &= bits - 1
            count += 1
    return count


@helper
def second_layer(network: Network, work: Pass, card: int, active: int) -> Lanes:
    """Find one card's second layer, once so many `active` units are listed."""
    head = network.head
    second = load_wide(head, work.hidden.shape[1] * WIDE)
    for n in range(np.uint64(active)):
        unit = work.active[n]
        output = splat_wide(head, work.hidden[np.uint64(card), unit])
        second = multiply_add(output, load_wide(head, unit * WIDE), second)
    return maximum(second, splat_wide(head, 0))


@helper
def add_head(network: Network, work: Pass, first: int, end: int) -> None:
    """Finish the `results` of some cards."""
    head, hidden, width = network.head, work.hidden, work.hidden.shape[1]
    active, zero = list_active(work, first, end), splat_wide(head, 0)
    for card in range(first, end, AT_ONCE):
        rows = hidden[card : card + AT_ONCE]
        a = b = c = d = load_wide(head, width * WIDE)
        for n in range(np.uint64(active)):
            unit = work.active[n]
            weights = load_wide(head, unit * WIDE)
            a = multiply_add(splat_wide(head, rows[0, unit]), weights, a)
            b = multiply_add(splat_wide(head, rows[1, unit]), weights, b)
            if AT_ONCE > 2:
                c = multiply_add(splat_wide(head, rows[2, unit]), weights, c)
                d = multiply_add(splat_wide(head, rows[3, unit]), weights, d)
        last, results = load_wide(head, (width + 1) * WIDE), work.results[card:]
        results[0] += total(multiply(maximum(a, zero), last))
        results[1] += total(multiply(maximum(b, zero), last))
        if AT_ONCE > 2:
            results[2] += total(multiply(maximum(c, zero), last))
            results[3] += total(multiply(maximum(d, zero), last))
