"""Whole games under any rules, a lane for each, with every turn solved over the network's values.

The turn is that of `ColumnTurn`: one course with no announcement, and one for each cell that can
be announced. A game's first roll is known before they are solved, so each course that is the best
so far for that roll is played out at once, and nothing of it need be kept.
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
from yacht_solver.values.learned.kernels.card_arrays import ANY_HAND, FIRST, WHOLE, CardArrays
from yacht_solver.values.learned.kernels.forward_pass import Pass, new_pass
from yacht_solver.values.learned.kernels.value_entries import (
    FIRST_CHILD,
    Entries,
    Rollout,
    guess,
    state_in,
    value_entries,
    written,
)
from yacht_solver.values.learned.network import Network

L = CURVE_LANES
_NONE = -1
_TIE = 1e-4  # Points, in float32.
_WILD_SLIPS = 0.15  # Of the slips: these take any box at all.
_SLIP = 0.1  # The noise in the others, as a share of the network's scale.
_THROWS_IN_A_TURN = 2**16
_FOR_SLIPS, _FOR_COURSES, _FOR_ACTIONS = 2**15, 2**14, 2**13  # Where their throws start.

_random_bits = helper(random_bits)


class Paths(NamedTuple):
    """By [game, turn]. `cards` has one more, for the end."""

    cards: Ints
    gains: Ints  # Banked.
    turn_values: Floats
    guesses: Floats
    is_careless: Ints


class Workspace(NamedTuple):
    """Room for a turn of each lane's game. Its floats are rows of lanes."""

    entries: Entries
    network: Pass
    lattice: Floats
    keeps: Floats  # [rerolls, keep]
    thrown: Floats  # [hand], when all the dice were just rolled
    firsts: Floats  # [hand]: the best of all the courses
    lanes: Floats  # One row.
    boxes: Ints
    merits: Floats  # [lane]: of the best course so far,
    ends: Ints  # and where it ends: the course, the hand, the rerolls left, and whether whole.


def new_paths(game: CardArrays, games: int) -> Paths:
    turns = game.features.columns * game.features.boxes
    cards = np.zeros((games, turns + 1, len(game.start)), np.int32)
    gains, is_careless = np.zeros((2, games, turns), np.int32)
    turn_values, guesses = np.zeros((2, games, turns), np.float32)
    return Paths(cards, gains, turn_values, guesses, is_careless)


def new_workspace(game: CardArrays, width: int) -> Workspace:
    features, params, hands = game.features, game.params, len(game.chances)
    worth = aligned_zeros((params.most_spare + 1, features.columns + 3, len(game.box), L))
    allowed, child = np.zeros((L, features.columns), np.int64), np.zeros(len(game.box), np.uint32)
    return Workspace(
        entries=Entries(worth, allowed, child),
        network=new_pass(features, width, FIRST_CHILD + game.usual_entries),
        lattice=aligned_zeros(((game.first_hand + hands) * L,)),
        keeps=aligned_zeros((params.rolls + params.most_spare, game.first_hand, L)),
        thrown=aligned_zeros((hands * L,)),
        firsts=aligned_zeros((hands * L,)),
        lanes=aligned_zeros((L,)),
        boxes=np.zeros(features.boxes, np.uint32),
        merits=np.zeros(L),
        ends=np.zeros((L, 4), np.int64),
    )


class _Turn(NamedTuple):
    """Of some games at once. Lane 0 is row `first` of the paths, and game `first_game`."""

    number: int
    first: int
    lanes: int
    first_game: int
    game_step: int


@kernel
def play_games(
    game: CardArrays,
    network: Network,
    rollout: Rollout,
    games: tuple[int, int],
    rows: tuple[int, int],
    paths: Paths,
    work: Workspace,
) -> None:
    """Fill some `rows` of the paths. `games` is the number of row 0's, and the step to the next.

    Each throw is a hash of where it falls, so no order of work can change a game.
    """
    turns, step = paths.gains.shape[1], games[1]
    for first in range(rows[0], rows[1], L):
        lanes = min(L, rows[1] - first)
        for row in range(first, first + lanes):
            for field in range(len(game.start)):
                paths.cards[row, 0, field] = game.start[field]
        for number in range(turns):
            turn = _Turn(number, first, lanes, games[0] + first * step, step)
            _value_turn(game, network, rollout, turn, paths, work)
            _play_turn(game, rollout, turn, paths, work)
            for lane in range(lanes):
                _end_turn(game, rollout, turn, lane, network.scale, paths, work)


@helper
def _value_turn(
    game: CardArrays, network: Network, rollout: Rollout, turn: _Turn, paths: Paths, work: Workspace
) -> None:
    """The worth of every entry; and then the best for each throw, of the unannounced columns."""
    worth, columns, count = work.entries.worth, game.features.columns, len(game.box) * L
    lefts = min(len(worth), _most_rerolls(game, turn, paths) + 1)
    for place in range(0, lefts * (columns + 3) * count, L):
        store(worth, place, splat(worth, -np.inf))
    for lane in range(turn.lanes):
        card, turns = paths.cards[turn.first + lane, turn.number], paths.gains.shape[1]
        if rollout.discount:
            paths.guesses[turn.first + lane, turn.number] = guess(game, network, card, work.network)
        value_entries(
            game, network, rollout, card, turns - turn.number - 1, lane, work.entries, work.network
        )
    for left in range(lefts):
        for column in range(columns):
            own = (left * (columns + 3) + column) * count
            best = (left * (columns + 3) + columns + game.throws[column]) * count
            for entry in range(0, 0 if game.announces[column] else count, L):
                store(
                    worth,
                    best + entry,
                    maximum(load(worth, best + entry), load(worth, own + entry)),
                )


@helper
def _most_rerolls(game: CardArrays, turn: _Turn, paths: Paths) -> int:
    most = 0
    for row in range(turn.first, turn.first + turn.lanes):
        most = max(most, game.params.rolls - 1 + paths.cards[row, turn.number, SPARE])
    return most


@helper
def _play_turn(
    game: CardArrays, rollout: Rollout, turn: _Turn, paths: Paths, work: Workspace
) -> None:
    features = game.features
    for hand in range(0, len(work.firsts), L):
        store(work.firsts, hand, splat(work.firsts, -np.inf))
    for lane in range(L):
        work.merits[lane] = -np.inf
    for course in range(_NONE, features.columns * features.boxes):
        boxes = _boxes_of(game, course, turn.lanes, work)
        if boxes:
            _solve_course(game, course, boxes, turn, paths, work)
            for lane in range(turn.lanes):
                _try_course(game, rollout, course, turn, lane, paths, work)
    store(work.lanes, 0, _mean(game, work.firsts))
    for lane in range(turn.lanes):
        paths.turn_values[turn.first + lane, turn.number] = work.lanes[lane]


@helper
def _boxes_of(game: CardArrays, course: int, lanes: int, work: Workspace) -> int:
    """Those that it may end in, in any lane."""
    boxes, count = 0, game.features.boxes
    for column in range(game.features.columns):
        if course // count == column if game.announces[column] else course == _NONE:
            for lane in range(lanes):
                boxes |= work.entries.allowed[lane, column]
    return boxes if course == _NONE else boxes & 1 << course % count


@helper
def _solve_course(
    game: CardArrays, course: int, boxes: int, turn: _Turn, paths: Paths, work: Workspace
) -> None:
    lattice, thrown, hands = work.lattice, work.thrown, game.first_hand * L
    any_hand, whole = _slot(game, course, as_int(ANY_HAND)), _slot(game, course, as_int(WHOLE))
    served_boxes, most = boxes & game.served_boxes, _most_rerolls(game, turn, paths)
    plain, start, if_whole = as_int(0), as_int(0), splat(lattice, 0)
    for rerolls in range(most + 1):
        left = min(rerolls, game.params.most_spare)
        if rerolls:
            run(game.average_keeps, lattice)
            if whole != _NONE:
                store(lattice, 0, if_whole)
            for keep in range(0, hands, L):
                store(work.keeps, rerolls * hands + keep, load(lattice, keep))
        # Unless stopping now leaves more spare rolls, the hands hold that already.
        if left == rerolls:
            for hand in range(hands, len(lattice), L):
                store(lattice, hand, splat(lattice, -np.inf))
            _raise_to(game, work, lattice, hands, left, any_hand, boxes, plain)
        if rerolls:
            run(game.best_keeps, lattice)

        roll = game.params.rolls - rerolls
        served = roll if 1 < roll <= game.served_rolls else plain
        if served:
            _raise_to(game, work, lattice, hands, left, any_hand, served_boxes, served)
        if roll <= 1 or whole != _NONE:
            served = min(game.served_rolls, 1) if roll <= 1 else served
            for hand in range(0, len(thrown), L):
                store(thrown, hand, load(lattice, hands + hand))
            _raise_to(game, work, thrown, start, left, whole, boxes, served)
        if roll > 1:
            if_whole = _mean(game, thrown) if whole != _NONE else if_whole
            continue
        _raise_to(game, work, thrown, start, left, any_hand, served_boxes, served)
        _raise_to(
            game, work, thrown, start, left, _slot(game, course, as_int(FIRST)), boxes, served
        )
        for lane in range(turn.lanes):
            starts_here = paths.cards[turn.first + lane, turn.number, SPARE] == 1 - roll
            work.lanes[lane] = 0 if starts_here else -np.inf
        for hand in range(0, len(thrown), L):
            first_roll = add(load(thrown, hand), load(work.lanes, 0))
            store(work.firsts, hand, maximum(load(work.firsts, hand), first_roll))


@helper
def _slot(game: CardArrays, course: int, throw: int) -> int:
    """Where a course has the worth of its entries that ask for this throw, if it has any."""
    if course == _NONE:
        return game.features.columns + throw if game.has_throw[throw] else _NONE
    column = course // game.features.boxes
    return column if game.throws[column] == throw else _NONE


@helper
def _raise_to(
    game: CardArrays,
    work: Workspace,
    rows: Floats,
    first: int,
    left: int,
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
    start, entries = (left * worth.shape[1] + slot) * len(game.box) * L, game.hand_rows[served]
    for hand in range(np.uint64(len(entries))):
        place = first + as_int(hand) * L
        best = load(rows, place)
        for n in range(np.uint64(count)):
            best = maximum(best, load(worth, start + entries[hand, work.boxes[n]]))
        store(rows, place, best)


@helper
def _mean(game: CardArrays, hands: Floats) -> Lanes:
    """Over a roll of all the dice."""
    mean = splat(hands, 0)
    for hand in range(len(game.chances)):
        mean = multiply_add(
            load(hands, hand * L), splat(hands, game.chances[np.uint64(hand)]), mean
        )
    return mean


@helper
def _draw(rollout: Rollout, turn: _Turn, lane: int, throw: int) -> int:
    """48 random bits."""
    game = turn.first_game + lane * turn.game_step
    place = np.uint64(game) * np.uint64(256) + np.uint64(turn.number)
    return as_int(
        _random_bits(rollout.key, place * np.uint64(_THROWS_IN_A_TURN) + np.uint64(throw))
    )


@helper
def _uniform(rollout: Rollout, turn: _Turn, lane: int, throw: int) -> float:
    return (_draw(rollout, turn, lane, throw) + 0.5) / 2**48


@helper
def _rolled(game: CardArrays, keep: int, bits: int) -> int:
    while keep < game.first_hand:
        bits *= 6
        keep, bits = as_int(game.larger[np.uint64(keep), np.uint64(bits >> 48)]), bits & 2**48 - 1
    return keep - game.first_hand


@helper
def _try_course(
    game: CardArrays,
    rollout: Rollout,
    course: int,
    turn: _Turn,
    lane: int,
    paths: Paths,
    work: Workspace,
) -> None:
    """Play it out, if it is the best so far for this game's first roll."""
    spare = paths.cards[turn.first + lane, turn.number, SPARE]
    hand = _rolled(game, as_int(0), _draw(rollout, turn, lane, as_int(1)))
    rerolls, roll, is_whole = game.params.rolls - 1 + spare, as_int(1), True
    merit = float(work.thrown[hand * L + lane]) if not game.params.most_spare else 0.0
    if merit == -np.inf or (merit <= work.merits[lane] + _TIE and not rollout.is_random):
        return
    while True:
        best, _, _, actions = _best_cell(
            game, rollout, turn, lane, (course, hand, rerolls, roll, is_whole), 0.0, work
        )
        pick = _NONE
        for place in range(game.keeps.shape[1] if rerolls else 0):
            keep = game.keeps[np.uint64(hand), np.uint64(place)]
            if keep == _NONE:
                break
            value = work.keeps[np.uint64(rerolls), np.uint64(keep), np.uint64(lane)]
            if rollout.is_random and value > -np.inf:
                actions += 1
                if _uniform(rollout, turn, lane, _FOR_ACTIONS + 64 * roll + place) * actions < 1:
                    pick = keep
            elif value > best + _TIE:
                best, pick = value, keep
        if rollout.is_random and roll == 1:  # Each of the first roll's actions is as likely.
            draw = _uniform(rollout, turn, lane, _FOR_COURSES + 1 + course)
            merit = np.log(draw) / (actions if course == _NONE else 1)
            if merit <= work.merits[lane]:
                return
        if pick == _NONE:
            break
        roll, rerolls, is_whole = roll + 1, rerolls - 1, pick == 0
        hand = _rolled(game, as_int(pick), _draw(rollout, turn, lane, roll))
    work.merits[lane], ends = merit, work.ends[lane]
    ends[0], ends[1], ends[2], ends[3] = course, hand, rerolls, is_whole


@helper
def _best_cell(
    game: CardArrays,
    rollout: Rollout,
    turn: _Turn,
    lane: int,
    moment: tuple[int, int, int, int, bool],
    noise: float,
    work: Workspace,
) -> tuple[float, int, int, int]:
    """Its worth, its column and its entry; and how many cells there were to choose from."""
    course, hand, rerolls, roll, is_whole = moment
    count, served = game.features.boxes, roll if roll <= game.served_rolls else 0
    left, entries = np.uint64(min(rerolls, game.params.most_spare)), game.hand_rows[served, hand]
    best, best_column, best_entry, cells = -np.inf, as_int(0), as_int(0), as_int(0)
    for column in range(game.features.columns):
        throw, boxes = game.throws[column], work.entries.allowed[lane, column]
        if course != _NONE:
            boxes &= (course // count == column) << course % count
        is_thrown = throw == ANY_HAND or roll == 1 or (throw == WHOLE and is_whole)
        if not is_thrown or (course == _NONE and game.announces[column]):
            continue
        for box in range(count if boxes else 0):
            entry = as_int(entries[np.uint64(box)]) // L
            worth = float(
                work.entries.worth[left, np.uint64(column), np.uint64(entry), np.uint64(lane)]
            )
            if not boxes >> box & 1 or worth == -np.inf:
                continue
            cells += 1
            if noise:  # Gumbel's, so that the better of two cells is still the likelier.
                worth -= noise * np.log(
                    -np.log(_uniform(rollout, turn, lane, _FOR_SLIPS + 1 + column * count + box))
                )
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
    row, ends = turn.first + lane, work.ends[lane]
    card, after = paths.cards[row, turn.number], paths.cards[row, turn.number + 1]
    slip = _uniform(rollout, turn, lane, as_int(_FOR_SLIPS)) / rollout.slips
    noise = 1e3 * scale if rollout.is_random or slip < _WILD_SLIPS else _SLIP * scale * (slip < 1)
    spare, rerolls = as_int(card[SPARE]), ends[2]
    moment = ends[0], ends[1], rerolls, game.params.rolls + spare - rerolls, ends[3] > 0
    _, column, entry, _ = _best_cell(game, rollout, turn, lane, moment, noise, work)
    _, points, bonus, _ = written(game, card, column, entry, work.entries.allowed[lane, column])
    before, box = state_in(card, column), game.box[entry]
    (_, upper, armed, carry, _), _, gain = after_entry(game.params, game.bonus, before, box, points)

    for field in range(len(card)):
        after[field] = card[field]
    first = FIELDS * column
    after[first + FILLED] |= 1 << game.box[entry]
    after[first + UPPER], after[first + ARMED], after[first + CARRY] = upper, armed, carry
    after[SPARE] = spare_after(game.params, spare, rerolls)
    paths.gains[row, turn.number] = (gain + bonus) * game.times[column]
    paths.is_careless[row, turn.number] = slip < 1
