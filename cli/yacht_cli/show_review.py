"""Reviews as text."""

from yacht_cli.terminal import clipped, say, text_table, wrapped
from yacht_solver import Game, Review, Rules
from yacht_solver.analysis.advice_in_words import goal_text
from yacht_solver.analysis.review import Trend
from yacht_solver.figures import counted, percent, shown
from yacht_solver.game.move_words import move_text
from yacht_solver.rules.dice import spaced
from yacht_solver.scorekeeping.results_in_words import (
    estimate_note,
    goal_cost_text,
    goal_loss_text,
    likeness,
    turning_point_text,
)

_TURNING_POINTS = 3


def show_review(rules: Rules, review: Review, top: int) -> None:
    outcome = f"{review.score} points" if review.finished else f"{review.score} points so far"
    aim = f", playing for {goal_text(review.goal)}" if review.goal.is_chance else ""
    say(f"\n{shown(review.name)}: {outcome}{aim}", bold=True)
    parts = f"{review.start:.2f} at the start, {review.luck - review.unjudged:+.2f} by luck"
    parts += f", {-review.lost or 0.0:+.2f} by decisions"
    if review.left_out and not review.decisions:
        parts = "No dice were noted, so luck and skill can't be told apart"
    say(wrapped(parts if review.finished else f"{parts}; on course for {review.expected:.2f}"))
    unseen = [
        f"{counted(count, 'turn')} with {what} noted"
        for count, what in (
            (review.left_out, "no dice"),
            (review.final_only, "only the final dice"),
        )
        if count
    ]
    if unseen:
        say(wrapped(f"{review.unjudged:+.2f} in {' and '.join(unseen)}, left out of this review"))
    if not review.decisions:
        return
    if note := estimate_note(review):
        say(wrapped(note))

    cost = (
        f", costing {goal_cost_text(review.goal, review.goal_lost)}"
        if review.goal.is_chance
        else ""
    )
    say(wrapped(f"{mistakes_text(review)}{f'{cost}:' if review.mistakes else '.'}"))
    rows: list[list[object]] = [["turn", "roll", "dice", "played", "better", "loss"]]
    for each in review.mistakes[:top]:
        moves = (move_text(rules, option) for option in (each.played, each.better))
        loss = goal_loss_text(review.goal, each.goal_loss)
        rows.append([each.turn, each.roll, spaced(each.dice), *moves, loss])
    if review.mistakes:
        head, *lines = text_table(rows, left=5, gap=2).split("\n")
        say(head)
        for line, mistake in zip(lines, review.mistakes, strict=False):
            say(f"{line}\n{wrapped(mistake.tip or '', indent=8)}".rstrip())
    if review.most_like:
        say(f"  {likeness(review)}")


def mistakes_text(review: Review) -> str:
    mistakes = counted(len(review.mistakes), "mistake") if review.mistakes else "No mistakes"
    return f"{mistakes} in {counted(len(review.decisions), 'decision')}"


def show_win_chances(game: Game, reviews: list[Review]) -> None:
    if not (game.turns and reviews[0].win_chances):
        return
    say("\nThe chance to win after each turn (estimated, until the last few)", bold=True)
    room = max(4, min(10, 44 // len(reviews) - 1))
    rows = [["", "", *(clipped(each.name, room) for each in reviews)]]
    rows.append(["", "at the start", *(percent(each.win_chances[0], 0) for each in reviews)])
    for number, turn in enumerate(game.turns, 1):
        entry = f"{turn.points} in {clipped(game.rules.box(turn.box).label, 15)}"
        chances = (percent(each.win_chances[number], 0) for each in reviews)
        rows.append([clipped(turn.player, 8), entry, *chances])
    say(text_table(rows, left=2, gap=1 if len(reviews) > 5 else 2))

    points = [point for each in reviews for point in each.turning_points]
    greatest = sorted(points, key=lambda point: -abs(point.swing))[:_TURNING_POINTS]
    if greatest:
        say("\nTurning points", bold=True)
    for point in sorted(greatest, key=lambda point: point.turn):
        say(wrapped(turning_point_text(game.rules, point)))


def show_trends(players: list[Trend]) -> None:
    say("\nAcross the finished games, in the order given", bold=True)
    rows: list[list[object]] = [
        ["player", "games", "mean score", "mean luck", "mean lost", "trend", "decisions"]
    ]
    for each in players:
        judged = ["", ""]
        if each.mean_lost is not None:
            judged = [f"{each.mean_luck:+.1f}", f"{each.mean_lost:.1f}"]
        slope = "" if each.lost_slope is None else f"{each.lost_slope:+.1f} a game"
        rows.append(
            [each.name, each.games, f"{each.mean_score:.1f}", *judged, slope, each.decisions]
        )
    say(text_table(rows, gap=2))
    if not all(each.exact for each in players):
        say("  Luck and points lost are estimates, by a learned value.")
