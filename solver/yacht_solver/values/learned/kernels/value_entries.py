"""What each way of ending a card's turn is worth by the network. Its NumPy twin is `Ends`.

A child differs from its card in a few features, so only those are added to the card's first layer.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver.engine.kernels.by_reference import by_reference
from yacht_solver.engine.kernels.jit import (
    after_entry,
    allowed_boxes,
    as_int,
    boxes_for_alike,
    helper,
    pays,
    spare_after,
    waiting_boxes,
    yahtzee_bonus,
)
from yacht_solver.rules.transition import ARMED, CARRY, FIELDS, FILLED, SPARE, UPPER, ColumnState
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned import features as layout
from yacht_solver.values.learned.features import IN_A_COLUMN, OF_THE_UPPER
from yacht_solver.values.learned.kernels.card_arrays import CardArrays, params_in
from yacht_solver.values.learned.kernels.forward_pass import (
    Pass,
    add_head,
    add_listed,
    list_card,
    list_changes,
    list_column,
    list_one,
    list_turns,
    open_count,
    other_features,
    pattern_row,
    upper_features,
    upper_index,
    without_zeros,
)
from yacht_solver.values.learned.network import Network

noise_row_of = helper(layout.noise_row_of)

# The cards of the pass: one that stays 0, the card, the card without a column, a box's first child
# before its units are cut off at 0, and the children.
_NOTHING, _CARD, _REST, _BOX, FIRST_CHILD = range(5)
_IN_THE_CACHE = 24  # So many children fit the nearest cache. `AT_ONCE` must divide it.


@by_reference
class Rollout(NamedTuple):
    """How games are played. With the defaults, it is for the best average by the network."""

    key: np.uint64  # Of the dice.
    noise: Floats  # [noise_row, box]. The next four are a `PlayStyle`.
    bias: float = 0.0
    jackpot: float = 0.0
    discount: float = 1.0  # With 0, the network is not asked.
    is_random: bool = False
    slips: float = 0.0  # For learning: the share of turns that choose their box carelessly.


class Seer(NamedTuple):
    """Who looks at a card. An ordinary player has `tastes`, and may think less of later turns."""

    lane: int
    is_ordinary: bool
    discount: float
    tastes: Floats  # [cell], and then one for each spare roll that is left


@by_reference
class EntryWorth(NamedTuple):
    """What the entries are worth on each lane's card."""

    worth: Floats  # [spare rolls left, column or throw, entry, lane], or -inf
    allowed: Ints  # [lane, column]: the boxes
    child: Ints  # [amount]: the card of the pass that follows it


@helper
def enter_card(game: CardArrays, network: Network, card: Ints, work: Pass) -> None:
    """Run a card through the first layer, as `FIRST_CHILD`. Its children can then follow."""
    count = without_zeros(work, list_card(game.features, card, work))
    add_listed(network, work, count, as_int(_NOTHING), as_int(_CARD), -np.inf)
    add_listed(network, work, as_int(0), as_int(_CARD), as_int(FIRST_CHILD), 0.0)


@helper
def guess(game: CardArrays, network: Network, card: Ints, work: Pass) -> float:
    """Find the network's own value of a card. This must come before `value_entries`."""
    enter_card(game, network, card, work)
    add_head(network, work, as_int(FIRST_CHILD), as_int(FIRST_CHILD + 1))
    return float(work.results[FIRST_CHILD] * network.scale)


@helper
def state_in(card: Ints, column: int) -> ColumnState:
    first = np.uint64(FIELDS * column)
    filled, upper = card[first + np.uint64(FILLED)], card[first + np.uint64(UPPER)]
    armed, carry = card[first + np.uint64(ARMED)], card[first + np.uint64(CARRY)]
    return ColumnState(as_int(filled), as_int(upper), as_int(armed), as_int(carry), as_int(0))


@helper
def written(
    game: CardArrays, card: Ints, column: int, entry: int, allowed: int
) -> tuple[bool, int, int, int]:
    """Say if an entry is legal, and give its points, its Yahtzee bonus and its amount's place."""
    filled, _, armed, _, _ = state_in(card, column)
    box, is_joker, bonus = game.box[np.uint64(entry)], False, 0
    if entry >= game.usual_entries:
        face = (entry - game.usual_entries) // game.features.boxes % 6 + 1
        allowed, is_joker = boxes_for_alike(
            params_in(game, column), filled, armed > 0, allowed, face
        )
        bonus = yahtzee_bonus(game.params, armed)
    if not pays(game.params, box, armed):
        return allowed >> box & 1 > 0, 0, bonus, game.box_amounts[np.uint64(box)]
    place = np.uint8(is_joker), np.uint64(entry)
    return allowed >> box & 1 > 0, game.points[place], bonus, game.amount_of[place]


@helper
def allowed_in(game: CardArrays, card: Ints, column: int) -> int:
    """Find the boxes that a column's order allows."""
    filled, upper, _, _, _ = state_in(card, column)
    allowed = allowed_boxes(params_in(game, column), filled, upper)
    return allowed & ~waiting_boxes(game.earlier[column], filled)


@helper
def write_entry(
    game: CardArrays, card: Ints, column: int, entry: int, allowed: int, after: Ints
) -> int:
    """Make the card `after` an entry, but for its spare rolls, and return what that banks."""
    _, points, bonus, _ = written(game, card, column, entry, allowed)
    before, first = state_in(card, column), FIELDS * column
    state, _, gain = after_entry(game.params, game.bonus, before, game.box[entry], points)
    for field in range(len(card)):
        after[field] = card[field]
    after[first + FILLED], after[first + UPPER] = state.filled, state.upper
    after[first + ARMED], after[first + CARRY] = state.armed, state.carry
    return as_int((gain + bonus) * game.times[column])


@helper
def value_entries(
    game: CardArrays,
    network: Network,
    rollout: Rollout,
    card: Ints,
    turns: int,
    seer: Seer,
    entries: EntryWorth,
    work: Pass,
) -> None:
    """Fill one lane of `entries`, for a card with so many `turns` left after this one."""
    features, params, spare = game.features, game.params, as_int(card[SPARE])
    lane, is_ordinary, discount, tastes = seer
    discount = discount * network.scale if turns else 0.0
    noise_row = noise_row_of(card, features.columns) if rollout.bias else 0
    for column in range(features.columns):
        # Step 1. Find the boxes that this column's order allows.
        state, allowed = state_in(card, column), allowed_in(game, card, column)
        entries.allowed[lane, column] = allowed
        for left in range(min(len(entries.worth), params.rolls + spare) if allowed else 0):
            if left > spare_after(params, spare, params.rolls + spare - 1):
                for entry in range(len(game.box)):  # Stopping sooner leaves it no more.
                    entries.worth[left, column, entry, lane] = entries.worth[
                        left - 1, column, entry, lane
                    ]
                continue
            # Step 2. Ask the network about each card that can follow, with so many spare rolls.
            if discount:
                end = enter_children(game, network, card, column, turns, left, lane, entries, work)
                for child in range(FIRST_CHILD, end, _IN_THE_CACHE):
                    add_head(network, work, child, min(child + _IN_THE_CACHE, end))
            # Step 3. A legal entry is worth what it banks, plus the value of its card.
            boxes, worths = allowed, entries.worth[left, column, :, lane]
            while boxes:
                box = trailing_zeros(boxes)
                boxes &= boxes - 1
                first = game.box_entries[box]
                usual = game.box_entries[box + 1] - game.box_entries[box]
                for n in range(usual + game.alike_runs):
                    alike = game.usual_entries + (n - usual) * features.boxes + box
                    entry = first + n if n < usual else alike
                    is_legal, points, bonus, amount = written(game, card, column, entry, allowed)
                    if not is_legal:
                        continue
                    _, _, gain = after_entry(params, game.bonus, state, box, points)
                    worth = float((gain + bonus) * game.times[column])
                    if rollout.bias:
                        appeal = 1 if worth >= rollout.jackpot else rollout.noise[noise_row, box]
                        worth *= np.exp(rollout.bias * appeal)
                    if is_ordinary:
                        worth += tastes[column * features.boxes + box] + left * tastes[-1]
                    if discount:
                        worth += discount * work.results[entries.child[np.uint64(amount)]]
                    worths[np.uint64(entry)] = worth


@helper
def enter_children(
    game: CardArrays,
    network: Network,
    card: Ints,
    column: int,
    turns: int,
    spare: int,
    lane: int,
    entries: EntryWorth,
    work: Pass,
) -> int:
    """Run the card after each amount in one column through the first layer, as `child[amount]`.

    They are the cards of the pass from `FIRST_CHILD` up to the number that is returned.
    """
    features, boxes = game.features, entries.allowed[lane, column]
    # Step 2a. Take the column's own features out of the first layer, and count one turn less.
    count = list_column(features, card, column, work, as_int(0))
    for n in range(IN_A_COLUMN):
        work.sizes[n] *= -1
    count = list_turns(features, turns + 1, as_int(card[SPARE]), -1.0, work, count)
    count = without_zeros(work, list_turns(features, turns, spare, 1.0, work, count))
    add_listed(network, work, count, as_int(_CARD), as_int(_REST), -np.inf)

    # Step 2b. For each amount, put back the column as it then is. Equal columns share a child.
    state = filled, _, _, _, _ = state_in(card, column)
    still_open, child = open_count(features, filled) - 1, as_int(FIRST_CHILD - 1)
    while boxes:
        box = trailing_zeros(boxes)
        boxes &= boxes - 1
        count = list_one(work, as_int(0), column * features.boxes + box, -1.0)
        if features.columns > 1:
            pattern = pattern_row(features, card, box)
            count = list_one(work, count, pattern, -1.0)
            count = list_one(work, count, pattern - features.pattern_steps[column], 1.0)
        after, last = filled | 1 << box, (as_int(-1), as_int(0), as_int(0))
        first_index = upper_index(features, after, as_int(0))
        is_upper = game.params.upper_boxes >> box & 1 > 0
        for amount in range(game.box_amounts[box], game.box_amounts[box + 1]):
            points = game.amounts[np.uint64(amount)]
            (_, upper, armed, carry, _), _, _ = after_entry(
                game.params, game.bonus, state, box, points
            )
            index = (
                first_index + features.settled[np.uint64(first_index + min(upper, features.cap))]
            )
            if (index, armed, carry) != last:
                is_first, own = last[0] < 0, (still_open, after, armed, carry)
                last, child, which = (index, armed, carry), child + 1, np.uint8(not is_first)
                rows, sizes = work.column_rows[which], work.column_sizes[which]
                if is_first or is_upper:
                    upper_features(features, column, np.uint64(index), rows, sizes)
                other_features(features, column, own, rows, sizes)
                # Step 2c. A box's later children differ from its first in only a feature or a few.
                if is_first:
                    for n in range(IN_A_COLUMN):
                        count = list_one(work, count, as_int(rows[n]), float(sizes[n]))
                        count -= sizes[n] == 0
                    add_listed(network, work, count, as_int(_REST), as_int(_BOX), -np.inf)
                changes = 0 if is_first else list_changes(work, 0 if is_upper else OF_THE_UPPER)
                add_listed(network, work, changes, as_int(_BOX), child, 0.0)
            entries.child[np.uint64(amount)] = child
    return child + 1
