"""A guide's two lists, and following them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from yacht_solver.analysis.guide.facts import Condition
from yacht_solver.analysis.guide.patterns import UNSEEN, AnyPattern, either
from yacht_solver.analysis.guide.view import View
from yacht_solver.errors import listed
from yacht_solver.language import said
from yacht_solver.rules.dice import Dice
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints

_ILLEGAL = -(2**20)
_BOXES = 64  # No rules have so many.


class Line(Struct, frozen=True):
    pattern: AnyPattern
    conditions: tuple[Condition, ...] = ()

    def actions(self, model: Model, view: View) -> Ints:
        actions = self.pattern.actions(model, view)
        for condition in self.conditions:
            actions = either(condition.holds(model, view), actions, UNSEEN)
        return actions

    def words(self, model: Model) -> tuple[str, str]:
        """Say when the line applies, and what to do."""
        seen, deed = self.pattern.words(model)
        if not self.conditions:
            return seen, deed
        # Last, an "either" can't be taken to reach over the "and".
        ordered = sorted(self.conditions, key=lambda each: each.has_alternatives(model))
        conditions = listed(each.words(model) for each in ordered)
        return said("{seen}, if {conditions}", seen=seen, conditions=conditions), deed


class Followed(NamedTuple):
    actions: Ints
    lines: Ints  # Counted through both lists, each with its last line.


class Lists(Struct, frozen=True):
    """Each list has a last line besides: to reroll all, and to go by the `usual` scores."""

    keeping: tuple[Line, ...]
    writing: tuple[Line, ...]
    usual: tuple[int, ...]

    def follow(self, model: Model, view: View) -> Followed:
        stop = 2**model.dice - 1
        actions, lines = np.full(len(view.hand), stop), np.zeros(len(view.hand), int)

        rolling = np.flatnonzero(view.rerolls)
        reroll_all = np.zeros(len(rolling), int)
        actions[rolling], lines[rolling] = _first(
            model, self.keeping, view.only(rolling), reroll_all
        )

        stopped = np.flatnonzero(actions == stop)
        actions[stopped], written_by = self.write(model, view.only(stopped))
        lines[stopped] = len(self.keeping) + 1 + written_by
        return Followed(actions, lines)

    def write(self, model: Model, view: View) -> Followed:
        return _first(model, self.writing, view, 2**model.dice + by_usual(view.points, self.usual))


class Showing(Struct, frozen=True, array_like=True):
    """What the page shows beside a line: its worth, and a hand with what it does there."""

    worth: float | None
    hand: Dice | None
    action: int


class Found(Struct, frozen=True):
    """What is stored. It has no words, so rules that differ only in names share it."""

    lists: Lists
    showings: list[Showing]
    optimal: float
    loss: float
    standard_error: float
    format: Literal[1] = 1


def leads(points: Ints, usual: Sequence[int]) -> Ints:
    """Return [box, position]: by how much the dice beat the usual score."""
    return either(points >= 0, points - np.array(usual, np.int32)[:, None], _ILLEGAL)


def by_usual(points: Ints, usual: Sequence[int]) -> Ints:
    return first_best(leads(points, usual))[0]


def first_best(by_box: Ints) -> tuple[Ints, Ints]:
    """Return [position]: the first box with the greatest number, and that number.

    One `max` finds both, and NumPy's `argmax` is slow down a column.
    """
    best = (by_box * _BOXES - np.arange(len(by_box), dtype=np.int32)[:, None]).max(axis=0)
    boxes = -best % _BOXES
    return boxes, (best + boxes) // _BOXES


def _first(model: Model, lines: Sequence[Line], view: View, otherwise: Ints) -> Followed:
    actions: Ints = otherwise.astype(np.int8)
    numbers: Ints = np.full(len(otherwise), len(lines), np.int16)
    for number, line in reversed(list(enumerate(lines))):
        own = line.actions(model, view)
        applies = own != UNSEEN
        actions, numbers = either(applies, own, actions), either(applies, number, numbers)
    return Followed(actions.astype(int), numbers.astype(int))
