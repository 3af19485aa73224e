"""The recurrence of a turn whose cells ask how it was played: announced, or thrown.

It is that of `TurnValues`, once for a turn with no announcement and once for each cell that can be
announced. Each of those is a *course*. Keeping no dice is special, since the hand that follows is
*whole*, and may go where others may not. A keep after which the turn can't end is worth -inf.
"""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.lattice import best_of
from yacht_solver.rules.model import Model
from yacht_solver.rules.ties import keeps_in_order, preferred
from yacht_solver.types import Floats, Ints


class Course:
    """A turn that may end in any of these `cells`. Values and options are as in `TurnValues`."""

    def __init__(self, model: Model, entry_values: Floats, spare: int, cells: list[int]) -> None:
        self._model, self._entries, self._spare, self._cells = model, entry_values, spare, cells
        self._last_roll = model.rolls + spare
        self._thrown = [model.columns[cell // len(model.boxes)].column.thrown for cell in cells]
        self._stops: dict[tuple[int, int, str | None], Floats | None] = {}
        self._nothing = np.full((len(model.lattice.hands), *entry_values.shape[1:]), -np.inf)
        self._keeps: dict[int, Floats] = {}  # By the roll that they are kept from.
        for roll in range(self._last_roll, 1, -1):
            hands = self.hands(roll, is_whole=False)
            keeps = self._keeps[roll - 1] = model.lattice.average(hands)
            keeps[model.lattice.first_hand :] = -np.inf  # Some die must be rolled.
            if (thrown := self._stop(roll, "whole")) is not None:
                keeps[0] = model.lattice.first_roll(np.maximum(hands, thrown))

    def hands(self, roll: int, is_whole: bool) -> Floats:
        """The value of each."""
        stops = [self._stop(roll, thrown) for thrown in _throws(roll, is_whole)]
        options = [each for each in stops if each is not None]
        if roll in self._keeps:
            options.append(self._model.lattice.best_parts(self._keeps[roll]))
        return reduce(np.maximum, options) if options else self._nothing

    def options(self, roll: int) -> Floats:
        return np.concatenate([self._entries, self._keeps.get(roll, self._entries[:0])])

    def choices(self, roll: int, is_whole: bool, hands: slice = slice(None)) -> Ints:
        """The `preferred` option of each hand; any at all for one that has none."""
        cells = self._cells_for(_throws(roll, is_whole))
        options = [self.entries(cell, roll)[hands] for cell in cells]
        if roll in self._keeps:
            options += list(len(self._entries) + keeps_in_order(self._model.lattice)[:, hands])
        by_place = np.array(options or [self.entries(0, roll)[hands]])
        best = preferred(self.options(roll)[by_place])
        chosen: Ints = by_place[best, np.arange(len(best))]
        return chosen

    def means(self, by_entry: Floats, roll: int) -> Floats:
        """[option, fact]: the means of some facts about each entry, once this roll is played on."""
        lattice, by_option = self._model.lattice, by_entry
        for later in range(self._last_roll, roll, -1):
            by_keep = lattice.average(by_option[self.choices(later, is_whole=False)])
            if "whole" in self._thrown:
                by_keep[0] = lattice.first_roll(by_option[self.choices(later, is_whole=True)])
            by_option = np.concatenate([by_entry, by_keep])
        return by_option

    def entries(self, cell: int, roll: int) -> Ints:
        """By hand: the option of filling any cell."""
        model = self._model
        column, box = divmod(cell, len(model.boxes))
        first = (column + self._spare_left(roll)) * len(model.entries)  # One of the two is 0.
        entries: Ints = model.entries.box_entry[model.scoring.served(roll), box] + first
        return entries

    def _spare_left(self, roll: int) -> int:
        return legal.spare_after(self._model.params, self._spare, self._last_roll - roll)

    def _cells_for(self, throws: Iterable[str | None]) -> list[int]:
        return [cell for cell, own in zip(self._cells, self._thrown, strict=True) if own in throws]

    def _stop(self, roll: int, thrown: str | None) -> Floats | None:
        """Each hand in the best of the cells that ask for just this."""
        key = self._model.scoring.served(roll), self._spare_left(roll), thrown
        if key not in self._stops:
            entries = [self.entries(cell, roll) for cell in self._cells_for([thrown])]
            self._stops[key] = best_of(self._entries, np.array(entries)) if entries else None
        return self._stops[key]


def _throws(roll: int, is_whole: bool) -> tuple[str | None, ...]:
    """What a column may ask of a hand, and take this one."""
    return (None, "whole", "first") if roll == 1 else (None, "whole") if is_whole else (None,)


class ColumnTurn:
    """`cells` are those that the order allows. Each course is worked out when it is asked for."""

    def __init__(self, model: Model, entry_values: Floats, spare: int, cells: list[int]) -> None:
        self._model, self._entries, self._spare = model, entry_values, spare
        self._announced = [n for n in cells if model.columns[n // len(model.boxes)].column.announce]
        self._others = [cell for cell in cells if cell not in self._announced]
        self._courses: dict[int | None, Course] = {}

    def course(self, announced: int | None) -> Course:
        if announced not in self._courses:
            cells = self._others if announced is None else [announced]
            self._courses[announced] = Course(self._model, self._entries, self._spare, cells)
        return self._courses[announced]

    def before_rolling(self) -> Floats:
        ways = [*self._announced, None] if self._others else self._announced
        hands = reduce(np.maximum, (self.course(way).hands(1, is_whole=True) for way in ways))
        return self._model.lattice.first_roll(hands)
