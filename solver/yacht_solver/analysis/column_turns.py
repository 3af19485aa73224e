"""Pricing actions where the turn's course matters: announcing, and hands that must be thrown."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from yacht_solver.engine.column_turn import ColumnTurn
from yacht_solver.game.move import Action, AnnounceAction, KeepAction
from yacht_solver.game.position import Position
from yacht_solver.rules.rules import model_of
from yacht_solver.types import Floats


class TurnInColumns(ColumnTurn):
    def prices(self, position: Position, actions: Sequence[Action]) -> Floats:
        options = cache(lambda way: self.course(way).options(position.roll))
        places = (self._place_of(position, action) for action in actions)
        return np.array([options(way)[option] for way, option in places])

    def averager(self, position: Position, by_entry: Floats) -> Callable[[Action], Floats]:
        by_option = cache(lambda way: self.course(way).means(by_entry, position.roll))

        def means_of(action: Action) -> Floats:
            way, option = self._place_of(position, action)
            return np.asarray((by_entry if option < len(by_entry) else by_option(way))[option])

        return means_of

    def _place_of(self, position: Position, action: Action) -> tuple[int | None, int]:
        """The announcement that an action comes under, and its option in that course."""
        lattice, cells = self._model.lattice, model_of(position.card.rules).cell_numbers
        hand = lattice.hand_number(position.dice)
        if isinstance(action, AnnounceAction):
            way = cells[action.box]
            return way, int(self.course(way).choices(1, True, slice(hand, hand + 1))[0])
        announced = cells[position.announced] if position.announced else None
        if isinstance(action, KeepAction):
            return announced, len(self._entries) + lattice.number[action.dice]
        return announced, int(
            self.course(announced).entries(cells[action.box], position.roll)[hand]
        )
