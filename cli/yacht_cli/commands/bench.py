"""`yacht bench`"""

import time
from itertools import cycle, islice

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, table
from yacht_solver import Rules, Scorecard, Solver, solve

_QUERIES = 1000


@click.command()
@rules_flag
@threads_flag
@json_flag
def bench(rules_source: str | None, threads: int | None, as_json: bool) -> None:
    """Time the solver on this machine. No table is read or stored.

    The expected score is a signature: a speed-up must not change it.

    \b
    Examples:
      yacht bench
      yacht bench --rules yatzy --threads 1
    """
    load_rules(rules_source)
    start = time.perf_counter()
    solve(Rules({"dice": 1, "boxes": {"chance": {"points": "sum"}}}), threads)
    compile_seconds = time.perf_counter() - start

    runs: list[float] = []
    while len(runs) < 5 and sum(runs) < 2:
        start = time.perf_counter()
        solver = solve(load_rules(rules_source), threads, reporter=TerminalReporter())
        runs.append(time.perf_counter() - start)

    seconds, states, query_seconds = min(runs), solver.states, _query_seconds(solver)
    if as_json:
        say_json(
            {
                "rules": solver.rules.name,
                "expected_score": solver.expected_score,
                "compile_seconds": compile_seconds,
                "solve_seconds": seconds,
                "states": states,
                "states_per_second": states / seconds,
                "query_seconds": query_seconds,
            }
        )
        return
    rows = [
        ["compile, or load", f"{compile_seconds:.2f} s"],
        [f"solve, best of {len(runs)}", f"{seconds:.3f} s"],
        ["states a second", f"{states / seconds:,.0f}"],
        ["one query", f"{query_seconds * 1000:.3f} ms"],
        ["expected score", f"{solver.expected_score:.10f}"],
    ]
    say(f"{solver.rules.title}, {states:,} states\n\n{table(rows)}")


def _query_seconds(solver: Solver) -> float:
    """The mean time of a query, each on another card than the last."""
    cards = [Scorecard(solver.rules)]
    while len(cards[-1].open_boxes) > 1:
        cards.append(cards[-1].write(cards[-1].allowed_boxes[0], 0))
    dice = (1, 2, 4, 4, 6, 6)[: solver.rules.dice]
    start = time.perf_counter()
    for card in islice(cycle(cards), _QUERIES):
        solver.advise(dice, card=card)
    return (time.perf_counter() - start) / _QUERIES
