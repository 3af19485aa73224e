"""Rolling real turns for many games."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import helper, kernel, random_bits
from yacht_solver.engine.kernels.lanes import LANES
from yacht_solver.engine.kernels.policy import Choices, Scratch, decide, stage_of, value_turns
from yacht_solver.engine.kernels.turn import TurnCode
from yacht_solver.rules.links import Listed
from yacht_solver.types import Floats, Ints

_UNDECIDED = 2**30


class Groups(NamedTuple):
    """Games grouped by situation: group n is `games[bounds[n] : bounds[n + 1]]`."""

    games: Ints
    picks: Ints  # Room for each game's keep, hand and at last its ~entry.
    bounds: Ints
    listed: Listed
    entry_values: Floats  # [group, entry]


class Stream(NamedTuple):
    """Where the draws for one turn of some games fall, as `engine/draws.py` explains."""

    key: np.uint64
    first_place: int  # This is the first game's, before the roll is added.
    game_step: int
    counts_rolls: bool  # If not, it is the rerolls left that are added.


@kernel
def group_games(cards: Ints, places: Ints, games: Ints, bounds: Ints, states: Ints) -> int:
    """Group games by state with a counting sort, and count the groups. `places` starts as zeros.

    Its length is a power of two. States that share a place may split a group, which is harmless.
    """
    low_bits = np.uint32(len(places) - 1)
    for game in range(len(cards)):
        places[np.uint32(cards[game, 0]) & low_bits] += 1
    end = 0
    for place in range(len(places)):
        end, places[place] = end + places[place], end
    for game in range(len(cards)):
        bucket = np.uint32(cards[game, 0]) & low_bits
        seat = np.uint32(places[bucket])
        games[seat], states[seat] = game, cards[game, 0]
        places[bucket] += 1
    groups, last = 0, -1
    for member in range(len(cards)):
        state = states[member]
        bounds[np.uint64(groups)], states[np.uint64(groups)] = member, state
        groups, last = groups + (state != last), state
    bounds[groups] = len(cards)
    return groups


@kernel
def roll_turns(
    turn: TurnCode,
    choices: Choices,
    groups: Groups,
    stream: Stream,
    cards: Ints,
    decided: Ints,
    buffers: Scratch,
) -> None:
    """Play one turn of each game. `cards[game]` is its state and its total."""
    kept, listed = buffers[1], groups.listed
    for start in range(0, len(listed.spares), LANES):
        for lane in range(value_turns(turn, groups.entry_values, listed.spares, start, buffers)):
            group = start + lane
            members = slice(groups.bounds[group], groups.bounds[group + 1])
            games, picks = groups.games[members], groups.picks[members]
            values, spare = groups.entry_values[group], listed.spares[group]
            for n in range(len(games)):
                picks[n] = 0

            # A roll at a time for all the games, so that the processor can overlap them.
            for rerolls in range(turn.params.rolls + spare - 1, -1, -1):
                stage = stage_of(turn, choices, kept, lane, values, spare, rerolls)
                for place in range(len(decided)):
                    decided[place] = _UNDECIDED
                roll = turn.params.rolls + spare - rerolls
                first = stream.first_place + (roll if stream.counts_rolls else rerolls)
                for n in range(len(games)):
                    bits = random_bits(stream.key, np.uint64(first + games[n] * stream.game_step))
                    hand = _roll(choices, max(picks[n], 0), bits)
                    picks[n] = hand if picks[n] >= 0 else picks[n]
                for n in range(len(games)):
                    hand = max(picks[n], 0)
                    if picks[n] >= 0 and decided[np.uint32(hand)] == _UNDECIDED:
                        decided[hand] = decide(stage, hand)
                    picks[n] = decided[np.uint32(hand)] if picks[n] >= 0 else picks[n]

            for n in range(len(games)):
                game, entry = np.uint32(games[n]), np.uint32(~picks[n])
                cards[game, 0] = listed.children[group, entry]
                cards[game, 1] += listed.gains[group, entry]


@helper
def _roll(choices: Choices, keep: int, bits: np.uint64) -> int:
    first = np.uint64(choices.first_outcome[np.uint64(keep)])
    count = np.uint64(choices.first_outcome[np.uint64(keep + 1)]) - first
    return int(choices.outcomes[first + (bits * count >> np.uint64(48))])
