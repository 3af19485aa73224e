"""Every way that a turn can end.

An *entry* is a box with the points written in it. Under extra-Yahtzee rules, each all-alike hand
also has an entry of its own for every box, because the card decides what that hand pays:

    ones 0, ones 1, ... chance 30,   11111 in ones, 11111 in twos, ... 66666 in chance
    `------ usual entries ------'    `----------------- alike entries ----------------'

If a served hand pays more, the alike entries come again for each served roll. With spare rolls, a
state lists all its entries once for each number of them that the turn can leave, from 0 up. With
several columns, it lists them once for each column.

A box's entries go from the worst up. In the minus box of a difference, their points are negative.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.dice import FACES
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.scoring import Scoring
from yacht_solver.types import Ints


class Exit(NamedTuple):
    """A way that a turn changes a card's state, whatever its points.

    An upper box has one for each amount that it can hold. A lower box has one, or two if it arms
    the card or needs it armed.
    """

    box: int
    upper_points: int
    arms: bool
    needs_armed: bool

    @staticmethod
    def of(params: RuleParams, box: int, points: int) -> "Exit":
        is_upper = params.upper_boxes >> box & 1
        needs_armed = points > 0 and not legal.pays(params, box, False)
        return Exit(box, points if is_upper else 0, legal.arms(params, box, points), needs_armed)


class Entries:
    """The entries of one column, which are the same in every column."""

    def __init__(self, params: RuleParams, scoring: Scoring, columns: int) -> None:
        boxes = range(len(scoring.amounts))
        exits = (Exit.of(params, box, points) for box in boxes for points in scoring.amounts[box])
        self.exits = {way_out: number for number, way_out in enumerate(dict.fromkeys(exits))}

        amounts = [np.sort(scoring.signs[box] * np.array(scoring.amounts[box])) for box in boxes]
        paid, paid_to_jokers = scoring.points * scoring.signs, scoring.joker_points * scoring.signs
        entries = [(box, points) for box in boxes for points in amounts[box].tolist()]
        self.usual_entries = len(entries)
        self.worst_entries = [entries.index((box, amounts[box][0])) for box in boxes]

        # [served, hand, box]: the entry that puts that hand there.
        ranks = [np.searchsorted(amounts[box], paid[:, :, box]) for box in boxes]
        self.usual_entry = np.stack(ranks, axis=2) + np.array(self.worst_entries)
        self.hand_entry = self.usual_entry.copy()
        as_jokers = entries.copy()
        for served in range(1 + scoring.served_rolls) if params.yahtzee_bit else ():
            for face, hand in enumerate(scoring.alike_hands):
                self.hand_entry[served:, hand] = len(entries) + np.array(boxes)
                entries += enumerate(paid[served, hand].tolist())
                as_jokers += enumerate(paid_to_jokers[served, face].tolist())
        # [served, cell, hand]: the same, among the entries of all the columns.
        by_box = self.hand_entry.transpose(0, 2, 1)
        by_column = [by_box + column * len(entries) for column in range(columns)]
        self.cell_entry = np.ascontiguousarray(np.concatenate(by_column, axis=1))
        is_served = (self.cell_entry != self.cell_entry[0]).any(axis=(0, 2))
        self.served_cells = frozenset(np.flatnonzero(is_served).tolist())  # The roll matters there.

        self.alike_runs = (len(entries) - self.usual_entries) // len(boxes)
        run_lengths = [self.usual_entries, *[len(boxes)] * self.alike_runs]
        self._run = np.repeat(range(1 + self.alike_runs), run_lengths)
        self._yahtzee_bonuses = [legal.yahtzee_bonus(params, n) * (self._run > 0) for n in (0, 1)]

        # The last two are by [as a joker?, entry].
        self.box = np.array([box for box, _ in entries], np.int32)
        both = entries, as_jokers
        exit_of = {entry: self._exit_of(params, *entry) for entry in {*entries, *as_jokers}}
        self.exit = np.array([[exit_of[entry] for entry in each] for each in both])
        self.points = np.array([[points for _, points in each] for each in both], np.int32)

    def __len__(self) -> int:
        return len(self.box)

    def cells_of(self, is_legal: np.ndarray) -> Ints:
        """List the cells that have a legal entry, from `is_legal[entry]` for all the columns."""
        cells, boxes = self.cell_entry.shape[1], len(self.worst_entries)
        column, entry = np.divmod(np.flatnonzero(is_legal[: cells // boxes * len(self)]), len(self))
        return np.unique(column * boxes + self.box[entry])

    def in_column(
        self, params: RuleParams, allowed: int, filled: int, armed: int
    ) -> tuple[Ints, Ints, Ints, Ints]:
        """For each entry, say whether it is legal, and give its exit, points and Yahtzee bonus.

        `allowed` has a bit for each box that the order of play allows now.
        """
        boxes: int | Ints = allowed
        exits, points = self.exit[0], self.points[0]
        if filled & params.yahtzee_bit:
            alike = [legal.boxes_for_alike(params, filled, bool(armed), allowed, f) for f in FACES]
            box_sets, jokers = zip((allowed, False), *alike * (self.alike_runs // 6), strict=True)
            boxes = np.array(box_sets).take(self._run)
            if any(jokers):
                is_joker = np.array(jokers).take(self._run)
                exits = np.where(is_joker, self.exit[1], exits)
                points = np.where(is_joker, self.points[1], points)
        if params.needy_boxes:
            points = points * legal.pays(params, self.box, armed)
        return boxes >> self.box & 1, exits, points, self._yahtzee_bonuses[armed]

    def _exit_of(self, params: RuleParams, box: int, points: int) -> int:
        """A joker may pay in a box that no roll pays in, and then leaves as that box's 0 does."""
        way_out = Exit.of(params, box, points)
        return self.exits[way_out if way_out in self.exits else Exit.of(params, box, 0)]
