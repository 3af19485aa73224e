"""Where an option leads: the exact chance of each way that the turn can end."""

from collections.abc import Callable, Iterable

import numpy as np

from yacht_solver._analysis.advice import Ending, Outlook
from yacht_solver._analysis.adviser import Adviser
from yacht_solver._play.actions import Keep, Option
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import state_of
from yacht_solver._types import Floats


def outlooks(
    adviser: Adviser, position: Position, options: Iterable[Option]
) -> tuple[Outlook, ...]:
    boxes, means_of = position.card.rules.boxes, averager(adviser, position, _facts(adviser))

    def outlook(option: Option) -> Outlook:
        means = means_of(option).tolist()
        endings = [
            Ending(box.name, paid, zero)
            for box, paid, zero in zip(boxes, means, means[len(boxes) :], strict=False)
            if paid + zero
        ]
        endings.sort(key=lambda ending: -ending.with_points - ending.with_zero)
        return Outlook(option, tuple(endings), *means[2 * len(boxes) :])

    return tuple(map(outlook, options))


def averager(adviser: Adviser, position: Position, by_move: Floats) -> Callable[[Option], Floats]:
    """For any option, the mean of some facts about the move that the turn ends in.

    The later rolls are played just as the adviser would advise.
    """
    lattice, turn, by_option = adviser.model.lattice, adviser.by_score, by_move
    for rerolls in range(position.rerolls):
        after_keeps = lattice.average(by_option[adviser.choices(rerolls)])
        by_option = np.concatenate([by_move, after_keeps])
    moves = turn.moves(position.rerolls, lattice.hand_number(position.dice))
    move_of = {box.name: move for box, move in zip(position.card.rules.boxes, moves, strict=True)}

    def means(option: Option) -> Floats:
        if isinstance(option, Keep):
            return np.asarray(by_option[turn.first_keep + lattice.number[option.dice]])
        return np.asarray(by_move[move_of[option.box]])

    return means


def _facts(adviser: Adviser) -> Floats:
    """[move, fact]: whether it pays in each box, or is a 0 there; then an outlook's means."""
    model, rules, points = adviser.model, adviser.card.rules, adviser.points
    moves = np.arange(len(points)) % len(model.moves)
    box = model.moves.box[moves]
    in_box, has_points = box[:, None] == np.arange(len(rules.boxes)), points[:, None] > 0

    later = np.zeros(len(moves))
    later[adviser.legal] = adviser.later
    pars = np.array([rules.par(each.name) for each in rules.boxes])
    leads = (points - pars[box]) * np.isin(box, model.upper_boxes) * bool(rules.upper_bonus)
    wins_bonus = model.moves.bonuses(np.full(len(moves), state_of(adviser.card)), moves)[0] > 0
    ends = [in_box & has_points, in_box & ~has_points]
    return np.column_stack([*ends, adviser.gains, later, leads, wins_bonus])
