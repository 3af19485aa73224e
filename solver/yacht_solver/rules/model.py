"""`Model`: all that follows from a rule set, worked out once."""

import hashlib
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from yacht_solver.errors import InputError, quoted
from yacht_solver.language import to_say
from yacht_solver.rules import legal, playable
from yacht_solver.rules.bonus import Bonus
from yacht_solver.rules.columns import AT, ColumnNames
from yacht_solver.rules.dice import FACES, Dice
from yacht_solver.rules.difference import DifferenceBoxes
from yacht_solver.rules.entries import Entries
from yacht_solver.rules.exits import Exit, numbered_exits
from yacht_solver.rules.lattice import lattice_of
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.links import Links
from yacht_solver.rules.names import BoxNames
from yacht_solver.rules.parts import Column, ExtraYahtzee, SpareRolls
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.scoring import Scoring, by_box
from yacht_solver.rules.sections import UpperSection
from yacht_solver.rules.states import StateSpace


class Payout(NamedTuple):
    """What a hand can do on a card."""

    points: dict[int, int]  # For each box where it may go.
    is_joker: bool
    yahtzee_bonus: int


class Model:
    """Boxes are known by their numbers here, and a set of boxes is a bit mask.

    A model is that of one column. The rules' own is their first column's, and has all of them as
    `columns`. They differ only in their `column`, its order of play, and their boxes' names.
    A cell's number is its column's, times the number of boxes, plus its box's.
    """

    def __init__(self, rules: Rules) -> None:
        self.title, self.dice, self.rolls = rules.title, rules.dice, rules.rolls
        self.colors, self.cells = rules.colors, rules.cells
        self.upper_boxes = [n for n, box in enumerate(rules.boxes) if box.is_upper]
        self.lower_boxes = [n for n, box in enumerate(rules.boxes) if not box.is_upper]
        self.names, self.column_names = BoxNames(rules.boxes), ColumnNames(rules.columns)
        self.cell_numbers = {cell.name: number for number, cell in enumerate(rules.cells)}
        self.lattice = lattice_of(self.dice)
        self.scoring = Scoring(self.lattice, rules)
        playable.check_yahtzee_box(rules, self.scoring)
        playable.check_reachable(rules, self.scoring)
        self._extra_yahtzee = rules.extra_yahtzee
        self.start_spare = rules.spare_rolls.start if rules.spare_rolls else 0
        self.bonus = Bonus(rules.upper_bonus)
        self.difference = self._difference_of(rules)

        self._others = tuple(self._twin() for _ in rules.columns[1:])
        for number, model in enumerate((self, *self._others)):
            model._take_column(rules, number)
        # With one plain column, a turn may end in any box that the order allows, however it went.
        self.is_plain = not self._others and self.column.takes_any_hand

    @property
    def columns(self) -> tuple["Model", ...]:
        return self, *self._others

    @cached_property
    def why_no_table(self) -> str | None:
        """Besides their size, which shows only in the `space`."""
        if self._others:
            return to_say("several columns")
        if self.difference.times:
            return to_say("a difference that is multiplied")
        is_special = not self.is_plain or self.earlier or self.column.times > 1
        return to_say("a column with rules of its own") if is_special else None

    @cached_property
    def has_table(self) -> bool:
        try:
            return bool(self.space)
        except InputError:
            return False

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.params, self.scoring, self.bonus, self._exits)

    @cached_property
    def upper(self) -> UpperSection:
        return UpperSection(self.params, self.scoring.amounts, self.bonus.thresholds)

    @cached_property
    def space(self) -> StateSpace:
        """Only solving needs it, so only solving is refused for its size."""
        playable.check_has_table(self.title, self.why_no_table)
        space = StateSpace(self.params, self.bonus, self._exits, self.upper, self.start_spare)
        playable.check_size(self.title, len(self.boxes), space)
        return space

    @cached_property
    def links(self) -> Links:
        return Links(self.params, self.entries, self.space)

    @cached_property
    def yahtzee_box(self) -> int | None:
        """The box that arms a card; or else that for all dice alike, if there is one."""
        if self.params.arming_bit:
            return self.params.arming_bit.bit_length() - 1
        extra = self._extra_yahtzee
        return self.names.find(extra.box) if extra else self.names.exactly("yahtzee")

    @cached_property
    def amounts(self) -> list[list[int]]:
        """All that each box can hold, jokers included."""
        if not self.params.joker:
            return self.scoring.amounts
        columns = zip(self.scoring.amounts, by_box(self.scoring.joker_points), strict=True)
        return [sorted({*plain, *as_joker}) for plain, as_joker in columns]

    @cached_property
    def fingerprint(self) -> str:
        # Tables and personal bests are stored under this, so it must never change.
        params, faces = self.params, [box.face or 0 for box in self.boxes]
        bonuses = (
            self.bonus.first.threshold,
            self.bonus.first.points,
            params.extra_bonus,
            params.joker,
        )
        order = (params.order, params.opens_at, params.yahtzee_bit)
        numbers = [np.array([self.dice, self.rolls, *bonuses, *order, len(faces), *faces])]
        for served in range(1 + self.scoring.served_rolls):
            numbers.append(self.scoring.points[served].ravel())
            if params.joker:
                numbers.append(self.scoring.joker_points[served].ravel())
        if params.needy_boxes or params.most_spare:
            needs = (params.arming_bit, params.needy_boxes)
            numbers.append(
                np.array([-1, *needs, self.start_spare, params.saves, params.most_spare])
            )
        numbers += [np.array([-2, tier.threshold, tier.points]) for tier in self.bonus.tiers[1:]]
        if self.difference.plus:
            numbers.append(np.array([-3, *self.difference]))
        if self._others or not self.is_plain or self.earlier or self.column.times > 1:
            numbers += [np.array([-4, *each._column_numbers]) for each in self.columns]
        return hashlib.sha256(np.concatenate(numbers).astype("<i4").tobytes()).hexdigest()[:24]

    def check_only_gains(self) -> None:
        """Refuse rules that have no table, or a difference."""
        playable.check_has_table(self.title, self.why_no_table)
        playable.check_no_difference(self.title, bool(self.difference.plus))

    def waiting_boxes(self, filled: int) -> int:
        return legal.waiting_boxes(self.earlier, filled) if self.earlier else 0

    def allowed_boxes(self, filled: int, upper_total: int) -> int:
        return legal.allowed_boxes(self.params, filled, upper_total) & ~self.waiting_boxes(filled)

    def payout(self, filled: int, upper_total: int, armed: bool, hand: Dice, roll: int) -> Payout:
        params, served = self.params, self.scoring.served(roll)
        boxes, is_joker, bonus = self.allowed_boxes(filled, upper_total), False, 0
        if hand[0] == hand[-1]:
            boxes, is_joker = legal.boxes_for_alike(params, filled, armed, boxes, hand[0])
            bonus = legal.yahtzee_bonus(params, armed)
        if is_joker:
            row = self.scoring.joker_points[served, hand[0] - 1]
        else:
            row = self.scoring.points[served, self.lattice.hand_number(hand)]
        points = {box: paid for box, paid in enumerate(row.tolist()) if boxes >> box & 1}
        if params.needy_boxes:
            points = {box: paid * legal.pays(params, box, armed) for box, paid in points.items()}
        return Payout(points, is_joker, bonus)

    def boxes_in(self, mask: int) -> list[int]:
        return [box for box in range(len(self.boxes)) if mask >> box & 1]

    def names_a_cell(self, text: str) -> bool:
        """Whether it has a column in it. With one column, a box may have an @ in its own name."""
        has_column = isinstance(text, str) and AT in text
        return has_column and (bool(self._others) or self.names.exactly(text) is None)

    def split_cell(self, text: str) -> tuple[str, int]:
        """What stands for the box, and the number of the column."""
        if self.names_a_cell(text):
            box, _, column = text.rpartition(AT)
            return box.strip(), self.column_names.find(column)
        if self._others:
            raise InputError(
                "{text} doesn't say which column. Write it like {example}.",
                text=quoted(text),
                example=f"{str(text).strip()[:40]}{AT}{self._others[0].column.name}",
            )
        return text, 0

    def find_cell(self, text: str) -> int:
        if isinstance(text, str) and text in self.cell_numbers:
            return self.cell_numbers[text]
        if self._others and not self.names_a_cell(text):
            self.names.find(text)  # A box that doesn't exist is the first fault to mend.
        box, column = self.split_cell(text)
        return column * len(self.boxes) + self.names.find(box)

    def is_exact_name(self, text: str) -> bool:
        if not self.names_a_cell(text):
            return self.names.exactly(text) is not None
        box, _, column = text.rpartition(AT)
        return None not in (self.names.exactly(box), self.column_names.exactly(column))

    @cached_property
    def _exits(self) -> dict[Exit, int]:
        return numbered_exits(self.params, self.scoring.amounts)

    @property
    def _column_numbers(self) -> list[int]:
        column, thrown = self.column, (None, "first", "whole").index(self.column.thrown)
        order = self.params.order, self.params.opens_at, len(self.earlier), *self.earlier
        return [column.times, column.announce, thrown, *order]

    def _twin(self) -> "Model":
        from copy import copy  # The plain game never needs it.

        return copy(self)

    def _difference_of(self, rules: Rules) -> DifferenceBoxes:
        if (rule := rules.difference) is None:
            return DifferenceBoxes()
        names = filter(None, (rule.plus, rule.minus, rule.times))
        return DifferenceBoxes(*(1 << self.names.find(name) for name in names))

    def _take_column(self, rules: Rules, number: int) -> None:
        self.column, self.first_cell = rules.columns[number], number * len(rules.boxes)
        self.boxes = rules.cells[self.first_cell : self.first_cell + len(rules.boxes)]
        self.suffix = AT + self.column.name if len(rules.columns) > 1 else ""
        order = self.column.order or rules.order
        self.order = order if isinstance(order, str) else "as listed"
        self.params = self._params_of(rules, self.column)

        # By box, where the order is in lists: the bit of the box before it.
        lists = () if isinstance(order, str) else order
        before = {then: first for each in lists for first, then in pairwise(each)}
        self.earlier = tuple(
            1 << self.names.find(before[box.name]) if box.name in before else 0
            for box in (rules.boxes if before else ())
        )

    def _params_of(self, rules: Rules, column: Column) -> RuleParams:
        def mask_of(face: int) -> int:
            return sum(1 << n for n in self.upper_boxes if self.boxes[n].face == face)

        extra = rules.extra_yahtzee or ExtraYahtzee("")
        joker = legal.JOKERS[extra.joker]
        if column.announce and joker == legal.FORCED_JOKER:  # The turn must end where it was said.
            joker = legal.FREE_JOKER
        opens_at = rules.lower_opens_at if self.order == "upper-first" else None
        own_boxes = tuple(map(mask_of, FACES))
        yahtzee_bit = 1 << self.names.find(extra.box) if extra.bonus or joker else 0
        needed = {n: box.needs for n, box in enumerate(self.boxes) if box.needs}
        arming_bit = yahtzee_bit if extra.bonus or joker == legal.BEST_JOKER else 0
        for name in needed.values():
            arming_bit = 1 << self.names.find(name)
        spare = rules.spare_rolls or SpareRolls()
        most_spare = spare.start + spare.save * len(self.boxes) * (self.rolls - 1)
        return RuleParams(
            all_boxes=2 ** len(self.boxes) - 1,
            upper_boxes=sum(own_boxes),
            own_boxes=own_boxes,
            order=legal.ORDERS.get("free" if opens_at == 0 else self.order, legal.FREE_ORDER),
            opens_at=opens_at or 0,
            yahtzee_bit=yahtzee_bit,
            extra_bonus=extra.bonus,
            joker=joker,
            arming_bit=arming_bit,
            needy_boxes=sum(1 << box for box in needed),
            rolls=self.rolls,
            most_spare=most_spare if spare.most is None else min(most_spare, spare.most),
            saves=int(spare.save),
        )
