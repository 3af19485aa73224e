"""`Model`: all that follows from a rule set, worked out once."""

import hashlib
from functools import cached_property
from typing import NamedTuple

import numpy as np

from yacht_solver._model import legal, playable
from yacht_solver._model.bonus import Bonus
from yacht_solver._model.lattice import lattice_of
from yacht_solver._model.legal import Law
from yacht_solver._model.moves import Moves
from yacht_solver._model.scoring import Scoring, by_box
from yacht_solver._model.states import StateSpace
from yacht_solver._rules.dice import FACES, Dice
from yacht_solver._rules.names import BoxNames
from yacht_solver._rules.parts import ExtraYahtzee, SpareRolls
from yacht_solver._rules.rules import Rules


class Payout(NamedTuple):
    """What a hand can do on a card."""

    points: dict[int, int]  # For each box where it may go.
    is_joker: bool
    yahtzee_bonus: int


class Model:
    """Boxes are known by their numbers here, and a set of boxes is a bit mask."""

    def __init__(self, rules: Rules) -> None:
        self.title, self.order = rules.title, rules.order
        self.dice, self.rolls, self.boxes = rules.dice, rules.rolls, rules.boxes
        self.colors = rules.colors
        self.upper_boxes = [n for n, box in enumerate(self.boxes) if box.is_upper]
        self.lower_boxes = [n for n, box in enumerate(self.boxes) if not box.is_upper]
        self.names = BoxNames(self.boxes)
        self.lattice = lattice_of(self.dice)
        self.scoring = Scoring(self.lattice, rules)
        playable.check_yahtzee_box(rules, self.scoring)
        playable.check_reachable(rules, self.scoring)
        self._extra_yahtzee = rules.extra_yahtzee
        self.start_spare = rules.spare_rolls.start if rules.spare_rolls else 0
        self.law = self._law_of(rules)
        self.bonus = Bonus(rules.upper_bonus)
        self.space = StateSpace(self.law, self.bonus, self.scoring.amounts, self.start_spare)
        playable.check_size(rules, self.space)

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.law, self.scoring, self.space)

    @cached_property
    def yahtzee_box(self) -> int | None:
        """The box that arms a card; or else that for all dice alike, if there is one."""
        if self.law.arming_bit:
            return self.law.arming_bit.bit_length() - 1
        extra = self._extra_yahtzee
        return self.names.find(extra.box) if extra else self.names.exactly("yahtzee")

    @cached_property
    def amounts(self) -> list[list[int]]:
        """All that each box can hold, jokers included."""
        if not self.law.joker:
            return self.scoring.amounts
        columns = zip(self.scoring.amounts, by_box(self.scoring.joker_points), strict=True)
        return [sorted({*plain, *as_joker}) for plain, as_joker in columns]

    @cached_property
    def fingerprint(self) -> str:
        # Tables and personal bests are stored under this, so it must never change.
        law, faces = self.law, [box.face or 0 for box in self.boxes]
        bonuses = (self.bonus.first.threshold, self.bonus.first.points, law.extra_bonus, law.joker)
        order = (law.order, law.opens_at, law.yahtzee_bit)
        numbers = [np.array([self.dice, self.rolls, *bonuses, *order, len(faces), *faces])]
        for served in range(1 + self.scoring.has_served):
            numbers.append(self.scoring.points[served].ravel())
            if law.joker:
                numbers.append(self.scoring.joker_points[served].ravel())
        if law.needy_boxes or law.most_spare:
            needs = (law.arming_bit, law.needy_boxes)
            numbers.append(np.array([-1, *needs, self.start_spare, law.saves, law.most_spare]))
        numbers += [np.array([-2, tier.threshold, tier.points]) for tier in self.bonus.tiers[1:]]
        return hashlib.sha256(np.concatenate(numbers).astype("<i4").tobytes()).hexdigest()[:24]

    def payout(self, filled: int, upper_total: int, armed: bool, hand: Dice, roll: int) -> Payout:
        law, served = self.law, int(roll == 1)
        boxes, is_joker, bonus = legal.allowed_boxes(law, filled, upper_total), False, 0
        if hand[0] == hand[-1]:
            boxes, is_joker = legal.boxes_for_alike(law, filled, armed, boxes, hand[0])
            bonus = legal.yahtzee_bonus(law, armed)
        if is_joker:
            row = self.scoring.joker_points[served, hand[0] - 1]
        else:
            row = self.scoring.points[served, self.lattice.hand_number(hand)]
        points = {
            box: paid * legal.pays(law, box, armed)
            for box, paid in enumerate(row.tolist())
            if boxes >> box & 1
        }
        return Payout(points, is_joker, bonus)

    def boxes_in(self, mask: int) -> list[int]:
        return [box for box in range(len(self.boxes)) if mask >> box & 1]

    def _law_of(self, rules: Rules) -> Law:
        def mask_of(face: int) -> int:
            return sum(1 << n for n in self.upper_boxes if self.boxes[n].face == face)

        extra = rules.extra_yahtzee or ExtraYahtzee("")
        joker = legal.JOKERS[extra.joker]
        own_boxes = tuple(map(mask_of, FACES))
        yahtzee_bit = 1 << self.names.find(extra.box) if extra.bonus or joker else 0
        needed = {n: box.needs for n, box in enumerate(self.boxes) if box.needs}
        arming_bit = yahtzee_bit if extra.bonus or joker == legal.BEST_JOKER else 0
        for name in needed.values():
            arming_bit = 1 << self.names.find(name)
        spare = rules.spare_rolls or SpareRolls()
        most_spare = spare.start + spare.save * len(self.boxes) * (self.rolls - 1)
        return Law(
            all_boxes=2 ** len(self.boxes) - 1,
            upper_boxes=sum(own_boxes),
            own_boxes=own_boxes,
            order=legal.FREE_ORDER if rules.lower_opens_at == 0 else legal.ORDERS[rules.order],
            opens_at=rules.lower_opens_at or 0,
            yahtzee_bit=yahtzee_bit,
            extra_bonus=extra.bonus,
            joker=joker,
            arming_bit=arming_bit,
            needy_boxes=sum(1 << box for box in needed),
            rolls=self.rolls,
            most_spare=most_spare if spare.most is None else min(most_spare, spare.most),
            saves=int(spare.save),
        )
