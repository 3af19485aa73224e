"""Every way that a turn can end.

A *move* is a box with the points written in it. Under extra-Yahtzee rules, each all-alike hand
also has a move of its own for every box, because the card decides what that hand pays:

    ones 0, ones 1, ... chance 30,   11111 in ones, 11111 in twos, ... 66666 in chance
    `------ plain moves ------'      `------------------ alike moves -----------------'

If a served hand pays more, the alike moves come again for each served roll. With spare rolls, a
state lists all its moves once for each number of them that the turn can leave, from 0 up; and with
several columns, once for each column.

A box's moves go from the worst up, and in the minus box of a difference their points are negative.
"""

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.bonus import Bonus
from yacht_solver.rules.dice import FACES
from yacht_solver.rules.exits import Exit, exit_of
from yacht_solver.rules.legal import Law
from yacht_solver.rules.scoring import Scoring
from yacht_solver.types import Ints


class Moves:
    def __init__(self, law: Law, scoring: Scoring, bonus: Bonus, exits: dict[Exit, int]) -> None:
        self._law, self._bonus, self.exits = law, bonus, exits
        self._upper_points = np.array([way_out.upper_points for way_out in self.exits])
        self._upper_bonuses: dict[int, Ints] = {}
        boxes = range(len(scoring.amounts))
        amounts = [np.sort(scoring.signs[box] * np.array(scoring.amounts[box])) for box in boxes]
        paid, paid_to_jokers = scoring.points * scoring.signs, scoring.joker_points * scoring.signs
        moves = [(box, points) for box in boxes for points in amounts[box].tolist()]
        self.plain_moves = len(moves)
        self.worst_moves = [moves.index((box, amounts[box][0])) for box in boxes]

        # [served, hand, box]: the move that puts that hand there.
        ranks = [np.searchsorted(amounts[box], paid[:, :, box]) for box in boxes]
        self.plain_move = np.stack(ranks, axis=2) + np.array(self.worst_moves)
        self.hand_move = self.plain_move.copy()
        as_jokers = moves.copy()
        for served in range(1 + scoring.served_rolls) if law.yahtzee_bit else ():
            for face, hand in enumerate(scoring.alike_hands):
                self.hand_move[served:, hand] = len(moves) + np.array(boxes)
                moves += enumerate(paid[served, hand].tolist())
                as_jokers += enumerate(paid_to_jokers[served, face].tolist())
        self.box_move = self.hand_move.transpose(0, 2, 1).copy()  # The same by [served, box, hand].
        self.alike_runs = (len(moves) - self.plain_moves) // len(boxes)

        self._run = np.repeat(
            range(1 + self.alike_runs), [self.plain_moves, *[len(boxes)] * self.alike_runs]
        )
        self._yahtzee_bonuses = [legal.yahtzee_bonus(law, n) * (self._run > 0) for n in (0, 1)]

        both = moves, as_jokers
        self.box = np.array([box for box, _ in moves], np.int32)
        exit_by_move = {move: self._exit_of(*move) for move in {*moves, *as_jokers}}
        self.exit = np.array([[exit_by_move[move] for move in each] for each in both])
        self.points = np.array([[points for _, points in each] for each in both], np.int32)

    def __len__(self) -> int:
        return len(self.box)

    def on_card(
        self, filled: int, upper_total: int, armed: int, waiting: int = 0
    ) -> tuple[Ints, Ints, Ints, Ints]:
        """By move: whether it is legal, its exit, its points and its Yahtzee bonus."""
        law, allowed = self._law, legal.allowed_boxes(self._law, filled, upper_total) & ~waiting
        boxes: int | Ints = allowed
        exits, points = self.exit[0], self.points[0]
        if filled & law.yahtzee_bit:
            by_face = [legal.boxes_for_alike(law, filled, bool(armed), allowed, f) for f in FACES]
            box_sets, jokers = zip((allowed, False), *by_face * (self.alike_runs // 6), strict=True)
            boxes = np.array(box_sets).take(self._run)
            if any(jokers):
                is_joker = np.array(jokers).take(self._run)
                exits = np.where(is_joker, self.exit[1], exits)
                points = np.where(is_joker, self.points[1], points)
        if law.needy_boxes:
            points = points * legal.pays(law, self.box, armed)
        return boxes >> self.box & 1, exits, points, self._yahtzee_bonuses[armed]

    def upper_bonuses(self, upper_total: int) -> Ints:
        """By exit: what it earns."""
        if upper_total not in self._upper_bonuses:
            after = self._bonus.at(upper_total + self._upper_points)
            self._upper_bonuses[upper_total] = after - self._bonus.at(upper_total)
        return self._upper_bonuses[upper_total]

    def _exit_of(self, box: int, points: int) -> int:
        """A joker may pay in a box that no roll pays in, and then leaves as that box's 0 does."""
        way_out = exit_of(self._law, box, points)
        return self.exits[way_out if way_out in self.exits else exit_of(self._law, box, 0)]
