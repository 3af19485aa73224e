"""`ChanceEvaluator`: one way to the chance of a target or of the win. `odds.py` lists them all."""

from collections.abc import Callable, Sequence

import numpy as np

from yacht_solver.chances.contest import SLIVER, Contest, final_scores
from yacht_solver.engine.curves import shares_by, worth_against
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.links import Listed
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends

STATE, TOTAL = range(2)  # These are the fields of a simulated card.

# It adds chances, times POINTS_FOR_CERTAINTY, to `values[game, entry]`. It is given the entries,
# `cards[player, game, field]`, the player whose turn it is, and those values.
AddChances = Callable[[Listed, Ints, int, Floats], None]


class ChanceEvaluator:
    """Each method returns None for a question that is not of its kind, or is beyond its reach.

    In a contest for the win, every player can still win or tie, and there are at least two.
    """

    is_exact = True
    measures_its_error = False  # If so, `error_after` is taken out of its advice.

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        """Return [end]: the asker's chance after each way that this turn can end."""
        raise NotImplementedError

    def before(self, contest: Contest, at_a_glance: bool = False) -> list[float] | None:
        """Find each player's chance before this turn, round the table from the asker.

        By default it solves the turn over `after`, which suffices where there are two sides. An
        answer `at_a_glance` must be quick, and may be rougher.
        """
        ends = Ends(contest.card)
        if not contest.has_two_sides or (chances := self.after(contest, ends)) is None:
            return None
        turn = ends.turn(chances.clip(*contest.bounds_after(ends)))
        chance = min(max(float(turn.before_rolling()), 0.0), 1.0)
        return [chance, *((1 - chance) / len(contest.rivals) for _ in contest.rivals)]

    def tolerance(self, contest: Contest) -> float:
        """Give the chance within which it can't tell the asker's moves apart."""
        return 0.0

    def error_after(self, contest: Contest, ends: Ends, chances: Floats, odds: Floats) -> float:
        """Measure how far the truth is above the `chances` that `after` gave, on average.

        `odds[end]` is how often the turn ends in each way.
        """
        return 0.0

    def prepare(self, contest: Contest) -> bool:
        """Do the slow work for the rest of this game, and say if it can then answer throughout."""
        return False

    def in_bulk(self, players: int, target: int | None) -> AddChances | None:
        """Return a function that weighs the entries of many simulated games at once."""
        return None


class CurveEstimator(ChanceEvaluator):
    """It takes a curve for each card, and treats the players' final scores as independent."""

    is_exact = False

    def is_within_reach(self, contest: Contest) -> bool:
        return True

    def reaches(self, cards: Sequence[Scorecard], scores: range) -> Floats:
        """Return [card, score]: its chance of ending with at least that."""
        raise NotImplementedError

    def mean_worth(self, ends: Ends, scores: range, worth: Floats) -> Floats:
        """Return [end]: the mean of `worth[score]`. Its first and last hold for all beyond them."""
        raise NotImplementedError

    def after(self, contest: Contest, ends: Ends, at_any_cost: bool = False) -> Floats | None:
        if not self.is_within_reach(contest):
            return None
        return self.mean_worth(ends, *self.worth_of_scores(contest))

    def before(self, contest: Contest, at_a_glance: bool = False) -> list[float] | None:
        if contest.target is not None or (contest.has_two_sides and not at_a_glance):
            return super().before(contest)
        if not self.is_within_reach(contest):
            return None
        _, reaches = self._all_reaches([contest.card, *contest.rivals])
        shares = shares_by(reaches).clip(SLIVER)
        return list((shares / shares.sum()).tolist())

    def worth_of_scores(self, contest: Contest) -> tuple[range, Floats]:
        """List the final scores that matter, and the chance or the share that each would give."""
        if contest.target is not None:
            return range(contest.target - 1, contest.target + 1), np.array([0.0, 1.0])
        scores, reaches = self._all_reaches(contest.rivals)
        return scores[:-1], worth_against(reaches)

    def _all_reaches(self, cards: Sequence[Scorecard]) -> tuple[range, Floats]:
        """The scores run from one that is sure to be beaten, to two that nobody can reach."""
        least, most = final_scores(cards)
        scores = range(least.max() - 1, most.max() + 3)
        reaches = self.reaches(cards, scores)
        reaches[np.array(scores) <= least[:, None]] = 1
        reaches[np.array(scores) > most[:, None]] = 0
        return scores, reaches
