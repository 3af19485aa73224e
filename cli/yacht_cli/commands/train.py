"""`yacht train`"""

import secrets
import sys
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout, suppress
from itertools import islice

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag
from yacht_cli.table_play.board import card_in_brief, payouts
from yacht_cli.table_play.prompts import QuitError, ask, without_verb
from yacht_cli.terminal import TerminalReporter, say, say_json, wrapped
from yacht_solver import Exercise, InputError, Solver, Solvers, Verdict
from yacht_solver.phrases import counted, goal_text, roll_text, shown, spaced

_HELP = """\
  44, none       the dice to keep
  fours, fh, 3k  the box to fill
  quit           stop, and see your score"""


@click.command()
@click.option("--count", type=click.IntRange(1, 10_000), default=10, metavar="N", help="Ask N.")
@click.option("--seed", type=int, metavar="S", help="Repeats the positions.  [default: new ones]")
@click.option("--mine", is_flag=True, help="Ask about the mistakes in your saved games.")
@click.option("--player", metavar="NAME", help="With --mine: whose.  [default: everyone's]")
@rules_flag
@json_flag
def train(
    count: int,
    seed: int | None,
    mine: bool,
    player: str | None,
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Practise positions in which the natural move is wrong.

    \b
    Examples:
      yacht train
      yacht train --rules yatzy --count 5
      yacht train --mine --player Ann
    """
    if player is not None and not mine:
        raise InputError(f"--player {player!r} only goes with --mine. Add that, or drop it.")
    rules, reporter = load_rules(rules_source), TerminalReporter()
    solvers = Solvers(rules, reporter=reporter)
    if mine:
        only = rules if rules_source else None
        exercises = Exercise.from_mistakes(solvers, player, only, seed=seed, reporter=reporter)
    else:
        seed = secrets.randbelow(10**9) if seed is None else seed
        exercises = Exercise.from_play(solvers.solver(rules), seed)

    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        verdicts = _practise(solvers, exercises, count, player)
        right = sum(verdict.right for verdict in verdicts)
        mean_loss = sum(verdict.points_lost for verdict in verdicts) / max(len(verdicts), 1)
        if verdicts:
            score = f"{right} right in {counted(len(verdicts), 'position')}"
            say(f"\n{score}, losing {mean_loss:.2f} points each on average.", bold=True)
    if as_json:
        say_json({"positions": len(verdicts), "right": right, "mean_loss": mean_loss, "seed": seed})


def _practise(
    solvers: Solvers, exercises: Iterator[Exercise], count: int, player: str | None
) -> list[Verdict]:
    verdicts = []
    with suppress(QuitError):
        for number, exercise in enumerate(islice(exercises, count), 1):
            _show(exercise, f"{number} of {count}")
            verdict = _answer(solvers.solver(exercise.position.card.rules), exercise)
            say(wrapped(verdict.summary), "green" if verdict.right else "yellow")
            for lesson in verdict.lessons:
                say(wrapped(lesson))
            verdicts.append(verdict)
        if not verdicts:
            whose = "" if player is None else f" by {player!r}"
            raise InputError(
                f"The saved games have no mistakes{whose} to practise. "
                "Play with the dice noted, or drop --mine."
            )
        if len(verdicts) < count:
            say("\nThat was the last of the mistakes.")
    return verdicts


def _show(exercise: Exercise, place: str) -> None:
    at, rules = exercise.position, exercise.position.card.rules
    say(f"\nPosition {place}: {shown(exercise.source or rules.title)}", bold=True)
    say(card_in_brief(at.card))
    for rival in exercise.opponents:
        open_boxes = ", ".join(rules.box(name).label for name in rival.open_boxes) or "nothing"
        say(wrapped(f"A rival has {rival.total}, with {open_boxes} open."))
    if exercise.goal.is_chance:
        say(f"  You are playing for {goal_text(exercise.goal)}.")
    say(f"{roll_text(at.card, at.roll).capitalize()}: {spaced(at.dice)}", bold=True)
    say(payouts(at))


def _answer(solver: Solver, exercise: Exercise) -> Verdict:
    prompt = "Dice to keep, or box to fill> " if exercise.position.rerolls else "Box to fill> "
    while True:
        line = ask(prompt, _HELP)
        try:
            if line:
                return exercise.judge(solver, without_verb(line))
        except InputError as error:
            say(wrapped(f"{error} For more, type help."), "red")
