"""`ChanceEvaluator`: one way to the chance of a target or of the win. `odds.py` lists them all."""

from collections.abc import Callable

from yacht_solver.chances.contest import Contest
from yacht_solver.rules.links import Listed
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.table import children_of

STATE, TOTAL = range(2)  # These are the fields of a simulated card.

# It adds chances, times POINTS_FOR_CERTAINTY, to `values[game, entry]`. It is given the entries,
# `cards[player, game, field]`, the player whose turn it is, and those values.
AddChances = Callable[[Listed, Ints, int, Floats], None]


class ChanceEvaluator:
    """Each method returns None for a question that is not of its kind, or is beyond its reach.

    In a contest for the win, every player can still win or tie, and there are at least two.
    """

    is_exact = True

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
        chances = contest.short_of_certain(children_of(ends), ends.gains, chances)
        turn, rivals = ends.turn(chances), len(contest.rivals)
        chance = min(max(float(turn.before_rolling()), 0.0), 1.0)
        return [chance, *[(1 - chance) / rivals] * rivals]

    def error_after(self, contest: Contest, ends: Ends, chances: Floats, odds: Floats) -> float:
        """Measure how far the truth is above the `chances` that `after` gave, on average.

        `odds[end]` is how often the turn ends in each way. Only an estimate is asked.
        """
        return 0.0

    def prepare(self, contest: Contest) -> bool:
        """Do the slow work for the rest of this game, and say if it can then answer throughout."""
        return False

    def in_bulk(self, players: int, target: int | None) -> AddChances | None:
        """Return a function that weighs the entries of many simulated games at once."""
        return None
