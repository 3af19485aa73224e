"""All the ways that one card's next turn can end."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules import legal
from yacht_solver.rules.model import Model
from yacht_solver.rules.transition import FIELDS, FILLED, SPARE, ColumnState, after_entry
from yacht_solver.types import Floats, Ints


class Ends:
    """An *end* is an entry that is legal on this card. Every array here is by end.

    `entries` has their numbers among all `count` entries. `gains` is what each adds to the total,
    and `banked` includes what a difference will yet add for it. All other points are before a
    column's weight.
    """

    def __init__(self, card: Scorecard) -> None:
        model, ends_in = card.rules.model, _ends_kept if card.columns[1:] else _ends_in
        by_column = [ends_in(model, n, part.state) for n, part in enumerate(card.columns)]
        self.card, self.spare, self.count = card, card.known_spare, len(model.entries)
        own = by_column[0]
        if by_column[1:]:
            own = _ColumnEnds(*map(np.concatenate, zip(*by_column, strict=True)))
        self.entries, self.spares = own.entries, np.zeros(len(own.entries), int)
        if most_left := legal.most_spare_after(model.params, self.spare, 1):
            self.spares = np.arange(most_left + 1).repeat(len(own.entries))
            own = _ColumnEnds(*(np.tile(each, most_left + 1) for each in own))
            self.entries = own.entries + self.spares * self.count
        self.count *= (most_left + 1) * len(by_column)
        self.cells, self.exits, self.points = own.cells, own.exits, own.points
        self.yahtzee_bonus, self.upper_bonus = own.yahtzee_bonus, own.upper_bonus
        self.gains, self.banked = own.gains, own.banked

    def turn(self, values: Floats, estimates: bool = False) -> TurnValues:
        """Solve the turn in which each end is worth so much."""
        model, by_entry = self.card.rules.model, np.full(self.count, -np.inf)
        by_entry[self.entries] = values
        cells = slice(None) if model.is_plain else np.bincount(self.cells).nonzero()[0]
        return TurnValues(model, by_entry, self.spare, cells, estimates=estimates)

    def cards(self) -> list[Scorecard]:
        """List the card after each end."""
        card, (columns, boxes) = self.card, np.divmod(self.cells, len(self.card.rules.boxes))
        rows = np.column_stack([columns, boxes, self.points, self.yahtzee_bonus, self.spares])
        return [
            card.with_column(card.columns[column].after(box, points, bonus), spare)
            for column, box, points, bonus, spare in rows.tolist()
        ]

    @cached_property
    def distinct_rows(self) -> tuple[Ints, Ints]:
        """List the cards that can follow as rows; and return [end]: which of them follows it."""
        model, parts = self.card.rules.model, self.card.columns
        columns, boxes = np.divmod(self.cells, len(model.boxes))
        before = ColumnState(*np.array([part.state for part in parts])[columns].T)
        after, _, _ = after_entry(model.params, model.bonus.by_total, before, boxes, self.points)
        rows = np.tile(row_of(self.card), (len(boxes), 1))
        fields = FILLED + FIELDS * columns + np.arange(FIELDS)[:, None]
        rows[np.arange(len(boxes)), fields] = after[:FIELDS]
        rows[:, SPARE] = self.spares
        is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))  # Like ones are neighbours.
        return rows[is_new], is_new.cumsum() - 1

    def to_come(self, unbanked: Floats) -> Floats:
        """Find the points to come after each end, from those that are still to be banked."""
        if self.banked is self.gains:
            return unbanked
        return np.asarray(unbanked + (pending_on(self.card) + self.banked - self.gains))


def row_of(card: Scorecard) -> list[int]:
    """Write a card as a row of numbers, as `rules/transition.py` lays it out."""
    return [card.known_spare, *(int(n) for part in card.columns for n in part.state[:FIELDS])]


def rows_of(cards: Iterable[Scorecard]) -> Ints:
    return np.array([row_of(card) for card in cards])


def pending_on(card: Scorecard) -> int:
    """Count the points that are banked, but not yet in the total."""
    return sum(part.state.pending * part.column.times for part in card.columns)


class _ColumnEnds(NamedTuple):
    entries: Ints
    cells: Ints
    exits: Ints
    points: Ints
    yahtzee_bonus: Ints
    upper_bonus: Ints
    gains: Ints
    banked: Ints


def _ends_in(model: Model, number: int, state: ColumnState) -> _ColumnEnds:
    column = model.columns[number]
    allowed = column.allowed_boxes(state.filled, state.upper)
    facts = model.entries.in_column(column.params, allowed, state.filled, state.armed)
    is_legal, exits, points, yahtzee_bonus = facts
    [entries] = is_legal.nonzero()
    cells, exits, points = model.entries.box[entries], exits[entries], points[entries]
    yahtzee_bonus = yahtzee_bonus[entries]
    if model.params.difference.plus:
        points = np.abs(points).astype(int)
        bonuses = model.bonus.by_total
        after, upper_bonus, banked = after_entry(model.params, bonuses, state, cells, points)
        banked = banked + yahtzee_bonus
        gains = banked + state.pending - after.pending
    else:
        upper_bonus = model.upper_bonuses(state.upper)[exits]
        gains = banked = points + upper_bonus + yahtzee_bonus
    if column.number or column.times > 1:
        entries = entries + column.number * len(model.entries)
        cells = cells + column.number * len(model.boxes)
        gains, banked = gains * column.times, banked * column.times
    return _ColumnEnds(entries, cells, exits, points, yahtzee_bonus, upper_bonus, gains, banked)


_ends_kept = lru_cache(32)(_ends_in)  # A turn leaves most columns as they were.
