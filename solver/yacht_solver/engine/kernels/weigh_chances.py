"""Valuing entries by a target or by the win, for many games: the twin of `StoredCurves`."""

import numpy as np

from yacht_solver.engine.curves import (
    CERTAIN,
    FIRST,
    LENGTH,
    POINTS_FOR_CERTAINTY,
    START,
    TIE_NODES,
    TIE_WEIGHTS,
    WHOLE_SHARE,
)
from yacht_solver.engine.kernels.jit import helper, kernel
from yacht_solver.rules.links import ILLEGAL
from yacht_solver.types import Floats, Ints

Stored = tuple[Ints, Ints]  # A whole target table: windows and chances.

_NODES, _WEIGHTS = np.array(TIE_NODES), np.array(TIE_WEIGHTS)


@helper
def _chance(table: Stored, state: int, need: int) -> float:
    windows, chances = table
    place = need - windows[state, FIRST]
    if place < 0 or place >= windows[state, LENGTH]:
        return 1.0 if place < 0 else 0.0
    return float(chances[windows[state, START] + place] / CERTAIN)


@kernel
def add_target_chances(
    table: Stored, children: Ints, gains: Ints, needs: Ints, entry_values: Floats
) -> None:
    for n in range(len(children)):
        for entry in range(children.shape[1]):
            if children[n, entry] != ILLEGAL:
                chance = _chance(table, children[n, entry], needs[n] - gains[n, entry])
                entry_values[n, entry] += POINTS_FOR_CERTAINTY * chance


@kernel
def add_win_shares(
    table: Stored, children: Ints, gains: Ints, rivals: Ints, steps: Ints, entry_values: Floats
) -> None:
    """Add to `entry_values[n, entry]`. `rivals[n, rival]` is a state and that rival's lead."""
    windows, chances = table
    for n in range(len(children)):
        low, high = _share_steps(table, rivals[n], steps)
        for entry in range(children.shape[1]):
            child = children[n, entry]
            if child == ILLEGAL:
                continue
            first = windows[child, FIRST] + gains[n, entry]
            begin = min(max(first, low), high)
            end = max(min(first + windows[child, LENGTH], high), begin)
            curve = chances[max(windows[child, START] + begin - first, 0) :]
            rises = steps[0, begin - low : end - low]
            share = np.uint64(steps[1, begin - low]) * np.uint64(CERTAIN)
            for place in range(len(rises)):
                share += np.uint64(rises[place]) * np.uint64(curve[place])
            entry_values[n, entry] += share * (POINTS_FOR_CERTAINTY / CERTAIN / WHOLE_SHARE)


@helper
def _share_steps(table: Stored, rivals: Ints, steps: Ints) -> tuple[int, int]:
    """For each gain from `low` to `high`, note how much the share rises, and what it was."""
    windows, _ = table
    low = high = -(2**30)
    for rival in range(len(rivals)):
        first = rivals[rival, 1] + windows[rivals[rival, 0], FIRST]
        low, high = max(low, first - 1), max(high, first + windows[rivals[rival, 0], LENGTH] + 1)
    before = 0
    for gain in range(low, high):
        a = b = c = d = 1.0
        for rival in range(len(rivals)):
            reaches = _chance(table, rivals[rival, 0], gain - rivals[rival, 1])
            level = reaches - _chance(table, rivals[rival, 0], gain - rivals[rival, 1] + 1)
            a *= 1 - reaches + level * TIE_NODES[0]
            b *= 1 - reaches + level * TIE_NODES[1]
            c *= 1 - reaches + level * TIE_NODES[2]
            d *= 1 - reaches + level * TIE_NODES[3]
        share = (a + d) * TIE_WEIGHTS[0] + (b + c) * TIE_WEIGHTS[1]
        now = max(int(share * WHOLE_SHARE), before)
        steps[0, gain - low], steps[1, gain - low] = now - before, before
        before = now
    steps[1, high - low] = before
    return low, high


@kernel
def add_share_changes(
    table: Stored,
    children: Ints,
    gains: Ints,
    chances: Floats,
    cards: Ints,
    mover: int,
    work: Floats,
    changes: Floats,
) -> None:
    """`cards[game, player]` is a state and a total. `work` has a row for each, and one more."""
    windows, stored = table
    players = len(work) - 1
    after = work[players]
    for n in range(len(children)):
        # Only those scores matter with which one of the others could win.
        low = high = -(2**30)
        for player in range(players):
            if player != mover:
                first = cards[n, player, 1] + windows[cards[n, player, 0], FIRST]
                end = first + windows[cards[n, player, 0], LENGTH]
                low, high = max(low, first - 1), max(high, end + 1)
        for player in range(players):
            for place in range(high - low):
                need = low + place - cards[n, player, 1]
                work[player, place] = _chance(table, cards[n, player, 0], need)

        for place in range(high - low):
            after[place] = 0
        for entry in range(children.shape[1]):
            chance, child = chances[n, entry], children[n, entry]
            if chance > 0:
                first = cards[n, mover, 1] + gains[n, entry] + windows[child, FIRST] - low
                for place in range(min(first, high - low)):
                    after[place] += chance
                start, each = windows[child, START] - first, chance / CERTAIN
                for place in range(max(first, 0), min(first + windows[child, LENGTH], high - low)):
                    after[place] += each * stored[start + place]

        for place in range(high - low - 1):
            _add_changes_at(work, players, mover, place, changes[n])


@helper
def _add_changes_at(work: Floats, players: int, mover: int, place: int, changes: Floats) -> None:
    """The change in each other's chance of winning with just this score is the mover's too."""
    lifted = work[players, place] - work[mover, place]
    lifted_above = work[players, place + 1] - work[mover, place + 1]
    for node in range(len(_NODES)):
        tie = _NODES[node]
        product = -(lifted * (1 - tie) + lifted_above * tie) * _WEIGHTS[node]
        for player in range(players):
            if player != mover:
                product *= 1 - work[player, place] * (1 - tie) - work[player, place + 1] * tie
        for player in range(players if product else 0):
            level = work[player, place] - work[player, place + 1]
            if level and player != mover:
                change = product * level / (1 - work[player, place] + level * tie)
                changes[player] += change
                changes[mover] -= change
