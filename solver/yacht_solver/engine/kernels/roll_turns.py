"""Rolling real turns for many games."""

from typing import Any, NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import helper, kernel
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
    """Each roll is a hash of where it falls, so no order of work can change the dice."""

    key: np.uint64  # Of the seed, the player and the turn.
    first_game: int
    game_step: int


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
    kept, listed, most_rolls = buffers[1], groups.listed, turn.params.rolls + turn.params.most_spare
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
                for n in range(len(games)):
                    throw = (stream.first_game + games[n] * stream.game_step) * most_rolls + rerolls
                    hand = _roll(
                        choices, max(picks[n], 0), _random_bits(stream.key, np.uint64(throw))
                    )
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


# The constants of SplitMix64, by Steele, Lea and Flood, with Stafford's mixer.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))


def random_bits(key: Any, throw: Any) -> Any:
    """Return 48 random bits. It takes arrays of throws too, and the kernels compile it."""
    bits = key + throw * _GOLDEN
    bits = (bits ^ bits >> np.uint64(30)) * _MIX[0]
    bits = (bits ^ bits >> np.uint64(27)) * _MIX[1]
    return (bits ^ bits >> np.uint64(31)) >> np.uint64(16)


_random_bits = helper(random_bits)


@helper
def _roll(choices: Choices, keep: int, bits: np.uint64) -> int:
    first = np.uint64(choices.first_outcome[np.uint64(keep)])
    count = np.uint64(choices.first_outcome[np.uint64(keep + 1)]) - first
    return int(choices.outcomes[first + (bits * count >> np.uint64(48))])
