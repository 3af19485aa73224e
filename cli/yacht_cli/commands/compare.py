"""`yacht compare`"""

import re
from collections import defaultdict
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import click

from yacht_cli.flags import (
    complete_rules,
    default_rules,
    json_flag,
    load_solver,
    rules_flag,
    settings,
    threads_flag,
)
from yacht_cli.output_file import check_output
from yacht_cli.plots import check_plot, save_plot
from yacht_cli.terminal import clipped, say, say_json, tell, text_table
from yacht_solver import InputError, Rules, Scorecard, Stats
from yacht_solver.figures import percent, shown

_MOST = 12
_NUMBERS = re.compile(" *[0-9]+(?: *, *[0-9]+)+ *")
_KEYS = ("exact", "sd", "median", "upper_bonus_rate", "yahtzee_bonus", "boxes", "zero_rates")


@click.command()
@click.argument("sources", metavar="[RULES]...", nargs=-1, shell_complete=complete_rules)
@rules_flag
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE", help="Draw them, too.")
@threads_flag
@json_flag
def compare(
    sources: tuple[str, ...],
    rules_source: str | None,
    plot: Path | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Set rule sets side by side, under optimal play. With --set, show each before and after.

    \b
    Examples:
      yacht compare --set upper_bonus.threshold=60
      yacht compare --set rolls=2,4
      yacht compare kniffel kniffel-schmidt yahtzee --plot scores.png
    """
    ctx = click.get_current_context()
    is_named = ctx.get_parameter_source("rules_source") != click.core.ParameterSource.DEFAULT
    names = [rules_source, *sources] if is_named and rules_source else sources or [default_rules()]
    choices = _values_by_key(settings())
    if (count := len(names) * (1 + (prod(map(len, choices)) if choices else 0))) > _MOST:
        raise InputError(f"That is {count} rule sets. Compare up to {_MOST} at a time.")
    compared = []
    for rules in map(Rules.load, names):
        compared += [rules, *map(rules.with_settings, product(*choices) if choices else ())]
    if plot:
        check_output(plot, force=True)
        check_plot(plot)

    columns, drawn = [], dict[str, Stats]()
    for number, rules in enumerate(compared, 1):
        solver = load_solver(rules, threads)
        stats = drawn[f"{number}. {shown(rules.title)}"] = solver.stats()
        is_exact = solver.cache.evaluator.is_exact(Scorecard(rules))
        mean = {"name": rules.name, "mean": solver.expected_score, "mean_is_exact": is_exact}
        columns.append(mean | {key: getattr(stats, key) for key in _KEYS})
    if plot:
        save_plot(drawn, plot)
        tell(f"Saved the plot as {plot}")
    if as_json:
        say_json({"rules": columns})
    else:
        _show(compared, columns)


def _values_by_key(lines: tuple[str, ...]) -> list[list[str]]:
    """A key that is set several times, or to several numbers, gives a column for each value."""
    by_key = defaultdict[str, list[str]](list)
    for line in lines:
        key, _, value = line.partition("=")
        numbers = re.findall("[0-9]+", value) if _NUMBERS.fullmatch(value) else ()
        by_key["".join(key.split())] += [f"{key}={number}" for number in numbers] or [line]
    return [list(dict.fromkeys(each)) for each in by_key.values()]


def _show(compared: list[Rules], columns: list[dict[str, Any]]) -> None:
    def figure(number: float | None) -> str:
        return "" if number is None else f"{number:.2f}"

    def mark(*sources: dict[str, Any], key: str = "mean_is_exact") -> str:
        return "" if all(each[key] for each in sources) else "~"

    first, *rest = columns
    pairs = list(zip(compared, columns, strict=True))
    rates = [column["upper_bonus_rate"] if rules.upper_bonus else None for rules, column in pairs]
    rows = [
        ["", *(f"{number}." for number in range(1, len(columns) + 1))],
        ["mean", *(mark(each) + figure(each["mean"]) for each in columns)],
        [
            "change",
            "",
            *(f"{mark(first, each)}{each['mean'] - first['mean']:+.2f}" for each in rest),
        ],
        ["SD", *(mark(each, key="exact") + figure(each["sd"]) for each in columns)],
        ["median", *(mark(each, key="exact") + str(each["median"]) for each in columns)],
        ["upper bonus won", *("" if rate is None else percent(rate) for rate in rates)],
    ]
    labels = {box.name: box.label for rules in compared[::-1] for box in rules.cells}
    for box in dict.fromkeys(box.name for rules in compared for box in rules.cells):
        means = (
            mark(each, key="exact") + figure(each["boxes"][box]) if box in each["boxes"] else ""
            for each in columns
        )
        rows.append([clipped(labels[box], 28), *means])
    rows.append(["Yahtzee bonus", *(figure(each["yahtzee_bonus"] or None) for each in columns)])
    for number, rules in enumerate(compared, 1):
        say(f"{number}. {rules.title}")
    say(f"\n{text_table([row for row in rows if any(row[1:])])}")
    if mark(*columns, key="exact"):
        say("\nA figure with ~ is an estimate, by a learned value.")
