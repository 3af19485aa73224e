"""What a card's curve should be: the mean of the curves that follow, over how its turn can end.

This is distributional TD learning (Bellemare, Dabney and Munos, 2017), with the exact chance of
each entry in place of the dice. Learning from rolled turns instead keeps under half of the gain in
playing to win.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.by_reference import by_reference
from yacht_solver.engine.kernels.jit import as_int, helper, kernel
from yacht_solver.engine.kernels.lanes import (
    WIDE,
    Lanes,
    add,
    if_at_least,
    is_any,
    load,
    load_wide,
    maximum,
    multiply,
    splat,
    splat_wide,
    store,
)
from yacht_solver.engine.kernels.turn import aligned_zeros
from yacht_solver.rules.transition import SPARE
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.distribution import COUNT, KNOTS, Distribution
from yacht_solver.values.learned.kernels.card_arrays import CardArrays
from yacht_solver.values.learned.kernels.curves import Curves, find_curve, read_curve, to_chances
from yacht_solver.values.learned.kernels.solve_turns import (
    begin_turn,
    boxes_taking,
    boxes_under,
    count_spares,
    most_rerolls,
    solve_turn,
    value_lanes,
)
from yacht_solver.values.learned.kernels.value_entries import (
    FIRST_CHILD,
    Rollout,
    enter_card,
    enter_children,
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

_CHILD, _OWN = range(2)  # These are places among the curves.
_RARE = 3e-5  # An entry that is less likely than this is left out.


@by_reference
class Flow(NamedTuple):
    """Chances on their way through a turn. Its floats are rows of lanes."""

    unannounced: Floats  # [hand]: of a first roll that no announcement has yet taken
    lattice: Floats  # [keep or hand]: of holding it
    whole: Floats  # [hand]: of having just rolled it whole
    ends: Floats  # Of ending in each entry. It is laid out as their worth is.
    starts: Floats  # It is 0 in the lanes whose turn starts with the present roll, and else -inf.
    slots: Ints  # For each cell that the present roll can go in, where its column's entries start,
    boxes: Ints  # and its box.
    td_errors: Floats  # [lane, knot]: the next turn's target, less its curve


def new_flow(game: CardArrays, work: Workspace) -> Flow:
    hands, cells = len(work.thrown), game.features.columns * game.features.boxes
    sizes = hands, len(work.lattice), hands, work.entries.worth.size, L
    unannounced, lattice, whole, ends, starts = (aligned_zeros((size,)) for size in sizes)
    slots, boxes = np.zeros((2, cells), np.uint32)
    return Flow(unannounced, lattice, whole, ends, starts, slots, boxes, aligned_zeros((L, COUNT)))


@kernel
def find_curve_targets(
    game: CardArrays,
    network: Network,
    distribution: Distribution,
    rollout: Rollout,
    first_row: int,
    end_row: int,
    first_turn: int,
    trace: float,
    paths: Paths,
    targets: Floats,
    work: Workspace,
    flow: Flow,
    curves: Curves,
) -> None:
    """Set `targets[row, turn, knot]` from `first_turn` on, for some lanes of played games."""
    for number in range(paths.gains.shape[1] - 1, first_turn - 1, -1):
        turn = Turn(number, first_row, end_row - first_row, first_row, first_row, number < 0)
        # Step 1. Solve the turn again. With announcements, each must first have been tried.
        value_lanes(game, network, rollout, turn, paths, work)
        begin_turn(game, turn, paths, work)
        for hand in range(len(game.chances)):
            store(flow.unannounced, hand * L, splat(flow.unannounced, game.chances[hand]))
        for is_known in range(0 if game.any_announces else 1, 2):
            for announced in range(NONE, game.features.columns * game.features.boxes):
                boxes = boxes_under(game, announced, turn.lanes, work)
                if boxes:
                    solve_turn(game, announced, boxes, turn, paths, work)
                    if is_known:
                        # Step 2. Follow its chances from the first roll to the entries.
                        _follow(game, announced, turn, paths, work, flow)
        # Step 3. Mix the curves of the cards that follow.
        for lane in range(turn.lanes):
            target = targets[first_row + lane, number]
            _mix(game, distribution, turn, lane, paths, target, work, flow, curves)
            # Step 4. Add a fading share of the later TD errors, as for the value.
            _trace(distribution, turn, lane, trace, paths, target, flow.td_errors[lane], curves)
        for place in range(0, len(flow.ends), L):
            store(flow.ends, place, splat(flow.ends, 0))


@helper
def _follow(
    game: CardArrays, announced: int, turn: Turn, paths: Paths, work: Workspace, flow: Flow
) -> None:
    lattice, hands, nothing = flow.lattice, game.first_hand * L, splat(flow.lattice, 0)
    for rerolls in range(most_rerolls(game, turn, paths), -1, -1):
        # Step 2a. Roll the other dice, one at a time. Those who kept none are counted apart.
        for hand in range(len(game.chances)):
            whole = multiply(load(lattice, 0), splat(lattice, game.chances[np.uint64(hand)]))
            store(flow.whole, hand * L, whole)
        store(lattice, 0, nothing)
        for keep in range(1, game.first_hand):
            sixth = multiply(load(lattice, keep * L), splat(lattice, 1 / 6))
            store(lattice, keep * L, nothing)
            for face in range(6):
                _add_to(lattice, game.larger[np.uint64(keep), np.uint64(face)] * L, sixth)

        # Step 2b. Choose a move for every hand, in each way that it can have come.
        for lane in range(L):
            row = turn.first_row + min(lane, turn.lanes - 1)
            first_roll = game.params.rolls - 1 + paths.cards[row, turn.number, SPARE]
            flow.starts[lane] = 0 if first_roll == rerolls else -np.inf
        for way in range(3 if rerolls >= game.params.rolls - 1 else 2):
            roll = 1 if way == 2 else max(game.params.rolls - rerolls, 2)
            chances = lattice if way == 0 else flow.whole if way == 1 else flow.unannounced
            moment = Moment(announced, as_int(0), rerolls, roll, way > 0)
            _choose(game, moment, turn.lanes, chances, hands if way == 0 else 0, work, flow)


@helper
def _choose(
    game: CardArrays,
    moment: Moment,
    lanes: int,
    chances: Floats,
    first: int,
    work: Workspace,
    flow: Flow,
) -> None:
    """Move each hand's chance, from place `first` on, to the first move that is tied for best."""
    worth, keeps, nothing = work.entries.worth, work.keeps, splat(chances, 0)
    cells, first_keep = (
        _list_cells(game, moment, lanes, work, flow),
        moment.rerolls * game.first_hand,
    )
    entries = game.hand_rows[moment.roll if moment.roll <= game.served_rolls else 0]
    places = np.uint64(game.keeps.shape[1] if moment.rerolls else 0)
    for hand in range(np.uint64(len(entries))):
        row = as_int(hand) * L
        undecided = load(chances, first + row)
        if not is_any(undecided):
            continue
        stopping = best = splat(chances, -np.inf)
        for n in range(cells):
            stopping = maximum(stopping, load(worth, flow.slots[n] + entries[hand, flow.boxes[n]]))
        for place in range(places):
            if game.keeps[hand, place] == NONE:
                break
            best = maximum(best, load(keeps, (first_keep + game.keeps[hand, place]) * L))
        best = maximum(best, stopping)

        left = nothing
        if moment.roll == 1:  # It may have a better announcement, or belong to another roll.
            here = add(best, load(flow.starts, 0))
            left = if_at_least(here, load(work.first_rolls, row), nothing, undecided)
            undecided = if_at_least(here, load(work.first_rolls, row), undecided, nothing)
        store(chances, first + row, left)

        enough = add(best, splat(chances, -TIE))
        stops = if_at_least(stopping, enough, undecided, nothing)
        undecided = if_at_least(stopping, enough, nothing, undecided)
        for n in range(cells if is_any(stops) else np.uint64(0)):
            entry = flow.slots[n] + entries[hand, flow.boxes[n]]
            _add_to(flow.ends, entry, if_at_least(load(worth, entry), enough, stops, nothing))
            stops = if_at_least(load(worth, entry), enough, nothing, stops)
        for place in range(places):
            keep = game.keeps[hand, place]
            if keep == NONE or not is_any(undecided):
                break
            value = load(keeps, (first_keep + keep) * L)
            _add_to(flow.lattice, keep * L, if_at_least(value, enough, undecided, nothing))
            undecided = if_at_least(value, enough, nothing, undecided)


@helper
def _list_cells(
    game: CardArrays, moment: Moment, lanes: int, work: Workspace, flow: Flow
) -> np.uint64:
    """List the cells that some lane can fill at this moment, and count them."""
    spare, worth, count = min(moment.rerolls, game.params.most_spare), work.entries.worth, 0
    for column in range(game.features.columns):
        boxes = 0
        for lane in range(lanes):
            boxes |= work.entries.allowed[lane, column]
        boxes &= boxes_taking(game, column, moment)
        for box in range(game.features.boxes):
            if boxes >> box & 1:
                flow.slots[count] = (spare * worth.shape[1] + column) * len(game.box) * L
                flow.boxes[count] = box
                count += 1
    return np.uint64(count)


@helper
def _add_to(rows: Floats, place: int, more: Lanes) -> None:
    store(rows, place, add(load(rows, place), more))


@helper
def _mix(
    game: CardArrays,
    distribution: Distribution,
    turn: Turn,
    lane: int,
    paths: Paths,
    target: Floats,
    work: Workspace,
    flow: Flow,
    curves: Curves,
) -> None:
    row, entries, network = turn.first_row + lane, work.entries, distribution.network
    card, turns = paths.cards[row, turn.number], paths.gains.shape[1] - turn.number - 1
    spread, per_point = distribution.spreads[turns + 1], 1 / distribution.spreads[turns]
    counted = 0.0
    enter_card(game, network, card, curves.first)
    find_curve(network, as_int(FIRST_CHILD), as_int(_OWN), curves)
    _read_at_knots(curves.means[_OWN], 1.0, curves)
    for knot in range(np.uint64(COUNT)):
        curves.chances[_OWN, knot] = curves.row[knot]
    for column in range(game.features.columns):
        allowed = entries.allowed[lane, column]
        for left in range(count_spares(game, turn, paths, work) if allowed else 0):
            first = (left * entries.worth.shape[1] + column) * len(game.box) * L + lane
            found = as_int(NONE)  # It is the child whose curve was found last.
            for entry in range(len(game.box)):
                chance = flow.ends[np.uint64(first + entry * L)]
                if chance < _RARE:
                    continue
                if found == NONE:
                    enter_children(
                        game, network, card, column, turns, left, lane, entries, curves.first
                    )
                _, _, _, amount = written(game, card, column, entry, allowed)
                child = as_int(entries.child[np.uint64(amount)])
                if child != found:
                    find_curve(network, child, as_int(_CHILD), curves)
                    found = child
                luck = (
                    entries.worth[left, column, entry, lane] - paths.turn_values[row, turn.number]
                )
                _read_at_knots(curves.means[_CHILD] - luck * per_point, spread * per_point, curves)
                for part in range(0, COUNT, WIDE):
                    more = multiply(load_wide(curves.row, part), splat_wide(target, chance))
                    store(target, part, add(load_wide(target, part), more))
                counted += chance
    for knot in range(np.uint64(COUNT)):
        target[knot] /= counted


@helper
def _read_at_knots(centre: float, stretch: float, curves: Curves) -> None:
    """Set the `row` to the last curve, at knots that are moved and stretched.

    Its logits are nearly straight, and so reading between them blurs less.
    """
    below = as_int(0)
    for knot in range(np.uint64(COUNT)):
        at = centre + KNOTS[knot] * stretch
        logit, below = read_curve(curves.logits, at, below)
        curves.row[knot] = logit if KNOTS[0] < at < KNOTS[-1] else -np.inf * at
    to_chances(curves.row, curves.row)


@helper
def _trace(
    distribution: Distribution,
    turn: Turn,
    lane: int,
    trace: float,
    paths: Paths,
    target: Floats,
    td_errors: Floats,
    curves: Curves,
) -> None:
    row, number, below = turn.first_row + lane, turn.number, as_int(0)
    turns = paths.gains.shape[1] - number - 1
    if turns and not paths.is_careless[row, number]:
        luck = (
            paths.gains[row, number]
            + paths.guesses[row, number + 1]
            - paths.turn_values[row, number]
        )
        spread, next_spread = distribution.spreads[turns + 1], distribution.spreads[turns]
        for knot in range(np.uint64(COUNT)):
            later, below = read_curve(td_errors, (KNOTS[knot] * spread - luck) / next_spread, below)
            target[knot] += trace * later
    for knot in range(np.uint64(COUNT)):
        td_errors[knot] = target[knot] - curves.chances[_OWN, knot]
