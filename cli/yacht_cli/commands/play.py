"""`yacht play`"""

import os
import secrets
import sys
from contextlib import nullcontext, redirect_stdout
from typing import Any

import click

from yacht_cli.flags import (
    asked_rules,
    chosen_goal,
    default_rules,
    is_given,
    json_flag,
    load_rules,
    read_game,
    rules_flag,
    spare_flag,
    target_flag,
)
from yacht_cli.playing.conversation import Conversation
from yacht_cli.playing.hints import Hints
from yacht_cli.playing.prompts import QuitError, agrees, roll_off
from yacht_cli.playing.results import results_json, show_results
from yacht_cli.playing.tables_behind import TablesBehind
from yacht_cli.terminal import TerminalReporter, say, say_json, shell_word, tell, wrapped
from yacht_solver import Game, InputError, SavedGame, Sitting, Solvers
from yacht_solver.figures import shown
from yacht_solver.game.seating import same_name
from yacht_solver.game.strategy import Strategy
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.listing import GameEntry


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--computer",
    "computers",
    multiple=True,
    metavar="[NAME=]KIND",
    help="Add a robot: expected, guide, casual:N, random, greedy, learned, win or target:N.",
)
@click.option("--virtual", is_flag=True, help="Let the program roll the dice.")
@click.option("--seed", type=int, metavar="S", help="Virtual dice that repeat a game.")
@click.option("--roll-off", "rolling_off", is_flag=True, help="Roll for who starts.")
@click.option(
    "--hints",
    type=click.Choice(["always", "ask", "mistakes", "never"]),
    help="Advice at every roll, on request, after a mistake, or never.  [default: always]",
)
@click.option("--win", is_flag=True, help="Hints play to win, and show each player's chance.")
@click.option("--beat-best", is_flag=True, help="Solo: hints play to beat the personal best.")
@target_flag
@click.option("--card", type=click.Path(), metavar="FILE", help="Start from a sheet or record.")
@spare_flag
@click.option("--save", type=click.Path(), metavar="FILE", help="Save the game in this new file.")
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    type=click.Path(),
    metavar="[FILE|ID]",
    help="Go on with a saved game.  [default: the latest unfinished one]",
)
@click.option("--again", is_flag=True, help="As the latest game, with the next player first.")
@rules_flag
@json_flag
def play(as_json: bool, **options: Any) -> None:
    """Play a game in the terminal, with real or virtual dice. It is saved after every move.

    \b
    Examples:
      yacht play Ann Bo
      yacht play Ann --virtual --computer greedy --hints mistakes
      yacht play Ann Bo Cy --rules yatzy --roll-off --win
      yacht play --resume
    """
    document: dict[str, Any] = {}
    sitting = Sitting(Solvers(reporter=(tables := TablesBehind())))
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        try:
            talk = _start(sitting, tables, **options)
        except QuitError:
            say("The game was not started.")
        else:
            is_asked_for = (
                options["resume"] is not None or options["save"] or options["rolling_off"]
            )
            document = _play_through(talk, as_json, keep_if_empty=bool(is_asked_for))
    if as_json:
        say_json(document)


def _play_through(talk: Conversation, as_json: bool, keep_if_empty: bool) -> dict[str, Any]:
    saved, game = talk.saved, talk.saved.game
    solo = len(game.players) == 1 and not game.computers
    best = personal_best(game.rules, game.player) if solo else None
    try:
        talk.run()
    finally:
        is_empty = not (talk.was_played or game.has_begun or saved.game.rolls or keep_if_empty)
        if is_empty:
            saved.discard()
    if not talk.is_saved:
        raise click.ClickException("The game is not saved. Check the folder and its free space.")
    reviews = talk.hints.reviews(saved.game) if saved.game.is_over or as_json else []
    if is_empty:
        say("Nothing was played, so nothing is saved.")
    else:
        show_results(reviews, saved, best)
    return results_json(reviews, saved, best) if as_json else {}


def _unfinished_instead(game: Game, may_ask: bool) -> str | None:
    """Find the id of a game that these players would rather go on with."""
    if (entry := GameEntry.unfinished(game)) is None:
        return None
    if not (may_ask and sys.stdin.isatty()):
        tell(f"A game from {entry.date} is unfinished. To go on with that one instead:")
        tell(f"  yacht play --resume {shell_word(entry.id)}")
        return None
    scores = ", ".join(f"{shown(name)} {score}" for name, score in entry.scores.items())
    say(wrapped(f"Your game from {entry.date} is unfinished: {scores}.", indent=0))
    return entry.id if agrees("Go on with it?") else None


def _start(
    sitting: Sitting,
    tables: TablesBehind,
    resume: str | None,
    save: str | None,
    rules_source: str | None,
    hints: str | None,
    win: bool,
    beat_best: bool,
    target: int | None,
    rolling_off: bool,
    again: bool,
    **seating: Any,
) -> Conversation:
    """Start or resume a game."""
    saved, reporter = None, TerminalReporter()
    if again:
        if resume is not None or rules_source or any(map(is_given, seating.values())):
            raise InputError("--again keeps the latest game's players and rules. Drop the others.")
        game = Game.read(store.latest()).again(secrets.randbelow(10**9))
    elif resume is None:
        game = _new_game(rules_source, **seating)
        is_plainly_new = save or seating["card"] or seating["seed"] is not None
        resume = _unfinished_instead(game, may_ask=not is_plainly_new)
        rolling_off = rolling_off and resume is None
    elif save or rolling_off or any(map(is_given, seating.values())):
        raise InputError("A resumed game keeps its players, dice and file. Give just --resume.")
    if resume is not None:
        saved = SavedGame.resume(
            resume or None,
            asked_rules(rules_source),
            default_rules=default_rules(),
            reporter=reporter,
        )
        game = saved.game
    if rolling_off and any(card.filled for card in game.cards):
        raise InputError("This game has begun, so its order is fixed. Drop --roll-off.")
    if save and os.path.lexists(save):
        raise InputError(f"{save!r} already exists. Choose another name, or --resume it.")

    goal = _goal(game, win, beat_best, target) or game.settings.goal
    if not (
        hints or game.settings.hints or game.turns
    ):  # Turns that came from elsewhere had no hints.
        hints = "always"
    game = game.with_settings(hints=hints or game.settings.hints, goal=goal)
    prepared = Hints(sitting, tables, game)

    if saved is None:
        saved = SavedGame(roll_off(game) if rolling_off else game, save, reporter=reporter)
    else:
        saved.save(game)
    return Conversation(saved, prepared)


def _new_game(
    rules_source: str | None,
    names: tuple[str, ...],
    computers: tuple[str, ...],
    virtual: bool,
    seed: int | None,
    card: str | None,
    spare: tuple[int, ...],
) -> Game:
    under_way = None if card is None else read_game(card, rules_source)
    if spare and under_way is None:
        raise InputError("--spare only goes with --card. Add that, or drop it.")
    if spare and under_way:
        under_way = under_way.with_spares(spare)
    if under_way and names:
        raise InputError("--card names the players. Drop the other names.")
    if under_way and under_way.is_over:
        raise InputError(f"Every box in {card!r} is filled. Review that game, or start a new one.")
    players = list(under_way.players if under_way else names)
    if not players and len(computers) < 2:
        players.append("Player")

    bots = dict(under_way.computers) if under_way else {}
    for computer in computers:
        name, _, kind = computer.rpartition("=")
        if not name:
            word = "Rival" if kind == "win" else kind.partition(":")[0].capitalize()
            numbered = (f"{word} {n}" if n > 1 else word for n in range(1, len(players) + 2))
            name = next(each for each in numbered if each not in players)
        bots[name] = kind
        if not any(same_name(name, player) for player in players):
            players.append(name)

    if seed is None and (virtual or len(bots) == len(players)):
        seed = secrets.randbelow(10**9)
    if under_way is None:
        return Game(load_rules(rules_source), players, computers=bots, seed=seed)
    if len(players) > len(under_way.players):
        raise InputError("--card names the players. To seat a computer, use one of those names.")
    return under_way.with_settings(computers=bots, seed=under_way.seed if seed is None else seed)


def _goal(game: Game, win: bool, beat_best: bool, target: int | None) -> Strategy | None:
    if win + beat_best + (target is not None) > 1:
        raise InputError("--win, --beat-best and --target are different goals. Choose one.")
    if beat_best and len(game.players) > 1:
        raise InputError("--beat-best is for a solo game. With opponents, use --win.")
    if beat_best:
        best = personal_best(game.rules, game.player)
        if best is None:
            say("There is no personal best yet, so the hints play for the best average.")
        target = None if best is None else best + 1
    return chosen_goal(win, target)
