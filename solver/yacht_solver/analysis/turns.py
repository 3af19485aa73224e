"""From the value of each way that a turn can end to the price of a position's actions."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Protocol

import numpy as np

from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.game.move import Action, KeepAction
from yacht_solver.game.position import Position
from yacht_solver.rules.model import Model
from yacht_solver.rules.rules import model_of
from yacht_solver.rules.ties import TIE
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends


class PricedTurn(Protocol):
    def prices(self, position: Position, actions: Sequence[Action]) -> Floats: ...

    def averager(self, position: Position, by_entry: Floats) -> Callable[[Action], Floats]:
        """For any action, the mean of some facts about the entry that the best play ends with."""

    def before_rolling(self) -> Floats: ...


def priced_turn(model: Model, ends: Ends, entry_values: Floats) -> PricedTurn:
    if model.is_plain:
        return PlainTurn(model, entry_values, ends.spare)
    from yacht_solver.analysis.column_turns import TurnInColumns

    return TurnInColumns(model, entry_values, ends.spare, np.unique(ends.boxes).tolist())


class PlainTurn(TurnValues):
    def prices(self, position: Position, actions: Sequence[Action]) -> Floats:
        return self.options(position.rerolls).take(self._options_of(position, actions))

    def averager(
        self,
        position: Position,
        by_entry: Floats,
        tolerance: float = TIE,
        averages: TurnValues | None = None,
    ) -> Callable[[Action], Floats]:
        @cache
        def by_option() -> Floats:
            means = by_entry
            for rerolls in range(position.rerolls):
                by_hand = means[self.choices(rerolls, tolerance, averages)]
                means = np.concatenate([by_entry, self._model.lattice.average(by_hand)])
            return means

        def means_of(action: Action) -> Floats:
            [option] = self._options_of(position, [action])
            return np.asarray((by_option() if isinstance(action, KeepAction) else by_entry)[option])

        return means_of

    def _options_of(self, position: Position, actions: Sequence[Action]) -> list[int]:
        lattice, boxes = self._model.lattice, model_of(position.card.rules).cell_numbers
        entries = self.entries(position.rerolls, lattice.hand_number(position.dice)).tolist()
        first_keep, keeps = self.first_keep, lattice.number
        return [
            first_keep + keeps[a.dice] if isinstance(a, KeepAction) else entries[boxes[a.box]]
            for a in actions
        ]
