"""`yacht precompute`"""

import time

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, table
from yacht_solver import Solver


@click.command()
@rules_flag
@threads_flag
@click.option("--force", is_flag=True, help="Solve again even if a sound table is stored.")
@json_flag
def precompute(rules_source: str | None, threads: int | None, force: bool, as_json: bool) -> None:
    """Build and store the tables ahead of time.

    \b
    Examples:
      yacht precompute
      yacht precompute --rules maxi-yatzy --threads 4
    """
    rules = load_rules(rules_source)
    start = time.perf_counter()
    reporter = TerminalReporter()
    solver = Solver.load(rules, threads=threads, reporter=reporter, verify=True, force=force)
    seconds = time.perf_counter() - start
    facts = {
        "rules": rules.name,
        "expected_score": solver.expected_score,
        "states": solver.states,
        "seconds": seconds,
        "path": solver.path,
    }
    if as_json:
        say_json(facts)
        return
    say(f"{rules.title} is ready, in {seconds:.2f} s.\n")
    rows = [
        ["expected score", f"{solver.expected_score:.10f}"],
        ["states", f"{facts['states']:,}"],
        ["table", solver.path or "not stored"],
    ]
    say(table(rows, left=2))
