"""`yacht history`"""

from typing import Any

import click
import numpy as np

from yacht_cli.flags import asked_rules, default_rules, json_flag, rules_flag
from yacht_cli.playing.board import evening_line
from yacht_cli.terminal import (
    TerminalReporter,
    clipped,
    say,
    say_json,
    shell_word,
    text_table,
    wrapped,
)
from yacht_solver import Evening, History, InputError, Job, RefusedError, Rules, Solvers
from yacht_solver.figures import counted, shown
from yacht_solver.scorekeeping.history import PlayerHistory
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.results_in_words import headline, judged_text, trend_text
from yacht_solver.scorekeeping.store import Silent, games_folder

_GAMES_LISTED = 10
_PLAYERS_DESCRIBED = 8
_EVENINGS_LISTED = 3
_CHART_WIDTH, _BARS = 44, "▁▂▃▄▅▆▇█"
_LONGEST_SOLVE = 1  # Seconds.


class _Impatient(TerminalReporter):
    def plan(self, job: Job) -> None:
        if job.seconds > _LONGEST_SOLVE:
            raise RefusedError(f"{job.task} takes a while. To have it done, add --wait.")


_IN_PART: dict[str | None, str] = {"last-dice": "boxes only", "some": "in part"}


@click.command()
@click.option("--player", metavar="NAME", help="Only this player's games.")
@click.option("--since", metavar="DATE", help="From this day on, like 2026-01-31.")
@click.option("--until", metavar="DATE", help="Up to and including this day.")
@click.option(
    "--this",
    "period",
    type=click.Choice(["evening", "month", "year"]),
    help="Only the latest evening, this month or this year.",
)
@click.option(
    "--rank",
    type=click.Choice(["wins", "points", "mean"]),
    default="wins",
    help="What the table goes by.  [default: wins]",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print a line for each game and player.")
@click.option("--all", "show_all", is_flag=True, help="List every game and player.")
@click.option("--wait", is_flag=True, help="Also review the games that need a long solve first.")
@rules_flag
@json_flag
def history(
    player: str | None,
    show_all: bool,
    wait: bool,
    rules_source: str | None,
    as_csv: bool,
    as_json: bool,
    **league: Any,
) -> None:
    """List the saved games, and show how each player is doing.

    \b
    Examples:
      yacht history
      yacht history --player Ann --rules yatzy
      yacht history --this year --rank points
      yacht history --csv > games.csv
    """
    rules = asked_rules(rules_source)
    if as_csv and as_json:
        raise InputError("--csv and --json are two forms of output. Choose one.")
    if as_csv:
        GameEntry.all(TerminalReporter())  # It needs every game read, and none reviewed.
        click.echo(
            History.load(rules, player, reporter=Silent(), at_once=True, **league).to_csv(),
            nl=False,
        )
        return
    solvers = Solvers(reporter=TerminalReporter() if wait else _Impatient())
    found = History.load(rules, player, solvers=solvers, reporter=TerminalReporter(), **league)
    if as_json:
        say_json(found)
        return
    if not found.games and (league["since"] or league["until"] or league["period"]):
        say("No saved game is from those days.")
        return
    if not found.games:
        say(f"There are no saved games yet in {games_folder()}.\nStart one with: yacht play")
        return
    for players in found.by_rules():
        _show_summary(players, alone=player is not None)
        _show_chart(found, players)
    _show_evenings(found.evenings, None if show_all else _EVENINGS_LISTED)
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
        ["", "games", "wins", "points", "highest", "mean", "luck", "lost", "decisions", ""]
    ]
    for each in players:
        luck = "" if each.mean_luck is None else f"{each.mean_luck:+.1f}"
        lost = "" if each.mean_lost is None else f"{each.mean_lost:.1f}"
        scores = [each.points, each.best, f"{each.mean_score:.1f}"]
        name, wins = clipped(each.name, 14), each.wins if each.contests else ""
        rows.append(
            [
                name,
                each.games,
                wins,
                *scores,
                luck,
                lost,
                f"{each.decisions:,}",
                _IN_PART.get(each.judged_on, ""),
            ]
        )
    say(f"{text_table(rows, gap=1)}\n")


def _show_chart(history: History, players: list[PlayerHistory]) -> None:
    """Draw a bar for each game, or for the mean of several, on one scale for all."""
    series = {
        each.name: list(history.scores_of(each).values()) for each in players[:_PLAYERS_DESCRIBED]
    }
    if max(map(len, series.values())) < 3:
        return
    means = {
        name: [each.mean() for each in np.array_split(scores, min(len(scores), _CHART_WIDTH))]
        for name, scores in series.items()
    }
    low, high = (extreme(map(extreme, means.values())) for extreme in (min, max))
    step = (high - low + 1) / len(_BARS)
    rows = [
        [clipped(name, 14), "".join(_BARS[int((mean - low) / step)] for mean in own)]
        for name, own in means.items()
    ]
    say(f"  Scores over time, from {low:.0f} to {high:.0f}\n{text_table(rows, left=2)}\n")


def _show_evenings(evenings: list[Evening], most: int | None) -> None:
    of_several = [each for each in evenings if each.games[1:]][:most]
    for evening in of_several:
        say(f"An evening of {counted(len(evening.games), 'game')} on {evening.date}", bold=True)
        say(f"{evening_line(evening)}\n")


def _show_player(player: PlayerHistory) -> None:
    say(f"{shown(player.name)}, at {player.title}", bold=True)
    meetings = []
    for each in player.head_to_head[:7]:
        tally = f"{each.won}-{each.lost}-{each.tied}" if each.tied else f"{each.won}-{each.lost}"
        meetings.append(f"{tally} against {shown(each.rival)}")
    for line in filter(None, [meetings and f"{', '.join(meetings)}.", trend_text(player)]):
        say(wrapped(str(line)))
    if judged := judged_text(player):
        remedy = (
            " To be judged, play with --hints ask."
            if player.hinted and not (player.decisions or player.unreviewed)
            else ""
        )
        say(wrapped(judged + remedy))
    if player.decisions and not player.weaknesses:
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
            [
                game.id,
                clipped(game.rules, 13),
                scores if game.finished else f"(unfinished) {scores}",
            ]
        )
    say("\n".join(clipped(line, 79) for line in text_table(rows, left=3, gap=2).split("\n")))
    if len(rows) < len(games):
        say(f"  ({len(games) - len(rows):,} more with --all)")
    say(f"\nReview one with: yacht review {shell_word(games[0].id)}")
    if unfinished := next((game for game in games if not game.finished), None):
        say(f"Go on with one:  yacht play --resume {shell_word(unfinished.id)}")
