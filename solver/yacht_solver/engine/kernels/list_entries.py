"""The entries of many states at once: the twin of `Links.from_cards`."""

import numpy as np

from yacht_solver.engine.kernels.jit import (
    allowed_boxes,
    boxes_for_alike,
    decode,
    follow,
    kernel,
    pays,
    place_of,
    short_kernel,
    spare_after,
    yahtzee_bonus,
)
from yacht_solver.rules import legal
from yacht_solver.rules.layers import Places
from yacht_solver.rules.links import ILLEGAL, EntryArrays, Listed
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints


def entries_from(model: Model, states: Ints) -> Listed:
    spares = model.space.spare_of(states).astype(np.int32)
    repeats = legal.most_spare_after(model.params, int(spares.max(initial=0)), 1) + 1
    children, gains = np.empty((2, len(states), repeats * len(model.entries)), np.int32)
    listed = Listed(children, gains, spares)
    _list_entries(model.links.arrays, states.astype(np.int32), listed)
    return listed


def expected_values(listed: Listed, places: Places, values: Floats) -> Floats:
    """Return [state, entry]: the points gained and to come, or -inf."""
    entry_values = np.empty(listed.children.shape)
    _add_values(listed.children.ravel(), listed.gains.ravel(), places, values, entry_values.ravel())
    return entry_values


@short_kernel
def _list_entries(entries: EntryArrays, states: Ints, listed: Listed) -> None:
    params, box_count, count = entries.params, len(entries.box_exits) - 1, len(entries.box)
    for n in range(len(states)):
        card = states[n] - listed.spares[n] * entries.space.cards
        children = listed.children[n]
        gains = listed.gains[n]
        filled, upper_total, armed, key = decode(entries.space, card)
        allowed = allowed_boxes(params, filled, upper_total)
        first, end, boxes, is_joker, bonus = 0, entries.usual_entries, allowed, False, 0
        for number in range(entries.alike_runs + 1):
            for entry in range(np.uint64(first), np.uint64(end)):
                child, upper_bonus = follow(
                    entries.space, card, key, entries.exit[np.uint8(is_joker), entry]
                )
                children[entry] = child if boxes >> entries.box[entry] & 1 else ILLEGAL
                points = entries.points[np.uint8(is_joker), entry] * pays(
                    params, entries.box[entry], armed
                )
                gains[entry] = points + upper_bonus + bonus
            boxes, is_joker = boxes_for_alike(params, filled, armed, allowed, number % 6 + 1)
            first, end, bonus = end, end + box_count, yahtzee_bonus(params, armed)

        most_left = spare_after(params, listed.spares[n], params.rolls + listed.spares[n] - 1)
        for entry in range(count, len(children)):
            is_legal = children[entry - count] != ILLEGAL and entry < (most_left + 1) * count
            children[entry] = children[entry - count] + entries.space.cards if is_legal else ILLEGAL
            gains[entry] = gains[entry - count]


@kernel
def _add_values(
    children: Ints, gains: Ints, places: Places, values: Floats, entry_values: Floats
) -> None:
    for n in range(len(children)):
        entry_values[n] = -np.inf
        if children[n] != ILLEGAL:
            entry_values[n] = values[np.uint64(place_of(places, children[n]))] + gains[n]
