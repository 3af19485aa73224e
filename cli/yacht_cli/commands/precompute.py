"""`yacht precompute`"""

import time

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, table
from yacht_solver import Scorecard, Solver


@click.command()
@rules_flag
@threads_flag
@click.option("--force", is_flag=True, help="Solve again even if a sound table is stored.")
@click.option("--targets", is_flag=True, help="Also the table for --target and --win.")
@json_flag
def precompute(
    rules_source: str | None, threads: int | None, force: bool, targets: bool, as_json: bool
) -> None:
    """Build and store the tables ahead of time.

    \b
    Examples:
      yacht precompute --targets
      yacht precompute --rules maxi-yatzy --threads 4
    """
    rules = load_rules(rules_source)
    if targets:
        Solver.check_reach(Scorecard(rules))
    start = time.perf_counter()
    reporter = TerminalReporter()
    solver = Solver.load(rules, threads=threads, reporter=reporter, verify=True, force=force)
    targets_path = solver.precompute_targets(force) if targets else None
    seconds = time.perf_counter() - start
    facts = {
        "rules": rules.name,
        "expected_score": solver.expected_score,
        "states": solver.states,
        "seconds": seconds,
        "path": solver.path,
    }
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
    say(table(rows, left=2))
