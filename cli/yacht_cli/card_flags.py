"""The flags that describe a scorecard."""

from contextlib import suppress
from typing import Any

import click

from yacht_cli.flags import Command, load_rules, rules_flag
from yacht_solver import InputError, Scorecard


def _complete_boxes(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    done, comma, start = typed.rpartition(",")
    end = "=" if param.name == "filled" else ""
    with suppress(InputError):
        boxes = load_rules(ctx.params.get("rules_source")).boxes
        return [f"{done}{comma}{box.name}{end}" for box in boxes if box.name.startswith(start)]
    return []


_FLAGS = (
    rules_flag,
    click.option(
        "--filled",
        multiple=True,
        metavar="BOX=N,...",
        shell_complete=_complete_boxes,
        help="The card, box by box. yahtzee_bonus=200 gives extra-Yahtzee points.",
    ),
    click.option(
        "--open",
        "open_boxes",
        multiple=True,
        metavar="BOX,...",
        shell_complete=_complete_boxes,
        help="The card in short: its open boxes.",
    ),
    click.option("--upper", type=int, metavar="N", help="With --open: upper total, no bonus."),
    click.option("--score", type=int, metavar="N", help="With --open: total, with all bonuses."),
    click.option("--yahtzee", type=int, metavar="0|50", help="With --open: what that box holds."),
)


def card_flags(command: Command) -> Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def read_card(
    rules_source: str | None, filled: tuple[str, ...], open_boxes: tuple[str, ...], **totals: Any
) -> Scorecard:
    if filled and open_boxes:
        raise InputError("--filled and --open each describe the whole card. Use one of them.")
    for name, total in totals.items():
        if total is not None and not open_boxes:
            raise InputError(f"--{name} {total} only goes with --open. Add that, or leave it out.")
    rules = load_rules(rules_source)
    if open_boxes:
        card = Scorecard.in_short(rules, ",".join(open_boxes), **totals)
    else:
        card = Scorecard(rules, ",".join(filled))
    if card.is_full:
        raise InputError("No box is open, so the game is over. Leave at least one box open.")
    return card
