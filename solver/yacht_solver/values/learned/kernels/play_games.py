"""Plays whole games under any rules, a lane for each, solving turns over the network's values.

The turn is that of `TurnValues`. It is solved once with nothing announced, and once for each cell
that can be announced. A game's first roll is known by then, so each announcement that is the best
so far for that roll is played out at once, and none of its values need be kept.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import after_entry, as_int, helper, kernel, spare_after
from yacht_solver.engine.kernels.lanes import (
    CURVE_LANES,
    Lanes,
    add,
    load,
    maximum,
    multiply_add,
    run,
    splat,
    store,
)
from yacht_solver.engine.kernels.roll_turns import random_bits
from yacht_solver.engine.kernels.turn import aligned_zeros
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.features import ARMED, CARRY, FIELDS, FILLED, SPARE, UPPER
from yacht_solver.values.learned.kernels.card_arrays import (
    ANY_HAND,
    FIRST,
    THROWS,
    WHOLE,
    CardArrays,
)
from yacht_solver.values.learned.kernels.forward_pass import Pass, new_pass
from yacht_solver.values.learned.kernels.value_entries import (
    FIRST_CHILD,
    EntryWorth,
    Rollout,
    guess,
    state_in,
    value_entries,
    written,
)
from yacht_solver.values.learned.network import Network

L = CURVE_LANES
_NONE = -1  # It stands for no announcement, no keep or no slot.
_TIE = 1e-4  # Points this close are tied, in float32.
_WILD_SLIPS = 0.15  # This share of the slips takes any box at all.
_SLIP = 0.1  # The others add this much noise, as a share of the network's scale.

# A turn's random draws are numbered. The rolls come first, and then these ranges.
_FOR_ACTIONS, _FOR_ANNOUNCEMENTS, _FOR_SLIPS, _DRAWS_IN_A_TURN = 2**13, 2**14, 2**15, 2**16

_random_bits = helper(random_bits)


class Paths(NamedTuple):
    """What happened in some games. Each array is [game, turn]."""

    cards: Ints  # It has a further axis of fields, and one more turn for the end.
    gains: Ints  # These are the points that were banked.
    turn_values: Floats  # The turn's exact value, over the network's guesses at what follows.
    guesses: Floats  # The network's own guess at the card.
    is_careless: Ints


class Stops(NamedTuple):
    """Where each lane's turn stops, under the best announcement so far. Each array is [lane]."""

    merit: Floats  # It is the value of the first roll under that announcement.
    announced: Ints
    hand: Ints
    rerolls: Ints
    is_whole: Ints


class Workspace(NamedTuple):
    """Room for a turn of each lane's game. Its floats are rows of lanes."""

    entries: EntryWorth
    network: Pass
    lattice: Floats  # [keep or hand], as the passes of `plan.py` take it
    keeps: Floats  # [rerolls, keep]
    thrown: Floats  # [hand], when all the dice were just rolled
    first_rolls: Floats  # [hand], under the best of all the announcements
    one_row: Floats
    boxes: Ints
    stops: Stops


class _Turn(NamedTuple):
    """The same turn of some games. Lane 0 is row `first_row` of the paths, and `first_game`."""

    number: int
    first_row: int
    lanes: int
    first_game: int
    game_step: int


class _Moment(NamedTuple):
    """A hand in the course of one lane's turn."""

    announced: int
    hand: int
    rerolls: int
    roll: int
    is_whole: bool


def new_paths(game: CardArrays, games: int) -> Paths:
    turns = game.features.columns * game.features.boxes
    cards = np.zeros((games, turns + 1, len(game.start)), np.int32)
    gains, is_careless = np.zeros((2, games, turns), np.int32)
    turn_values, guesses = np.zeros((2, games, turns), np.float32)
    return Paths(cards, gains, turn_values, guesses, is_careless)


def new_workspace(game: CardArrays, width: int) -> Workspace:
    features, params, hands = game.features, game.params, len(game.chances)
    worth = aligned_zeros((params.most_spare + 1, features.columns + THROWS, len(game.box), L))
    allowed = np.zeros((L, features.columns), np.int64)
    child = np.zeros(len(game.amounts), np.uint32)
    return Workspace(
        entries=EntryWorth(worth, allowed, child),
        network=new_pass(features, width, FIRST_CHILD + len(game.amounts)),
        lattice=aligned_zeros(((game.first_hand + hands) * L,)),
        keeps=aligned_zeros((params.rolls + params.most_spare, game.first_hand, L)),
        thrown=aligned_zeros((hands * L,)),
        first_rolls=aligned_zeros((hands * L,)),
        one_row=aligned_zeros((L,)),
        boxes=np.zeros(features.boxes, np.uint32),
        stops=Stops(np.zeros(L), *np.zeros((4, L), np.int64)),
    )


@kernel
def play_games(
    game: CardArrays,
    network: Network,
    rollout: Rollout,
    first_game: int,
    game_step: int,
    first_row: int,
    end_row: int,
    paths: Paths,
    work: Workspace,
) -> None:
    """Fill some rows of the paths. Row 0 is game `first_game`, and each is `game_step` further.

    Each draw is a hash of where it falls, so no order of work can change a game.
    """
    for first in range(first_row, end_row, L):
        lanes = min(L, end_row - first)
        for row in range(first, first + lanes):
            for field in range(len(game.start)):
                paths.cards[row, 0, field] = game.start[field]
        for number in range(paths.gains.shape[1]):
            turn = _Turn(number, first, lanes, first_game + first * game_step, game_step)
            # Step 1. Ask the network what each entry is worth.
            _value_entries(game, network, rollout, turn, paths, work)
            # Step 2. Solve the turn under each announcement, and roll it under the best.
            _play_turn(game, rollout, turn, paths, work)
            # Step 3. Write each lane's last hand on its card.
            for lane in range(lanes):
                _end_turn(game, rollout, turn, lane, network.scale, paths, work)


@helper
def _value_entries(
    game: CardArrays, network: Network, rollout: Rollout, turn: _Turn, paths: Paths, work: Workspace
) -> None:
    worth, columns, count = work.entries.worth, game.features.columns, len(game.box) * L
    slots, spares = columns + THROWS, min(len(worth), _most_rerolls(game, turn, paths) + 1)
    # Step 1a. Every entry starts as illegal.
    for place in range(0, spares * slots * count, L):
        store(worth, place, splat(worth, -np.inf))
    # Step 1b. Each column's slot gets the worth of its legal entries.
    for lane in range(turn.lanes):
        row, turns_left = turn.first_row + lane, paths.gains.shape[1] - turn.number - 1
        card = paths.cards[row, turn.number]
        if rollout.discount:
            paths.guesses[row, turn.number] = guess(game, network, card, work.network)
        value_entries(game, network, rollout, card, turns_left, lane, work.entries, work.network)
    # Step 1c. Each throw's slot gets the best of the unannounced columns that ask for that throw.
    for spare in range(spares):
        for column in range(columns):
            own = (spare * slots + column) * count
            best = (spare * slots + columns + game.throws[column]) * count
            for entry in range(0, 0 if game.announces[column] else count, L):
                better = maximum(load(worth, best + entry), load(worth, own + entry))
                store(worth, best + entry, better)


@helper
def _most_rerolls(game: CardArrays, turn: _Turn, paths: Paths) -> int:
    most = 0
    for row in range(turn.first_row, turn.first_row + turn.lanes):
        most = max(most, game.params.rolls - 1 + paths.cards[row, turn.number, SPARE])
    return most


@helper
def _play_turn(
    game: CardArrays, rollout: Rollout, turn: _Turn, paths: Paths, work: Workspace
) -> None:
    for hand in range(0, len(work.first_rolls), L):
        store(work.first_rolls, hand, splat(work.first_rolls, -np.inf))
    for lane in range(L):
        work.stops.merit[lane] = -np.inf
    for announced in range(_NONE, game.features.columns * game.features.boxes):
        boxes = _boxes_under(game, announced, turn.lanes, work)
        if boxes:
            _solve_turn(game, announced, boxes, turn, paths, work)
            for lane in range(turn.lanes):
                _roll_if_best(game, rollout, announced, turn, lane, paths, work)
    store(work.one_row, 0, _mean(game, work.first_rolls))
    for lane in range(turn.lanes):
        paths.turn_values[turn.first_row + lane, turn.number] = work.one_row[lane]


@helper
def _boxes_under(game: CardArrays, announced: int, lanes: int, work: Workspace) -> int:
    """Find the boxes that some lane's turn may end in, under this announcement."""
    boxes, count = 0, game.features.boxes
    for column in range(game.features.columns):
        if announced // count == column if game.announces[column] else announced == _NONE:
            for lane in range(lanes):
                boxes |= work.entries.allowed[lane, column]
    return boxes if announced == _NONE else boxes & 1 << announced % count


@helper
def _solve_turn(
    game: CardArrays, announced: int, boxes: int, turn: _Turn, paths: Paths, work: Workspace
) -> None:
    """Work back from the last roll to the first, under one announcement."""
    lattice, thrown, hands = work.lattice, work.thrown, game.first_hand * L
    any_hand = _slot(game, announced, as_int(ANY_HAND))
    whole, first = _slot(game, announced, as_int(WHOLE)), _slot(game, announced, as_int(FIRST))
    served_boxes, not_served, start = boxes & game.served_boxes, as_int(0), as_int(0)
    keeping_none = splat(lattice, 0)
    for rerolls in range(_most_rerolls(game, turn, paths) + 1):
        spare, roll = min(rerolls, game.params.most_spare), game.params.rolls - rerolls
        # Step 2a. A keep is worth the mean of the next roll's hands.
        if rerolls:
            run(game.average_keeps, lattice)
            if whole != _NONE:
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
        if roll <= 1 or whole != _NONE:
            served = min(game.served_rolls, 1) if roll <= 1 else served
            for hand in range(0, len(thrown), L):
                store(thrown, hand, load(lattice, hands + hand))
            _raise_to(game, work, thrown, start, spare, whole, boxes, served)
        if roll > 1:
            keeping_none = _mean(game, thrown) if whole != _NONE else keeping_none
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
    if announced == _NONE:
        return game.features.columns + throw if game.has_throw[throw] else _NONE
    column = announced // game.features.boxes
    return column if game.throws[column] == throw else _NONE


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
    if slot == _NONE or not boxes:
        return
    count, worth = 0, work.entries.worth
    for box in range(game.features.boxes):
        work.boxes[count] = box
        count += boxes >> box & 1
        if boxes >> box == 1:
            break
    start, entries = (spare * worth.shape[1] + slot) * len(game.box) * L, game.hand_rows[served]
    for hand in range(np.uint64(len(entries))):
        place = first + as_int(hand) * L
        best = load(rows, place)
        for n in range(np.uint64(count)):
            best = maximum(best, load(worth, start + entries[hand, work.boxes[n]]))
        store(rows, place, best)


@helper
def _mean(game: CardArrays, hands: Floats) -> Lanes:
    """Average `hands[hand, lane]` over a roll of all the dice."""
    mean = splat(hands, 0)
    for hand in range(len(game.chances)):
        chance = splat(hands, game.chances[np.uint64(hand)])
        mean = multiply_add(load(hands, hand * L), chance, mean)
    return mean


@helper
def _draw(rollout: Rollout, turn: _Turn, lane: int, number: int) -> int:
    """Return 48 random bits."""
    game = turn.first_game + lane * turn.game_step
    place = np.uint64(game) * np.uint64(256) + np.uint64(turn.number)
    return as_int(
        _random_bits(rollout.key, place * np.uint64(_DRAWS_IN_A_TURN) + np.uint64(number))
    )


@helper
def _uniform(rollout: Rollout, turn: _Turn, lane: int, number: int) -> float:
    return (_draw(rollout, turn, lane, number) + 0.5) / 2**48


@helper
def _rolled(game: CardArrays, keep: int, bits: int) -> int:
    """Add random dice to a keep until it is a hand."""
    while keep < game.first_hand:
        bits *= 6
        keep, bits = as_int(game.larger[np.uint64(keep), np.uint64(bits >> 48)]), bits & 2**48 - 1
    return keep - game.first_hand


@helper
def _roll_if_best(
    game: CardArrays,
    rollout: Rollout,
    announced: int,
    turn: _Turn,
    lane: int,
    paths: Paths,
    work: Workspace,
) -> None:
    """Roll one lane's turn, if this announcement is the best so far for its first roll."""
    stops, spare = work.stops, paths.cards[turn.first_row + lane, turn.number, SPARE]
    hand = _rolled(game, as_int(0), _draw(rollout, turn, lane, as_int(1)))
    rerolls, roll, is_whole = game.params.rolls - 1 + spare, as_int(1), True
    merit = float(work.thrown[hand * L + lane]) if not game.params.most_spare else 0.0
    if merit == -np.inf or (merit <= stops.merit[lane] + _TIE and not rollout.is_random):
        return
    while True:
        # Step 2e. Take the first keep that beats stopping. A random player takes any legal move.
        moment = _Moment(announced, hand, rerolls, roll, is_whole)
        best, _, _, moves = _best_cell(game, rollout, turn, lane, moment, 0.0, work)
        chosen = _NONE
        for place in range(game.keeps.shape[1] if rerolls else 0):
            keep = game.keeps[np.uint64(hand), np.uint64(place)]
            if keep == _NONE:
                break
            value = work.keeps[np.uint64(rerolls), np.uint64(keep), np.uint64(lane)]
            if rollout.is_random and value > -np.inf:
                moves += 1
                if _uniform(rollout, turn, lane, _FOR_ACTIONS + 64 * roll + place) * moves < 1:
                    chosen = keep
            elif value > best + _TIE:
                best, chosen = value, keep
        if rollout.is_random and roll == 1:  # Each of the first roll's moves is as likely.
            draw = _uniform(rollout, turn, lane, _FOR_ANNOUNCEMENTS + 1 + announced)
            merit = np.log(draw) / (moves if announced == _NONE else 1)
            if merit <= stops.merit[lane]:
                return
        # Step 2f. Stop, or roll the other dice.
        if chosen == _NONE:
            break
        roll, rerolls, is_whole = roll + 1, rerolls - 1, chosen == 0
        hand = _rolled(game, as_int(chosen), _draw(rollout, turn, lane, roll))
    stops.merit[lane], stops.announced[lane], stops.hand[lane] = merit, announced, hand
    stops.rerolls[lane], stops.is_whole[lane] = rerolls, is_whole


@helper
def _best_cell(
    game: CardArrays,
    rollout: Rollout,
    turn: _Turn,
    lane: int,
    moment: _Moment,
    noise: float,
    work: Workspace,
) -> tuple[float, int, int, int]:
    """Return the best cell's worth, column and entry, and how many cells could be chosen."""
    announced, hand, rerolls, roll, is_whole = moment
    count, served = game.features.boxes, roll if roll <= game.served_rolls else 0
    spare, entries = np.uint64(min(rerolls, game.params.most_spare)), game.hand_rows[served, hand]
    best, best_column, best_entry, cells = -np.inf, as_int(0), as_int(0), as_int(0)
    for column in range(game.features.columns):
        throw, boxes = game.throws[column], work.entries.allowed[lane, column]
        if announced != _NONE:
            boxes &= (announced // count == column) << announced % count
        is_thrown = throw == ANY_HAND or roll == 1 or (throw == WHOLE and is_whole)
        if not is_thrown or (announced == _NONE and game.announces[column]):
            continue
        for box in range(count if boxes else 0):
            entry = as_int(entries[np.uint64(box)]) // L
            place = spare, np.uint64(column), np.uint64(entry), np.uint64(lane)
            worth = float(work.entries.worth[place])
            if not boxes >> box & 1 or worth == -np.inf:
                continue
            cells += 1
            if noise:  # With Gumbel noise, the better of two cells is still the likelier.
                draw = _uniform(rollout, turn, lane, _FOR_SLIPS + 1 + column * count + box)
                worth -= noise * np.log(-np.log(draw))
            if worth > best + _TIE:
                best, best_column, best_entry = worth, column, entry
    return best, best_column, best_entry, cells


@helper
def _end_turn(
    game: CardArrays,
    rollout: Rollout,
    turn: _Turn,
    lane: int,
    scale: float,
    paths: Paths,
    work: Workspace,
) -> None:
    row, stops = turn.first_row + lane, work.stops
    card, after = paths.cards[row, turn.number], paths.cards[row, turn.number + 1]
    # Step 3a. Choose the cell. Some turns slip, so that poor cards are met too.
    slip = _uniform(rollout, turn, lane, as_int(_FOR_SLIPS)) / rollout.slips
    noise = 1e3 * scale if rollout.is_random or slip < _WILD_SLIPS else _SLIP * scale * (slip < 1)
    spare, rerolls = as_int(card[SPARE]), stops.rerolls[lane]
    roll, is_whole = game.params.rolls + spare - rerolls, stops.is_whole[lane] > 0
    moment = _Moment(stops.announced[lane], stops.hand[lane], rerolls, roll, is_whole)
    _, column, entry, _ = _best_cell(game, rollout, turn, lane, moment, noise, work)

    # Step 3b. Write it on a copy of the card.
    _, points, bonus, _ = written(game, card, column, entry, work.entries.allowed[lane, column])
    before, box = state_in(card, column), game.box[entry]
    state, _, gain = after_entry(game.params, game.bonus, before, box, points)
    for field in range(len(card)):
        after[field] = card[field]
    first = FIELDS * column
    after[first + FILLED], after[first + UPPER] = state.filled, state.upper
    after[first + ARMED], after[first + CARRY] = state.armed, state.carry
    after[SPARE] = spare_after(game.params, spare, rerolls)
    paths.gains[row, turn.number] = (gain + bonus) * game.times[column]
    paths.is_careless[row, turn.number] = slip < 1
