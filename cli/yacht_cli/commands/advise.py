"""`yacht advise`"""

from typing import Any

import click

from yacht_cli.card_flags import GivenCard, card_flags
from yacht_cli.flags import chosen_goal, is_given, json_flag, load_solver, target_flag
from yacht_cli.show_advice import options_table, outlooks_text
from yacht_cli.terminal import say, say_json, wrapped
from yacht_solver import InputError
from yacht_solver.analysis.advice_in_words import goal_note, roll_text, sentence
from yacht_solver.game.strategy import Strategy
from yacht_solver.rules.dice import spaced

_EXPLAINED = 3


@click.command()
@click.argument("dice", nargs=-1)
@click.option("--roll", type=int, metavar="N", help="The roll just made.  [default: 1]")
@click.option("--rerolls", type=int, metavar="N", help="Or: the rerolls left.")
@click.option("--announced", metavar="CELL", help="The cell that was announced in this turn.")
@click.option("--whole", is_flag=True, help="All the dice were just rolled, for a thrown column.")
@card_flags
@target_flag
@click.option("--win", is_flag=True, help="Play to beat the other players on --card.")
@click.option(
    "--opponent",
    "rivals",
    multiple=True,
    metavar="CARD",
    help='Play to beat this card: "ones=3,chance=22" or "open=ss,y score=253". Repeat for more.',
)
@click.option("--exact", is_flag=True, help="With --win: solve exactly, even if it is slow.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show N options.  [default: 5]")
@click.option("--all", "show_all", is_flag=True, help="Show every option.")
@click.option("--explain", is_flag=True, help="Show where the best moves lead this turn.")
@click.option("--stdin", "from_stdin", is_flag=True, help="Answer one JSON position a line.")
@json_flag
def advise(
    dice: tuple[str, ...],
    roll: int | None,
    rerolls: int | None,
    announced: str | None,
    whole: bool,
    target: int | None,
    win: bool,
    rivals: tuple[str, ...],
    exact: bool,
    top: int | None,
    show_all: bool,
    explain: bool,
    from_stdin: bool,
    as_json: bool,
    **card_options: Any,
) -> None:
    """Say which dice to keep, or which box to fill.

    \b
    Examples:
      yacht advise 11666
      yacht advise 2 3 4 4 6 --roll 3 --filled ones=3,fh=25,chance=22
      yacht advise 55512 --open fives,chance --upper 48 --score 180 --yahtzee 0
      yacht advise 44126 --card scores.xlsx --player Ann --win
      yacht advise 33444 --open ss,y --score 210 --opponent "open=ss,y score=253"
      yacht advise 556666 --rules yamb --filled ones@down=3,sixes@free=24
    """
    if from_stdin:
        _answer_stdin(card_options["rules_source"])
        return
    given = GivenCard(**card_options)
    card, rules = given.card, given.rules
    hand, recorded_roll = given.dice(dice)
    spare = card.rolls - rules.rolls
    roll = rules.parse_roll(roll, rerolls, default=recorded_roll, prefix="--", spare=spare)
    win = win or bool(rivals)
    if exact and not win:
        raise InputError(
            "--exact only goes with --win; all other advice is as exact as it can be. Drop it."
        )
    goal = chosen_goal(win, target) or Strategy()
    opponents, seat = given.opponents(rivals) if win else ([], None)

    explained = (top or _EXPLAINED) if explain else 0
    advice = load_solver(rules).advise(
        hand,
        roll,
        card=card,
        goal=goal,
        opponents=opponents,
        seat=seat,
        explain=explained,
        exact=exact,
        announced=announced or given.announced,
        whole=whole or given.is_whole(hand, roll),
    )
    if as_json:
        from yacht_solver import Answer

        say_json(Answer.of(advice, player=given.player))
        return

    shown = len(advice.options) if show_all else top or 5
    say(f"{given.title}, {roll_text(card, roll)}: {spaced(hand)}\n")
    say(sentence(rules, advice), bold=True)
    for note in filter(None, (card.joker_note(hand), goal_note(advice))):
        say(wrapped(note, indent=0) if advice.error else note)
    say(f"\n{options_table(rules, advice, shown)}")
    if len(advice.options) > shown:
        say(f"  ({len(advice.options) - shown} more with --all)")
    if explain:
        say(outlooks_text(card, advice))
    if advice.basis == "to_come":
        say("\nThese are the points still to come. Add --score to see final scores.")


def _answer_stdin(rules_source: str | None) -> None:
    from yacht_cli.position_stream import answer_lines

    ctx = click.get_current_context()
    for param in (each for each in ctx.command.params if each.expose_value):
        is_allowed = param.name in ("from_stdin", "rules_source", "as_json")
        if is_given(ctx.params[param.name or ""]) and not is_allowed:
            raise InputError(
                f"With --stdin, each line is the whole position. Drop {param.opts[0]}."
            )
    answer_lines(rules_source)
