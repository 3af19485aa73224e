"""Rolling real turns for many games."""

from typing import NamedTuple

import numpy as np

from yacht_solver._arrays.choices import Choices
from yacht_solver._arrays.plan import LANES, Plan
from yacht_solver._kernels.jit import helper, kernel
from yacht_solver._kernels.policy import Scratch, best_keep, best_move, value_turns
from yacht_solver._rules.lattice import Floats, Ints

_UNDECIDED = -1


class Turns(NamedTuple):
    """Games grouped by situation: group n is `games[bounds[n] : bounds[n + 1]]`."""

    games: Ints
    bounds: Ints
    children: Ints  # [group, move], like the next two
    gains: Ints
    move_values: Floats


class Stream(NamedTuple):
    """Each roll is a hash of where it falls, so no order of work can change the dice."""

    key: np.uint64  # Of the seed, the player and the turn.
    first_game: int
    game_step: int


@kernel
def roll_turns(
    plan: Plan,
    choices: Choices,
    turns: Turns,
    stream: Stream,
    cards: Ints,
    decided: Ints,
    buffers: Scratch,
) -> None:
    """Play one turn of each game. `cards[game]` is its state and its total."""
    kept = buffers[1]
    for start in range(0, len(turns.children), LANES):
        for lane in range(value_turns(plan, turns.move_values, start, buffers)):
            group = start + lane
            decided[:] = _UNDECIDED  # Decisions are made when first needed, then reused.
            for member in range(turns.bounds[group], turns.bounds[group + 1]):
                game = np.uint32(turns.games[np.uint64(member)])
                number = stream.first_game + int(game) * stream.game_step
                place = stream.key + np.uint64(number * plan.rolls) * _GOLDEN
                choice = 0  # The empty keep.
                for rerolls in range(plan.rolls - 1, -1, -1):
                    place += _GOLDEN
                    hand = _roll(choices, choice, place)
                    known = (np.uint64(rerolls), np.uint64(hand))
                    choice = decided[known]
                    if choice == _UNDECIDED:
                        if rerolls:
                            choice = best_keep(plan, choices, kept, lane, rerolls, hand)
                        else:
                            values = turns.move_values[group]
                            choice = best_move(plan, choices, kept, lane, values, hand)
                        decided[known] = choice
                cards[game, 0] = turns.children[group, np.uint64(choice)]
                cards[game, 1] += turns.gains[group, np.uint64(choice)]


# The constants of SplitMix64, by Steele, Lea and Flood, with Stafford's mixer.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))


@helper
def _roll(choices: Choices, keep: int, place: np.uint64) -> int:
    bits = (place ^ place >> np.uint64(30)) * _MIX[0]
    bits = (bits ^ bits >> np.uint64(27)) * _MIX[1]
    bits = (bits ^ bits >> np.uint64(31)) >> np.uint64(16)
    first = np.uint64(choices.first_outcome[np.uint64(keep)])
    count = np.uint64(choices.first_outcome[np.uint64(keep + 1)]) - first
    return int(choices.outcomes[first + (bits * count >> np.uint64(48))])
