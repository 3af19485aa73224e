"""What history keeps of each saved game, so that it is reviewed only once."""

from pathlib import Path

from msgspec import Struct

from yacht_solver._analysis.review import Review
from yacht_solver._coach.habits import habit_of
from yacht_solver._errors import located
from yacht_solver._play.goal import AVERAGE
from yacht_solver._reporter import Reporter
from yacht_solver._saving.data_folder import GameIndex
from yacht_solver._saving.listing import GameEntry, entry_of, read_saved
from yacht_solver._solvers import Solvers


class Performance(Struct, frozen=True, array_like=True):
    """One player's finished game. All but `luck` is over the decisions made with no hint."""

    luck: float | None
    decisions: int
    lost: float
    habits: dict[str, tuple[float, int]]  # The points lost, and the mistakes.


class Summary(Struct, frozen=True, array_like=True):
    entry: GameEntry
    title: str
    performances: list[Performance]  # By seat; none until the game is over.


def summaries(solvers: Solvers, reporter: Reporter) -> list[Summary]:
    def summary_of(path: Path) -> Summary:
        game, reviews = read_saved(path), []
        if game.is_over:
            # A goal matters only to what is judged, and may take a table of its own.
            is_judged = not game.shows_every_hint or game.computers
            with located(str(path)):
                reviews = solvers.solver(game.rules).review(game, None if is_judged else AVERAGE)
        return Summary(entry_of(path, game), game.rules.title, list(map(_performance, reviews)))

    return list(GameIndex("history-1", Summary, summary_of).facts(reporter).values())


def _performance(review: Review) -> Performance:
    """A sound gamble loses no points here."""
    unaided = [decision for decision in review.decisions if not decision.hinted]
    habits: dict[str, tuple[float, int]] = {}
    for mistake in (decision for decision in unaided if decision.goal_loss):
        habit = habit_of(mistake.position.card, mistake.played, mistake.better)
        lost, count = habits.get(habit, (0.0, 0))
        habits[habit] = lost + mistake.loss, count + 1
    luck = review.luck - review.unjudged
    saw_rolls = len(review.decisions) > review.final_only
    lost = sum((points for points, _ in habits.values()), 0.0)
    return Performance(luck if saw_rolls else None, len(unaided), lost, habits)
