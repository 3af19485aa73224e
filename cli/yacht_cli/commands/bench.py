"""`yacht bench`"""

import hashlib
import time
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, text_table
from yacht_solver import Rules, Scorecard, Solver, solve

Result = TypeVar("Result")

_QUERIES = 1000
_GAMES = 200_000
_TARGET_BOXES = 9


@click.command()
@rules_flag
@threads_flag
@json_flag
def bench(rules_source: str | None, threads: int | None, as_json: bool) -> None:
    """Time the solver on this machine. No table is read or stored.

    The signature is a digest of the results: a speed-up must not change it.

    \b
    Examples:
      yacht bench
      yacht bench --rules yatzy --threads 1
    """
    load_rules(rules_source)
    compile_seconds, _ = _timed(lambda: _warm_up(threads))

    runs: list[float] = []
    while len(runs) < 5 and sum(runs) < 2:
        start = time.perf_counter()
        solver = solve(load_rules(rules_source), threads, reporter=TerminalReporter())
        runs.append(time.perf_counter() - start)

    cards = _cards(solver.rules)
    late = cards[-_TARGET_BOXES:][0]
    target_seconds, chance = _timed(lambda: solver.chance(late, round(solver.value(late))))
    simulate_seconds, games = _timed(lambda: solver.simulate(_GAMES, seed=1))
    results = [*map(solver.value, cards), chance, games.mean]
    from yacht_solver.engine.kernels.machine import HOST

    name, bits = HOST.vectors[:2]
    facts: dict[str, Any] = {
        "rules": solver.rules.name,
        "expected_score": solver.expected_score,
        "signature": hashlib.sha256(repr(results).encode()).hexdigest()[:16],
        "vectors": name,
        "vector_bits": bits,
        "compile_seconds": compile_seconds,
        "solve_seconds": min(runs),
        "states": solver.states,
        "states_per_second": solver.states / min(runs),
        "target_seconds": target_seconds,
        "games_per_second": _GAMES / simulate_seconds,
        "query_seconds": _query_seconds(solver, cards),
    }
    if as_json:
        say_json(facts)
        return
    rows = [
        ["vectors", f"{name}, {bits} bits"],
        ["compile, or load", f"{compile_seconds:.2f} s"],
        [f"solve, best of {len(runs)}", f"{min(runs):.3f} s"],
        ["states a second", f"{facts['states_per_second']:,.0f}"],
        [f"targets, {len(late.open_boxes)} boxes open", f"{target_seconds:.3f} s"],
        ["simulated games a second", f"{facts['games_per_second']:,.0f}"],
        ["one query", f"{facts['query_seconds'] * 1000:.3f} ms"],
        ["expected score", f"{solver.expected_score:.10f}"],
        ["signature", facts["signature"]],
    ]
    say(f"{solver.rules.title}, {solver.states:,} states\n\n{text_table(rows)}")


def _timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _warm_up(threads: int | None) -> None:
    solver = solve(Rules({"dice": 1, "boxes": {"chance": {"points": "sum"}}}), threads)
    solver.chance(Scorecard(solver.rules), 3)
    solver.simulate(1)


def _cards(rules: Rules) -> list[Scorecard]:
    """Make a card for each turn. Every other box is filled first, to keep both sections open."""
    cards, order = [Scorecard(rules)], [box.name for box in rules.boxes[::2] + rules.boxes[1::2]]
    while len(cards[-1].open_boxes) > 1:
        box = min(cards[-1].allowed_boxes, key=order.index)
        cards.append(
            cards[-1].write(box, rules.amounts(box)[-1] * rules.box(box).is_upper, spare=0)
        )
    return cards


def _query_seconds(solver: Solver, cards: list[Scorecard]) -> float:
    """Measure the mean time of a query on a card that the solver has not seen."""
    dice = (1, 2, 4, 4, 6, 6)[: solver.rules.dice]
    every_next = (
        card.write(box, points, spare=0)
        for card in cards[:-1]
        for box in card.allowed_boxes
        for points in solver.rules.amounts(box)[: 1 if solver.rules.box(box).needs else None]
    )
    unseen = list(islice(every_next, _QUERIES)) or cards
    seconds, _ = _timed(lambda: [solver.advise(dice, card=card) for card in unseen])
    return seconds / len(unseen)
