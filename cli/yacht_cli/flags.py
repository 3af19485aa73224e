"""The flags that every command shares."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from yacht_cli.terminal import TerminalReporter
from yacht_solver import Goal, InputError, Rules, Solver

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


def default_rules() -> str:
    return os.environ.get("YACHT_RULES") or "yahtzee"


def load_rules(source: str | None) -> Rules:
    return Rules.load(source or default_rules())


def read_game(file: str, rules_source: str | None) -> Game:
    from yacht_solver import Game

    return Game.read(file, rules_source, default_rules=default_rules(), reporter=TerminalReporter())


def load_solver(rules: Rules, threads: int | None = None) -> Solver:
    return Solver.load(rules, threads=threads, reporter=TerminalReporter())


def chosen_goal(win: bool, target: int | None) -> Goal | None:
    if win and target is not None:
        raise InputError("--win and --target are two different goals. Choose one.")
    return Goal("win") if win else None if target is None else Goal.reaching(target)


def is_given(value: object) -> bool:
    """Whether a flag that has no default was used."""
    return value is not None and value is not False and value != ()
