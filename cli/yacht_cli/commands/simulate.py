"""`yacht simulate`"""

import secrets

import click

from yacht_cli.flags import json_flag, load_rules, load_solver, rules_flag, threads_flag
from yacht_cli.terminal import say, say_json, text_table
from yacht_solver.analysis.simulate import checked_players
from yacht_solver.engine.cost import has_target_table
from yacht_solver.figures import counted, percent


@click.command()
@click.option(
    "--games", type=int, metavar="N", help="Games.  [default: 100000; with no table, 10000]"
)
@click.option("--seed", type=int, metavar="S", help="Repeats a run.  [default: a new one]")
@click.option(
    "--strategy",
    default="expected",
    metavar="X",
    help="expected, target:N, win, estimate, greedy, learned, learned-win, guide, casual:N "
    "or random.",
)
@click.option("--against", multiple=True, metavar="Y,...", help="The opponents' strategies.")
@rules_flag
@threads_flag
@json_flag
def simulate(
    games: int | None,
    seed: int | None,
    strategy: str,
    against: tuple[str, ...],
    rules_source: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Roll many games with one strategy, alone or against others. Seats rotate.

    \b
    Examples:
      yacht simulate --games 1000000 --seed 1
      yacht simulate --strategy win --against expected,greedy
    """
    rules = load_rules(rules_source)
    games = (100_000 if rules.has_table else 10_000) if games is None else games
    seed = secrets.randbelow(10**9) if seed is None else seed
    names = [name for each in against for name in each.split(",")]
    goal, *others = checked_players(games, seed, strategy, names)
    result = load_solver(rules, threads).simulate(games, seed, goal, others)
    if as_json:
        say_json(result)
        return

    match = " against ".join(filter(None, (result.strategy, ", ".join(result.against))))
    say(f"{rules.title}: {match}, {counted(games, 'game')}, seed {seed}\n")
    rows = [
        ["", "", "standard error"],
        ["mean score", f"{result.mean:.2f}", f"{result.mean_standard_error:.2f}"],
        ["SD", f"{result.sd:.2f}", ""],
    ]
    if (rate := result.target_rate) is not None:
        rows.append(["target reached", percent(rate), percent((rate * (1 - rate) / games) ** 0.5)])
    if result.win_share is not None:
        rows.append(["win share", percent(result.win_share), percent(result.standard_error or 0)])
    seats = zip(result.win_share_by_seat or (), result.standard_error_by_seat or (), strict=True)
    for seat, figures in enumerate(seats, 1):
        rows.append([f"  from seat {seat}", *("" if n is None else percent(n) for n in figures)])
    say(text_table(rows))
    is_learned = any(each.kind.startswith("learned") for each in (goal, *others))
    if not result.exact and (is_learned or not has_target_table(rules.model)):
        say("\nPlay was by a learned value, so a better strategy may exist.")
    elif not result.exact:
        say(
            "\nPlay for the win was by the estimate. Only a stored two-player table makes it exact."
        )
