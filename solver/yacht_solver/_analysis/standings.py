"""Each player's chance to win, between turns."""

from yacht_solver._analysis.adviser import Advisers
from yacht_solver._goals.estimate import estimated_shares
from yacht_solver._play.goal import WIN
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution


def win_chances(
    solution: Solution, advisers: Advisers, cards: tuple[Scorecard, ...], next_seat: int
) -> list[float]:
    """For two players it is what the next turn's advice rests on, and so exact where that is."""
    seating = Seating(cards, next_seat)
    if len(cards) == 2 and not seating.card.is_full:
        share = min(max(advisers(seating, WIN).before_rolling(), 0.0), 1.0)
        return [share, 1 - share] if next_seat == 0 else [1 - share, share]
    if all(card.is_full for card in cards):
        totals = [card.total or 0 for card in cards]
        return [(total == max(totals)) / totals.count(max(totals)) for total in totals]
    return estimated_shares(solution.targets_for(seating.states), cards)
