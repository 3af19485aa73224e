"""Exact shares of the win among three or more, each of whom plays for their own.

This is max^n (Luckhardt and Irani, 1986), with a turn of dice at each node.

A *tally* is a state with a total. Before each turn, a *moment* is a tally for every player who has
not finished, and a *lead*: the best finished score, with how many have it. Later choices depend on
nothing else, so a last round is small however many play. A turn's shares are one array:

    [player 0's tally, player 1's, ..., lead, whose share]

Its last share is that of each player who holds the lead.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from math import prod
from typing import NamedTuple

import numpy as np

from yacht_solver.chances import duels
from yacht_solver.chances.contest import Contest, Race
from yacht_solver.chances.evaluator import ChanceEvaluator
from yacht_solver.engine.cost import seconds_to_decide
from yacht_solver.engine.engine import Form
from yacht_solver.engine.numpy_form import NumpyForm
from yacht_solver.errors import InputError
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import Values

MAX_MOMENTS = 20_000_000

_POINTS_FOR_THE_WIN = 1e9  # So that the average breaks ties, and changes no share by over 1e-7.
_IN_A_PIECE = 512  # Moments.
_SOLVED_KEPT = 64
_LEADERS = -1
_NOBODY = (-1, 0)


class Shares(NamedTuple):
    before: list[float]  # By player, before the first turn.
    by_entry: Floats  # The first mover's, after each way that it can end.


class _PlannedTurn(NamedTuple):
    mover: int
    shape: tuple[int, ...]  # Of its moments.
    listed: Listed  # The entries of each of the mover's states.
    tallies: list[Ints]  # By state: which of the mover's tallies have it.
    outcomes: list[Ints]  # By state: [tally, legal entry], the mover's next tally or final score.
    final_scores: Ints | None  # If it is the mover's last turn.
    leads: Ints  # [lead]: its score, and how many have it.
    next_leads: Ints | None  # [final score, lead]


class MultiplayerEvaluator(ChanceEvaluator):
    def __init__(self, solution: Solution, effort: float = 1.0) -> None:
        """`effort` is the share of the usual work that it will do without being asked."""
        self._effort = effort
        self._engine, self._values_for = solution.engine, solution.values_for
        self._solved: dict[Race, Shares] = {}  # It is replaced whole, so threads are safe.
        self._turns = lru_cache(8)(partial(_turns_of, solution.model))

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        shares = None if contest.has_two_sides else self._shares(contest.race, at_any_cost)
        return shares.by_entry[ends.entries] if shares else None

    def before(self, contest: Contest, at_a_glance: bool = False) -> list[float] | None:
        shares = None if contest.has_two_sides else self._shares(contest.race, at_any_cost=False)
        return shares.before if shares else None

    def _shares(self, race: Race, at_any_cost: bool) -> Shares | None:
        if known := self._solved.get(race):
            return known
        model = self._engine.model
        seconds = seconds_to_decide(model, 1)
        most = MAX_MOMENTS if at_any_cost else int(self._effort * duels.QUICK_SECONDS / seconds)
        if (turns := self._turns(race, most)) is None:
            if at_any_cost:
                raise InputError(
                    f"This position is too big to solve exactly: over {MAX_MOMENTS:,} ways for "
                    "the cards to stand lie ahead. Take the estimate, or ask later in the game."
                )
            return None
        sizes = [prod(turn.shape) for turn in turns]
        subject, size = (model.fingerprint, race), 24 * max(sizes) * len(race.states)
        job = Job(said("Solving the endgame"), "multiplayer", subject, seconds * sum(sizes), size)
        self._engine.expect(job)
        to_come = {mover: self._values_for(race.states[mover]) for mover in race.movers}
        found = self._solve(race, turns, to_come, job)
        self._solved = dict([*self._solved.items(), (race, found)][-_SOLVED_KEPT:])
        return found

    def _solve(
        self, race: Race, turns: list[_PlannedTurn], to_come: dict[int, Values], job: Job
    ) -> Shares:
        players, last_leads = len(race.states), _leads_after(turns[-1])[0]
        shares: Floats = np.zeros((*[1] * players, len(last_leads), players + 1))
        shares[..., _LEADERS] = 1 / last_leads[:, 1]
        moments = sum(prod(turn.shape) for turn in turns)
        warning = f"Solving {moments:,} ways for the cards to stand takes {{}}."
        with self._engine.working(job, moments, warning) as (form, workers):
            for turn in reversed(turns):
                step = _TurnShares(form, turn, to_come[turn.mover], shares)
                for count in workers.map(step.solve, list(step.pieces())):
                    workers.advance(count)
                shares = step.solved()

        *own, leaders = shares.ravel().tolist()
        best, _ = turns[0].leads[0]
        before = [
            own[player] if player in race.movers else leaders if total == best else 0.0
            for player, total in enumerate(race.totals)
        ]
        is_legal = turns[0].listed.children[0] != ILLEGAL
        by_entry = np.zeros(len(is_legal))
        by_entry[is_legal] = step.after(0, np.zeros(1, int))[0, :, turns[0].mover]
        return Shares(before, by_entry)


class _TurnShares:
    """It works out one turn's shares from the next's, with the mover's tally as the first axis."""

    def __init__(self, form: Form, turn: _PlannedTurn, to_come: Values, later: Floats) -> None:
        self._form, self._turn = form, turn
        self._averages = NumpyForm(form.model).entry_values(turn.listed, *to_come)
        later = np.moveaxis(later, turn.mover, 0)
        self._later = later.reshape(len(later), -1, *later.shape[-2:])
        tallies, others = turn.shape[turn.mover], self._later.shape[1]
        self._shares = np.empty((tallies, others, len(turn.leads), later.shape[-1]))

    def pieces(self) -> Iterator[tuple[int, range]]:
        """Yield a state's row of the list, with some of the moments in which the mover has it."""
        for row, tallies in enumerate(self._turn.tallies):
            moments = range(len(tallies) * prod(self._shares.shape[1:3]))
            for first in moments[::_IN_A_PIECE]:
                yield row, moments[first : first + _IN_A_PIECE]

    def solve(self, piece: tuple[int, range]) -> int:
        row, moments, turn = piece[0], np.array(piece[1]), self._turn
        after, is_legal = self.after(row, moments), turn.listed.children[row] != ILLEGAL
        values = np.tile(self._averages[row], (len(moments), 1))
        values[:, is_legal] += _POINTS_FOR_THE_WIN * after[:, :, turn.mover]
        spares = turn.listed.spares[row].repeat(len(moments))
        chances = self._form.entry_chances(values, spares)[:, is_legal]
        tally, others, lead = self._split(row, moments)
        self._shares[turn.tallies[row][tally], others, lead] = (chances[:, None] @ after)[:, 0]
        return len(moments)

    def after(self, row: int, moments: Ints) -> Floats:
        """Return [moment, legal entry, player]: the shares after that entry."""
        turn, (tally, others, lead) = self._turn, self._split(row, moments)
        outcomes, others, lead = turn.outcomes[row][tally], others[:, None], lead[:, None]
        if turn.final_scores is None or turn.next_leads is None:
            return np.asarray(self._later[outcomes, others, lead])
        after: Floats = self._later[0, others, turn.next_leads[outcomes, lead]]
        margins = turn.final_scores[outcomes] - turn.leads[lead, 0]
        after[..., turn.mover] = np.where(margins >= 0, after[..., _LEADERS], 0)
        after[margins > 0, _LEADERS] = 0
        return after

    def solved(self) -> Floats:
        shape, mover = self._turn.shape, self._turn.mover
        mover_first = (shape[mover], *shape[:mover], *shape[mover + 1 :], -1)
        return np.moveaxis(self._shares.reshape(mover_first), 0, mover)

    def _split(self, row: int, moments: Ints) -> tuple[Ints, ...]:
        return np.unravel_index(moments, (len(self._turn.tallies[row]), *self._shares.shape[1:3]))


def _turns_of(model: Model, race: Race, most_moments: int) -> list[_PlannedTurn] | None:
    """Plan every turn that can follow, or return None if that is too much."""
    tallies = [np.array([each]) for each in zip(race.states, race.totals, strict=True)]
    finished = [total for player, total in enumerate(race.totals) if player not in race.movers]
    leads = np.array([(max(finished), finished.count(max(finished))) if finished else _NOBODY])
    turns, moments = list[_PlannedTurn](), 0
    for number, mover in enumerate(race.movers):
        shape = (*map(len, tallies), len(leads))
        if (moments := moments + prod(shape)) > most_moments:
            return None
        states, rows = np.unique(tallies[mover][:, 0], return_inverse=True)
        listed = NumpyForm(model).list_entries(states)
        members: list[Ints] = [np.flatnonzero(rows == row) for row in range(len(states))]
        is_last = mover not in race.movers[number + 1 :]
        tallies[mover], outcomes = _tallies_after(listed, tallies[mover][:, 1], members, is_last)
        final_scores = tallies[mover][:, 1] if is_last else None
        turn = _PlannedTurn(mover, shape, listed, members, outcomes, final_scores, leads, None)
        if is_last:
            tallies[mover] = tallies[mover][:1]
            leads, next_leads = _leads_after(turn)
            turn = turn._replace(next_leads=next_leads)
        turns.append(turn)
    return turns


def _tallies_after(
    listed: Listed, totals: Ints, members: list[Ints], is_last: bool
) -> tuple[Ints, list[Ints]]:
    """List the next tallies; and for each state, [tally, legal entry]: which of them follows."""
    keys = []
    for children, gains, own in zip(listed.children, listed.gains, members, strict=True):
        is_legal = children != ILLEGAL
        states = children[is_legal].astype(np.int64) * (not is_last)  # A browser's int has 32 bits.
        keys.append(states << 32 | totals[own, None] + gains[is_legal])
    distinct = np.unique(np.concatenate(keys, axis=None))
    return _halves(distinct), [distinct.searchsorted(k) for k in keys]


def _leads_after(turn: _PlannedTurn) -> tuple[Ints, Ints]:
    """List the next leads; and [final score, lead]: which of them follows."""
    assert turn.final_scores is not None, "It is the mover's last turn."
    scores, (best, count) = turn.final_scores[:, None], turn.leads.T
    counts = np.where(scores > best, 1, count + (scores == best))
    keys = np.maximum(scores, best).astype(np.int64) << 32 | counts
    distinct = np.unique(keys)
    return _halves(distinct), distinct.searchsorted(keys)


def _halves(keys: Ints) -> Ints:
    return np.column_stack(np.divmod(keys, 2**32)).astype(int)
