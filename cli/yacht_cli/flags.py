"""The flags that every command shares."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from yacht_cli.terminal import TerminalReporter
from yacht_solver import Rules, Solver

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


def load_rules(source: str | None) -> Rules:
    return Rules.load(source or os.environ.get("YACHT_RULES") or "yahtzee")


def load_solver(rules: Rules, threads: int | None = None) -> Solver:
    return Solver.load(rules, threads=threads, reporter=TerminalReporter())
