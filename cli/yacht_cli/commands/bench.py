"""`yacht bench`"""

import hashlib
import time
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag, threads_flag
from yacht_cli.terminal import TerminalReporter, say, say_json, text_table
from yacht_solver import Reporter, Rules, Scorecard, Solver, solve
from yacht_solver.engine.cost import usual_games
from yacht_solver.rules import abilities
from yacht_solver.values.solution import Solution

Result = TypeVar("Result")
Facts = dict[str, Any]
Rows = list[list[str]]

_QUERIES = 1000
_GAMES, _GAMES_IN_PYTHON = 200_000, 100
_TARGET_BOXES, _TARGET_CELLS = 9, 3  # The second is for rules with no target table.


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
      yacht bench --rules yamb
    """
    rules = load_rules(rules_source)
    facts, rows = (_by_table if rules.has_table else _by_learning)(rules_source, threads)
    from yacht_solver.engine.kernels.machine import HOST

    name, bits = HOST.vectors[:2]
    if as_json:
        say_json({"rules": rules.name, "vectors": name, "vector_bits": bits, **facts})
        return
    rows = [
        ["vectors", f"{name}, {bits} bits"],
        ["compiling and warm-up", f"{facts['compile_seconds']:.2f} s"],
        *rows,
        ["simulated games a second", f"{facts['games_per_second']:,.0f}"],
        ["one query", f"{facts['query_seconds'] * 1000:.3f} ms"],
        ["expected score", format(facts["expected_score"], ".10f" if facts["exact"] else ".1f")],
        ["signature", facts["signature"]],
    ]
    size = f"{facts['states']:,} states" if facts["exact"] else "by a learned value (an estimate)"
    say(f"{rules.title}, {size}\n\n{text_table(rows)}")


def _by_table(rules_source: str | None, threads: int | None) -> tuple[Facts, Rows]:
    rules = load_rules(rules_source)
    cards = _cards(rules)
    late = cards[-(_TARGET_BOXES if rules.has_odds else _TARGET_CELLS) :][0]
    compile_seconds, _ = _timed(lambda: _warm_up(late, threads))
    runs: list[float] = []
    while len(runs) < 5 and sum(runs) < 2:
        start = time.perf_counter()
        solver = solve(load_rules(rules_source), threads, reporter=TerminalReporter())
        runs.append(time.perf_counter() - start)

    target_seconds, chance = _timed(lambda: solver.chance(late, round(solver.value(late))))
    count = _GAMES if abilities.can(rules.model, "kernels") else _GAMES_IN_PYTHON
    solver.simulate(1)  # The warm-up's game has other rules, and so other passes.
    simulate_seconds, games = _timed(lambda: solver.simulate(count, seed=1))
    facts: Facts = {
        "exact": True,
        "expected_score": solver.expected_score,
        "signature": _signature([*map(solver.value, cards), chance, games.mean]),
        "compile_seconds": compile_seconds,
        "solve_seconds": min(runs),
        "states": solver.states,
        "states_per_second": solver.states / min(runs),
        "target_seconds": target_seconds,
        "games_per_second": count / simulate_seconds,
        "query_seconds": _query_seconds(solver, cards),
    }
    return facts, [
        [f"solve, best of {len(runs)}", f"{min(runs):.3f} s"],
        ["states a second", f"{facts['states_per_second']:,.0f}"],
        [f"targets, {len(late.open_boxes)} boxes open", f"{target_seconds:.3f} s"],
    ]


def _by_learning(rules_source: str | None, threads: int | None) -> tuple[Facts, Rows]:
    """Only the exact endings go into the signature, since training differs among processors."""
    rules = load_rules(rules_source)
    solver, games = (
        Solver(Solution(rules, None, threads, Reporter())),
        usual_games(rules.model) // 20,
    )
    compile_seconds, _ = _timed(lambda: solver.learn(1))
    learned, cards = solver.learn(games), _cards(rules)
    ending = next(card for card in cards if solver.cache.evaluator.is_exact(card))
    ending_seconds, value = _timed(lambda: solver.value(ending))
    late = cards[-_TARGET_CELLS:][0]
    target_seconds, chance = _timed(lambda: solver.chance(late, round(solver.value(late))))
    simulate_seconds, _ = _timed(lambda: solver.simulate(games, seed=1))
    facts: Facts = {
        "exact": False,
        "expected_score": solver.learned.expected_score,
        "signature": _signature([round(value, 6), round(chance, 4)]),
        "compile_seconds": compile_seconds,
        "learning_games_per_second": games / learned.seconds,
        "ending_seconds": ending_seconds,
        "target_seconds": target_seconds,
        "games_per_second": games / simulate_seconds,
        "query_seconds": _query_seconds(solver, cards[:3]),
    }
    return facts, [
        ["games learned from in a second", f"{facts['learning_games_per_second']:,.0f}"],
        [f"the exact ending, {ending.open_count} cells open", f"{ending_seconds:.3f} s"],
        [f"a target, {late.open_count} cells open", f"{target_seconds:.3f} s"],
    ]


def _signature(results: list[float]) -> str:
    return hashlib.sha256(repr(results).encode()).hexdigest()[:16]


def _timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _warm_up(late: Scorecard, threads: int | None) -> None:
    """Compile what will be timed. A small target would be left to NumPy, so ask the real one."""
    solve(Rules({"dice": 1, "boxes": {"chance": {"points": "sum"}}}), threads).simulate(1)
    solver = Solver(Solution(late.rules, None, threads, Reporter()))
    solver.chance(late, round(solver.value(late)))


def _cards(rules: Rules) -> list[Scorecard]:
    """Make a card for each turn. Every other box is filled first, to keep both sections open."""
    cards, order = [Scorecard(rules)], [box.name for box in rules.cells[::2] + rules.cells[1::2]]
    while len(cards[-1].open_boxes) > 1:
        box = min(cards[-1].allowed_boxes, key=order.index)
        points = rules.amounts(box)[-1] * rules.box(box).is_upper
        is_scratched = (0, 0) in cards[-1].possible_scores(box)
        cards.append(
            cards[-1].write(
                box, points if points or is_scratched else rules.amounts(box)[-1], spare=0
            )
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
