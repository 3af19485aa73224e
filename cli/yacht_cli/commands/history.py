"""`yacht history`"""

import click

from yacht_cli.flags import asked_rules, default_rules, json_flag, rules_flag
from yacht_cli.terminal import TerminalReporter, clipped, say, say_json, shell_word, table, wrapped
from yacht_solver import GameEntry, History, PlayerHistory, Rules, SavedGame
from yacht_solver.phrases import counted, headline, shown, trend_text

_GAMES_LISTED = 10
_PLAYERS_DESCRIBED = 8


@click.command()
@click.option("--player", metavar="NAME", help="Only this player's games.")
@click.option("--all", "show_all", is_flag=True, help="List every game and player.")
@rules_flag
@json_flag
def history(player: str | None, show_all: bool, rules_source: str | None, as_json: bool) -> None:
    """List the saved games, and show how each player is doing.

    \b
    Examples:
      yacht history
      yacht history --player Ann --rules yatzy
    """
    rules = asked_rules(rules_source)
    found = History.load(rules, player, reporter=TerminalReporter())
    if as_json:
        say_json(found)
        return
    if not found.games:
        say(f"There are no saved games yet in {SavedGame.folder()}.\nStart one with: yacht play")
        return
    for players in found.by_rules():
        _show_summary(players, alone=player is not None)
    for players in found.by_rules():
        people = [each for each in players if not each.computer]
        for each in people[: None if show_all else _PLAYERS_DESCRIBED]:
            _show_player(each)
    _show_games(found.games, None if show_all else _GAMES_LISTED)


def _show_summary(players: list[PlayerHistory], alone: bool) -> None:
    say(players[0].title, bold=True)
    if not alone:
        say(wrapped(headline(players)) + "\n")
    rows: list[list[object]] = [
        ["", "games", "wins", "highest", "mean", "luck", "lost", "decisions"]
    ]
    for each in players:
        luck = "" if each.mean_luck is None else f"{each.mean_luck:+.1f}"
        lost = "" if each.mean_lost is None else f"{each.mean_lost:.1f}"
        scores = [each.best, f"{each.mean_score:.1f}"]
        name, wins = clipped(each.name, 20), each.wins if each.contests else ""
        rows.append([name, each.games, wins, *scores, luck, lost, f"{each.decisions:,}"])
    say(f"{table(rows, gap=2)}\n")


def _show_player(player: PlayerHistory) -> None:
    say(f"{shown(player.name)}, at {player.title}", bold=True)
    meetings = [
        f"{each.won}-{each.lost}{f'-{each.tied}' * bool(each.tied)} against {shown(each.rival)}"
        for each in player.head_to_head[:7]
    ]
    for line in filter(None, [meetings and f"{', '.join(meetings)}.", trend_text(player)]):
        say(wrapped(str(line)))
    if not player.decisions:
        say(wrapped("No decision was made without a hint. To be judged, play with --hints ask."))
    elif not player.weaknesses:
        say(f"  No mistakes in {counted(player.decisions, 'decision')}.")
    for habit in player.weaknesses:
        often = f"{counted(habit.mistakes, 'time')} in {counted(player.decisions, 'decision')}"
        say(f"  {habit.kind} costs {habit.loss:.1f} a game ({often}).")
        say(wrapped(habit.tip, indent=4))
    if player.weaknesses:
        kind = player.weaknesses[0].kind.lower().replace(" ", "-")
        drill = f"yacht train --player {shell_word(player.name)} --kind {kind}"
        if player.rules != default_rules():
            drill += f" --rules {player.rules if player.rules in Rules.presets() else 'FILE'}"
        say(f"  For a drill, or with --mine for your own examples:\n    {drill}")
    say()


def _show_games(games: list[GameEntry], most: int | None) -> None:
    say(counted(len(games), "saved game"), bold=True)
    rows = []
    for game in games[:most]:
        ranked = sorted(game.scores.items(), key=lambda item: -item[1])
        scores = ", ".join(f"{name} {score}" for name, score in ranked)
        rows.append(
            [game.id, clipped(game.rules, 13), f"{'(unfinished) ' * (not game.finished)}{scores}"]
        )
    say("\n".join(clipped(line, 79) for line in table(rows, left=3, gap=2).split("\n")))
    if len(rows) < len(games):
        say(f"  ({len(games) - len(rows):,} more with --all)")
    say(f"\nReview one with: yacht review {shell_word(games[0].id)}")
    if unfinished := next((game for game in games if not game.finished), None):
        say(f"Go on with one:  yacht play --resume {shell_word(unfinished.id)}")
