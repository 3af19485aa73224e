"""What a person can see in a position, for many positions at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yacht_solver.game.position import Position
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints

if TYPE_CHECKING:
    from yacht_solver.analysis.batch import Batch


class View(NamedTuple):
    """The last axis of each array is the position. Sets of boxes are bit masks."""

    hand: Ints
    roll: Ints
    rerolls: Ints
    filled: Ints
    allowed: Ints  # The open boxes that the order of play allows.
    upper: Ints
    armed: Ints
    points: Ints  # [box]: -1 where the dice may not go.

    @staticmethod
    def of_position(position: Position) -> View:
        card, model = position.card, position.card.rules.model
        open_boxes, allowed = (_mask(model, each) for each in (card.open_boxes, card.allowed_boxes))
        facts = (
            model.lattice.hand_number(card.rules.parse_dice(position.dice)),
            position.roll,
            position.rerolls * position.can_reroll,
            model.params.all_boxes - open_boxes,
            allowed,
            card.upper_total,
            card.columns[0].state.armed,
        )
        paid = position.points
        points = [paid.get(box.name, -1) for box in model.boxes]
        return View._make(np.array(each, int)[..., None] for each in (*facts, points))

    @staticmethod
    def of_batch(batch: Batch) -> View:
        games, (hands, allowed, points) = batch.games, batch.points()
        rerolls = batch.rules.rolls + games.spare - games.roll
        facts = games.roll, rerolls, games.filled, allowed, games.upper, games.armed
        return View._make([hands, *(each.astype(np.int32) for each in facts), points])

    def only(self, positions: Ints) -> View:
        return View._make(each.take(positions, axis=-1) for each in self)


def _mask(model: Model, names: tuple[str, ...]) -> int:
    return sum(1 << n for n, box in enumerate(model.boxes) if box.name in names)
