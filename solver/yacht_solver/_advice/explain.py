"""Where an option leads: the exact chance of each way that the turn can end."""

import numpy as np

from yacht_solver._advice.advise import Adviser
from yacht_solver._advice.options import Advice, Ending, Keep, Option, Outlook
from yacht_solver._advice.turn import Turn
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.parts import TIE


def outlooks(adviser: Adviser, advice: Advice, count: int) -> tuple[Outlook, ...]:
    """The later rolls are played just as the adviser would advise."""
    rules, moves = adviser.card.rules, adviser.moves
    lattice, rerolls = rules._lattice, rules.rolls - advice.roll
    hand_move = moves.hand_move.T
    ends = np.eye(len(moves))  # [what is chosen, the move that the turn ends in]
    # Rows for the moves, then for the keeps: the tie order.
    choices = np.concatenate([hand_move, len(moves) + np.sort(lattice.parts[:-1], axis=0)])
    for left in range(rerolls):
        chosen = _best(adviser, choices if left else hand_move, left)
        ends = np.concatenate([ends[: len(moves)], lattice.average(ends[chosen])])

    later = np.zeros(len(moves))
    later[adviser.legal] = adviser.later
    scores = np.zeros(len(moves), bool)
    scores[moves.hand_move] = _points(adviser) > 0

    def outlook(option: Option) -> Outlook:
        if isinstance(option, Keep):
            chances = ends[len(moves) + lattice.number[option.dice]]
        else:
            chances = ends[
                hand_move[rules._names.find(option.box), lattice.hand_number(advice.dice)]
            ]
        paid, zero = (np.bincount(moves.box, chances * kind) for kind in (scores, ~scores))
        endings = [
            Ending(box.name, float(paid[n]), float(zero[n]))
            for n, box in enumerate(rules.boxes)
            if paid[n] + zero[n]
        ]
        endings.sort(key=lambda ending: -ending.with_points - ending.with_zero)
        return Outlook(
            option, tuple(endings), float(chances @ adviser.gains), float(chances @ later)
        )

    return tuple(map(outlook, advice.options[:count]))


def _points(adviser: Adviser) -> Ints:
    """[hand, box], with this card's jokers."""
    rules = adviser.card.rules
    points = rules._scoring.points.copy()
    for hand in rules._scoring.alike_hands:
        for box, paid in adviser.card._points(rules._lattice.hands[hand]).items():
            points[hand, box] = paid
    return points


def _best(adviser: Adviser, choices: Ints, rerolls: int) -> Ints:
    """For each hand, the first of its column of `choices` that nothing beats."""

    def priced(turn: Turn) -> Floats:
        return np.concatenate([turn.move_values, turn.keeps.get(rerolls, np.empty(0))])[choices]

    scores = priced(adviser.by_score)
    if adviser.goal:
        chances = priced(adviser.by_goal)
        scores = np.where(chances >= chances.max(axis=0) - adviser.goal.tolerance, scores, -np.inf)
    first = (scores >= scores.max(axis=0) - TIE).argmax(axis=0)
    best: Ints = choices[first, np.arange(choices.shape[1])]
    return best
