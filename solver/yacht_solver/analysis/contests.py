"""A table of players as the exact solver and the estimate take it."""

from collections.abc import Iterable, Sequence

import numpy as np

from yacht_solver.analysis.objectives import points_range
from yacht_solver.chances.duels import Contest
from yacht_solver.chances.multiplayer import Crowd
from yacht_solver.engine.curves import StoredCurves
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import Seating, turns_to_come
from yacht_solver.values.table_evaluator import state_of, states_of


def contenders(cards: Sequence[Scorecard]) -> list[int]:
    """The seats of those who can still win or tie. The others change nobody's chances."""
    totals = np.array([card.total for card in cards])
    least, most = points_range(cards[0].rules.model, np.array(states_of(cards)))
    seats: list[int] = np.flatnonzero(totals + most >= (totals + least).max()).tolist()
    return seats


def in_contention(seating: Seating) -> Seating | None:
    """None if the asker is not."""
    if seating.seat not in (seats := contenders(seating.cards)):
        return None
    return Seating(tuple(seating.cards[seat] for seat in seats), seats.index(seating.seat))


def crowd_of(seating: Seating) -> Crowd:
    """The asker is about to take a turn, and the rivals are numbered from their left."""
    cards, turns_left = (
        [seating.card, *seating.rivals],
        [card.open_count for card in seating.cards],
    )
    turns_left[seating.seat] -= 1
    later = [(seat - seating.seat) % len(cards) for seat in turns_to_come(turns_left)]
    return Crowd(tuple(states_of(cards)), tuple(card.total or 0 for card in cards), (0, *later))


def contest_of(seating: Seating) -> Contest | None:
    """There are two players, or all the others have finished and only their best matters."""
    states, totals, movers = crowd_of(seating)
    if len(states) > 2 and any(movers):
        return None
    leader = max(range(1, len(states)), key=totals.__getitem__)
    tie = 1 / (1 + totals[1:].count(totals[leader]))
    return Contest((states[0], states[leader]), (totals[0], totals[leader]), movers, tie)


def estimated_shares(targets: StoredCurves, cards: tuple[Scorecard, ...]) -> list[float]:
    """Each card's, before rolling."""
    tallies, shares = tallies_of(cards), []
    for seat, (state, total) in enumerate(tallies):
        rivals = [*tallies[seat + 1 :], *tallies[:seat]]
        shares += targets.win_shares(np.array([state]), np.array([total]), rivals).tolist()
    return shares


def tallies_of(cards: Iterable[Scorecard]) -> list[tuple[int, int]]:
    return [(state_of(card), card.total or 0) for card in cards]
