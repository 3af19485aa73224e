"""Where an option leads: the exact chance of each way that the turn can end."""

from collections.abc import Iterable

import numpy as np

from yacht_solver.analysis.advice import Ending, Outlook
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.game.move import Option
from yacht_solver.game.position import Position
from yacht_solver.types import Floats


def outlooks(
    adviser: Adviser, position: Position, options: Iterable[Option]
) -> tuple[Outlook, ...]:
    boxes, facts, bonus = position.card.rules.cells, _facts(adviser), _final_bonus(adviser)
    if bonus is None or adviser.by_goal is not adviser.by_score:
        means_of = adviser.averager(position, facts)
        bonus_of = None if bonus is None else adviser.averager(position, bonus, by_average=True)
    else:
        means_of, bonus_of = adviser.averager(position, np.hstack([facts, bonus])), None

    def outlook(option: Option) -> Outlook:
        means = means_of(option).tolist() + (bonus_of(option).tolist() if bonus_of else [])
        endings = [
            Ending(box.name, paid, zero)
            for box, paid, zero in zip(boxes, means, means[len(boxes) :], strict=False)
            if paid + zero
        ]
        endings.sort(key=lambda ending: -ending.with_points - ending.with_zero)
        return Outlook(option, tuple(endings), *means[2 * len(boxes) :])

    return tuple(map(outlook, options))


def _final_bonus(adviser: Adviser) -> Floats | None:
    """Return [end, 1]: the chance of ending the game with the first tier."""
    card, ends = adviser.card, adviser.ends
    if not (card.rules.upper_bonus and card.rules.upper_bonus.points and card.knows_upper_bonus):
        return None
    if card.columns[1:]:
        return None
    if card.upper_bonus:
        return np.ones((len(ends.entries), 1))
    later = adviser.evaluator.bonus_after(ends)
    return None if later is None else np.where(ends.upper_bonus > 0, 1.0, later)[:, None]


def _facts(adviser: Adviser) -> Floats:
    """Return [end, fact]: whether it pays in each box, or is a 0 there; then an outlook's means."""
    ends, rules = adviser.ends, adviser.card.rules
    in_box = ends.cells[:, None] == np.arange(len(rules.cells))
    has_points = ends.points[:, None] > 0
    pars = np.array([rules.par(each.name) for each in rules.boxes] * len(rules.columns))
    leads = np.where(pars[ends.cells] > 0, ends.points - pars[ends.cells], 0)
    endings = [in_box & has_points, in_box & ~has_points]
    return np.column_stack([*endings, ends.gains, adviser.later, leads, ends.upper_bonus > 0])
