"""The moves of many states at once: the twin of `Links.from_cards`."""

import numpy as np

from yacht_solver.engine.kernels.jit import (
    allowed_boxes,
    boxes_for_alike,
    decode,
    follow,
    kernel,
    pays,
    place_of,
    plain_kernel,
    spare_after,
    yahtzee_bonus,
)
from yacht_solver.rules import legal
from yacht_solver.rules.layers import Places
from yacht_solver.rules.links import ILLEGAL, Listed, MoveArrays
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints


def moves_from(model: Model, states: Ints) -> Listed:
    spares = model.space.spare_of(states).astype(np.int32)
    repeats = legal.most_spare_after(model.law, int(spares.max(initial=0)), 1) + 1
    children, gains = np.empty((2, len(states), repeats * len(model.moves)), np.int32)
    listed = Listed(children, gains, spares)
    _list_moves(model.links.arrays, states.astype(np.int32), listed)
    return listed


def expected_values(listed: Listed, places: Places, values: Floats) -> Floats:
    """[state, move]: the points gained and to come, or -inf."""
    move_values = np.empty(listed.children.shape)
    _add_values(listed.children.ravel(), listed.gains.ravel(), places, values, move_values.ravel())
    return move_values


@plain_kernel
def _list_moves(moves: MoveArrays, states: Ints, listed: Listed) -> None:
    law, box_count, count = moves.law, len(moves.box_exits) - 1, len(moves.box)
    for n in range(len(states)):
        card, children, gains = (
            states[n] - listed.spares[n] * moves.space.cards,
            listed.children[n],
            listed.gains[n],
        )
        filled, upper_total, armed, key = decode(moves.space, card)
        allowed = allowed_boxes(law, filled, upper_total)
        first, end, boxes, is_joker, bonus = 0, moves.plain_moves, allowed, False, 0
        for number in range(moves.alike_runs + 1):
            for move in range(np.uint64(first), np.uint64(end)):
                child, upper_bonus = follow(
                    moves.space, card, key, moves.exit[np.uint8(is_joker), move]
                )
                children[move] = child if boxes >> moves.box[move] & 1 else ILLEGAL
                points = moves.points[np.uint8(is_joker), move] * pays(law, moves.box[move], armed)
                gains[move] = points + upper_bonus + bonus
            boxes, is_joker = boxes_for_alike(law, filled, armed, allowed, number % 6 + 1)
            first, end, bonus = end, end + box_count, yahtzee_bonus(law, armed)

        most_left = spare_after(law, listed.spares[n], law.rolls + listed.spares[n] - 1)
        for move in range(count, len(children)):
            is_legal = children[move - count] != ILLEGAL and move < (most_left + 1) * count
            children[move] = children[move - count] + moves.space.cards if is_legal else ILLEGAL
            gains[move] = gains[move - count]


@kernel
def _add_values(
    children: Ints, gains: Ints, places: Places, values: Floats, move_values: Floats
) -> None:
    for n in range(len(children)):
        move_values[n] = -np.inf
        if children[n] != ILLEGAL:
            move_values[n] = values[np.uint64(place_of(places, children[n]))] + gains[n]
