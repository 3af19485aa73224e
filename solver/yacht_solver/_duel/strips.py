"""Solving one strip from the step that follows it: the task that threads and clusters share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from yacht_solver._duel.course import LEAST, MOST, STATE, Course
from yacht_solver._engine.backward import answer, curves_in_a_chunk, moves_among, room_for_a_curve
from yacht_solver._engine.curves import CERTAIN, LENGTH, START, Packed, joined
from yacht_solver._engine.engine import Engine
from yacht_solver._engine.kernels.pack_curves import in_order, packed, unpacked
from yacht_solver._engine.kernels.solve_curves import Questions
from yacht_tables import Arrays, Table

Strips = Callable[[int, int], Table]  # From a step and a strip's number.
Mapper = Callable[[Callable[[Any], Packed], Iterable[Any]], Iterable[Packed]]

_NEGLIGIBLE = 0.5 / CERTAIN  # It would be stored as 0.
_CURVES_AT_ONCE = 1024  # Unpacked, they stay in the processor's cache.


def solve_strip(
    engine: Engine, course: Course, strips: Strips, step: int, number: int, each: Mapper = map
) -> Arrays:
    seat, block = course.mover(step), course.strips(step)[number]
    moving = course.layer(step, seat)
    waiting = course.layer(step, 1 - seat)[block.start : block.stop]
    following = course.layer(step + 1, seat)[:, STATE]
    listed = moves_among(engine.model, moving[:, STATE], following.searchsorted)
    windows, chances = _column(course, strips, step + 1, seat, block)

    def against(some: range) -> list[Packed]:
        rows = slice(some.start * len(following), some.stop * len(following))
        after = unpacked(Packed(windows[rows], chances))
        rival, mine = np.divmod(np.arange(len(some) * len(moving)), len(moving))
        behind = waiting[some.start + rival][:, [LEAST, MOST]] - moving[mine][:, [MOST, LEAST]]
        needs, offsets = behind.astype(int, order="C"), rival * len(following)
        room = room_for_a_curve(engine.model, after)

        def solve(chunk: slice) -> Packed:
            asked = Questions(mine[chunk], offsets[chunk], needs[chunk], _NEGLIGIBLE)
            return packed(answer(engine, listed, asked, after, room))

        size = curves_in_a_chunk(room)
        return list(each(solve, (slice(n, n + size) for n in range(0, len(mine), size))))

    rivals, at_once = range(len(block)), _CURVES_AT_ONCE // len(following) + 1
    pieces = [piece for n in rivals[::at_once] for piece in against(rivals[n : n + at_once])]
    windows, chances = joined(pieces)
    by_mover = windows.reshape(len(block), len(moving), 3).swapaxes(0, 1).reshape(-1, 3)
    return in_order(Packed(np.ascontiguousarray(by_mover), chances))._asdict()


def _column(course: Course, strips: Strips, step: int, seat: int, rivals: range) -> Packed:
    """A step's curves as this seat sees them, by these states of the rival's and then its own."""
    own_states = len(course.layer(step, seat))
    if step == len(course.movers):
        share = course.tie if seat == 0 else 1 - course.tie
        at_a_tie = np.tile(np.array([0, 0, 1], np.int32), (len(rivals) * own_states, 1))
        return Packed(at_a_tie, np.array([round(share * CERTAIN)], np.uint16))

    blocks = course.strips(step)
    if course.mover(step) != seat:
        tiles = [_tile(strips(step, n), rivals, len(block)) for n, block in enumerate(blocks)]
        rival = np.concatenate([np.arange(len(rivals)).repeat(len(block)) for block in blocks])
        windows, chances = Packed(*joined(tiles)).flipped()
    else:  # The same player moves again, as when the other has finished.
        near = [n for n, each in enumerate(blocks) if set(each) & set(rivals)]
        tiles = [_tile(strips(step, n), range(own_states), len(blocks[n])) for n in near]
        rival = np.concatenate([np.tile(blocks[n], own_states) for n in near]) - rivals.start
        windows, chances = joined(tiles)
    order = np.argsort(rival, kind="stable")
    is_wanted = (rival[order] >= 0) & (rival[order] < len(rivals))
    return Packed(windows[order[is_wanted]].astype(np.int32), chances)


def _tile(strip: Table, movers: range, width: int) -> Packed:
    windows = strip.read("windows", slice(movers.start * width, movers.stop * width)).copy()
    start, end = int(windows[0, START]), int(windows[-1, START] + windows[-1, LENGTH])
    windows[:, START] -= start
    return Packed(windows, strip.read("chances", slice(start, end)))
