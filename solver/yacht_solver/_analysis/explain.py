"""Where an option leads: the exact chance of each way that the turn can end."""

from collections.abc import Callable, Iterable

import numpy as np

from yacht_solver._analysis.advice import Ending, Outlook
from yacht_solver._analysis.adviser import Adviser
from yacht_solver._array_types import Floats, Ints
from yacht_solver._model.ties import TIE, tie_orders
from yacht_solver._play.actions import Keep, Option
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import state_of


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
        after_keeps = lattice.average(by_option[_best_options(adviser, rerolls)])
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


def _best_options(adviser: Adviser, rerolls: int) -> Ints:
    """For each hand, the first option in the tie order that nothing beats."""
    turn, lattice = adviser.by_score, adviser.model.lattice
    options = _first_best(adviser, turn.moves(rerolls), rerolls)
    if rerolls:
        keeps = tie_orders(lattice)
        in_order = np.where(keeps >= lattice.first_hand, options[:, None], turn.first_keep + keeps)
        options = _first_best(adviser, in_order, rerolls)
    return options


def _first_best(adviser: Adviser, options: Ints, rerolls: int) -> Ints:
    def tied_for_best(values: Floats, tolerance: float) -> np.ndarray:
        return np.asarray(values >= values.max(axis=1, keepdims=True) - tolerance)

    is_best = tied_for_best(adviser.by_goal.options(rerolls)[options], adviser.valuer.tolerance)
    if adviser.goal.is_chance:
        scores = np.where(is_best, adviser.by_score.options(rerolls)[options], -np.inf)
        is_best = tied_for_best(scores, TIE)
    best: Ints = options[np.arange(len(options)), is_best.argmax(axis=1)]
    return best
