"""The expected points to come. Each lane is one card.

Neighbouring cards mostly differ only in their upper totals, so what is legal is worked out anew
only where a lane differs from the one before.
"""

from typing import NamedTuple, cast

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver.engine.kernels.jit import (
    allowed_boxes,
    boxes_for_alike,
    decode,
    follow,
    helper,
    pays,
    place_of,
    short_kernel,
    spare_after,
    yahtzee_bonus,
)
from yacht_solver.engine.kernels.lanes import (
    LANES,
    add,
    load,
    maximum,
    run,
    splat,
    store,
    store_from,
)
from yacht_solver.engine.kernels.turn import TurnCode
from yacht_solver.rules.layers import Places
from yacht_solver.rules.links import EntryArrays
from yacht_solver.types import Floats, Ints

# As plain numbers these would be literals, for which Numba compiles a helper a second time.
_NO_KIND, _NO_EXITS = cast(list[int], list(np.array([-1, 0])))


_SLOT, _PLACE = range(2)  # These are the fields of a child's note.


class Notes(NamedTuple):
    filled: Ints  # [lane]
    kinds: Ints  # [lane]: twice its allowed boxes, plus 1 if it is armed
    exits: Ints  # These are the legal exits of the last card.
    # [child, field], for each legal exit of every lane: its slot among the exits' rows, and the
    # place where its child's values start.
    children: Ints
    upper_bonuses: Floats  # [child]


def new_notes(exits: int) -> Notes:
    filled, kinds = np.zeros((2, LANES), np.int64)
    children = np.zeros((exits * LANES, 2), np.int64)
    return Notes(filled, kinds, np.zeros(exits, np.uint32), children, np.zeros(len(children)))


@short_kernel
def solve_states(
    entries: EntryArrays, turn: TurnCode, cards: Ints, values: Floats, work: Floats, notes: Notes
) -> None:
    """Set `values[cards]` from the values of all that follow them, with no spare rolls."""
    first_exit, kind, count = np.uint64(turn.first_exit * LANES), _NO_KIND, _NO_EXITS
    for start in range(0, len(cards), LANES):
        lanes = LANES if start + LANES < len(cards) else len(cards) - start
        # Step 1. A legal exit is worth its upper bonus, plus the value of the state after it.
        for way_out in range(len(notes.exits)):
            store(work, first_exit + np.uint64(way_out * LANES), splat(work, -np.inf))
        for lane in range(lanes):
            card = cards[np.uint64(start + lane)]
            key, kind, count = _note_card(entries, card, notes, lane, kind, count)
            for n in range(count):
                way_out = notes.exits[np.uint64(n)]
                child, upper_bonus = follow(entries.space, card, key, way_out)
                place = first_exit + np.uint64(way_out * LANES + lane)
                work[place] = values[np.uint32(child)] + upper_bonus

        # Step 2. On the last roll, a hand is worth its best box.
        best_boxes(entries, turn, work, notes, lanes)
        # Step 3. Before that, a keep is worth the mean of its hands, and a hand its best keep.
        for _ in range(1, turn.params.rolls):
            run(turn.average_keeps, work)
            run(turn.best_keeps, work)
        # Step 4. The state is worth the mean over the first roll.
        run(turn.first_roll, work)
        for lane in range(lanes):
            values[np.uint32(cards[np.uint64(start + lane)])] = work[lane]


@short_kernel
def solve_spare_states(
    entries: EntryArrays,
    turn: TurnCode,
    cards: Ints,
    spares: int,
    places: Places,
    values: Floats,
    work: Floats,
    notes: Notes,
) -> None:
    """Do as `solve_states` does, for each of so many numbers of `spares`.

    If unused rolls are saved, only the rolls left matter, so the longest turn holds all the others.
    """
    params = turn.params
    for start in range(0, len(cards), LANES):
        lanes = min(LANES, len(cards) - start)
        children = note_children(entries, cards[start : start + lanes], places, notes)
        for spare in range(spares - 1 if params.saves else 0, spares):
            for rerolls in range(params.rolls + spare):
                left = spare_after(params, spare, rerolls)
                if rerolls:
                    run(turn.average_keeps, work)
                if left == rerolls:  # Past that, stopping sooner leaves no more.
                    gather(turn, values, left, work, notes, children)
                    best_boxes(entries, turn, work, notes, lanes)
                if rerolls:
                    run(turn.best_keeps, work)
                held = rerolls + 1 - params.rolls  # At the start of a turn with this many rerolls.
                if held == spare or (params.saves and held >= 0):
                    run(turn.first_roll, work)
                    for lane in range(lanes):
                        values[place_of(places, cards[start + lane]) + held] = work[lane]


@helper
def note_children(entries: EntryArrays, cards: Ints, places: Places, notes: Notes) -> int:
    """Note the children of these cards, which have a lane each, and count them."""
    kind, count, noted = _NO_KIND, _NO_EXITS, 0
    for lane in range(len(cards)):
        key, kind, count = _note_card(entries, cards[lane], notes, lane, kind, count)
        for n in range(count):
            way_out, note = notes.exits[np.uint64(n)], notes.children[np.uint64(noted + n)]
            child, upper_bonus = follow(entries.space, cards[lane], key, way_out)
            note[_SLOT], note[_PLACE] = way_out * LANES + lane, place_of(places, child)
            notes.upper_bonuses[np.uint64(noted + n)] = upper_bonus
        noted += count
    return noted


@helper
def gather(
    turn: TurnCode, values: Floats, spare: int, work: Floats, notes: Notes, children: int
) -> None:
    """Fill the exits' rows, for a turn that leaves so many spare rolls."""
    exits = work[turn.first_exit * LANES :]
    for way_out in range(len(notes.exits)):
        store(exits, way_out * LANES, splat(work, -np.inf))
    for n in range(np.uint64(children)):
        note, upper_bonus = notes.children[n], notes.upper_bonuses[n]
        exits[np.uint64(note[_SLOT])] = values[np.uint64(note[_PLACE] + spare)] + upper_bonus


@helper
def _note_card(
    entries: EntryArrays, card: int, notes: Notes, lane: int, last_kind: int, count: int
) -> tuple[np.uint32, int, int]:
    """List its legal exits, unless the last card's do. Returns its key, kind and their count."""
    filled, upper_total, armed, key = decode(entries.space, card)
    boxes, row = allowed_boxes(entries.params, filled, upper_total), np.uint64(lane)
    notes.filled[row], notes.kinds[row] = filled, 2 * boxes + armed
    kind = notes.kinds[row]
    if kind != last_kind:
        count = 0
        while boxes:
            box = np.uint32(trailing_zeros(boxes))
            boxes &= boxes - 1
            first, end = entries.box_exits[box], entries.box_exits[box + np.uint32(1)]
            for way_out in range(
                first, end if pays(entries.params, box, armed) else first + np.uint32(1)
            ):
                notes.exits[np.uint64(count)] = way_out
                count += 1
    return key, kind, count


@helper
def best_boxes(
    entries: EntryArrays, turn: TurnCode, work: Floats, notes: Notes, lanes: int
) -> None:
    """Give each hand its best exit. After a Yahtzee, all-alike hands have rules of their own."""
    run(turn.best_boxes, work)
    params, box_count, last_kind = entries.params, len(entries.box_exits) - 1, -1
    usual_will_do = not turn.has_served  # So far, the usual entries have been right for them.
    for lane in range(lanes if entries.alike_runs else 0):
        filled, own_kind = notes.filled[np.uint64(lane)], notes.kinds[np.uint64(lane)]
        allowed, armed = own_kind >> 1, own_kind & 1 > 0
        kind, usual_will_do = (
            (filled << 32) + own_kind,
            usual_will_do and not filled & params.yahtzee_bit,
        )
        if kind == last_kind or usual_will_do:
            continue
        last_kind = kind
        for number in range(entries.alike_runs):
            face = number if number < 6 else number - 6
            boxes, is_joker = boxes_for_alike(params, filled, armed, allowed, face + 1)
            first_entry, best = entries.usual_entries + number * box_count, splat(work, -np.inf)
            while boxes:
                box = np.uint32(trailing_zeros(boxes))
                boxes &= boxes - 1
                way_out, points = entries.box_exits[box], 0
                if pays(params, box, armed):
                    entry = np.uint8(is_joker), np.uint64(first_entry + box)
                    way_out, points = entries.exit[entry], entries.points[entry]
                after = load(work, np.uint64((turn.first_exit + way_out) * LANES))
                best = maximum(best, add(after, splat(work, points)))
            row = (
                turn.alike_hands[np.uint64(face)] if number < 6 else turn.first_entry + first_entry
            )
            store_from(
                work, row * LANES, add(best, splat(work, yahtzee_bonus(params, armed))), lane
            )
