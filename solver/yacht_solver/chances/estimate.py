"""An estimate of the win, which takes each card's target curve for the distribution of its score.

If the estimate were exact, a turn would on average leave it where it was. What a turn adds on
average, its *drift*, is known exactly from the chance of each entry. Over the rest of a game, the
drifts make up the estimate's whole error. They hold none of the dice's luck, so a few games will do
to measure that error and take it out.
"""

from collections.abc import Sequence

import numpy as np

from yacht_solver.chances.contest import Contest, Race
from yacht_solver.chances.evaluator import STATE, TOTAL, AddChances, ChanceEvaluator
from yacht_solver.chances.targets import TargetEvaluator, is_covered
from yacht_solver.engine.curves import POINTS_FOR_CERTAINTY, StoredCurves
from yacht_solver.engine.engine import Engine
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.table import children_of, states_of

# These say how many games of two are played out. A review needs a standing for every turn.
_FOR_ADVICE, _FOR_A_STANDING = 256, 64
_FOR_SEATS = 4096  # Cards. At the start, seats differ by only a little.
_IN_A_PIECE = 128  # One thread plays out so many games.
_SECONDS_A_TURN = 3e-5


class EstimateEvaluator(ChanceEvaluator):
    is_exact, measures_its_error = False, True

    def __init__(self, engine: Engine, targets: TargetEvaluator) -> None:
        self._engine, self._targets = engine, targets

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        if contest.target is not None or not is_covered(contest.in_a_game()):
            return None
        (_, total), *rivals = zip(*contest.race[:2], strict=True)
        return self._table(contest).win_shares(children_of(ends), total + ends.gains, rivals)

    def before(self, contest: Contest, at_a_glance: bool = False) -> list[float] | None:
        if contest.target is not None or not is_covered(contest.in_a_game()):
            return None
        shares, games = super().before(contest), _FOR_A_STANDING
        if shares is None:
            shares, games = self._uncorrected(contest), 2 * _FOR_ADVICE // len(contest.cards)
            if at_a_glance:  # That is taken after every turn, and so many players' games are long.
                return shares
            if not any(card.filled_count for card in contest.cards):
                games = _FOR_SEATS // len(contest.cards)
        race, believed = contest.race, np.array(shares)
        cards, table = _repeated(race, games), self._table(contest)
        drifts = _mean_drifts(self._engine, table, cards, race.movers, believed[:1])
        shares = [float(shifted(believed, shares[n], drift)[n]) for n, drift in enumerate(drifts)]
        return [share / sum(shares) for share in shares]

    def error_after(self, contest: Contest, ends: Ends, chances: Floats, odds: Floats) -> float:
        race, games = contest.race, 2 * _FOR_ADVICE // len(contest.cards)
        made, cards = drawn(odds, (np.arange(games) + 0.5) / games), _repeated(race, games)
        cards[0, :, STATE] = children_of(ends)[made]
        cards[0, :, TOTAL] += ends.gains[made]
        table = self._table(contest)
        return float(_mean_drifts(self._engine, table, cards, race.movers[1:], chances[made])[0])

    def prepare(self, contest: Contest) -> bool:
        return is_covered(contest.in_a_game()) and bool(self._table(contest))

    def in_bulk(self, players: int, target: int | None) -> AddChances | None:
        table, form = self._targets.full_table(), self._engine.compiled

        def add_chances(listed: Listed, cards: Ints, player: int, values: Floats) -> None:
            form.add_win_shares(table, listed, cards[player], np.delete(cards, player, 0), values)

        return add_chances

    def _table(self, contest: Contest) -> StoredCurves:
        return self._targets.table_for(states_of(contest.cards))

    def _uncorrected(self, contest: Contest) -> list[float]:
        table, tallies = self._table(contest), list(zip(*contest.race[:2], strict=True))
        shares = []
        for seat, (state, total) in enumerate(tallies):
            rivals = [*tallies[seat + 1 :], *tallies[:seat]]
            shares += table.win_shares(np.array([state]), np.array([total]), rivals).tolist()
        return shares


def _repeated(race: Race, games: int) -> Ints:
    """Return [player, game, field], with every game as this race stands."""
    return np.array([race.states, race.totals], np.int32).T[:, None].repeat(games, axis=1)


def _mean_drifts(
    engine: Engine, targets: StoredCurves, cards: Ints, movers: Sequence[int], believed: Floats
) -> Floats:
    """Return [player]: how far their share is above its estimate, from `cards[player, game]` on.

    For two, it saves time to be told what player 0's is `believed` to be. The same cards always
    give the same answer.
    """
    count, random = cards.shape[1], np.random.default_rng(0)
    seconds = count * len(movers) * _SECONDS_A_TURN * len(cards) / 2
    job = Job(said("Checking the estimate"), "drift", None, seconds)
    if engine.would_take_numba(job):
        # Kernels read the whole table. Checking it takes half as long as importing Numba.
        with targets.table.checked_meanwhile():
            engine.expect(job)
        targets.arrays()  # If it is damaged, rebuild it now and not in each thread.
    else:
        engine.expect(job)
    form = engine.form_for(job)
    turns = [(mover, (random.permutation(count) + 0.5) / count) for mover in movers]

    def play_out(games: slice) -> Floats:
        before = np.broadcast_to(believed, count)[games]
        rows, drifts = np.arange(len(before)), np.zeros((len(before), len(cards)))
        for mover, draws in turns:
            own, rivals = cards[mover, games], np.delete(cards[:, games], mover, 0)
            children, gains, spares = listed = form.list_entries(own[:, STATE])
            is_legal = children != ILLEGAL
            values = np.where(is_legal, 0.0, -np.inf)
            form.add_win_shares(targets, listed, own, rivals, values)
            chances = form.entry_chances(values, spares)
            made = drawn(chances, draws[games])

            if len(cards) > 2:
                drifts += form.share_changes(targets, listed, chances, cards[:, games], mover)
            else:  # What one of two loses, the other gains.
                shares = np.where(is_legal, values / POINTS_FOR_CERTAINTY, 0)
                shares = 1 - shares if mover else shares
                drifts += np.outer((chances * shares).sum(axis=1) - before, (1, -1))
                before = shares[rows, made]
            own[:, STATE] = children[rows, made]
            own[:, TOTAL] += gains[rows, made]
        return drifts

    pieces = [slice(first, first + _IN_A_PIECE) for first in range(0, count, _IN_A_PIECE)]
    with engine.workers_for(job, len(pieces)) as workers:
        return np.asarray(np.concatenate(list(workers.map(play_out, pieces))).mean(axis=0))


def shifted(shares: Floats, share: float, drift: float) -> Floats:
    """Move all the shares alike in odds, so that `share` gains `drift` and no order changes."""
    if not 0 < share < 1:
        return shares
    better = min(max(share + drift, share / 4), 1 - (1 - share) / 4)
    weighted = shares * better / share
    return np.asarray(weighted / (weighted + (1 - shares) * (1 - better) / (1 - share)))


def drawn(chances: Floats, draws: Floats) -> Ints:
    """Return [draw]: the entry on which each draw, from 0 to 1, falls."""
    moves: Ints = (chances.cumsum(axis=-1) > draws[:, None]).argmax(axis=-1)
    return moves
