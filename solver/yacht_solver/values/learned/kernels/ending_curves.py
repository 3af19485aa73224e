"""The exact chance of every target from the last few turns of many games, under any rules.

It is the compiled twin of `EndingEstimator`'s curves. Many games come to the same endings, so each
card is solved once, and is then found in a hash table. A turn has a lane for each need.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.curves import FIRST, LENGTH, START
from yacht_solver.engine.kernels.jit import as_int, helper, kernel, spare_after
from yacht_solver.engine.kernels.lanes import load, splat, store
from yacht_solver.rules.transition import ARMED, FIELDS, FILLED, SPARE, UPPER
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.kernels.card_arrays import THROWS, CardArrays
from yacht_solver.values.learned.kernels.forward_pass import upper_index
from yacht_solver.values.learned.kernels.solve_turns import (
    begin_turn,
    boxes_under,
    clear_entries,
    mean_of,
    solve_turn,
)
from yacht_solver.values.learned.kernels.value_entries import allowed_in, write_entry, written
from yacht_solver.values.learned.kernels.workspace import NONE, L, Paths, Turn, Workspace

_CARDS, _CHANCES = range(2)  # These are the counts of what is used.
PLACE, _CHILD, _GAIN = range(3)
_CHANCES_FOR_A_CARD = 192


class EndingCurves(NamedTuple):
    """Some cards and their curves, which are laid out as in `engine/curves.py`."""

    used: Ints
    slots: Ints  # [hash]: a card's number, or NONE
    cards: Ints  # [card, field]. The first that is not used is where one is put to be found.
    windows: Ints  # [card, 3]
    chances: Floats
    ends: Ints  # [end, 3], of one card: its place among the entries' worth, its child and its gain


def new_ending_curves(game: CardArrays, cards: int) -> EndingCurves:
    """Make room for so many cards, which is a power of 2."""
    ends = (game.params.most_spare + 1) * game.features.columns * len(game.box)
    return EndingCurves(
        used=np.zeros(2, np.int64),
        slots=np.full(2 * cards, NONE, np.int32),
        cards=np.zeros((cards, len(game.start)), np.int32),
        windows=np.zeros((cards, 3), np.int64),
        chances=np.zeros(_CHANCES_FOR_A_CARD * cards, np.float32),
        ends=np.zeros((ends, 3), np.int64),
    )


@kernel
def solve_endings(
    game: CardArrays, cards: Ints, numbers: Ints, known: EndingCurves, paths: Paths, work: Workspace
) -> bool:
    """Solve all that lies ahead of `cards[n]`, and set its `numbers[n]`. It fails if room runs out.

    The `paths` have a row for each lane, and only tell the turn its spare rolls.
    """
    for n in range(len(cards)):
        # Step 1. Add the card, and then all that can follow it, breadth first.
        first_new = card = known.used[_CARDS]
        for field in range(cards.shape[1]):
            known.cards[first_new, field] = cards[n, field]
        numbers[n] = _number_of(game, known)
        while card < known.used[_CARDS]:
            if known.used[_CARDS] + len(known.ends) + 1 >= len(known.cards):
                return False
            _list_ends(game, card, known)
            card += 1
        # Step 2. Solve the new ones, from the last back.
        for card in range(known.used[_CARDS] - 1, first_new - 1, -1):
            if not _solve(game, card, known, paths, work):
                return False
    return True


@helper
def _number_of(game: CardArrays, known: EndingCurves) -> int:
    """Find the first unused card among the others, or else add it."""
    new, features, mixed = known.used[_CARDS], game.features, np.uint64(0)
    card = known.cards[new]
    for first in range(0, FIELDS * features.columns, FIELDS):  # Cards that play alike are one.
        if game.column_params[first // FIELDS, 1] == 0:
            index = upper_index(features, as_int(card[first + FILLED]), as_int(card[first + UPPER]))
            card[first + UPPER] = features.settled[index]
        card[first + ARMED] *= card[first + FILLED] != game.params.all_boxes
    for field in range(len(card)):
        mixed = (mixed + np.uint64(as_int(card[field]))) * np.uint64(0x9E3779B97F4A7C15)
    slot = as_int(mixed >> np.uint64(33)) & len(known.slots) - 1
    while known.slots[slot] != NONE:
        other, is_same = as_int(known.slots[slot]), True
        for field in range(len(card)):
            is_same &= known.cards[other, field] == card[field]
        if is_same:
            return other
        slot = slot + 1 & len(known.slots) - 1
    known.slots[slot], known.used[_CARDS] = new, new + 1
    return as_int(new)


@helper
def _list_ends(game: CardArrays, number: int, known: EndingCurves) -> int:
    """List a card's `ends`, and count them. Any child that is new is added."""
    card, count, params = known.cards[number], as_int(0), game.params
    spare, slots = as_int(card[SPARE]), game.features.columns + THROWS
    for column in range(game.features.columns):
        allowed = allowed_in(game, card, column)
        for entry in range(len(game.box) if allowed else 0):
            is_legal, _, _, _ = written(game, card, column, entry, allowed)
            for left in range(min(params.most_spare + 1, params.rolls + spare) if is_legal else 0):
                child = known.cards[known.used[_CARDS]]
                known.ends[count, _GAIN] = write_entry(game, card, column, entry, allowed, child)
                child[SPARE] = spare_after(params, spare, left)
                known.ends[count, _CHILD] = _number_of(game, known)
                known.ends[count, PLACE] = ((left * slots + column) * len(game.box) + entry) * L
                count += 1
    return count


@helper
def _solve(
    game: CardArrays, number: int, known: EndingCurves, paths: Paths, work: Workspace
) -> bool:
    # Step 2a. Its window runs from the least need that is in doubt, to the most that can be met.
    ends, windows, chances, worth = known.ends, known.windows, known.chances, work.entries.worth
    count = _list_ends(game, number, known)
    first, end = (as_int(2**40), as_int(-(2**40))) if count else (as_int(1), as_int(1))
    for n in range(count):
        own_first = windows[ends[n, _CHILD], FIRST] + ends[n, _GAIN]
        first, end = min(first, own_first), max(end, own_first + windows[ends[n, _CHILD], LENGTH])
    start = known.used[_CHANCES] + L
    known.used[_CHANCES] = start + end - first + L
    if known.used[_CHANCES] > len(chances):
        return False
    windows[number, START], windows[number, FIRST], windows[number, LENGTH] = (
        start,
        first,
        end - first,
    )

    # Step 2b. Solve its turn for those needs.
    for lane in range(L):
        paths.cards[lane, 0, SPARE] = known.cards[number, SPARE]
    for column in range(game.features.columns):
        allowed = allowed_in(game, known.cards[number], column)
        for lane in range(L):
            work.entries.allowed[lane, column] = allowed
    turn = Turn(as_int(0), as_int(0), as_int(L), as_int(0), as_int(0), number < 0)
    for need in range(first, end, L):
        clear_entries(game, turn, paths, work)
        for n in range(count):
            child = windows[ends[n, _CHILD]]
            place = min(max(need - ends[n, _GAIN] - child[FIRST], -L), child[LENGTH])
            store(worth, ends[n, PLACE], load(chances, child[START] + place))
        begin_turn(game, turn, paths, work)
        for announced in range(NONE, game.features.columns * game.features.boxes):
            boxes = boxes_under(game, announced, as_int(1), work)
            if boxes:
                solve_turn(game, announced, boxes, turn, paths, work)
        store(chances, start + need - first, mean_of(game, work.first_rolls))
    store(chances, start - L, splat(chances, 1))
    store(chances, start + end - first, splat(chances, 0))
    return True


@helper
def _chance_on(known: EndingCurves, card: int, need: int) -> float:
    window = known.windows[card]
    return float(known.chances[window[START] + min(max(need - window[FIRST], -1), window[LENGTH])])


@helper
def weigh_exactly(
    game: CardArrays,
    numbers: Ints,
    totals: Ints,
    lead: int,
    known: EndingCurves,
    shares: Floats,
) -> int:
    """List the ends of card `numbers[0]`, and return their count. The other numbers are rivals'.

    Each end's chance is put in `shares[end]`, and the rest of that is room for the scores' shares.
    """
    ends, windows = known.ends, known.windows
    count = _list_ends(game, as_int(numbers[0]), known)
    # Step 1. Find the share of each score that the card can end on, from the least up.
    least, by_score = lead + windows[numbers[0], FIRST] - 1, shares[len(ends) :]
    for place in range(windows[numbers[0], LENGTH] + 1):
        share = 1.0 if len(totals) or least + place >= 0 else 0.0
        for rival in range(len(totals)):
            card, need = as_int(numbers[rival + 1]), least + place - totals[rival]
            share *= 1 - (_chance_on(known, card, need) + _chance_on(known, card, need + 1)) / 2
        by_score[place] = share
    # Step 2. An end is sure of one share, and gains each rise beyond it by its chance.
    for n in range(count):
        child = windows[ends[n, _CHILD]]
        sure = lead + ends[n, _GAIN] + child[FIRST] - 1 - least
        share, curve, above = by_score[sure], known.chances[child[START] :], by_score[sure:]
        for place in range(np.uint64(child[LENGTH])):
            share += curve[place] * (above[place + np.uint64(1)] - above[place])
        shares[n] = share
    return count
