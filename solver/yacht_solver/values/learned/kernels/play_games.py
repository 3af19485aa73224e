"""Plays whole games under any rules, a lane for each, solving turns over the network's values.

A game's first roll is known before its turn is solved. So each announcement that is the best so far
for that roll is played out at once, and none of its values need be kept.
"""

import numpy as np

from yacht_solver.engine.kernels.jit import (
    as_int,
    draw_place,
    helper,
    random_bits,
    short_kernel,
    spare_after,
)
from yacht_solver.engine.kernels.lanes import (
    store,
)
from yacht_solver.rules.transition import SPARE
from yacht_solver.values.learned.kernels.card_arrays import (
    CardArrays,
)
from yacht_solver.values.learned.kernels.solve_turns import (
    begin_turn,
    boxes_taking,
    boxes_under,
    mean_of,
    solve_turn,
    value_lanes,
)
from yacht_solver.values.learned.kernels.value_entries import (
    Rollout,
    write_entry,
    written,
)
from yacht_solver.values.learned.kernels.workspace import (
    NONE,
    TIE,
    L,
    Moment,
    Paths,
    Turn,
    Workspace,
)
from yacht_solver.values.learned.network import Network

_WILD_SLIPS = 0.15  # This share of the slips takes any box at all.
_SLIP = 0.1  # The others add this much noise, as a share of the network's scale.

# A turn's random draws are numbered. The rolls come first, and then these ranges.
_FOR_ACTIONS, _FOR_ANNOUNCEMENTS, _FOR_SLIPS = 2**13, 2**14, 2**15


@short_kernel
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
    """Fill some rows of the paths. Row 0 is game `first_game`, and each is `game_step` further."""
    for first in range(first_row, end_row, L):
        lanes = min(L, end_row - first)
        for number in range(paths.gains.shape[1]):
            # An ordinary player's turn is first played well, since that is what is learned.
            for attempt in range(1 + paths.is_ordinary[first, number]):
                own_first = first_game + first * game_step
                turn = Turn(number, first, lanes, own_first, game_step, attempt > 0)
                # Step 1. Ask the network what each entry is worth.
                value_lanes(game, network, rollout, turn, paths, work)
                # Step 2. Solve the turn under each announcement, and roll it under the best.
                play_turn(game, rollout, turn, paths, work)
                # Step 3. Write each lane's last hand on its card.
                for lane in range(lanes):
                    end_turn(game, rollout, turn, lane, network.scale, paths, work)


@helper
def play_turn(
    game: CardArrays, rollout: Rollout, turn: Turn, paths: Paths, work: Workspace
) -> None:
    begin_turn(game, turn, paths, work)
    for lane in range(L):
        work.stops.merit[lane] = -np.inf
    for announced in range(NONE, game.features.columns * game.features.boxes):
        boxes = boxes_under(game, announced, turn.lanes, work)
        if boxes:
            solve_turn(game, announced, boxes, turn, paths, work)
            for lane in range(turn.lanes):
                _roll_if_best(game, rollout, announced, turn, lane, paths, work)
    store(work.one_row, 0, mean_of(game, work.first_rolls))
    for lane in range(0 if turn.is_ordinary else turn.lanes):
        paths.turn_values[turn.first_row + lane, turn.number] = work.one_row[lane]


@helper
def _draw(rollout: Rollout, turn: Turn, lane: int, number: int) -> int:
    """Return 48 random bits."""
    game = turn.first_game + lane * turn.game_step
    return as_int(random_bits(rollout.key, draw_place(game, turn.number, number)))


@helper
def _uniform(rollout: Rollout, turn: Turn, lane: int, number: int) -> float:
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
    turn: Turn,
    lane: int,
    paths: Paths,
    work: Workspace,
) -> None:
    """Roll one lane's turn, if this announcement is the best so far for its first roll."""
    stops, spare = work.stops, paths.cards[turn.first_row + lane, turn.number, SPARE]
    hand = _rolled(game, as_int(0), _draw(rollout, turn, lane, as_int(1)))
    rerolls, roll, is_whole = game.params.rolls - 1 + spare, as_int(1), True
    merit = float(work.thrown[hand * L + lane]) if not game.params.most_spare else 0.0
    if merit == -np.inf or (merit <= stops.merit[lane] + TIE and not rollout.is_random):
        return
    while True:
        # Step 2e. Take the first keep that beats stopping. A random player takes any legal move.
        moment = Moment(announced, hand, rerolls, roll, is_whole)
        best, _, _, moves = _best_cell(game, rollout, turn, lane, moment, 0.0, work)
        chosen = NONE
        for place in range(game.keeps.shape[1] if rerolls else 0):
            keep = game.keeps[np.uint64(hand), np.uint64(place)]
            if keep == NONE:
                break
            value = work.keeps[np.uint64(rerolls), np.uint64(keep), np.uint64(lane)]
            if rollout.is_random and value > -np.inf:
                moves += 1
                if _uniform(rollout, turn, lane, _FOR_ACTIONS + 64 * roll + place) * moves < 1:
                    chosen = keep
            elif value > best + TIE:
                best, chosen = value, keep
        if rollout.is_random and roll == 1:  # Each of the first roll's moves is as likely.
            draw = _uniform(rollout, turn, lane, _FOR_ANNOUNCEMENTS + 1 + announced)
            merit = np.log(draw) / (moves if announced == NONE else 1)
            if merit <= stops.merit[lane]:
                return
        # Step 2f. Stop, or roll the other dice.
        if chosen == NONE:
            break
        roll, rerolls, is_whole = roll + 1, rerolls - 1, chosen == 0
        hand = _rolled(game, as_int(chosen), _draw(rollout, turn, lane, roll))
    stops.merit[lane], stops.announced[lane], stops.hand[lane] = merit, announced, hand
    stops.rerolls[lane], stops.is_whole[lane] = rerolls, is_whole


@helper
def _best_cell(
    game: CardArrays,
    rollout: Rollout,
    turn: Turn,
    lane: int,
    moment: Moment,
    noise: float,
    work: Workspace,
) -> tuple[float, int, int, int]:
    """Return the best cell's worth, column and entry, and how many cells could be chosen."""
    _, hand, rerolls, roll, _ = moment
    count, served = game.features.boxes, roll if roll <= game.served_rolls else 0
    spare, entries = np.uint64(min(rerolls, game.params.most_spare)), game.hand_rows[served, hand]
    best, best_column, best_entry, cells = -np.inf, as_int(0), as_int(0), as_int(0)
    for column in range(game.features.columns):
        boxes = work.entries.allowed[lane, column] & boxes_taking(game, column, moment)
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
            if worth > best + TIE:
                best, best_column, best_entry = worth, column, entry
    return best, best_column, best_entry, cells


@helper
def end_turn(
    game: CardArrays,
    rollout: Rollout,
    turn: Turn,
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
    moment = Moment(stops.announced[lane], stops.hand[lane], rerolls, roll, is_whole)
    _, column, entry, _ = _best_cell(game, rollout, turn, lane, moment, noise, work)

    # Step 3b. Write it on a copy of the card.
    allowed = work.entries.allowed[lane, column]
    _, points, _, _ = written(game, card, column, entry, allowed)
    paths.cells[row, turn.number] = column * game.features.boxes + game.box[entry]
    paths.points[row, turn.number] = points
    paths.gains[row, turn.number] = write_entry(game, card, column, entry, allowed, after)
    after[SPARE] = spare_after(game.params, spare, rerolls)
    paths.is_careless[row, turn.number] = slip < 1 or turn.is_ordinary
