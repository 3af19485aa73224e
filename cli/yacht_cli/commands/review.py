"""`yacht review`"""

import os

import click

from yacht_cli.flags import json_flag, read_game, read_sheet, rules_flag
from yacht_cli.show_review import show_review, show_trends, show_win_chances
from yacht_cli.terminal import TerminalReporter, file_name, say, say_json
from yacht_solver import Game, InputError, Solvers
from yacht_solver.analysis.answers import ReviewAnswer
from yacht_solver.analysis.review import Trend
from yacht_solver.figures import shown
from yacht_solver.files import file_path
from yacht_solver.game.seating import same_name
from yacht_solver.game.strategy import Strategy
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.store import saved_files


@click.command()
@click.argument("files", metavar="[FILE|FOLDER|ID]...", nargs=-1, type=click.Path())
@click.option(
    "--goal",
    metavar="expected|win|target:N",
    help="What to judge by.  [default: what was played for]",
)
@click.option("--player", metavar="NAME", help="Review only this player.")
@click.option("--top", type=click.IntRange(1), default=5, metavar="N", help="Show N mistakes each.")
@rules_flag
@json_flag
def review(
    files: tuple[str, ...],
    goal: str | None,
    player: str | None,
    top: int,
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Show the mistakes and the luck in a game. By default, it is the latest.

    \b
    Examples:
      yacht review
      yacht review friday.txt --goal win
      yacht review games/ --player Ann
    """
    chosen = None if goal is None else Strategy.parse(goal)
    if chosen and not (chosen.is_chance or chosen == Strategy()):
        raise InputError(
            f"--goal can't be {chosen}. Choose expected, win or a target like target:300."
        )
    names = files or (str(store.latest()),)
    games = [found for name in names for found in _games_in(name, rules_source)]
    if headed := [each for each in games if each[1] and player and same_name(each[1], player)]:
        games, player = headed, None
    players = sorted({name for *_, game in games for name in game.players})
    if player is not None and not any(same_name(name, player) for name in players):
        raise InputError(f"No player is called {player!r}. Choose from {', '.join(players)}.")

    solvers = Solvers(games[0][2].rules, reporter=TerminalReporter())
    answers, reviewed = [], []
    for number, (file, heading, game) in enumerate(games):
        everyone = solvers.solver(game.rules).review(game, chosen)
        reviews = [each for each in everyone if player is None or same_name(each.name, player)]
        reviewed += reviews
        if as_json:
            about = {"file": file_name(file), "rules": game.rules.name}
            answers += [ReviewAnswer.of(each, **about) for each in reviews]
            continue
        if number:
            say("")
        say(f"{game.rules.title}: {file} {shown(heading)}".rstrip())
        for each in reviews:
            show_review(game.rules, each, top)
        show_win_chances(game, everyone)

    trend = Trend.of(reviewed) if len(games) > 1 else []
    if as_json:
        rules = ", ".join(dict.fromkeys(game.rules.name for *_, game in games))
        say_json({"rules": rules, "players": answers, "trend": trend})
    elif trend:
        show_trends(trend)


def _games_in(name: str, rules_source: str | None) -> list[tuple[str, str, Game]]:
    """List games with their files and headings. In a folder, a bad file is named and skipped."""
    if not os.path.isdir(name):  # noqa: PTH112 (never raises)
        file = name if os.path.lexists(name) else str(store.find(name))
        return [(file, *each) for each in read_sheet(file, rules_source).played.items()]
    games = []
    for path in sorted(saved_files(file_path(name))):
        try:
            games.append((str(path), "", read_game(str(path), rules_source)))
        except InputError as error:
            TerminalReporter().warn(f"Skipping {error}")
    if not games:
        raise InputError(f"{name!r} has no game records, which end in .txt. Check the folder.")
    return games
