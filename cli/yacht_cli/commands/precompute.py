"""`yacht precompute`"""

import os
import time

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, table
from yacht_solver import InputError, Rules, Scorecard, Solver


@click.command()
@rules_flag
@threads_flag
@click.option("--force", is_flag=True, help="Solve again even if a sound table is stored.")
@click.option("--targets", is_flag=True, help="Also the table for --target and --win.")
@click.option("--duel", is_flag=True, help="Also the exact table of the two-player game.")
@click.option("--cluster", metavar="ADDRESS", help="With --duel: solve it on this Dask cluster.")
@click.option("--dry-run", is_flag=True, help="With --duel: only say what it would take.")
@json_flag
def precompute(
    rules_source: str | None,
    threads: int | None,
    force: bool,
    targets: bool,
    duel: bool,
    cluster: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Build and store the tables ahead of time.

    \b
    Examples:
      yacht precompute --targets
      yacht precompute --duel --rules yacht-classic
      yacht precompute --rules maxi-yatzy --threads 4
    """
    rules = load_rules(rules_source)
    if (cluster or dry_run) and not duel:
        raise InputError("--cluster and --dry-run only go with --duel. Add that, or drop them.")
    if dry_run:
        _show_duel_size(rules, threads, as_json)
        return
    if duel:
        Solver.check_duel(rules)
        if not as_json:
            _show_duel_size(rules, threads, as_json)
    if targets:
        Solver.check_reach(Scorecard(rules))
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
    say(table(rows, left=2))


def _show_duel_size(rules: Rules, threads: int | None, as_json: bool) -> None:
    size = Solver.duel_size(rules)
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
