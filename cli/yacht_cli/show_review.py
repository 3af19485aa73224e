"""Reviews as text."""

from yacht_cli.terminal import say, table
from yacht_solver import Review, Rules, Trend
from yacht_solver.phrases import counted, move_text, shown, spaced


def show_review(rules: Rules, review: Review, top: int) -> None:
    outcome = f"{review.score} points" if review.finished else f"{review.score} points so far"
    say(f"\n{shown(review.name)}: {outcome}", bold=True)
    parts = f"{review.start:.2f} at the start, {review.luck - review.unjudged:+.2f} by luck"
    parts += f", {-review.lost or 0.0:+.2f} by decisions"
    if review.left_out and not review.decisions:
        parts = "No dice were noted, so luck and skill can't be told apart"
    say(f"  {parts}" if review.finished else f"  {parts}; on course for {review.expected:.2f}")
    if review.left_out:
        turns = counted(review.left_out, "turn")
        say(f"  {review.unjudged:+.2f} in {turns} with no dice noted, left out of this review")

    decisions = counted(len(review.decisions), "decision")
    if mistakes := review.mistakes:
        say(f"  {counted(len(mistakes), 'mistake')} in {decisions}:")
        rows: list[list[object]] = [["turn", "roll", "dice", "played", "better", "loss"]]
        for each in mistakes[:top]:
            moves = (move_text(rules, option) for option in (each.played, each.best))
            rows.append([each.turn, each.roll, spaced(each.dice), *moves, f"{each.loss:.2f}"])
        say(table(rows, left=5, gap=2))
    elif review.decisions:
        say(f"  No mistakes in {decisions}.")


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
    say(table(rows, gap=2))
