"""`yacht simulate`"""

import secrets
import sys
from contextlib import redirect_stdout

import click

from yacht_cli.flags import is_given, json_flag, load_rules, load_solver, rules_flag, threads_flag
from yacht_cli.show_matches import show_round_robin, show_simulation
from yacht_cli.terminal import say, say_json, wrapped
from yacht_solver import InputError, RoundRobin, Rules, Simulation
from yacht_solver.analysis.simulation.entrants import Entrant
from yacht_solver.analysis.simulation.simulate import checked_run
from yacht_solver.engine.cost import has_target_table
from yacht_solver.game.strategy import Strategy, names_code
from yacht_solver.rules import abilities


@click.command()
@click.option(
    "--games",
    type=int,
    metavar="N",
    help="Games, for each pair in a round-robin.  "
    "[default: 100000; with no table, 10000; with a bot, a fiftieth of that]",
)
@click.option("--seed", type=int, metavar="S", help="Repeats a run.  [default: a new one]")
@click.option(
    "--strategy",
    metavar="X",
    help="expected, target:N, win, estimate, greedy, learned, learned-win, guide, casual:N or "
    "random; or your own bot, as FILE.py:FUNCTION or MODULE:FUNCTION.  [default: expected]",
)
@click.option("--against", multiple=True, metavar="Y,...", help="The opponents' strategies.")
@click.option("--head-start", type=int, metavar="N", help="Points that the strategy begins with.")
@click.option(
    "--round-robin",
    multiple=True,
    metavar="X,Y,...",
    help="Let every pair play instead, with the same dice from both seats.",
)
@rules_flag
@threads_flag
@json_flag
def simulate(
    games: int | None,
    seed: int | None,
    strategy: str | None,
    against: tuple[str, ...],
    head_start: int | None,
    round_robin: tuple[str, ...],
    rules_source: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Roll many games between strategies or your own bots. Seats rotate.

    \b
    Examples:
      yacht simulate --games 1000000 --seed 1
      yacht simulate --strategy win --against expected,greedy
      yacht simulate --strategy greedy --against expected --head-start 80
      yacht simulate --round-robin bot.py:play,greedy,casual
    """
    others = {"--strategy": strategy, "--against": against, "--head-start": head_start}
    if round_robin and (extra := [flag for flag, value in others.items() if is_given(value)]):
        raise InputError(f"{extra[0]} doesn't go with --round-robin. Drop one of them.")
    rules = load_rules(rules_source)
    names = [name.strip() for each in round_robin or against for name in each.split(",")]
    if not round_robin:
        names.insert(0, "expected" if strategy is None else strategy.strip())
    games = _usual_games(rules, names) if games is None else games
    games, seed = checked_run(games, secrets.randbelow(10**9) if seed is None else seed)

    result: Simulation | RoundRobin
    with redirect_stdout(sys.stderr):  # What a bot prints must not end up among the results.
        entrants, solver = list(map(_entrant, names)), load_solver(rules, threads)
        if round_robin:
            result = solver.round_robin(entrants, games, seed)
        else:
            result = solver.simulate(games, seed, entrants[0], entrants[1:], head_start or 0)
    if as_json:
        say_json(result)
        return
    if isinstance(result, RoundRobin):
        show_round_robin(rules, result)
    else:
        show_simulation(rules, result)
    if not result.exact:
        say(f"\n{wrapped(_why_not_exact(rules, entrants, head_start), 0)}")


def _entrant(name: str) -> Entrant:
    if not names_code(name):
        return Strategy.parse(name)
    from yacht_cli.bots import NamedBot

    return NamedBot(name)


def _usual_games(rules: Rules, names: list[str]) -> int:
    has_no_kernels = rules.has_table and not abilities.can(rules.model, "kernels")
    is_in_python = has_no_kernels or any(map(names_code, names))
    return (100_000 if rules.has_table else 10_000) // (50 if is_in_python else 1)


def _why_not_exact(rules: Rules, entrants: list[Entrant], head_start: int | None) -> str:
    kinds = [each.kind for each in entrants if isinstance(each, Strategy)]
    has_tables = has_target_table(rules.model) and abilities.can(rules.model, "kernels")
    if not has_tables or any(kind.startswith("learned") for kind in kinds):
        return "Play was by a learned value, so a better strategy may exist."
    if head_start:
        return "Play for the win was by the estimate, as it always is with a head start."
    return "Play for the win was by the estimate. Only a stored two-player table makes it exact."
