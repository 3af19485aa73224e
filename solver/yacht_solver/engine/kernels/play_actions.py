"""Playing one action in each of many games."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import (
    allowed_boxes,
    boxes_for_alike,
    decode,
    follow,
    helper,
    kernel,
    pays,
    spare_after,
    yahtzee_bonus,
)
from yacht_solver.engine.kernels.policy import Choices
from yacht_solver.rules.links import EntryArrays
from yacht_solver.types import Ints


class Games(NamedTuple):
    """A row for each game. An action is a column of `option_values`."""

    card: Ints  # Its state, spare rolls apart.
    filled: Ints
    upper: Ints
    armed: Ints
    spare: Ints
    roll: Ints
    score: Ints
    dice: Ints  # [game, die], in order


@kernel
def play_actions(
    entries: EntryArrays, choices: Choices, games: Games, actions: Ints, thrown: Ints
) -> None:
    """The actions are legal. Dice that are rolled take their faces from `thrown[game]`."""
    count = games.dice.shape[1]
    for n in range(len(actions)):
        dice, kept = games.dice[n], actions[n]
        if games.filled[n] == entries.params.all_boxes:
            continue
        if kept >= 1 << count:
            _fill(entries, choices, games, n, kept - (1 << count))
            if games.filled[n] == entries.params.all_boxes:
                continue
            kept, games.roll[n] = 0, 0
        games.roll[n] += 1
        faces = 0  # Four bits count each face, which sorts them without a branch.
        for die in range(count):
            faces += 1 << 4 * (dice[die] if kept >> die & 1 else thrown[n, die])
        at_most = faces * 0x111111
        for die in range(count):
            dice[die] = 1
            for face in range(1, 6):
                dice[die] += (at_most >> 4 * face & 15) <= die


@kernel
def mark_legal(entries: EntryArrays, games: Games, legal: Ints) -> None:
    """A finished game has only action 0, which does nothing, so that no mask is empty."""
    keeps = 1 << games.dice.shape[1]
    for n in range(len(legal)):
        boxes, _ = _boxes(entries, games, n)
        may_keep = boxes != 0 and games.roll[n] < entries.params.rolls + games.spare[n]
        row = legal[n]
        for keep in range(keeps):
            row[keep] = may_keep
        row[0], row[keeps - 1] = may_keep or boxes == 0, 0
        for box in range(len(row) - keeps):
            row[np.uint64(keeps + box)] = boxes >> box & 1


@kernel
def mark_points(
    entries: EntryArrays, choices: Choices, games: Games, hands: Ints, allowed: Ints, points: Ints
) -> None:
    for n in range(len(hands)):
        hands[n] = _hand(choices, games, n)
        allowed[n] = allowed_boxes(entries.params, games.filled[n], games.upper[n])
        boxes, is_joker = _boxes(entries, games, n)
        for box in range(len(points)):
            entry = choices.hand_entry[_served(choices, games, n), hands[n], box]
            paid = entries.points[np.uint8(is_joker), entry] * pays(
                entries.params, box, games.armed[n] > 0
            )
            points[box, n] = paid if boxes >> box & 1 else -1


@helper
def _hand(choices: Choices, games: Games, n: int) -> int:
    code = 0
    for face in games.dice[n]:
        code += choices.face_codes[face - 1]
    return int(choices.by_code[code] - len(choices.larger))


@helper
def _served(choices: Choices, games: Games, n: int) -> np.uint64:
    """Give the number of the roll if that may pay for being served, and else 0."""
    return np.uint64(games.roll[n] if games.roll[n] < len(choices.hand_entry) else 0)


@helper
def _boxes(entries: EntryArrays, games: Games, n: int) -> tuple[int, bool]:
    """Find where the dice may go, and whether as a joker."""
    boxes, face = allowed_boxes(entries.params, games.filled[n], games.upper[n]), games.dice[n, 0]
    if face != games.dice[n, games.dice.shape[1] - 1]:
        return boxes, False
    found: tuple[int, bool] = boxes_for_alike(
        entries.params, games.filled[n], games.armed[n] > 0, boxes, face
    )
    return found


@helper
def _fill(entries: EntryArrays, choices: Choices, games: Games, n: int, box: int) -> None:
    params, armed, hand = entries.params, games.armed[n] > 0, _hand(choices, games, n)
    entry = choices.hand_entry[_served(choices, games, n), hand, box]
    _, as_joker = _boxes(entries, games, n)
    _, _, _, key = decode(entries.space, games.card[n])
    is_joker = np.uint8(as_joker)
    games.card[n], upper_bonus = follow(
        entries.space, games.card[n], key, entries.exit[is_joker, entry]
    )

    points = entries.points[is_joker, entry] * pays(params, box, armed)
    games.score[n] += (
        points + upper_bonus + yahtzee_bonus(params, armed) * (entry >= entries.usual_entries)
    )
    games.upper[n] += points * (params.upper_boxes >> box & 1)
    games.filled[n], _, games.armed[n], _ = decode(entries.space, games.card[n])
    games.spare[n] = spare_after(
        params, games.spare[n], params.rolls + games.spare[n] - games.roll[n]
    )
