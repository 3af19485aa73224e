"""`yacht train`"""

import secrets
import sys
from contextlib import nullcontext, redirect_stdout, suppress

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag
from yacht_cli.playing.board import card_in_brief, payouts
from yacht_cli.playing.prompts import QuitError, ask, without_verb
from yacht_cli.terminal import TerminalReporter, say, say_json, wrapped
from yacht_solver import Exercise, InputError, Solver, Solvers
from yacht_solver.analysis.advice_in_words import goal_text, roll_text
from yacht_solver.analysis.mistakes import kind_named
from yacht_solver.figures import counted, shown
from yacht_solver.rules.dice import spaced
from yacht_solver.scorekeeping.practice import Verdict
from yacht_solver.scorekeeping.progress import Practice

_HELP = """\
  44, none       the dice to keep
  fours, fh, 3k  the box to fill
  quit           stop, and see your score"""


@click.command()
@click.option("--count", type=click.IntRange(1, 10_000), default=10, metavar="N", help="Ask N.")
@click.option("--seed", type=int, metavar="S", help="Repeats the positions, and ignores progress.")
@click.option("--mine", is_flag=True, help="Ask about the mistakes in your saved games.")
@click.option("--kind", metavar="KIND", help="Only this kind of mistake, as history names it.")
@click.option("--player", metavar="NAME", help="Whose progress, and with --mine whose mistakes.")
@rules_flag
@json_flag
def train(
    count: int,
    seed: int | None,
    mine: bool,
    kind: str | None,
    player: str | None,
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Practise positions in which the natural move is wrong. Those that you miss come back.

    \b
    Examples:
      yacht train
      yacht train --rules yatzy --count 5
      yacht train --mine --player Ann
      yacht train --kind chasing-straights --player Ann
    """
    rules, reporter = load_rules(rules_source), TerminalReporter()
    solvers = Solvers(rules, reporter=reporter)
    kind = None if kind is None else kind_named(kind)
    practice = Practice(player, secrets.randbelow(10**9), reporter) if seed is None else None
    only = None if mine and not rules_source else rules
    if mine:
        fresh = Exercise.from_mistakes(
            solvers, player, only, seed=seed, reporter=reporter, kind=kind
        )
    else:
        seed = secrets.randbelow(10**9) if seed is None else seed
        fresh = Exercise.from_play(solvers.solver(rules), seed, kind)

    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        verdicts: list[Verdict] = []
        with suppress(QuitError):
            for number in range(count):
                exercise = (
                    practice.next(only, fresh, number, kind=kind, mine=mine)
                    if practice
                    else next(fresh, None)
                )
                if exercise is None:
                    _run_out(number, player, kind)
                    break
                verdicts.append(_ask(solvers, exercise, f"{number + 1} of {count}"))
                if practice:
                    practice.note(exercise, verdicts[-1].right)
        right = sum(verdict.right for verdict in verdicts)
        mean_loss = sum(verdict.points_lost for verdict in verdicts) / max(len(verdicts), 1)
        is_exact = all(verdict.advice.exact for verdict in verdicts)
        if verdicts:
            score = f"{right} right in {counted(len(verdicts), 'position')}"
            note = "" if is_exact else ", by an estimate"
            say(f"\n{score}, losing {mean_loss:.2f} points each on average{note}.", bold=True)
    if as_json:
        say_json(
            {
                "positions": len(verdicts),
                "right": right,
                "mean_loss": mean_loss,
                "seed": seed,
                "exact": is_exact,
            }
        )


def _run_out(asked: int, player: str | None, kind: str | None) -> None:
    if not asked:
        which = "" if player is None else f" by {player!r}"
        if kind:
            which += f' of the kind "{kind}"'
        raise InputError(
            f"The saved games have no mistakes{which} that are left to practise. "
            "Play with the dice noted, or drop --mine."
        )
    say("\nThat was the last of the mistakes.")


def _ask(solvers: Solvers, exercise: Exercise, place: str) -> Verdict:
    _show(exercise, place)
    verdict = _answer(solvers.solver(exercise.position.card.rules), exercise)
    say(wrapped(verdict.summary), "green" if verdict.right else "yellow")
    for lesson in filter(None, (verdict.tip, *verdict.lessons)):
        say(wrapped(lesson))
    return verdict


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
