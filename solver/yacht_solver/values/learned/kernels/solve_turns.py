"""Solves a turn under any rules, with a lane for each game, over the network's values.

The turn is that of `TurnValues`. It is solved once with nothing announced, and once for each cell
that can be announced. The steps are numbered as in `play_games`.
"""

import numpy as np

from yacht_solver.engine.kernels.jit import as_int, helper
from yacht_solver.engine.kernels.lanes import (
    Lanes,
    add,
    load,
    maximum,
    multiply_add,
    run,
    splat,
    store,
)
from yacht_solver.rules.transition import SPARE
from yacht_solver.types import Floats
from yacht_solver.values.learned.kernels.card_arrays import (
    ANY_HAND,
    FIRST,
    THROWS,
    WHOLE,
    CardArrays,
)
from yacht_solver.values.learned.kernels.value_entries import (
    Rollout,
    Seer,
    guess,
    value_entries,
)
from yacht_solver.values.learned.kernels.workspace import (
    NONE,
    L,
    Moment,
    Paths,
    Turn,
    Workspace,
)
from yacht_solver.values.learned.network import Network


@helper
def value_lanes(
    game: CardArrays, network: Network, rollout: Rollout, turn: Turn, paths: Paths, work: Workspace
) -> None:
    """Give each column's slot the worth of its legal entries."""
    clear_entries(game, turn, paths, work)
    for lane in range(turn.lanes):
        row, turns_left = turn.first_row + lane, paths.gains.shape[1] - turn.number - 1
        card = paths.cards[row, turn.number]
        discount = paths.discounts[row] if turn.is_ordinary else rollout.discount
        if lane and _is_like_the_first(turn, row, paths):
            _copy_first_lane(lane, work)
            paths.guesses[row, turn.number] = paths.guesses[turn.first_row, turn.number]
            continue
        if discount:
            paths.guesses[row, turn.number] = guess(game, network, card, work.network)
        seer = Seer(lane, turn.is_ordinary, discount, paths.tastes[row])
        value_entries(game, network, rollout, card, turns_left, seer, work.entries, work.network)


@helper
def _is_like_the_first(turn: Turn, row: int, paths: Paths) -> bool:
    """Games begin with the same card, and theirs is the turn with the most children."""
    for field in range(paths.cards.shape[2]):
        if paths.cards[row, turn.number, field] != paths.cards[turn.first_row, turn.number, field]:
            return False
    return not turn.is_ordinary


@helper
def _copy_first_lane(lane: int, work: Workspace) -> None:
    worth, allowed = work.entries.worth, work.entries.allowed
    for column in range(allowed.shape[1]):
        allowed[lane, column] = allowed[0, column]
        for spare in range(len(worth)):
            for entry in range(worth.shape[2]):
                worth[spare, column, entry, lane] = worth[spare, column, entry, 0]


@helper
def clear_entries(game: CardArrays, turn: Turn, paths: Paths, work: Workspace) -> None:
    """Make every entry illegal."""
    worth, slots = work.entries.worth, game.features.columns + THROWS
    for place in range(0, count_spares(game, turn, paths, work) * slots * len(game.box) * L, L):
        store(worth, place, splat(worth, -np.inf))


@helper
def count_spares(game: CardArrays, turn: Turn, paths: Paths, work: Workspace) -> int:
    """Count the numbers of spare rolls that some lane's turn can leave."""
    return min(len(work.entries.worth), most_rerolls(game, turn, paths) + 1)


@helper
def begin_turn(game: CardArrays, turn: Turn, paths: Paths, work: Workspace) -> None:
    """Give each throw's slot the best of the unannounced columns that ask for that throw."""
    for hand in range(0, len(work.first_rolls), L):
        store(work.first_rolls, hand, splat(work.first_rolls, -np.inf))
    worth, columns, count = work.entries.worth, game.features.columns, len(game.box) * L
    slots = columns + THROWS
    for spare in range(count_spares(game, turn, paths, work)):
        for column in range(columns):
            own = (spare * slots + column) * count
            best = (spare * slots + columns + game.throws[column]) * count
            for entry in range(0, 0 if game.announces[column] else count, L):
                better = maximum(load(worth, best + entry), load(worth, own + entry))
                store(worth, best + entry, better)


@helper
def most_rerolls(game: CardArrays, turn: Turn, paths: Paths) -> int:
    most = 0
    for row in range(turn.first_row, turn.first_row + turn.lanes):
        most = max(most, game.params.rolls - 1 + paths.cards[row, turn.number, SPARE])
    return most


@helper
def boxes_under(game: CardArrays, announced: int, lanes: int, work: Workspace) -> int:
    """Find the boxes that some lane's turn may end in, under this announcement."""
    boxes, count = 0, game.features.boxes
    for column in range(game.features.columns):
        if announced // count == column if game.announces[column] else announced == NONE:
            for lane in range(lanes):
                boxes |= work.entries.allowed[lane, column]
    return boxes if announced == NONE else boxes & 1 << announced % count


@helper
def solve_turn(
    game: CardArrays, announced: int, boxes: int, turn: Turn, paths: Paths, work: Workspace
) -> None:
    """Work back from the last roll to the first, under one announcement."""
    lattice, thrown, hands = work.lattice, work.thrown, game.first_hand * L
    any_hand = _slot(game, announced, as_int(ANY_HAND))
    whole, first = _slot(game, announced, as_int(WHOLE)), _slot(game, announced, as_int(FIRST))
    served_boxes, not_served, start = boxes & game.served_boxes, as_int(0), as_int(0)
    keeping_none = splat(lattice, 0)
    for rerolls in range(most_rerolls(game, turn, paths) + 1):
        spare, roll = min(rerolls, game.params.most_spare), game.params.rolls - rerolls
        # Step 2a. A keep is worth the mean of the next roll's hands.
        if rerolls:
            run(game.average_keeps, lattice)
            if whole != NONE:
                store(lattice, 0, keeping_none)
            for keep in range(0, hands, L):
                store(work.keeps, rerolls * hands + keep, load(lattice, keep))

        # Step 2b. A hand is worth the better of its best cell and its best keep. The next roll's
        # hands already hold the cells, unless stopping now leaves more spare rolls or pays more.
        if spare == rerolls:
            for hand in range(hands, len(lattice), L):
                store(lattice, hand, splat(lattice, -np.inf))
            _raise_to(game, work, lattice, hands, spare, any_hand, boxes, not_served)
        if rerolls:
            run(game.best_keeps, lattice)
        served = roll if 1 < roll <= game.served_rolls else not_served
        if served:
            _raise_to(game, work, lattice, hands, spare, any_hand, served_boxes, served)

        # Step 2c. A hand that was rolled whole may go in more cells. Keeping no dice leads to one.
        if roll <= 1 or whole != NONE:
            served = min(game.served_rolls, 1) if roll <= 1 else served
            for hand in range(0, len(thrown), L):
                store(thrown, hand, load(lattice, hands + hand))
            _raise_to(game, work, thrown, start, spare, whole, boxes, served)
        if roll > 1:
            keeping_none = mean_of(game, thrown) if whole != NONE else keeping_none
            continue

        # Step 2d. This is the first roll of each lane that holds just so many spare rolls.
        _raise_to(game, work, thrown, start, spare, any_hand, served_boxes, served)
        _raise_to(game, work, thrown, start, spare, first, boxes, served)
        for lane in range(turn.lanes):
            starts_here = paths.cards[turn.first_row + lane, turn.number, SPARE] == 1 - roll
            work.one_row[lane] = 0 if starts_here else -np.inf
        for hand in range(0, len(thrown), L):
            first_roll = add(load(thrown, hand), load(work.one_row, 0))
            store(work.first_rolls, hand, maximum(load(work.first_rolls, hand), first_roll))


@helper
def _slot(game: CardArrays, announced: int, throw: int) -> int:
    """Find the slot of the entries that ask for this throw, under this announcement."""
    if announced == NONE:
        return game.features.columns + throw if game.has_throw[throw] else NONE
    column = announced // game.features.boxes
    return column if game.throws[column] == throw else NONE


@helper
def _raise_to(
    game: CardArrays,
    work: Workspace,
    rows: Floats,
    first: int,
    spare: int,
    slot: int,
    boxes: int,
    served: int,
) -> None:
    """Let each hand, from row `first` on, be worth at least its best of these boxes."""
    if slot == NONE or not boxes:
        return
    count, worth = 0, work.entries.worth
    for box in range(game.features.boxes):
        work.boxes[count] = box
        count += boxes >> box & 1
        if boxes >> box == 1:
            break
    start, entries = (spare * worth.shape[1] + slot) * len(game.box) * L, game.hand_rows[served]
    if count == 1:  # So it is under any announcement, and a loop over one box would cost more.
        own = entries[:, work.boxes[0]]
        for hand in range(np.uint64(len(own))):
            place = first + as_int(hand) * L
            store(rows, place, maximum(load(rows, place), load(worth, start + own[hand])))
        return
    for hand in range(np.uint64(len(entries))):
        place = first + as_int(hand) * L
        best = load(rows, place)
        for n in range(np.uint64(count)):
            best = maximum(best, load(worth, start + entries[hand, work.boxes[n]]))
        store(rows, place, best)


@helper
def mean_of(game: CardArrays, hands: Floats) -> Lanes:
    """Average `hands[hand, lane]` over a roll of all the dice."""
    mean = splat(hands, 0)
    for hand in range(len(game.chances)):
        chance = splat(hands, game.chances[np.uint64(hand)])
        mean = multiply_add(load(hands, hand * L), chance, mean)
    return mean


@helper
def boxes_taking(game: CardArrays, column: int, moment: Moment) -> int:
    """Find the boxes of a column that a turn may end in now, if the card allows them."""
    announced, _, _, roll, is_whole = moment
    throw, count = game.throws[column], game.features.boxes
    if not (throw == ANY_HAND or roll == 1 or (throw == WHOLE and is_whole)):
        return 0
    if announced == NONE:
        return 0 if game.announces[column] else game.params.all_boxes
    return as_int(announced // count == column) << announced % count
