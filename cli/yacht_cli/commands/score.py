"""`yacht score`"""

from typing import Any

import click

from yacht_cli.card_flags import GivenCard, card_flags
from yacht_cli.flags import json_flag
from yacht_cli.terminal import say, say_json, text_table
from yacht_solver.rules.dice import spaced


@click.command()
@click.argument("dice", nargs=-1)
@click.option("--roll", type=int, metavar="N", help="1 for a served hand.  [default: the last]")
@card_flags
@json_flag
def score(dice: tuple[str, ...], roll: int | None, as_json: bool, **card_options: Any) -> None:
    """Show what the dice pay in each box where they may go.

    \b
    Examples:
      yacht score 33355 --rules yatzy
      yacht score 44444 --filled fours=12,yahtzee=50
    """
    given = GivenCard(**card_options)
    card, rules, (hand, _) = given.card, given.rules, given.dice(dice)
    roll = rules.parse_roll(roll, None, default=rules.rolls, prefix="--", spare=card.spare or 0)
    points = card.points(hand, roll)
    bonuses = {box: bonus for box in points if (bonus := card.bonus(box, hand))}
    if as_json:
        say_json({"rules": rules.name, "dice": hand, "points": points, "bonus": bonuses})
        return
    say(f"{given.title}: {spaced(hand)}\n")
    if note := card.joker_note(hand):
        say(f"{note}\n")
    rows = [
        [rules.box(box).label, paid, f"+{bonuses[box]} bonus" if box in bonuses else ""]
        for box, paid in points.items()
    ]
    say(text_table(rows))
