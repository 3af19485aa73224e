"""One list of a guide, as it is edited against a sample of positions.

Losses are regrets: what an action gives away against the best one, in points.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from yacht_solver.analysis.guide.facts import facts_of
from yacht_solver.analysis.guide.lists import Line
from yacht_solver.analysis.guide.patterns import UNSEEN, AnyPattern
from yacht_solver.analysis.guide.view import View
from yacht_solver.engine.kernels.tally_facts import WIDEST, tally_facts
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints

_DISORDER = 0.25


class Reach(NamedTuple):
    """The positions in which a pattern is seen, and what it loses in each."""

    rows: Ints
    losses: Floats


class Sample:
    """Some positions, with `regrets[position, action]`.

    Plain lists are preferred: each condition counts as a loss of `fuss`, and any two lines that are
    out of the order in which a reader looks for them count as a share of that.
    """

    def __init__(self, model: Model, view: View, regrets: Floats, fuss: float) -> None:
        self.model, self.view, self.regrets, self.fuss = model, view, regrets, fuss
        facts = facts_of(model)
        self.bits = np.ones(len(regrets), np.int64)  # Bit 0 is the fact that always holds.
        for bit, fact in enumerate(facts, 1):
            self.bits |= fact.holds(model, view).astype(np.int64) << bit
        self.conditions = [None, *facts, None, *(fact.opposite() for fact in facts)]
        self.facts = len(facts) + 1
        self._reaches: dict[AnyPattern, Reach] = {}

    def reach(self, pattern: AnyPattern) -> Reach:
        if pattern not in self._reaches:
            actions = pattern.actions(self.model, self.view)
            rows = np.flatnonzero(actions != UNSEEN)
            losses = self.regrets.take(rows * self.regrets.shape[1] + actions.take(rows))
            self._reaches[pattern] = Reach(rows.astype(np.int32), losses)
        return self._reaches[pattern]

    def losses(self, line: Line) -> Floats:
        """Return [position]: what the line loses there, or NaN where it doesn't apply."""
        rows, own = self.reach(line.pattern)
        asked = wanted = 0
        for condition in line.conditions:
            bit = 1 << self.conditions.index(condition) % self.facts
            asked, wanted = asked | bit, wanted | bit * condition.is_so
        losses = np.full(len(self.bits), np.nan, np.float32)
        losses[rows] = np.where(self.bits.take(rows) & asked == wanted, own, np.nan)
        return losses


class Offer(NamedTuple):
    gain: float  # Less its fuss.
    line: Line
    place: int


class Draft(NamedTuple):
    """It never changes. `losses` has a row for each line, and then one for the last line."""

    sample: Sample
    lines: tuple[Line, ...]
    losses: tuple[Floats, ...]
    places: Ints  # [position]: the line that decides it
    now: Floats  # [position]: what that loses

    @staticmethod
    def of(sample: Sample, lines: Sequence[Line], otherwise: Floats) -> "Draft":
        draft = Draft(sample, (), (otherwise,), np.zeros(len(otherwise), np.int8), otherwise)
        for place, line in enumerate(lines):
            draft = draft.with_line(line, place)
        return draft

    @property
    def cost(self) -> float:
        disorder = sum(first > second for first, second in combinations(self._ranks, 2))
        fusses = sum(len(line.conditions) for line in self.lines) + _DISORDER * disorder
        return float(self.now.sum(dtype=float)) + self.sample.fuss * fusses

    def fuss(self, place: int) -> float:
        line = self.lines[place]
        return self.sample.fuss * (
            len(line.conditions) + float(self._disorder(line.pattern)[place])
        )

    def with_line(self, line: Line, place: int) -> "Draft":
        losses, is_below = self.sample.losses(line), self.places >= place
        taken = np.flatnonzero(is_below & ~np.isnan(losses))
        places, now = self.places + is_below, self.now.copy()
        places[taken], now[taken] = place, losses.take(taken)
        lines = (*self.lines[:place], line, *self.lines[place:])
        rows = (*self.losses[:place], losses, *self.losses[place:])
        return Draft(self.sample, lines, rows, places, now)

    def without(self, place: int) -> "Draft":
        places, now = self.places - (self.places > place), self.now.copy()
        rows, heirs, losses = self._heirs(place)
        places[rows], now[rows] = heirs - 1, losses
        lines = self.lines[:place] + self.lines[place + 1 :]
        return Draft(
            self.sample, lines, self.losses[:place] + self.losses[place + 1 :], places, now
        )

    def worth(self, place: int) -> float:
        """Find how much more the list would lose without this line."""
        rows, _, losses = self._heirs(place)
        return float((losses - self.now.take(rows)).sum(dtype=float))

    def offer(self, pattern: AnyPattern) -> Offer:
        """Find the best new line with this pattern, of all places and all pairs of conditions."""
        sample, facts = self.sample, self.sample.facts
        width = -(-facts // WIDEST) * WIDEST
        sums = np.zeros((len(self.losses), width, width), np.float32)
        tally_facts(*sample.reach(pattern), self.now, self.places, sample.bits, width, sums.ravel())

        # A line takes over from all those below it, and a fact's opposite has what the fact hasn't.
        gains = sums[::-1, :facts, :facts].copy()
        for below, own in pairwise(gains):  # This is quicker than `cumsum` down a column.
            own += below
        gains = np.concatenate([gains, gains[:, :1] - gains], axis=1)
        gains = np.concatenate([gains, gains[:, :, :1] - gains], axis=2)
        fuss = np.full(2 * facts, sample.fuss, np.float32)
        fuss[0], fuss[facts] = 0, np.inf
        gains -= fuss[:, None] + fuss
        gains -= sample.fuss * self._disorder(pattern)[::-1, None, None]
        from_last, *chosen = np.unravel_index(gains.argmax(), gains.shape)
        conditions = sorted(
            filter(None, {sample.conditions[n] for n in chosen}), key=sample.conditions.index
        )
        return Offer(
            float(gains.max()), Line(pattern, tuple(conditions)), len(self.lines) - int(from_last)
        )

    @property
    def _ranks(self) -> list[tuple[float, ...]]:
        return [line.pattern.rank(self.sample.model) for line in self.lines]

    def _disorder(self, pattern: AnyPattern) -> Floats:
        """Return [place]: what a line with this pattern would cost there, in fusses."""
        rank, ranks = pattern.rank(self.sample.model), self._ranks
        wrongly_above = np.cumsum([0, *(each > rank for each in ranks)])
        wrongly_below = np.cumsum([0, *(each < rank for each in reversed(ranks))])[::-1]
        return np.asarray(_DISORDER * (wrongly_above + wrongly_below))

    def _heirs(self, place: int) -> tuple[Ints, Ints, Floats]:
        """Give the positions that a line decides, the next line that fits each, and its loss."""
        rows = np.flatnonzero(self.places == place)
        below = np.stack([losses.take(rows) for losses in self.losses[place + 1 :]])
        heirs = np.isnan(below).argmin(axis=0)
        return rows, heirs + place + 1, below[heirs, np.arange(len(rows))]
