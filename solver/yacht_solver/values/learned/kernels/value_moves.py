"""What each way of ending a card's turn is worth by the network. Its NumPy twin is `Ends`.

A child differs from its card in a few features, so only those are added to the card's first layer.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver.engine.kernels.jit import (
    allowed_boxes,
    arms,
    as_int,
    banked,
    boxes_for_alike,
    helper,
    pays,
    spare_after,
    waiting_boxes,
    yahtzee_bonus,
)
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned import features as layout
from yacht_solver.values.learned.features import (
    ARMED,
    CARRY,
    FIELDS,
    FILLED,
    IN_A_COLUMN,
    SPARE,
    UPPER,
)
from yacht_solver.values.learned.kernels.card_arrays import CardArrays, law_in
from yacht_solver.values.learned.kernels.forward_pass import (
    Pass,
    add_head,
    add_listed,
    column_features,
    list_card,
    list_column,
    list_one,
    list_turns,
    open_count,
    pattern_row,
    upper_index,
    without_zeros,
)
from yacht_solver.values.learned.network import Network

whim_of = helper(layout.whim_of)

# The cards of the pass: one that stays 0, the card, the card without a column, and the children.
_NOTHING, _CARD, _REST, FIRST_CHILD = range(4)


class Style(NamedTuple):
    """How games are played. With the defaults, it is for the best average by the network."""

    key: np.uint64  # Of the dice.
    whims: Floats  # [whim, box]. The next four are a `Manner`.
    bias: float = 0.0
    jackpot: float = 0.0
    foresight: float = 1.0  # With 0, the network is not asked.
    is_random: bool = False
    slips: float = 0.0  # For learning: the share of turns that choose their box carelessly.


class Moves(NamedTuple):
    """For each lane's card."""

    worth: Floats  # [spare rolls left, column or throw, move, lane], or -inf
    allowed: Ints  # [lane, column]: the boxes
    child: Ints  # [plain move]: its card in the pass


@helper
def guess(game: CardArrays, network: Network, card: Ints, work: Pass) -> float:
    """The network's own value of a card. This must come before `value_moves`."""
    count = without_zeros(work, list_card(game.features, card, work))
    add_listed(network, work, count, as_int(_NOTHING), as_int(_CARD), -np.inf)
    add_listed(network, work, as_int(0), as_int(_CARD), as_int(FIRST_CHILD), 0.0)
    add_head(network, work, as_int(FIRST_CHILD), as_int(FIRST_CHILD + 1))
    return float(work.results[FIRST_CHILD] * network.scale)


@helper
def entered(
    game: CardArrays, state: tuple[int, int, int, int], box: int, points: int
) -> tuple[int, int, int, int]:
    """What points in a box bank, and the upper total, whether it is armed, and the carry after."""
    filled, upper, armed, carry = state
    features, law = game.features, game.law
    own, through, carry = banked(features.terms, filled, carry, 1 << box, points)
    after = upper + points * (law.upper_boxes >> box & 1)
    bonus = (
        game.bonus[np.uint64(min(after, features.cap))]
        - game.bonus[np.uint64(min(upper, features.cap))]
    )
    return own + through + bonus, after, armed | arms(law, box, points), carry


@helper
def state_in(card: Ints, column: int) -> tuple[int, int, int, int]:
    first = np.uint64(FIELDS * column)
    filled, upper = (
        as_int(card[first + np.uint64(FILLED)]),
        as_int(card[first + np.uint64(UPPER)]),
    )
    return (
        filled,
        upper,
        as_int(card[first + np.uint64(ARMED)]),
        as_int(card[first + np.uint64(CARRY)]),
    )


@helper
def written(
    game: CardArrays, card: Ints, column: int, move: int, allowed: int
) -> tuple[bool, int, int, int]:
    """Whether a move is legal, its points, its Yahtzee bonus, and a plain move like it."""
    filled, _, armed, _ = state_in(card, column)
    box, is_joker, bonus = game.box[np.uint64(move)], False, 0
    if move >= game.plain_moves:
        face = (move - game.plain_moves) // game.features.boxes % 6 + 1
        allowed, is_joker = boxes_for_alike(law_in(game, column), filled, armed > 0, allowed, face)
        bonus = yahtzee_bonus(game.law, armed)
    if not pays(game.law, box, armed):
        return allowed >> box & 1 > 0, 0, bonus, game.box_moves[np.uint64(box)]
    place = np.uint8(is_joker), np.uint64(move)
    return allowed >> box & 1 > 0, game.points[place], bonus, game.plain_like[place]


@helper
def value_moves(
    game: CardArrays,
    network: Network,
    style: Style,
    card: Ints,
    turns: int,
    lane: int,
    moves: Moves,
    work: Pass,
) -> None:
    """`turns` are left after this one."""
    features, law, spare = game.features, game.law, as_int(card[SPARE])
    foresight = style.foresight * network.scale if turns else 0.0
    whim = whim_of(card, features.columns) if style.bias else 0
    for column in range(features.columns):
        state = filled, upper, _, _ = state_in(card, column)
        allowed = allowed_boxes(law_in(game, column), filled, upper)
        allowed &= ~waiting_boxes(game.earlier[column], filled)
        moves.allowed[lane, column] = allowed
        for left in range(min(len(moves.worth), law.rolls + spare) if allowed else 0):
            if left > spare_after(law, spare, law.rolls + spare - 1):
                for move in range(len(game.box)):  # Stopping sooner leaves it no more.
                    moves.worth[left, column, move, lane] = moves.worth[
                        left - 1, column, move, lane
                    ]
                continue
            if foresight:
                _value_children(game, network, card, column, allowed, turns, left, moves, work)
            boxes = allowed
            while boxes:
                box = trailing_zeros(boxes)
                boxes &= boxes - 1
                first, plain = game.box_moves[box], game.box_moves[box + 1] - game.box_moves[box]
                for n in range(plain + game.alike_runs):
                    alike = game.plain_moves + (n - plain) * features.boxes + box
                    move = first + n if n < plain else alike
                    is_legal, points, bonus, like = written(game, card, column, move, allowed)
                    if not is_legal:
                        continue
                    gain, _, _, _ = entered(game, state, box, points)
                    worth = float((gain + bonus) * game.times[column])
                    if style.bias:
                        lure = 1 if worth >= style.jackpot else style.whims[whim, box]
                        worth *= np.exp(style.bias * lure)
                    if foresight:
                        worth += foresight * work.results[moves.child[np.uint64(like)]]
                    place = np.uint64(left), np.uint64(column), np.uint64(move), np.uint64(lane)
                    moves.worth[place] = worth


@helper
def _value_children(
    game: CardArrays,
    network: Network,
    card: Ints,
    column: int,
    boxes: int,
    turns: int,
    spare: int,
    moves: Moves,
    work: Pass,
) -> None:
    features = game.features
    count = list_column(features, card, column, work, as_int(0))
    for n in range(IN_A_COLUMN):
        work.sizes[n] *= -1
    count = list_turns(features, turns + 1, as_int(card[SPARE]), -1.0, work, count)
    count = without_zeros(work, list_turns(features, turns, spare, 1.0, work, count))
    add_listed(network, work, count, as_int(_CARD), as_int(_REST), -np.inf)

    state = filled, _, _, _ = state_in(card, column)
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
        for move in range(game.box_moves[box], game.box_moves[box + 1]):
            _, upper, armed, carry = entered(game, state, box, game.points[0, np.uint64(move)])
            index = (
                first_index + features.settled[np.uint64(first_index + min(upper, features.cap))]
            )
            if (index, armed, carry) != last:
                last, child = (index, armed, carry), child + 1
                own = still_open, index, after, armed, carry
                column_features(features, column, own, work.rows, work.sizes, count)
                listed = without_zeros(work, count + IN_A_COLUMN)
                add_listed(network, work, listed, as_int(_REST), child, 0.0)
            moves.child[np.uint64(move)] = child
    add_head(network, work, as_int(FIRST_CHILD), child + 1)
