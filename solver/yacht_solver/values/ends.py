"""All the ways that one card's next turn can end."""

from typing import NamedTuple

import numpy as np

from yacht_solver.game.column_card import ColumnCard, account_of, parts_of
from yacht_solver.game.scorecard import Scorecard, card_after, standing_of
from yacht_solver.rules import difference, legal
from yacht_solver.rules.rules import model_of
from yacht_solver.types import Floats, Ints


class Ends:
    """The legal ones among `count` entries. Each array has a place for each of these `entries`.

    `gains` is what each adds to the total, and `banked` that with what a difference will yet add
    for it. All else is before a column's `times`.
    """

    def __init__(self, card: Scorecard) -> None:
        model = model_of(card.rules)
        self.card, self.spare, self.count = card, standing_of(card).spare or 0, len(model.entries)
        by_column = [_ends_in(column) for column in card.columns]
        own = by_column[0]
        if by_column[1:]:
            own = _ColumnEnds(*map(np.concatenate, zip(*by_column, strict=True)))
        self.entries, self.spares = own.entries, np.zeros(len(own.entries), int)
        if most_left := legal.most_spare_after(model.params, self.spare, 1):
            self.spares = np.arange(most_left + 1).repeat(len(own.entries))
            own = _ColumnEnds(*(np.tile(each, most_left + 1) for each in own))
            self.entries = own.entries + self.spares * self.count
        self.count *= (most_left + 1) * len(by_column)
        _, self.boxes, self.exits, self.points, self.yahtzee_bonus, self.upper_bonus = own[:6]
        self.gains, self.banked = own.gains, own.banked

    def cards(self) -> list[Scorecard]:
        """The card after each."""
        rows = np.column_stack([self.boxes, self.points, self.yahtzee_bonus, self.spares])
        return [card_after(self.card, *row) for row in rows.tolist()]

    def to_come(self, unbanked: Floats) -> Floats:
        """The points to come after each, from those that are still to be banked."""
        if self.banked is self.gains:
            return unbanked
        return np.asarray(unbanked + (pending_on(self.card) + self.banked - self.gains))


def pending_on(card: Scorecard) -> int:
    """What is banked, and not yet in the total."""
    return sum(account_of(each).pending * each.column.times for each in card.columns)


class _ColumnEnds(NamedTuple):
    entries: Ints
    cells: Ints
    exits: Ints
    points: Ints
    yahtzee_bonus: Ints
    upper_bonus: Ints
    gains: Ints
    banked: Ints


def _ends_in(column: ColumnCard) -> _ColumnEnds:
    model, standing = parts_of(column)
    filled, upper, armed = standing.filled, standing.upper, standing.armed
    waiting = model.waiting_boxes(filled)
    is_legal, exits, points, yahtzee_bonus = model.entries.on_card(filled, upper, armed, waiting)
    [own] = is_legal.nonzero()
    boxes, exits, points = model.entries.box[own], exits[own], points[own]
    yahtzee_bonus, upper_bonus = yahtzee_bonus[own], model.entries.upper_bonuses(upper)[exits]
    gains = banked = points + upper_bonus + yahtzee_bonus
    if model.difference.plus:
        points, account, bits = np.abs(points).astype(int), account_of(column), 1 << boxes
        plain, through, _ = difference.banked(model.difference, filled, account.carry, bits, points)
        is_paid_now = ~difference.is_open(model.difference, filled | bits)
        plain = plain + upper_bonus + yahtzee_bonus
        gains, banked = plain + is_paid_now * (account.pending + through), plain + through
    if model.first_cell or model.column.times > 1:
        own = own + model.first_cell // len(model.boxes) * len(model.entries)
        boxes, times = boxes + model.first_cell, model.column.times
        gains, banked = gains * times, banked * times
    return _ColumnEnds(own, boxes, exits, points, yahtzee_bonus, upper_bonus, gains, banked)
