"""Where an option leads: the exact chance of each way that the turn can end."""

from collections.abc import Iterable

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
    """The later rolls are played just as the adviser would advise."""
    model, rules = adviser.model, position.card.rules
    moves, lattice = model.moves, model.lattice
    ends = np.eye(len(moves))  # [a move and then a keep, the move that the turn ends in]
    for rerolls in range(position.rerolls):
        after_keeps = lattice.average(ends[_best_options(adviser, rerolls)])
        ends = np.concatenate([ends[: len(moves)], after_keeps])

    later = np.zeros(len(moves))
    later[adviser.legal] = adviser.later
    has_points = np.zeros(len(moves), bool)
    has_points[moves.hand_move] = _points(adviser) > 0

    is_upper = np.isin(moves.box, model.upper_boxes)
    pars = np.array([rules.par(box.name) for box in rules.boxes])
    leads = (moves.points[0] - pars[moves.box]) * is_upper * bool(rules.upper_bonus)
    states = np.full(len(moves), state_of(position.card))
    wins_bonus = moves.bonuses(states, np.arange(len(moves)))[0] > 0

    def outlook(option: Option) -> Outlook:
        if isinstance(option, Keep):
            chances = ends[len(moves) + lattice.number[option.dice]]
        else:
            box = rules.boxes.index(rules.box(option.box))
            chances = ends[moves.hand_move[lattice.hand_number(position.dice), box]]
        paid, zero = (np.bincount(moves.box, chances * kind) for kind in (has_points, ~has_points))
        endings = [
            Ending(box.name, float(paid[n]), float(zero[n]))
            for n, box in enumerate(rules.boxes)
            if paid[n] + zero[n]
        ]
        endings.sort(key=lambda ending: -ending.with_points - ending.with_zero)
        means = (float(chances @ each) for each in (adviser.gains, later, leads, wins_bonus))
        return Outlook(option, tuple(endings), *means)

    return tuple(map(outlook, options))


def _points(adviser: Adviser) -> Ints:
    """[hand, box], with this card's jokers."""
    model = adviser.model
    points = model.scoring.points.copy()
    for hand in model.scoring.alike_hands:
        for box, paid in adviser.card.points(model.lattice.hands[hand]).items():
            points[hand, adviser.card.rules.boxes.index(adviser.card.rules.box(box))] = paid
    return points


def _best_options(adviser: Adviser, rerolls: int) -> Ints:
    """For each hand, the first option in the tie order that nothing beats."""
    moves, lattice = adviser.model.moves, adviser.model.lattice
    options = _first_best(adviser, moves.hand_move, 0)
    if rerolls:
        keeps = tie_orders(lattice)
        in_order = np.where(keeps >= lattice.first_hand, options[:, None], len(moves) + keeps)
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
