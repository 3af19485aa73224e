"""`yacht precompute`"""

import os
import time

import click

from yacht_cli.flags import json_flag, load_rules, load_solver, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, tell, text_table
from yacht_solver import InputError, Rules, Solver
from yacht_solver.chances.stored_duel import StoredDuel, full_duel_size
from yacht_solver.engine.cost import check_target_table
from yacht_solver.engine.engine import Engine
from yacht_solver.figures import counted
from yacht_solver.values.solution import open_store


@click.command()
@rules_flag
@threads_flag
@click.option("--force", is_flag=True, help="Replace what is stored, even if it is sound.")
@click.option(
    "--learned", is_flag=True, help="Learn a value and a distribution, even with a table."
)
@click.option("--games", type=int, metavar="N", help="The games to learn from.")
@click.option("--seed", type=int, metavar="S", help="Another run of training.  [default: 0]")
@click.option("--targets", is_flag=True, help="Also the table for --target and --win.")
@click.option("--duel", is_flag=True, help="Also the exact table of the two-player game.")
@click.option("--cluster", metavar="ADDRESS", help="With --duel: solve it on this Dask cluster.")
@click.option("--dry-run", is_flag=True, help="With --duel: only say what it would take.")
@json_flag
def precompute(
    rules_source: str | None,
    threads: int | None,
    force: bool,
    learned: bool,
    games: int | None,
    seed: int | None,
    targets: bool,
    duel: bool,
    cluster: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Solve a whole game ahead of time, and store its tables.

    Under rules that are too big for a table, it trains a learned value instead.

    \b
    Examples:
      yacht precompute
      yacht precompute --targets
      yacht precompute --duel --rules yacht-classic
      yacht precompute --rules maxi-yatzy --threads 4
      yacht precompute --rules kniffel --set columns=6 --games 50000
    """
    rules = load_rules(rules_source)
    if (cluster or dry_run) and not duel:
        raise InputError("--cluster and --dry-run only go with --duel. Add that, or drop them.")
    if learned and (targets or duel):
        raise InputError("--learned trains a value, and solves no table. Drop the other flags.")
    if learned or not (rules.has_table or targets or duel):
        is_asked_for = learned or force or games is not None or seed is not None
        _learn(load_solver(rules, threads), is_asked_for, games, seed, force, as_json)
        return
    if games is not None or seed is not None:
        raise InputError("--games and --seed are for a learned value. Add --learned, or drop them.")
    if dry_run:
        _show_duel_size(rules, threads, as_json)
        return
    if duel:
        reporter = TerminalReporter()
        StoredDuel(
            Engine(rules.model, threads, reporter), open_store(None, reporter), rules.name
        ).check_room()
        if not as_json:
            _show_duel_size(rules, threads, as_json)
    if targets:
        check_target_table(rules.model)
    start = time.perf_counter()
    reporter = TerminalReporter()
    solver = Solver.load(rules, threads=threads, reporter=reporter, verify=True, force=force)
    targets_path = solver.precompute_targets(force) if targets else None
    duel_table = solver.precompute_duel(cluster, force) if duel else None
    seconds = time.perf_counter() - start
    facts: dict[str, object] = {
        "rules": rules.name,
        "expected_score": solver.expected_score,
        "states": solver.states,
        "seconds": seconds,
        "path": solver.path,
    }
    if duel_table:
        facts |= {key: getattr(duel_table, key) for key in ("pairs", "bytes", "first_player_share")}
        facts["duel_path"] = duel_table.path
    if as_json:
        say_json(facts | ({"targets_path": targets_path} if targets else {}))
        return
    say(f"{rules.title} is ready, in {seconds:.2f} s.\n")
    rows: list[list[object]] = [
        ["expected score", f"{solver.expected_score:.10f}"],
        ["states", f"{facts['states']:,}"],
        ["table", solver.path or "not stored"],
    ]
    if targets:
        rows.append(["target table", targets_path or "not stored"])
    if duel_table:
        rows.append(["two-player table", duel_table.path])
        rows.append(["", f"{duel_table.pairs:,} pairs, {_space(duel_table.bytes)}"])
        rows.append(["the first player's share", f"{duel_table.first_player_share:.5f}"])
    say(text_table(rows, left=2))


def _learn(
    solver: Solver,
    is_asked_for: bool,
    games: int | None,
    seed: int | None,
    force: bool,
    as_json: bool,
) -> None:
    """Unless training `is_asked_for`, a shipped value is left at that, as no usual run beats it."""
    has_curves = solver.solution.learning.has_curves
    shipped = solver.learned if has_curves and solver.learned.is_shipped else None
    if shipped:
        tell(
            f"A value for {solver.rules.title} is shipped, and is used unless training beats its "
            f"{shipped.expected_score:.2f}. That may take over --games {shipped.games}."
        )
    learned = shipped if shipped and not is_asked_for else solver.learn(games, seed, force)
    used = solver.learned
    is_used = (used.path, used.expected_score) == (learned.path, learned.expected_score)
    if as_json:
        keys = "expected_score", "standard_error", "error", "games", "seconds", "path"
        facts = {key: getattr(learned, key) for key in keys}
        say_json({"rules": solver.rules.name, "exact": False, **facts, "used": is_used})
        return
    took = f"in {learned.seconds:.1f} s" if learned.seconds else "earlier"
    say(f"{solver.rules.title} was learned from {counted(learned.games, 'game')}, {took}.\n")
    rows = [
        ["its mean score", f"{learned.expected_score:.2f} ± {learned.standard_error:.2f}"],
        ["its usual error", f"{learned.error:.1f} points"],
        ["value", str(learned.path or "not stored")],
    ]
    say(text_table(rows, left=2))
    if not is_used:
        source = "shipped" if used.is_shipped else "stored"
        say(f"\nThe {source} value scores {used.expected_score:.2f}, so that one is used.")


def _show_duel_size(rules: Rules, threads: int | None, as_json: bool) -> None:
    size = full_duel_size(rules.model)
    seconds, hours = size.core_seconds / (threads or os.cpu_count() or 1), size.core_seconds / 3600
    if as_json:
        estimates = {"pairs": size.pairs, "bytes": size.bytes, "seconds": seconds}
        say_json(
            {"rules": rules.name, **estimates, "core_hours": hours, "first_player_share": None}
        )
        return
    here = f"{seconds:.0f} s" if seconds < 3600 else f"{seconds / 3600:,.0f} hours"
    say(f"Two-player {rules.title} has {size.pairs:,} pairs of cards.")
    say(f"It takes about {_space(size.bytes)} of disk and {hours:,.2f} core-hours: {here} here.")


def _space(size: int) -> str:
    unit, name = next((u, n) for u, n in ((1e12, "TB"), (1e9, "GB"), (0, "MB")) if size >= u)
    return f"{size / (unit or 1e6):,.1f} {name}"
