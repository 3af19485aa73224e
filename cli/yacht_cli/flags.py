"""The flags that every command shares."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from yacht_cli.terminal import TerminalReporter
from yacht_solver import InputError, Rules, Solver

if TYPE_CHECKING:
    from yacht_solver import Game

Command = TypeVar("Command", bound=Callable[..., Any])


def complete_rules(_ctx: click.Context, _param: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    presets = [name for name in Rules.presets() if name.startswith(start)]
    return presets or [CompletionItem(start, type="file")]


rules_flag = click.option(
    "--rules",
    "rules_source",
    metavar="NAME|FILE",
    shell_complete=complete_rules,
    help="A preset or a house-rule file.  [default: $YACHT_RULES, else yahtzee]",
)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
threads_flag = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="Threads.  [default: all cores]"
)
target_flag = click.option(
    "--target", type=click.IntRange(0, 999_999), metavar="N", help="Play for a score of N or more."
)


def _default_rules() -> str:
    return os.environ.get("YACHT_RULES") or "yahtzee"


def load_rules(source: str | None) -> Rules:
    return Rules.load(source or _default_rules())


def read_game(file: str, rules_source: str | None) -> Game:
    from yacht_solver import Game

    return Game.read(
        file, rules_source, default_rules=_default_rules(), reporter=TerminalReporter()
    )


def load_solver(rules: Rules, threads: int | None = None) -> Solver:
    return Solver.load(rules, threads=threads, reporter=TerminalReporter())


def roll_number(
    rules: Rules, roll: int | None, rerolls: int | None, default: int = 1, prefix: str = "--"
) -> int:
    for name, number, low in (("roll", roll, 1), ("rerolls", rerolls, 0)):
        if number is not None and not low <= number < low + rules.rolls:
            raise InputError(
                f"{prefix}{name} can't be {number}: a turn has {rules.rolls} rolls. "
                f"Give {low} to {low + rules.rolls - 1}."
            )
    if rerolls is None:
        return roll or default
    if roll not in (None, rules.rolls - rerolls):
        raise InputError(f"{prefix}roll {roll} and {prefix}rerolls {rerolls} disagree. Give one.")
    return rules.rolls - rerolls
