"""Carrying exact probabilities forwards through optimal play."""

from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.choices import Choices
from yacht_solver._engine.curves import FIRST, LENGTH, START
from yacht_solver._engine.kernels.jit import kernel
from yacht_solver._engine.kernels.policy import Scratch, best_keep, best_move, value_turns
from yacht_solver._engine.plan import LANES, ROW, Plan


class Edges(NamedTuple):
    """The moves that optimal play makes from one layer of states to the next."""

    source: Ints
    target: Ints
    gain: Ints
    chance: Floats


@kernel
def move_chances(
    plan: Plan,
    choices: Choices,
    move_values: Floats,
    chances: Floats,
    mass: Floats,
    buffers: Scratch,
) -> None:
    """Add to `chances[state, move]` the chance that the turn ends so. `mass` starts as zeros."""
    kept = buffers[1]
    for start in range(0, len(move_values), LANES):
        for lane in range(value_turns(plan, move_values, start, buffers)):
            values, ends = move_values[start + lane], chances[start + lane]
            mass[0] = 1
            for rerolls in range(plan.rolls - 1, -1, -1):
                for keep in range(plan.first_hand):
                    if mass[keep]:
                        sixth, mass[keep] = mass[keep] / 6, 0
                        for face in range(6):
                            mass[np.uint64(plan.larger[keep, face]) // np.uint64(ROW)] += sixth
                for hand in range(plan.first_move - plan.first_hand):
                    row = np.uint64(plan.first_hand + hand)
                    chance, mass[row] = mass[row], 0
                    if chance and rerolls:
                        keep = best_keep(plan, choices, kept, lane, rerolls, hand)
                        mass[np.uint64(keep)] += chance
                    elif chance:
                        move = best_move(plan, choices, kept, lane, values, hand)
                        ends[np.uint64(move)] += chance


@kernel
def spread_scores(
    edges: Edges, first: int, end: int, before: tuple[Ints, Floats], after: tuple[Ints, Floats]
) -> None:
    """Add each source's distribution of points so far into its targets from `first` to `end`."""
    for n in range(len(edges.target)):
        if first <= edges.target[n] < end:
            source, target = before[0][edges.source[n]], after[0][edges.target[n]]
            start = target[START] + source[FIRST] + edges.gain[n] - target[FIRST]
            old = before[1][source[START] : source[START] + source[LENGTH]]
            new, chance = after[1][start:], edges.chance[n]
            for place in range(len(old)):
                new[place] += chance * old[place]
