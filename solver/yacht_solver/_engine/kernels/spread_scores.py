"""Carrying exact probabilities forwards through optimal play."""

from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.choices import Choices
from yacht_solver._engine.curves import FIRST, LENGTH, START
from yacht_solver._engine.kernels.jit import kernel
from yacht_solver._engine.kernels.lanes import (
    LANES,
)
from yacht_solver._engine.kernels.policy import Scratch, decide, stage_of, value_turns
from yacht_solver._engine.kernels.turn import Turn


class Edges(NamedTuple):
    """The moves that optimal play makes from one layer of states to the next."""

    source: Ints
    target: Ints
    gain: Ints
    chance: Floats


@kernel
def move_chances(
    turn: Turn,
    choices: Choices,
    move_values: Floats,
    spares: Ints,
    chances: Floats,
    mass: Floats,
    buffers: Scratch,
) -> None:
    """Add to `chances[state, move]` the chance that the turn ends so. `mass` starts as zeros."""
    kept = buffers[1]
    for start in range(0, len(move_values), LANES):
        for lane in range(value_turns(turn, move_values, spares, start, buffers)):
            values, ends = move_values[start + lane], chances[start + lane]
            mass[0], spare = 1, spares[start + lane]
            for rerolls in range(turn.law.rolls + spare - 1, -1, -1):
                for keep in range(turn.first_hand):
                    if mass[keep]:
                        sixth, mass[keep] = mass[keep] / 6, 0
                        for face in range(6):
                            mass[choices.larger[keep, face]] += sixth
                stage = stage_of(turn, choices, kept, lane, values, spare, rerolls)
                for hand in range(turn.first_move - turn.first_hand):
                    row = np.uint64(turn.first_hand + hand)
                    chance, mass[row] = mass[row], 0
                    if chance:
                        choice = decide(stage, hand)
                        if choice >= 0:
                            mass[np.uint64(choice)] += chance
                        else:
                            ends[np.uint64(~choice)] += chance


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
