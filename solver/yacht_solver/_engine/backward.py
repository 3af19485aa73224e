"""Solving layers of states from the full card backwards, for averages and for curves."""

from collections.abc import Callable
from functools import partial

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import FIRST, LENGTH, NEGLIGIBLE, PADDING, Curves, joined
from yacht_solver._engine.engine import Engine
from yacht_solver._engine.kernels.list_moves import Listed, moves_from
from yacht_solver._engine.kernels.solve_curves import Questions, solve_curves
from yacht_solver._engine.kernels.solve_states import new_notes, solve_spare_states, solve_states
from yacht_solver._engine.kernels.turn import work_buffer
from yacht_solver._engine.workers import Workers
from yacht_solver._model.layers import Ahead
from yacht_solver._model.model import Model
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._model.places import Places, place_of

_CHUNK_STATES = 32_768
_CHUNK_CHANCES = 1_000_000


def values_back(engine: Engine, workers: Workers, ahead: Ahead, places: Places) -> Floats:
    """By place, the expected points to come. States that aren't ahead are NaN."""
    model, turn = engine.model, engine.turn("values")
    values = np.full(model.space.size if places.is_by_number else ahead.size, np.nan)
    values[place_of(places, ahead.layer(0))] = 0

    def solve_chunk(cards: Ints, spares: int, chunk: slice) -> None:
        buffers = work_buffer(turn.rows), new_notes(len(model.space.exits))
        if places.is_by_number:
            solve_states(model.moves.arrays, turn, cards[chunk], values, *buffers)
        else:
            solve_spare_states(
                model.moves.arrays, turn, cards[chunk], spares, places, values, *buffers
            )

    for open_boxes in range(1, ahead.open_boxes + 1):
        cards, spares = ahead.cards(open_boxes), ahead.spares(open_boxes)
        work = partial(solve_chunk, cards, spares)
        workers.over(work, len(cards), _CHUNK_STATES // spares, weight=spares)
    return values


def curves_back(
    engine: Engine,
    workers: Workers,
    states: Ints,
    following: Ints,
    after: Curves,
    each: Callable[[slice, Curves], None],
) -> Curves:
    """The curve of each state, given `after`, the curves of the `following` states.

    `each` sees every chunk as it is done.
    """
    find, room = engine.model.space.finder(following), room_for_a_curve(engine.model, after)

    def solve_chunk(chunk: slice) -> Curves:
        count = chunk.stop - chunk.start
        every_need = np.tile([-(2**29), 2**29], (count, 1))
        asked = Questions(np.arange(count), np.zeros(count, int), every_need, NEGLIGIBLE)
        solved = answer(engine, moves_among(engine.model, states[chunk], find), asked, after, room)
        each(chunk, solved)
        return solved

    return Curves(*joined(workers.over(solve_chunk, len(states), curves_in_a_chunk(room))))


def moves_among(model: Model, states: Ints, find: Callable[[Ints], Ints]) -> Listed:
    """With each child given as its place among the states that follow."""
    listed = moves_from(model, states)
    is_legal = listed.children != ILLEGAL
    listed.children[is_legal] = find(listed.children[is_legal])
    return listed


def room_for_a_curve(model: Model, after: Curves) -> int:
    first, length = after.windows[:, FIRST], after.windows[:, LENGTH]
    most_gained = int(model.moves.points.max()) + model.law.upper_points + model.law.extra_bonus
    return int((first + length).max() - first.min()) + most_gained + 4 * PADDING


def curves_in_a_chunk(room: int) -> int:
    return _CHUNK_CHANCES // room + 1


def answer(engine: Engine, listed: Listed, asked: Questions, after: Curves, room: int) -> Curves:
    turn, count = engine.turn("curves"), len(asked.states)
    out = Curves(np.empty((count, 3), np.int32), np.empty(count * room, np.float32))
    work = work_buffer(turn.rows).view(np.float32)
    notes = np.empty((turn.law.most_spare + 1, turn.moves, 4), int)
    used = solve_curves(turn, listed, asked, after, out, work, notes)
    return Curves(out.windows, out.chances[:used].copy())
