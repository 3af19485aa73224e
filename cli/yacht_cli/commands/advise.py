"""`yacht advise`"""

from typing import Any

import click

from yacht_cli.card_flags import card_flags, read_card
from yacht_cli.flags import json_flag, load_solver
from yacht_cli.show_advice import advice_json, options_table, sentence
from yacht_cli.terminal import say, say_json, spaced
from yacht_solver import InputError, Rules


@click.command()
@click.argument("dice", nargs=-1)
@click.option("--roll", type=int, metavar="N", help="The roll just made.  [default: 1]")
@click.option("--rerolls", type=int, metavar="N", help="Or: the rerolls left.")
@card_flags
@click.option("--top", type=click.IntRange(1), default=5, metavar="N", help="Show N options (5).")
@click.option("--all", "show_all", is_flag=True, help="Show every option.")
@json_flag
def advise(
    dice: tuple[str, ...],
    roll: int | None,
    rerolls: int | None,
    top: int,
    show_all: bool,
    as_json: bool,
    **card_options: Any,
) -> None:
    """Say which dice to keep, or which box to fill.

    \b
    Examples:
      yacht advise 11666
      yacht advise 2 3 4 4 6 --roll 3 --filled ones=3,fh=25,chance=22
      yacht advise 55512 --open fives,chance --upper 48 --score 180 --yahtzee 0
    """
    card = read_card(**card_options)
    rules = card.rules
    if not dice:
        raise InputError("The dice are missing. Give them like this: yacht advise 11666")
    hand = rules.parse_dice(" ".join(dice))
    roll = roll_number(rules, roll, rerolls)
    advice = load_solver(rules).advise(hand, roll, card=card)
    if as_json:
        say_json(advice_json(advice))
        return

    say(f"{rules.title}, roll {roll} of {rules.rolls}: {spaced(hand)}\n")
    say(sentence(rules, advice), bold=True)
    if note := card.joker_note(hand):
        say(note)
    say(f"\n{options_table(rules, advice, None if show_all else top)}")
    if not show_all and len(advice.options) > top:
        say(f"  ({len(advice.options) - top} more with --all)")
    if advice.basis == "to_come":
        say("\nThese are the points still to come. Add --score to see final scores.")


def roll_number(rules: Rules, roll: int | None, rerolls: int | None) -> int:
    for flag, number, low in (("--roll", roll, 1), ("--rerolls", rerolls, 0)):
        if number is not None and not low <= number < low + rules.rolls:
            raise InputError(
                f"{flag} can't be {number}: a turn has {rules.rolls} rolls. "
                f"Give {low} to {low + rules.rolls - 1}."
            )
    if rerolls is None:
        return roll or 1
    if roll not in (None, rules.rolls - rerolls):
        raise InputError(f"--roll {roll} and --rerolls {rerolls} disagree. Give only one.")
    return rules.rolls - rerolls
