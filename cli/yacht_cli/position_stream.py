"""`yacht advise --stdin`: one JSON position a line in, one JSON answer a line out."""

import sys
from typing import Any

import msgspec
from msgspec import Struct

from yacht_cli.flags import load_rules, load_solver, roll_number
from yacht_cli.show_advice import advice_json
from yacht_cli.terminal import say_json
from yacht_solver import InputError, Rules, Scorecard, Solver

_MAX_LINE = 100_000


class _Card(Struct, forbid_unknown_fields=True):
    filled: dict[str, int] | str | None = None
    open: list[str] | str | None = None
    upper: int | None = None
    score: int | None = None
    yahtzee: int | None = None

    def card(self, rules: Rules) -> Scorecard:
        totals = {"upper": self.upper, "score": self.score, "yahtzee": self.yahtzee}
        if self.open is not None and self.filled is None:
            return Scorecard.in_short(rules, self.open, **totals)
        if any(value is not None for value in (self.open, *totals.values())):
            raise InputError('Give either "filled", or "open" with its totals.')
        return Scorecard(rules, self.filled)


class _Position(_Card, kw_only=True):
    dice: list[int] | str | int
    id: Any = None
    rules: str | None = None
    roll: int | None = None
    rerolls: int | None = None
    target: int | None = None
    opponents: list[_Card] | None = None
    explain: int = 0


def answer_lines(rules_source: str | None) -> None:
    solvers: dict[str | None, Solver] = {None: load_solver(load_rules(rules_source))}
    for number, line in enumerate(iter(_next_line, ""), 1):
        if not line.strip():
            continue
        given: Any = None
        try:
            if len(line) > _MAX_LINE:
                raise InputError(f"The line is over {_MAX_LINE:,} characters. Give one position.")
            given = msgspec.json.decode(line.removeprefix("\ufeff"))
            answer = _answer(msgspec.convert(given, _Position, strict=False), solvers)
        except InputError as error:
            remedy = f' Add "{error.missing}".' if error.missing else ""
            answer = {"error": f"{error}{remedy}", "line": number}
        except (msgspec.DecodeError, RecursionError) as error:
            example = '{"dice": "11666", "roll": 1, "filled": {"ones": 3}}'
            answer = {"error": f"{error}. Give one object a line, like {example}", "line": number}
        say_json(
            {"id": given["id"]} | answer if isinstance(given, dict) and "id" in given else answer
        )


def _next_line() -> str:
    line = rest = sys.stdin.readline(_MAX_LINE + 1)
    while len(rest) > _MAX_LINE and not rest.endswith("\n"):
        rest = sys.stdin.readline(_MAX_LINE + 1)
    return line


def _answer(position: _Position, solvers: dict[str | None, Solver]) -> dict[str, Any]:
    if position.rules not in solvers:
        solvers[position.rules] = load_solver(load_rules(position.rules))
    solver = solvers[position.rules]
    rules, rivals = solver.rules, position.opponents
    advice = solver.advise(
        position.dice,
        roll_number(rules, position.roll, position.rerolls, prefix=""),
        card=position.card(rules),
        target=position.target,
        opponents=None if rivals is None else [rival.card(rules) for rival in rivals],
        explain=position.explain,
    )
    return advice_json(advice)
