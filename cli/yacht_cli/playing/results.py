"""How `play` ends. The last screen fits 80 by 24, for any number of players."""

from typing import Any

from yacht_cli.playing.board import evening_line, scorecards
from yacht_cli.show_review import mistakes_text
from yacht_cli.terminal import clipped, say, shell_word, text_table, wrapped
from yacht_solver import Decision, Evening, Review, Rules, SavedGame
from yacht_solver.analysis.answers import ReviewAnswer
from yacht_solver.figures import counted
from yacht_solver.game.move_words import move_text
from yacht_solver.rules.dice import packed
from yacht_solver.scorekeeping.results_in_words import goal_loss_text, outcome

_LINES_FOR_PLAYERS = 16
_MOST_MISTAKES = 3


def show_results(found: list[Review], saved: SavedGame, best: int | None) -> None:
    game = saved.game
    if not game.is_over:
        say(f"The game is saved. Go on with:\n  yacht play --resume {shell_word(saved.id)}")
        return
    if len(game.computers) == len(game.players):
        say(f"\n{scorecards(game)}")
    reviews = {review.name: review for review in found}
    rows = [["", "", "score", "luck", ""]]
    for place, name, score in game.ranking():
        rows.append(
            [f"{place}.", clipped(name, 16), str(score), *_luck_and_skill(reviews.get(name))]
        )
    head, *lines = text_table(rows, left=2, gap=2, last_left=True).split("\n")

    say(f"\n{head}")
    evening = Evening.up_to(saved)
    totals = (
        evening_line(evening, f"This evening, after {len(evening.games)} games: ")
        if evening
        else ""
    )
    room = min((_LINES_FOR_PLAYERS - len(totals.splitlines())) // len(lines) - 1, _MOST_MISTAKES)
    for line, (_, name, _) in zip(lines, game.ranking(), strict=True):
        say(clipped(line, 79), bold=True)
        for mistake in reviews[name].mistakes[:room] if reviews else ():
            say(clipped(f"      {_mistake(game.rules, reviews[name], mistake)}", 79))
    say(f"\n{wrapped(outcome(game, best), indent=0)}", bold=True)
    if totals:
        say(totals)
    if not all(review.exact for review in found):
        say("Luck and losses are estimates, by a learned value.")
    if len(game.computers) < len(game.players):
        say("Play again with: yacht play --again")
    if reviews:
        say(f"See every move with: yacht review {shell_word(saved.id)}")


def _luck_and_skill(review: Review | None) -> list[str]:
    if review is None or not review.decisions:
        return ["", "No dice were noted" if review else ""]
    has_luck = len(review.decisions) > review.final_only
    skill = mistakes_text(review)
    if review.mistakes:
        unit = " of the chance" if review.goal.is_chance else ""
        skill += f", losing {goal_loss_text(review.goal, review.goal_lost)}{unit}"
    if review.left_out:
        skill += f"; {counted(review.left_out, 'turn')} left out"
    return [f"{review.luck - review.unjudged:+.1f}" if has_luck else "", skill]


def _mistake(rules: Rules, review: Review, mistake: Decision) -> str:
    played, better = (move_text(rules, each) for each in (mistake.played, mistake.better))
    loss, dice = goal_loss_text(review.goal, mistake.goal_loss), packed(mistake.dice)
    return f"turn {mistake.turn}, {dice}: {played} lost {loss}; better: {better}"


def results_json(reviews: list[Review], saved: SavedGame, best: int | None) -> dict[str, Any]:
    game = saved.game
    return {
        "rules": game.rules.name,
        "finished": game.is_over,
        "path": saved.path,
        "ranking": [
            dict(zip(("place", "name", "score"), row, strict=True)) for row in game.ranking()
        ],
        "players": [ReviewAnswer.of(review) for review in reviews],
        "previous_best": best,
    } | ({"evening": evening} if (evening := Evening.up_to(saved)) else {})
