"""`yacht review`"""

import click

from yacht_cli.flags import json_flag, load_solver, read_game, rules_flag
from yacht_cli.show_review import show_review, show_trends
from yacht_cli.terminal import file_name, say, say_json
from yacht_solver import InputError, ReviewAnswer, Trend, same_name


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@click.option("--player", metavar="NAME", help="Review only this player.")
@click.option("--top", type=click.IntRange(1), default=5, metavar="N", help="Show N mistakes each.")
@rules_flag
@json_flag
def review(
    files: tuple[str, ...], player: str | None, top: int, rules_source: str | None, as_json: bool
) -> None:
    """Price every decision of recorded games, and tell luck from skill.

    \b
    Examples:
      yacht review friday.txt
      yacht review games/*.txt --player Ann
    """
    games = [read_game(file, rules_source) for file in files]
    solvers = {rules: load_solver(rules) for rules in {game.rules for game in games}}
    reviews = [solvers[game.rules].review(game) for game in games]
    if player is not None:
        names = sorted({name for game in games for name in game.players})
        reviews = [[r for r in each if same_name(r.name, player)] for each in reviews]
        if not any(reviews):
            raise InputError(f"No player is called {player!r}. Choose from {', '.join(names)}.")
    trend = Trend.of(review for each in reviews for review in each) if len(games) > 1 else []

    if as_json:
        players = [
            ReviewAnswer.of(review, file=file_name(file), rules=game.rules.name)
            for file, game, each in zip(files, games, reviews, strict=True)
            for review in each
        ]
        rules = ", ".join(dict.fromkeys(game.rules.name for game in games))
        say_json({"rules": rules, "players": players, "trend": trend})
        return
    for number, (file, game, each) in enumerate(zip(files, games, reviews, strict=True)):
        say("\n" * bool(number) + f"{game.rules.title}: {file}")
        for one in each:
            show_review(game.rules, one, top)
    if trend:
        show_trends(trend)
