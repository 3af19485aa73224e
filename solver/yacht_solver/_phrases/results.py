"""How games went, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yacht_solver._errors import listed
from yacht_solver._phrases.figures import counted, percent, shown

if TYPE_CHECKING:
    from yacht_solver._analysis.review import Review, TurningPoint
    from yacht_solver._coach.history import PlayerHistory
    from yacht_solver._play.game import Game
    from yacht_solver._play.goal import Goal
    from yacht_solver._rules.rules import Rules


def outcome(game: Game, best: int | None = None) -> str:
    """Who won a finished game; or, solo, how it compares with the `best` before it."""
    ranking = game.ranking()
    winners, score = [shown(name) for place, name, _ in ranking if place == 1], ranking[0][2]
    if len(ranking) > 1 or game.computers:
        verb = "wins" if len(winners) == 1 else "tie for first"
        return f"{listed(winners)} {verb} with {score}."
    if best is None:
        return f"{score} is your first personal best under these rules."
    if score > best:
        return f"{score} is a new personal best, beating {best}."
    if score == best:
        return f"{score} equals your personal best."
    return f"{score} is {best - score} short of your personal best, {best}."


def goal_loss_text(goal: Goal, loss: float) -> str:
    """In percentage points for a target or the win, and otherwise in points."""
    if goal.is_chance:
        return percent(loss)
    return "<0.01" if 0 < loss < 0.005 else f"{loss:.2f}"


def likeness(review: Review) -> str:
    """Which opponent gives away about as much, if enough was judged to say."""
    return f"That is most like the {review.most_like} robot." if review.most_like else ""


def turning_point_text(rules: Rules, point: TurningPoint) -> str:
    entry = f"{point.points} in {rules.box(point.box).label}"
    entry += f" with a bonus of {point.bonus}" * bool(point.bonus)
    change = f"from {percent(point.before, 0)} to {percent(point.after, 0)}"
    return f"Turn {point.turn}: {entry} took {shown(point.player)} {change}."


def headline(players: list[PlayerHistory]) -> str:
    """Who is the best of those who have played under one rule set."""
    record = max(players, key=lambda each: each.best)
    parts = []
    if most := max(each.wins for each in players):
        leaders = [shown(each.name) for each in players if each.wins == most]
        verb = "has" if len(leaders) == 1 else "have"
        parts.append(f"{listed(leaders)} {verb} won most: {counted(most, 'game')}.")
    judged = [each for each in players if each.mean_lost is not None and not each.computer]
    if len(judged) > 1:
        wisest = min(judged, key=lambda each: each.mean_lost or 0)
        lost = f"{wisest.mean_lost:.1f} points a game"
        parts.append(f"{shown(wisest.name)} chooses best, giving away {lost}.")
    return " ".join([*parts, f"The record is {record.best}, by {shown(record.name)}."])


def trend_text(player: PlayerHistory) -> str | None:
    """Points lost have no luck in them, so they tell more than scores do."""
    change = player.lost_trend or player.score_trend
    if change is None:
        return None
    what = "Points lost a game" if player.lost_trend else "Mean score"
    return (
        f"{what}: {change.earlier:.1f} in the first {change.games} games, "
        f"{change.later:.1f} in the last {change.games}."
    )
