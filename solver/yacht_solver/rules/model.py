"""`Model`: all that follows from a rule set, worked out once.

Boxes are known by their numbers here, and a set of boxes is a bit mask. A cell's number is its
column's number times the number of boxes, plus its box's number.
"""

import hashlib
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from yacht_solver.errors import InputError, quoted
from yacht_solver.rules import abilities, checks, legal
from yacht_solver.rules.column_names import ColumnNames
from yacht_solver.rules.dice import FACES
from yacht_solver.rules.entries import Entries
from yacht_solver.rules.lattice import lattice_of
from yacht_solver.rules.legal import DifferenceBoxes, RuleParams
from yacht_solver.rules.links import Links
from yacht_solver.rules.names import BoxNames
from yacht_solver.rules.parts import AT, DOT, MAX_STATES, Box, Column, ExtraYahtzee, SpareRolls
from yacht_solver.rules.scoring import Scoring, by_box
from yacht_solver.rules.sections import UpperSection
from yacht_solver.rules.states import StateSpace
from yacht_solver.rules.transition import Bonus, ColumnState, after_entry
from yacht_solver.types import Ints

if TYPE_CHECKING:
    from yacht_solver.rules.rules import Rules


class ColumnModel(Column, frozen=True, kw_only=True):
    """One column of the card, with what follows from its keys."""

    number: int
    cells: tuple[Box, ...]
    suffix: str  # What its cells' names have after their boxes'.
    order_name: str
    params: RuleParams
    earlier: tuple[int, ...]  # If the order is in lists, this has the bit of the box before each.

    def waiting_boxes(self, filled: int) -> int:
        return legal.waiting_boxes(self.earlier, filled) if self.earlier else 0

    def allowed_boxes(self, filled: int, upper_total: int) -> int:
        return legal.allowed_boxes(self.params, filled, upper_total) & ~self.waiting_boxes(filled)


class Model:
    """A game, compiled. Its columns' `params` differ only in the order of play and the joker."""

    def __init__(self, rules: "Rules") -> None:
        self.title, self.dice, self.rolls = rules.title, rules.dice, rules.rolls
        self.colors, self.boxes, self.cells = rules.colors, rules.boxes, rules.cells
        self.upper_boxes = [n for n, box in enumerate(rules.boxes) if box.is_upper]
        self.lower_boxes = [n for n, box in enumerate(rules.boxes) if not box.is_upper]
        self.names = BoxNames(rules.boxes)
        self.cell_numbers = {cell.name: number for number, cell in enumerate(rules.cells)}
        self.lattice = lattice_of(self.dice)
        self.scoring = Scoring(self.lattice, rules)
        checks.check_yahtzee_box(rules, self.scoring)
        checks.check_reachable(rules, self.scoring)
        self._extra_yahtzee = rules.extra_yahtzee
        self.start_spare = rules.spare_rolls.start if rules.spare_rolls else 0
        highest_total = sum(self.scoring.amounts[box][-1] for box in self.upper_boxes)
        self.bonus = Bonus(rules.upper_bonus, highest_total)
        self._upper_bonuses: dict[int, Ints] = {}

        self.columns = tuple(self._column(rules, n) for n in range(len(rules.columns)))
        first = self.columns[0]
        self.params = first.params
        # Under plain rules, a turn may end in any box that the order allows, however it went.
        self.is_plain = not self.columns[1:] and first.takes_any_hand
        self.has_one_usual_column = self.is_plain and not first.earlier and first.times == 1
        plus, _, times = self.params.difference
        self.empty_column = ColumnState(0, 0, False, carry=int(plus > 0 and not times))

    @cached_property
    def column_names(self) -> ColumnNames:
        return ColumnNames(self.columns)

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.params, self.scoring, len(self.columns))

    @cached_property
    def upper_sections(self) -> list[UpperSection]:
        """Each column has its own, since its order of play decides which totals can occur."""
        amounts, thresholds = self.scoring.amounts, self.bonus.thresholds
        return [UpperSection(column.params, amounts, thresholds) for column in self.columns]

    @cached_property
    def space(self) -> StateSpace:
        """Only solving needs the states, so only solving is refused for their number."""
        abilities.require(self, "table")
        return self.unchecked_space

    @cached_property
    def unchecked_space(self) -> StateSpace:
        [upper] = self.upper_sections
        return StateSpace(self.params, self.bonus, self.entries.exits, upper, self.start_spare)

    @property
    def is_huge(self) -> bool:
        """Say whether the table is so big that it is solved only as far as it is asked about."""
        return self.space.size > MAX_STATES and self.space.ahead().size > MAX_STATES

    @cached_property
    def links(self) -> Links:
        return Links(self.params, self.entries, self.space)

    @cached_property
    def yahtzee_box(self) -> int | None:
        """Find the box that arms a card, or else the box for all dice alike, if there is one."""
        if self.params.arming_bit:
            return self.params.arming_bit.bit_length() - 1
        extra = self._extra_yahtzee
        return self.names.find(extra.box) if extra else self.names.exactly("yahtzee")

    @cached_property
    def amounts(self) -> list[list[int]]:
        """List all the points that each box can hold, jokers included."""
        if not self.params.joker:
            return self.scoring.amounts
        pairs = zip(self.scoring.amounts, by_box(self.scoring.joker_points), strict=True)
        return [sorted({*usual, *as_joker}) for usual, as_joker in pairs]

    @cached_property
    def fingerprint(self) -> str:
        # Tables and personal bests are stored under this, so it must never change.
        params, faces, tier = self.params, [box.face or 0 for box in self.boxes], self.bonus.first
        bonuses = (tier.threshold, tier.points, params.extra_bonus, params.joker)
        order = (params.order, params.opens_at, params.yahtzee_bit)
        numbers = [np.array([self.dice, self.rolls, *bonuses, *order, len(faces), *faces])]
        for served in range(1 + self.scoring.served_rolls):
            numbers.append(self.scoring.points[served].ravel())
            if params.joker:
                numbers.append(self.scoring.joker_points[served].ravel())
        if params.needy_boxes or params.most_spare:
            spare = (self.start_spare, params.saves, params.most_spare)
            numbers.append(np.array([-1, params.arming_bit, params.needy_boxes, *spare]))
        numbers += [np.array([-2, tier.threshold, tier.points]) for tier in self.bonus.tiers[1:]]
        if params.difference.plus:
            numbers.append(np.array([-3, *params.difference]))
        for column in () if self.has_one_usual_column else self.columns:
            keys = column.times, column.announce, (None, "first", "whole").index(column.thrown)
            order = column.params.order, column.params.opens_at, len(column.earlier)
            numbers.append(np.array([-4, *keys, *order, *column.earlier]))
        return hashlib.sha256(np.concatenate(numbers).astype("<i4").tobytes()).hexdigest()[:24]

    def upper_bonuses(self, upper_total: int) -> Ints:
        """Return [exit]: the upper bonus that it earns. Every question asks, so this is kept."""
        if upper_total not in self._upper_bonuses:
            boxes, points, *_ = map(np.array, zip(*self.entries.exits, strict=True))
            before = ColumnState(0, upper_total, False)
            _, earned, _ = after_entry(self.params, self.bonus.by_total, before, boxes, points)
            self._upper_bonuses[upper_total] = earned
        return self._upper_bonuses[upper_total]

    def boxes_in(self, mask: int) -> list[int]:
        return [box for box in range(len(self.boxes)) if mask >> box & 1]

    def names_a_cell(self, text: str) -> bool:
        """Say whether a text names a column too. With one column, a box's name may have an @."""
        has_column = isinstance(text, str) and AT in self._as_typed(text)
        return has_column and (len(self.columns) > 1 or self.names.exactly(text) is None)

    def _as_typed(self, text: str) -> str:
        return AT.join(text.rsplit(DOT, 1)) if self.columns[1:] and AT not in text else text

    def split_cell(self, text: str) -> tuple[str, int]:
        """Split a cell's name into the text for its box and the number of its column."""
        if self.names_a_cell(text):
            box, _, column = self._as_typed(text).rpartition(AT)
            return box.strip(), self.column_names.find(column)
        if self.columns[1:]:
            usual = [
                each for each in self.columns if each.order_name == "free" and each.takes_any_hand
            ]
            raise InputError(
                "{text} doesn't say which column. Write it like {example}.",
                text=quoted(text),
                example=f"{str(text).strip()[:40]}{AT}{(usual or self.columns)[0].name}",
            )
        return text, 0

    def find_cell(self, text: str) -> int:
        if isinstance(text, str) and text in self.cell_numbers:
            return self.cell_numbers[text]
        if self.columns[1:] and not self.names_a_cell(text):
            self.names.find(text)  # A box that doesn't exist is the first fault to mend.
        box, column = self.split_cell(text)
        return column * len(self.boxes) + self.names.find(box)

    def is_exact_name(self, text: str) -> bool:
        if not self.names_a_cell(text):
            return self.names.exactly(text) is not None
        box, _, column = text.rpartition(AT)
        return None not in (self.names.exactly(box), self.column_names.exactly(column))

    def _column(self, rules: "Rules", number: int) -> ColumnModel:
        column, first_cell = rules.columns[number], number * len(rules.boxes)
        order = column.order or rules.order
        order_name, lists = (order, ()) if isinstance(order, str) else ("as listed", order)
        before = {then: first for each in lists for first, then in pairwise(each)}
        return ColumnModel(
            **structs.asdict(column),
            number=number,
            cells=rules.cells[first_cell : first_cell + len(rules.boxes)],
            suffix=AT + column.name if rules.columns[1:] else "",
            order_name=order_name,
            params=self._params(rules, column, order_name),
            earlier=tuple(self._bit(before.get(box.name)) for box in rules.boxes) if before else (),
        )

    def _bit(self, box: str | None) -> int:
        return 1 << self.names.find(box) if box else 0

    def _params(self, rules: "Rules", column: Column, order: str) -> RuleParams:
        def mask_of(face: int) -> int:
            return sum(1 << n for n in self.upper_boxes if self.boxes[n].face == face)

        extra = rules.extra_yahtzee or ExtraYahtzee("")
        joker = legal.JOKERS[extra.joker]
        if column.announce and joker == legal.FORCED_JOKER:  # The turn must end where it was said.
            joker = legal.FREE_JOKER
        opens_at = rules.lower_opens_at if order == "upper-first" else None
        own_boxes = tuple(map(mask_of, FACES))
        yahtzee_bit = self._bit(extra.box) if extra.bonus or joker else 0
        needed = {n: box.needs for n, box in enumerate(self.boxes) if box.needs}
        arming_bit = yahtzee_bit if extra.bonus or joker == legal.BEST_JOKER else 0
        for name in needed.values():
            arming_bit = self._bit(name)
        spare = rules.spare_rolls or SpareRolls()
        most_spare = spare.start + spare.save * len(self.boxes) * (self.rolls - 1)
        difference = structs.astuple(rules.difference) if rules.difference else ()
        return RuleParams(
            all_boxes=2 ** len(self.boxes) - 1,
            upper_boxes=sum(own_boxes),
            own_boxes=own_boxes,
            order=legal.ORDERS.get("free" if opens_at == 0 else order, legal.FREE_ORDER),
            opens_at=opens_at or 0,
            yahtzee_bit=yahtzee_bit,
            extra_bonus=extra.bonus,
            joker=joker,
            arming_bit=arming_bit,
            needy_boxes=sum(1 << box for box in needed),
            rolls=self.rolls,
            most_spare=most_spare if spare.most is None else min(most_spare, spare.most),
            saves=int(spare.save),
            difference=DifferenceBoxes(*map(self._bit, difference)),
        )
