"""The recurrence of a turn, in NumPy. `plan.py` is its compiled twin.

With `stop(h, r)` the value of hand h in its best cell, and r rerolls left:

    hand[0](h) = stop(h, 0)
    keep[r](k) = the mean of keep[r](k + one die) over the six faces, down from hand[r - 1]
    hand[r](h) = the maximum of stop(h, r), and of keep[r](k) over all k within h

The turn is worth the mean of the last `hand` over the first roll.

Columns may add two things. A cell may have to be announced, which starts a turn of its own that
can end only there. And a cell may ask how the hand was thrown, which makes keeping no dice special.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, reduce
from itertools import groupby

import numpy as np

from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.rules import legal
from yacht_solver.rules.lattice import best_of
from yacht_solver.rules.model import Model
from yacht_solver.rules.parts import Column
from yacht_solver.rules.ties import TIE, keeps_in_order, preferred
from yacht_solver.types import Floats, Ints


class TurnValues:
    """The value of every keep and hand, given `entry_values[entry]`, which is -inf if illegal.

    The values may have a second axis, of lanes. `cells` are those that some lane may fill. An
    *option* is a number: that of an entry, or that of a keep after all the entries.

    If one lane's values are only `estimates`, all its announcements are solved side by side. That
    adds in another order, and so it would change the last bits of exact ones.
    """

    def __init__(
        self,
        model: Model,
        entry_values: Floats,
        spare: int,
        cells: Ints | slice = slice(None),
        is_announced: bool = False,
        estimates: bool = False,
    ) -> None:
        self._model, self._entry_values, self._spare = model, entry_values, spare
        self._cells, self._is_announced, self._estimates = cells, is_announced, estimates
        self.first_keep, self.most_rerolls = len(entry_values), model.rolls + spare - 1
        self._stops: dict[object, Floats] = {}
        self._announced: dict[int, TurnValues] = {}
        if entry_values.ndim > 1:
            _keep_freed_memory()

    def before_rolling(self, rerolls: int | None = None) -> Floats:
        """Value the turn, or one that starts with fewer `rerolls`. The result is by lane."""
        rerolls = self.most_rerolls if rerolls is None else rerolls
        hands = self._hands(self._keeps, rerolls, roll=1).copy()
        for cell in () if self._model.is_plain else self._cells_to_announce:
            if self._estimates and rerolls == self.most_rerolls:
                np.maximum(hands, self._side_by_side[cell], out=hands)
            elif hands.ndim == 1:
                turn = self._announcing(cell)
                np.maximum(hands, turn._hands(turn._keeps, rerolls, roll=1), out=hands)
            else:
                self._announce_where_open(cell, rerolls, hands)
        return self._model.lattice.first_roll(hands)

    def entry_chances(self) -> Floats:
        """Return [entry, lane]: the chance that the best play ends so. It needs lanes."""
        announced = () if self._model.is_plain else self._cells_to_announce
        turns = [self, *map(self._announcing, announced)]
        firsts = [turn._hands(turn._keeps, self.most_rerolls, roll=1) for turn in turns]
        chosen, first_roll = preferred(np.array(firsts)), self._model.lattice.outcomes[:, :1]
        flows = (turn._flow(first_roll * (chosen == n)) for n, turn in enumerate(turns))
        return reduce(np.add, flows)

    def options(self, rerolls: int) -> Floats:
        """Return [option]: the value of each entry, and then of each keep if rerolls are left."""
        return np.concatenate([self._entry_values, self._keeps[rerolls]])

    def entries(self, rerolls: int, hands: int | slice = slice(None)) -> Ints:
        """Return [cell, hand]: the option of filling that cell, with so many rerolls left."""
        served = self._model.scoring.served(self._roll(rerolls))
        by_cell: Ints = self._model.entries.cell_entry[served, :, hands]
        return by_cell + first if (first := self._first_entry(rerolls)) else by_cell

    def choices(
        self,
        rerolls: int,
        tolerance: float = TIE,
        averages: "TurnValues | None" = None,
        *,
        is_whole: bool = False,
        hands: slice = slice(None),
    ) -> Ints:
        """Return [hand]: the `preferred` option. A hand that has none gets any."""
        options = self.entries(rerolls, hands)
        if not self._model.is_plain:
            cells = sum(self._cells_taking(self._roll(rerolls), is_whole), ())
            options = options[sorted(cells) or ([] if rerolls else [0])]
        if rerolls:
            keeps = self.first_keep + keeps_in_order(self._model.lattice)[:, hands]
            options = np.vstack([options, keeps])
        by_average = averages.options(rerolls)[options] if averages else None
        best = preferred(self.options(rerolls)[options], tolerance, by_average)
        chosen: Ints = options[best.T, np.arange(options.shape[1])].T
        return chosen

    def prices(self, position: Position, moves: Sequence[Move]) -> Floats:
        """Return [move]: the value of each of a position's legal moves."""
        if self._model.is_plain:
            return self.options(position.rerolls).take(self._options_of(position, moves))
        numbers, hand = self._model.cell_numbers, self._model.lattice.hand_number(position.dice)
        known = {
            move: self._side_by_side[numbers[move.named_box]][hand]
            for move in (moves if self._estimates and position.rerolls == self.most_rerolls else ())
            if move.action == "announce"
        }
        values = cache(lambda turn: turn.options(position.rerolls))
        places = self._places(position, [move for move in moves if move not in known])
        others = (values(turn)[option] for turn, option in places)
        return np.array([known[move] if move in known else next(others) for move in moves])

    def averager(
        self,
        position: Position,
        facts: Floats,
        tolerance: float = TIE,
        averages: "TurnValues | None" = None,
    ) -> Callable[[Move], Floats]:
        """Return a function that gives the mean of `facts[entry]` after a move and best play."""
        means = cache(lambda turn: turn._means(facts, position.rerolls, tolerance, averages))

        def means_after(move: Move) -> Floats:
            [(turn, option)] = self._places(position, [move])
            return np.asarray((facts if option < self.first_keep else means(turn))[option])

        return means_after

    @cached_property
    def _keeps(self) -> list[Floats]:
        """Return [rerolls][keep]: its value. This is the recurrence."""
        model, keeps = self._model, [self._entry_values[:0]]
        lattice = model.lattice
        for rerolls in range(self.most_rerolls):
            roll = self._roll(rerolls)
            hands = self._hands(keeps, rerolls, roll)
            keeps.append(lattice.average(hands))
            if model.params.most_spare or not model.is_plain:
                keeps[-1][lattice.first_hand :] = -np.inf  # Some die must be rolled.
            if not model.is_plain and (cells := self._cells_by_throw.get("whole")):
                thrown = np.maximum(hands, self._stop(rerolls, roll, cells))
                keeps[-1][0] = lattice.first_roll(thrown)
        return keeps

    def _hands(self, keeps: list[Floats], rerolls: int, roll: int) -> Floats:
        """Return [hand]: the better of stopping and of keeping some dice."""
        model = self._model
        ways = [model.lattice.best_parts(keeps[rerolls])] if rerolls else []
        if not model.is_plain:
            ways += [self._stop(rerolls, roll, each) for each in self._cells_taking(roll, False)]
        # Keeping a whole hand stands in for stopping, unless stopping sooner is worth more.
        elif not rerolls or model.params.most_spare or model.scoring.served(roll):
            ways.append(self._stop(rerolls, roll))
        if not ways:
            return np.full((len(model.lattice.hands), *self._entry_values.shape[1:]), -np.inf)
        return reduce(np.maximum, ways)

    def _stop(self, rerolls: int, roll: int, cells: tuple[int, ...] = ()) -> Floats:
        """Return [hand]: its value in the best of these cells, or else of all that are open."""
        served, first = self._model.scoring.served(roll), self._first_entry(rerolls)
        if served and cells and self._model.entries.served_cells.isdisjoint(cells):
            served = 0
        if (served, first, cells) not in self._stops:
            entries = self._model.entries.cell_entry[served, list(cells) or self._cells]
            self._stops[served, first, cells] = self._best_of(self._entry_values[first:], entries)
        return self._stops[served, first, cells]

    _best_of = staticmethod(best_of)

    def _means(
        self, facts: Floats, rerolls: int, tolerance: float, averages: "TurnValues | None"
    ) -> Floats:
        """Return [option, fact], for a hand with so many rerolls left."""
        lattice, by_option = self._model.lattice, facts
        for left in range(rerolls):
            by_keep = lattice.average(by_option[self.choices(left, tolerance, averages)])
            if not self._model.is_plain and "whole" in self._cells_by_throw:
                by_keep[0] = lattice.first_roll(by_option[self.choices(left, is_whole=True)])
            by_option = np.concatenate([facts, by_keep])
        return by_option

    def _flow(self, by_hand: Floats) -> Floats:
        """Follow the chances of `by_hand[hand, lane]` from the first roll, to [entry, lane]."""
        outcomes, lanes = self._model.lattice.outcomes, np.arange(by_hand.shape[1])
        ends, thrown = np.zeros(self._entry_values.shape), {False: by_hand}
        for rerolls in range(self.most_rerolls, -1, -1):
            by_option = np.zeros((self.first_keep + outcomes.shape[1], len(lanes)))
            for is_whole, chances in thrown.items():
                np.add.at(by_option, (self.choices(rerolls, is_whole=is_whole), lanes), chances)
            ends += by_option[: self.first_keep]
            by_keep, thrown = by_option[self.first_keep :], {}
            if not self._model.is_plain and "whole" in self._cells_by_throw:
                thrown[True], by_keep[0] = outcomes[:, :1] * by_keep[0], 0
            thrown[False] = outcomes @ by_keep
        return ends

    def _options_of(self, position: Position, moves: Sequence[Move]) -> list[int]:
        lattice, cells = self._model.lattice, position.card.rules.model.cell_numbers
        entries = self.entries(position.rerolls, lattice.hand_number(position.dice)).tolist()
        first_keep, keeps = self.first_keep, lattice.number
        return [
            first_keep + keeps[move.dice]
            if move.action == "keep"
            else entries[cells[move.named_box]]
            for move in moves
        ]

    def _roll(self, rerolls: int) -> int:
        return self.most_rerolls + 1 - rerolls

    def _first_entry(self, rerolls: int) -> int:
        """Entries come once for each number of spare rolls that the turn can leave."""
        if not self._model.params.most_spare:
            return 0
        spare = legal.spare_after(self._model.params, self._spare, rerolls)
        return spare * len(self._model.entries)

    # The rest is for columns that ask how the turn went.

    def _places(self, position: Position, moves: Sequence[Move]) -> list[tuple["TurnValues", int]]:
        """Find the turn that each move belongs to, and its option there."""
        cells = position.card.rules.model.cell_numbers
        hand = self._model.lattice.hand_number(position.dice)
        own = self._announcing(cells[position.announced]) if position.announced else self
        places = [(own, option) for option in own._options_of(position, moves)]
        for number, move in enumerate(moves):
            if move.action == "announce":
                turn = self._announcing(cells[move.named_box])
                [best] = turn.choices(position.rerolls, hands=slice(hand, hand + 1))
                places[number] = turn, best
        return places

    def _announcing(self, cell: int) -> "TurnValues":
        if cell not in self._announced:
            turn = TurnValues(self._model, self._entry_values, self._spare, np.array([cell]), True)
            self._announced[cell] = turn
        return self._announced[cell]

    @cached_property
    def _side_by_side(self) -> dict[int, Floats]:
        """Map each cell that can be announced to the value of each first hand."""
        cells, found = self._cells_to_announce, dict[int, Floats]()
        for _, alike in groupby(cells, lambda cell: self._columns[cell].thrown):
            values = np.broadcast_to(self._entry_values, (len(own := [*alike]), self.first_keep))
            turn = _CellsAsLanes(self._model, values.T, self._spare, np.array(own), True)
            found |= zip(own, turn._hands(turn._keeps, self.most_rerolls, roll=1).T, strict=True)
        return found

    def _announce_where_open(self, cell: int, rerolls: int, hands: Floats) -> None:
        """Raise `hands[hand, lane]` to the worth of announcing a cell, where that is open."""
        entries = np.bincount(self._model.entries.cell_entry[:, cell].ravel()).nonzero()
        is_open = self._entry_values[entries].max(axis=0) > -np.inf
        values = self._entry_values.compress(is_open, axis=1)
        turn = TurnValues(self._model, values, self._spare, np.array([cell]), True)
        announced = turn._hands(turn._keeps, rerolls, roll=1)
        # Open lanes come in runs, and slices are far quicker than a list of lanes.
        for start, end in np.diff(is_open, prepend=False, append=False).nonzero()[0].reshape(-1, 2):
            np.maximum(hands[:, start:end], announced[:, : end - start], out=hands[:, start:end])
            announced = announced[:, end - start :]

    @cached_property
    def _columns(self) -> dict[int, Column]:
        """Map each cell to its column."""
        model = self._model
        cells = np.arange(len(model.cells))[self._cells].tolist()
        return {cell: model.columns[cell // len(model.boxes)] for cell in cells}

    @property
    def _cells_to_announce(self) -> list[int]:
        return [cell for cell, column in self._columns.items() if column.announce]

    @cached_property
    def _cells_by_throw(self) -> dict[str | None, tuple[int, ...]]:
        """Group the cells that need no further announcement by the throw that they ask for."""
        found: dict[str | None, tuple[int, ...]] = {}
        for cell, column in self._columns.items():
            if column.announce == self._is_announced:
                found[column.thrown] = (*found.get(column.thrown, ()), cell)
        return found

    def _cells_taking(self, roll: int, is_whole: bool) -> list[tuple[int, ...]]:
        alike = self._cells_by_throw.values()
        return [cells for cells in alike if self._columns[cells[0]].takes_throw(roll, is_whole)]


class _CellsAsLanes(TurnValues):
    """Every lane has the same values, and has announced another of the cells."""

    @staticmethod
    def _best_of(values: Floats, choices: Ints) -> Floats:
        return values[:, 0].take(choices.T)


@cache
def _keep_freed_memory() -> None:
    """Free one large block, after which glibc keeps smaller ones for the next use.

    Otherwise it hands a turn's arrays back to the system, and getting them again takes as long as
    solving the turn.
    """
    np.empty(16_000_000, np.uint8)
