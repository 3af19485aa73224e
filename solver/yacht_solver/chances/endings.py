"""Chances near the end of a game, under any rules and in NumPy alone.

The duels of `strips.py` need only a list of each state's entries, and an `ExactEnding` has one. A
target is a duel with a rival who has finished on that score, and who loses a tie.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from yacht_solver.chances.contest import Contest, banked_on
from yacht_solver.chances.evaluator import ChanceEvaluator, CurveEstimator
from yacht_solver.chances.schedule import LEAST, MOST, Schedule, with_totals
from yacht_solver.chances.strips import Duel, Tallies, solve_strip
from yacht_solver.chances.target_table import entries_among
from yacht_solver.engine.numpy_form import NumpyForm
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.language import said
from yacht_solver.reporter import Job, Reporter
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ending import MOST_STEPS as MOST_FOR_VALUES
from yacht_solver.values.ending import ExactEnding
from yacht_solver.values.ends import Ends
from yacht_tables import Table

MOST_STEPS = 600_000_000
STEPS_A_SECOND = 5e8

_MOST_IF_INSISTED = 100 * MOST_STEPS
_FEWEST_NEEDS = 20  # An ending of any size has at least so many for each of its cards, on average.
_NEEDS_FOR_A_PAIR = 4  # What setting a pair up costs.
_SOLVED_KEPT = 32


class Side(NamedTuple):
    """All that lies ahead of one card. Its lists are by open cells."""

    ending: ExactEnding
    layers: list[Ints]  # As a `Schedule` has them.
    to_come: list[int]  # For each, the sum over its states of how far their points to come range.

    @staticmethod
    @lru_cache(_SOLVED_KEPT)  # Every player's question and the standings ask about the same cards.
    def of(card: Scorecard, most_steps: int) -> "Side | None":
        states = [part.state for part in card.columns]
        most = min(most_steps // _FEWEST_NEEDS, MOST_FOR_VALUES) if card.open_count > 1 else 2**62
        ending = ExactEnding.within_reach(card.rules.model, states, card.known_spare, most)
        if ending is None:
            return None
        form, states_by_layer = EndingForm([ending]), ending.layers()
        least = most_points = np.zeros(len(states_by_layer[0]), int)
        to_come = [0]
        for following, layer in pairwise(states_by_layer):
            children, gains, _ = entries_among(form, layer, following.searchsorted)
            is_legal = children != ILLEGAL
            least = np.min(least[children] + gains, axis=1, where=is_legal, initial=2**30)
            most_points = np.max(most_points[children] + gains, axis=1, where=is_legal, initial=0)
            to_come.append(int(np.maximum(most_points - least, 0).sum()))
        layers = with_totals(form, states_by_layer, ending.start, banked_on(card))
        return Side(ending, layers, to_come)


class EndingForm(NumpyForm):
    """It numbers the states of some endings, one ending after another."""

    def __init__(self, endings: Sequence[ExactEnding]) -> None:
        super().__init__(endings[0].model)
        self.endings, self.firsts = endings, np.cumsum([0, *(each.states for each in endings)])

    def list_entries(self, states: Ints) -> Listed:
        """All these states are of one ending."""
        number = int(self.firsts.searchsorted(states[0], "right")) - 1
        listed = self.endings[number].listed(states - self.firsts[number])
        listed.children[listed.children != ILLEGAL] += self.firsts[number]
        return listed


class _Plan(NamedTuple):
    """A duel that is ready to be solved. The card that is asked about has seat 0."""

    form: EndingForm
    schedule: Schedule
    steps: int

    @staticmethod
    def of(own: Side, rival: Side | range, movers: Sequence[int], tie: float) -> "_Plan":
        """In place of a rival, there may be the scores on which one could have finished."""
        if isinstance(rival, range):
            form, to_come = EndingForm([own.ending]), [0]
            layers = [np.array([[0, rival.start, rival.stop - 1]], np.int32)]
        else:
            form, to_come = EndingForm([own.ending, rival.ending]), rival.to_come
            layers = [each + np.array([form.firsts[1], 0, 0]) for each in rival.layers]
        schedule, steps = Schedule(movers, [own.layers, layers], tie), 0
        for step, mover in enumerate(movers):
            mine, theirs = (schedule.layer(step, seat) for seat in range(2))
            # A lead needs solving only if it can occur, and if it can still be overturned.
            can_occur = _spans(mine) * len(theirs) + _spans(theirs) * len(mine)
            undecided = own.to_come[movers[step:].count(0)] * len(theirs)
            undecided += to_come[movers[step:].count(1)] * len(mine)
            needs = min(can_occur, undecided) + _NEEDS_FOR_A_PAIR * len(mine) * len(theirs)
            steps += needs * (rival if mover and isinstance(rival, Side) else own).ending.turn_steps
        return _Plan(form, schedule, steps)

    def solved(self) -> Duel:
        schedule, solved = self.schedule, dict[int, list[Table]]()

        def strips(step: int, number: int) -> Table:
            return solved[step][number]

        for step in reversed(range(len(schedule.movers))):
            solve = partial(solve_strip, self.form, schedule, strips, step)
            solved[step] = [Table(solve(n)) for n in range(len(schedule.strips(step)))]
        return Duel(schedule, strips, range(len(schedule.movers) + 1))


def _spans(layer: Ints) -> int:
    return int(np.maximum(layer[:, MOST] - layer[:, LEAST], 0).sum())


def target_steps(card: Scorecard, most_steps: int) -> tuple[Side, int] | None:
    """Find the work of solving every target of a card, unless that is over `most_steps`."""
    if (side := Side.of(card, most_steps)) is None:
        return None
    steps = _for_every_target(side).steps
    return (side, steps) if steps <= most_steps else None


def _for_every_target(side: Side) -> _Plan:
    return _Plan.of(side, range(-(2**24), 2**24), (0,) * (len(side.layers) - 1), tie=1)


def _job(subject: object, steps: int) -> Job:
    return Job(said("Solving the endgame"), "endgame", subject, steps / STEPS_A_SECOND)


def _after(duel: Duel, ending: ExactEnding, ends: Ends, rival: Tallies) -> Floats:
    """Return [end, rival's total]: the asker's share after each end."""
    children = ending.listed(np.array([ending.start])).children[0, ends.entries]
    totals, count = banked_on(ends.card) + ends.banked, len(rival.totals)
    rivals = Tallies(*(np.tile(each, len(children)) for each in rival))
    shares = duel.shares(1, 0, Tallies(children.repeat(count), totals.repeat(count)), rivals)
    assert shares is not None, "A duel has all that can follow its first turn."
    return shares.reshape(len(children), count)


class EndingDuelEvaluator(ChanceEvaluator):
    """The exact chance of a target, or of the win between two sides."""

    def __init__(self, reporter: Reporter, most_steps: int) -> None:
        self._reporter, self._most_steps = reporter, most_steps
        self._solved: dict[Contest, tuple[Duel, ExactEnding]] = {}  # It is replaced whole.

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        if not contest.has_two_sides:
            return None
        if (found := self._solved.get(contest := contest.in_a_game())) is None:
            plan = plan_of(contest, _MOST_IF_INSISTED if at_any_cost else self._most_steps)
            if plan is None:
                return None
            self._reporter.plan(job := _job(contest, plan.steps))
            if job.seconds >= 2:
                self._reporter.announce(f"Solving this ending takes about {job.seconds:.0f} s.")
            found = plan.solved(), plan.form.endings[0]
            self._solved = dict([*self._solved.items(), (contest, found)][-_SOLVED_KEPT:])
        duel, ending = found
        [(state, total, _)] = [row for row in duel.schedule.layer(0, 1) if row[LEAST] <= row[MOST]]
        return _after(duel, ending, ends, Tallies(np.array([state]), np.array([total])))[:, 0]


def plan_of(contest: Contest, most_steps: int) -> "_Plan | None":
    """Plan a contest of two sides, unless it takes over `most_steps`."""
    if (own := Side.of(contest.card, most_steps)) is None:
        return None
    rival: Side | range | None
    if contest.target is not None:
        rival, tie = range(contest.target, contest.target + 1), 1.0
    else:
        leader, tie = contest.leading_rival
        total = banked_on(leader)
        rival = range(total, total + 1) if leader.is_full else Side.of(leader, most_steps)
    plan = None if rival is None else _Plan.of(own, rival, contest.movers, tie)
    return plan if plan and plan.steps <= most_steps else None


class EndingEstimator(CurveEstimator):
    """It estimates the win from each card's exact chance of every target, as `estimate.py` does."""

    def __init__(self, reporter: Reporter, most_steps: int) -> None:
        self._reporter, self._most_steps = reporter, most_steps
        self._solved: dict[Scorecard, tuple[Duel, ExactEnding]] = {}  # It is replaced whole.

    def prepare(self, contest: Contest) -> bool:
        return self.is_within_reach(contest)

    def is_within_reach(self, contest: Contest) -> bool:
        steps_of: dict[Scorecard, int] = {}
        for card in contest.cards:
            if (planned := target_steps(card, self._most_steps)) is None:
                return False
            _, steps_of[card] = planned
        if sum(steps_of.values()) > self._most_steps:
            return False
        unsolved = [steps for card, steps in steps_of.items() if card not in self._solved]
        self._reporter.plan(_job(contest.cards, sum(unsolved)))
        return True

    def reaches(self, cards: Sequence[Scorecard], scores: range) -> Floats:
        finished = Tallies(np.zeros(len(scores), int), np.array(scores))
        rows = []
        for card in cards:
            duel, ending = self._targets_of(card)
            own = Tallies(np.array([ending.start]), np.array([banked_on(card)]))
            rows.append(duel.shares(0, 0, own, finished))
        return np.array(rows)

    def mean_worth(self, ends: Ends, scores: range, worth: Floats) -> Floats:
        finished = Tallies(np.zeros(len(scores) - 1, int), np.array(scores[1:]))
        reaches = _after(*self._targets_of(ends.card), ends, finished)
        return np.asarray(worth[0] + reaches @ np.diff(worth))

    def _targets_of(self, card: Scorecard) -> tuple[Duel, ExactEnding]:
        if (found := self._solved.get(card)) is None:
            planned = target_steps(card, self._most_steps)
            assert planned, "Only cards that are within reach are asked about."
            side, _ = planned
            found = _for_every_target(side).solved(), side.ending
            self._solved = dict([*self._solved.items(), (card, found)][-_SOLVED_KEPT:])
        return found
