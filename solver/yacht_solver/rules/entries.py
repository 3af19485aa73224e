"""Every way that a turn can end.

A *entry* is a box with the points written in it. Under extra-Yahtzee rules, each all-alike hand
also has an entry of its own for every box, because the card decides what that hand pays:

    ones 0, ones 1, ... chance 30,   11111 in ones, 11111 in twos, ... 66666 in chance
    `------ usual entries ------'      `------------------ alike entries -----------------'

If a served hand pays more, the alike entries come again for each served roll. With spare rolls, a
state lists all its entries once for each number of them that the turn can leave, from 0 up; and
with several columns, once for each column.

A box's entries go from the worst up, and in the minus box of a difference their points are
negative.
"""

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.bonus import Bonus
from yacht_solver.rules.dice import FACES
from yacht_solver.rules.exits import Exit, exit_of
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.scoring import Scoring
from yacht_solver.types import Ints


class Entries:
    def __init__(
        self, params: RuleParams, scoring: Scoring, bonus: Bonus, exits: dict[Exit, int]
    ) -> None:
        self._params, self._bonus, self.exits = params, bonus, exits
        self._upper_points = np.array([way_out.upper_points for way_out in self.exits])
        self._upper_bonuses: dict[int, Ints] = {}
        boxes = range(len(scoring.amounts))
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
        self.box_entry = self.hand_entry.transpose(
            0, 2, 1
        ).copy()  # The same by [served, box, hand].
        self.alike_runs = (len(entries) - self.usual_entries) // len(boxes)

        self._run = np.repeat(
            range(1 + self.alike_runs), [self.usual_entries, *[len(boxes)] * self.alike_runs]
        )
        self._yahtzee_bonuses = [legal.yahtzee_bonus(params, n) * (self._run > 0) for n in (0, 1)]

        both = entries, as_jokers
        self.box = np.array([box for box, _ in entries], np.int32)
        exit_by_entry = {entry: self._exit_of(*entry) for entry in {*entries, *as_jokers}}
        self.exit = np.array([[exit_by_entry[entry] for entry in each] for each in both])
        self.points = np.array([[points for _, points in each] for each in both], np.int32)

    def __len__(self) -> int:
        return len(self.box)

    def on_card(
        self, filled: int, upper_total: int, armed: int, waiting: int = 0
    ) -> tuple[Ints, Ints, Ints, Ints]:
        """By entry: whether it is legal, its exit, its points and its Yahtzee bonus."""
        params, allowed = (
            self._params,
            legal.allowed_boxes(self._params, filled, upper_total) & ~waiting,
        )
        boxes: int | Ints = allowed
        exits, points = self.exit[0], self.points[0]
        if filled & params.yahtzee_bit:
            by_face = [
                legal.boxes_for_alike(params, filled, bool(armed), allowed, f) for f in FACES
            ]
            box_sets, jokers = zip((allowed, False), *by_face * (self.alike_runs // 6), strict=True)
            boxes = np.array(box_sets).take(self._run)
            if any(jokers):
                is_joker = np.array(jokers).take(self._run)
                exits = np.where(is_joker, self.exit[1], exits)
                points = np.where(is_joker, self.points[1], points)
        if params.needy_boxes:
            points = points * legal.pays(params, self.box, armed)
        return boxes >> self.box & 1, exits, points, self._yahtzee_bonuses[armed]

    def upper_bonuses(self, upper_total: int) -> Ints:
        """By exit: what it earns."""
        if upper_total not in self._upper_bonuses:
            after = self._bonus.at(upper_total + self._upper_points)
            self._upper_bonuses[upper_total] = after - self._bonus.at(upper_total)
        return self._upper_bonuses[upper_total]

    def _exit_of(self, box: int, points: int) -> int:
        """A joker may pay in a box that no roll pays in, and then leaves as that box's 0 does."""
        way_out = exit_of(self._params, box, points)
        return self.exits[way_out if way_out in self.exits else exit_of(self._params, box, 0)]
