"""Seeing the cards round a table as a duel, where they are one."""

from weakref import WeakKeyDictionary

from yacht_solver._duel.duels import Contest, Duels
from yacht_solver._duel.whole import WholeDuel
from yacht_solver._model.turn_order import turns_to_come
from yacht_solver._play.scorecard import open_count, state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution

_DUELS = WeakKeyDictionary[Solution, Duels]()


def duels_of(solution: Solution) -> Duels:
    """They last as long as the solution does."""
    if solution not in _DUELS:
        engine, store = solution.engine, solution.store
        whole = WholeDuel(engine, store, solution.rules.name) if store else None
        _DUELS.setdefault(solution, Duels(engine, whole))
    return _DUELS[solution]


def contest_of(seating: Seating) -> Contest | None:
    """There are two players, or all the others have finished and only their best matters."""
    card, rivals = seating.card, seating.rivals
    if len(rivals) > 1 and not all(rival.is_full for rival in rivals):
        return None
    leader = max(rivals, key=lambda rival: rival.total or 0)
    seated = (1, 0) if seating.seat else (0, 1)
    turns_left = [open_count(card) - 1, open_count(leader)]
    later = [seated[seat] for seat in turns_to_come([turns_left[player] for player in seated])]
    tie = 1 / (1 + sum(rival.total == leader.total for rival in rivals))
    totals = card.total or 0, leader.total or 0
    return Contest((state_of(card), state_of(leader)), totals, (0, *later), tie)
