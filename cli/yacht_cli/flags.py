"""The flags that every command shares."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from yacht_cli.terminal import TerminalReporter
from yacht_solver import InputError, Rules, Solver
from yacht_solver.game.strategy import Strategy

if TYPE_CHECKING:
    from yacht_solver import Game, Sheet

Command = TypeVar("Command", bound=Callable[..., Any])

_SETTINGS = "yacht.settings"


def complete_rules(_ctx: click.Context, _param: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    presets = [name for name in Rules.presets() if name.startswith(start)]
    return presets or [CompletionItem(start, type="file")]


def rules_flag(command: Command) -> Command:
    """Add `--rules` and `--set`. The command gets `rules_source`, to pass to `load_rules`."""

    def note_settings(ctx: click.Context, _: click.Parameter, lines: tuple[str, ...]) -> None:
        ctx.meta[_SETTINGS] = lines

    def source(_ctx: click.Context, _: click.Parameter, given: str | None) -> str | None:
        return given or (default_rules() if settings() else None)

    set_flag = click.option(
        "--set",
        multiple=True,
        is_eager=True,
        expose_value=False,
        callback=note_settings,
        metavar="KEY=VALUE",
        help="Change one key of the rules, like upper_bonus.threshold=60.",
    )
    return click.option(
        "--rules",
        "rules_source",
        metavar="NAME|FILE",
        callback=source,
        shell_complete=complete_rules,
        help="A preset or a house-rule file.  [default: $YACHT_RULES, else yahtzee]",
    )(set_flag(command))


def settings() -> tuple[str, ...]:
    ctx = click.get_current_context(silent=True)
    return ctx.meta.get(_SETTINGS, ()) if ctx else ()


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
    rules = Rules.load(source or default_rules()).with_settings(settings())
    for warning in rules.warnings:
        TerminalReporter().warn(warning)
    return rules


def asked_rules(source: str | None) -> Rules | None:
    """Load the rules that a flag chose, if any did."""
    return load_rules(source) if source else None


def read_sheet(file: str, rules_source: str | None) -> Sheet:
    from yacht_solver import Sheet

    rules = asked_rules(rules_source)
    return Sheet.read(file, rules, default_rules=default_rules(), reporter=TerminalReporter())


def read_game(file: str, rules_source: str | None) -> Game:
    return read_sheet(file, rules_source).game


def load_solver(rules: Rules, threads: int | None = None) -> Solver:
    return Solver.load(rules, threads=threads, reporter=TerminalReporter(), lazy=True)


def chosen_goal(win: bool, target: int | None) -> Strategy | None:
    if win and target is not None:
        raise InputError("--win and --target are two different goals. Choose one.")
    return Strategy("win") if win else None if target is None else Strategy.reaching(target)


def is_given(value: object) -> bool:
    """Say whether a flag that has no default was used."""
    return value is not None and value is not False and value != ()


def spare_flag(command: Command) -> Command:
    def numbers(_ctx: click.Context, _: click.Parameter, text: str | None) -> tuple[int, ...]:
        return tuple(click.IntRange(0)(each) for each in text.split(",")) if text else ()

    return click.option(
        "--spare",
        metavar="N",
        callback=numbers,
        help="Spare rolls held at the start of the turn. For a whole sheet, each player's: 1,0.",
    )(command)
