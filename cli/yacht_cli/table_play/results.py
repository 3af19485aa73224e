"""How a sitting ends."""

from typing import Any

from yacht_cli.show_review import show_review
from yacht_cli.table_play.board import scorecards
from yacht_cli.terminal import say, shell_word, table
from yacht_solver import ReviewAnswer, SavedGame, Solver
from yacht_solver.phrases import shown


def show_results(solver: Solver, saved: SavedGame, solo: bool, best: int | None) -> None:
    game = saved.game
    if not game.is_over:
        say(f"The game is saved. Go on with:\n  yacht play --resume {shell_word(str(saved.path))}")
        return
    if len(game.computers) == len(game.players):
        say(f"\n{scorecards(game)}")
    for review in solver.review(game):
        show_review(game.rules, review, top=3)

    ranking = game.ranking()
    winners, score = [shown(name) for place, name, _ in ranking if place == 1], ranking[0][2]
    if len(ranking) > 1:
        rows = [[f"{place}.", name, total] for place, name, total in ranking]
        say(f"\n{table(rows, left=2, gap=2)}")
        verb = "wins" if len(winners) == 1 else "tie for first"
        say(f"\n{' and '.join(winners)} {verb} with {score}.", bold=True)
    elif solo:
        say(f"\n{_against_best(score, best)}", bold=True)
    say(f"The record is {saved.path}")


def results_json(solver: Solver, saved: SavedGame, best: int | None) -> dict[str, Any]:
    game = saved.game
    return {
        "rules": game.rules.name,
        "finished": game.is_over,
        "path": saved.path,
        "ranking": [
            dict(zip(("place", "name", "score"), row, strict=True)) for row in game.ranking()
        ],
        "players": [ReviewAnswer.of(review) for review in solver.review(game)],
        "previous_best": best,
    }


def _against_best(score: int, best: int | None) -> str:
    if best is None:
        return f"{score} is your first personal best under these rules."
    if score > best:
        return f"{score} is a new personal best, beating {best}."
    if score == best:
        return f"{score} equals your personal best."
    return f"{score} is {best - score} short of your personal best, {best}."
