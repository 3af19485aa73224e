"""`yacht stats`"""

from pathlib import Path
from typing import Any

import click

from yacht_cli.card_flags import GivenCard, card_flags, game_in_file
from yacht_cli.flags import is_given, json_flag, load_rules, load_solver, threads_flag
from yacht_cli.histogram import percentile_table, text_histogram
from yacht_cli.output_file import check_output
from yacht_cli.plots import check_plot, save_plot
from yacht_cli.terminal import clipped, say, say_json, tell, text_table, wrapped
from yacht_solver import Game, InputError, Rules, Scorecard, Stats
from yacht_solver.analysis.stats import TargetOdds, target_odds
from yacht_solver.chances.contest import SLIVER
from yacht_solver.engine.cost import has_target_table
from yacht_solver.figures import PERCENTILES, percent, shown
from yacht_solver.game.scorecard import cards_with_totals
from yacht_solver.game.seating import MAX_PLAYERS

_KEYS = (
    *("rules", "basis", "exact", "mean", "sd", "median"),
    *("upper_bonus_rate", "upper_bonus", "yahtzee_bonus", "boxes", "zero_rates"),
)


@click.command()
@card_flags
@click.option(
    "--target", type=click.IntRange(0, 999_999), metavar="N", help="Add the chance of N or more."
)
@click.option("--win", is_flag=True, help="With --card or --players: say who wins how often.")
@click.option(
    "--players",
    type=click.IntRange(2, MAX_PLAYERS),
    metavar="N",
    help="With --win: so many players, with empty cards.",
)
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE", help="Draw it, too.")
@threads_flag
@json_flag
def stats(
    target: int | None,
    win: bool,
    players: int | None,
    plot: Path | None,
    threads: int | None,
    as_json: bool,
    **card_options: Any,
) -> None:
    """Show the odds of each final score, a target or the win.

    \b
    Examples:
      yacht stats
      yacht stats --target 400
      yacht stats --filled yahtzee=50,sixes=24 --plot scores.png
      yacht stats --win --players 4
      yacht stats --card sheet.csv --win
    """
    if win:
        if plot or target is not None:
            flag = "--plot" if plot else "--target"
            raise InputError(f"{flag} is about one card, so it doesn't go with --win. Drop one.")
        game = game_in_file(**card_options) if players is None else _new(players, **card_options)
        _show_win_chances(game, players is not None, threads, as_json)
        return
    if players is not None:
        raise InputError(f"--players {players} only goes with --win. Add that, or drop it.")
    given = GivenCard(**card_options)
    if plot:
        check_output(plot, force=True)
        check_plot(plot)
    if target is not None:
        cards_with_totals(given.rules, [given.card])
    solver = load_solver(given.rules, threads)
    result = solver.stats(given.card)
    odds = None if target is None else target_odds(solver.cache.odds, given.card, result, target)
    exact = result.exact and (odds is None or odds.is_exact)
    percentiles = {n: result.percentile(n) for n in PERCENTILES}
    if plot:
        save_plot({given.title: result}, plot)
        tell(f"Saved the plot as {plot}")

    if as_json:
        lists = {"percentiles": percentiles, "distribution": result.distribution.tolist()}
        figures = {key: getattr(result, key) for key in _KEYS} | {"exact": exact}
        if odds:
            figures |= {
                "target": target,
                "chance": odds.chance,
                "chance_by_average": odds.by_average,
            }
        say_json(figures | lists)
    elif odds and target is not None:
        _show_target(given, target, odds, exact)
    else:
        _show(given, result, percentiles)


def _show_target(given: GivenCard, target: int, odds: TargetOdds, exact: bool) -> None:
    say(f"{given.title}: the chance of at least {target} ({_exactness(exact)})\n")
    rows = {"playing for it": odds.chance, "playing for the best average": odds.by_average}
    say(text_table([[row, percent(chance, 2 if exact else 0)] for row, chance in rows.items()]))
    if not odds.is_exact:
        note = "The first figure is too low: it counts on play for the target in only one turn."
        if not given.card.filled_count:
            note += f" To measure it, simulate with --strategy target:{target}."
        say(f"\n{wrapped(note, 0)}")


def _show(given: GivenCard, result: Stats, percentiles: dict[int, int]) -> None:
    rules = given.rules
    what = "final score" if result.basis == "final" else "points still to come"
    how = "under optimal play" if result.exact else "when playing for the average (an estimate)"
    say(f"{given.title}: the {what} {how}\n")
    if result.exact:
        say(f"Mean {result.mean:.2f}, SD {result.sd:.2f}, median {result.median}.", bold=True)
    else:
        say(f"Mean about {result.mean:.0f}, SD {result.sd:.0f}, median {result.median}.", bold=True)
    if rules.upper_bonus and result.upper_bonus_rate is not None:
        where = "columns" if rules.columns[1:] else "games"
        say(f"The upper bonus comes in {percent(result.upper_bonus_rate)} of {where}.")
    say(f"\n{percentile_table(percentiles)}\n\n{text_histogram(result)}")
    if result.exact or result.games:
        say(f"\n{_boxes_table(given.card, result)}")
    if result.games:
        say(f"\nThe open boxes' figures are from {result.games:,} rolled games.")


def _boxes_table(card: Scorecard, result: Stats) -> str:
    rules, rows = card.rules, []
    for box, mean in result.boxes.items():
        rate = result.zero_rates[box]
        if result.exact or box in card.filled:
            rows.append([rules.box(box).label, f"{mean:.2f}", percent(rate)])
        else:  # What no rolled game did is not impossible for that.
            rate = min(max(rate, SLIVER), 1 - SLIVER) if 0 in rules.amounts(box) else rate
            rows.append([rules.box(box).label, f"{mean:.1f}", percent(rate, 0)])
    if rules.upper_bonus and result.upper_bonus is not None:
        rows.append(["Upper bonus", f"{result.upper_bonus:.2f}", ""])
    if result.yahtzee_bonus:
        rows.append(["Yahtzee bonus", f"{result.yahtzee_bonus:.2f}", ""])
    return text_table([["box", "mean", "gets a 0"], *rows])


def _new(players: int, rules_source: str | None, **card_options: Any) -> Game:
    if any(map(is_given, card_options.values())):
        raise InputError("--players starts everyone with an empty card. Drop it, or the card.")
    return Game(load_rules(rules_source), [str(seat + 1) for seat in range(players)])


def _show_win_chances(game: Game, by_seat: bool, threads: int | None, as_json: bool) -> None:
    odds = load_solver(game.rules, threads).cache.odds
    chances, exact = odds.in_game(game, at_a_glance=False)
    if game.rolls:
        tell(f"This is from before the turn that {shown(game.player)} has begun.")
    by_name = dict(zip(game.players, chances, strict=True))
    if as_json:
        say_json({"rules": game.rules.name, "win_chances": by_name, "exact": exact})
    elif by_seat:
        _show_seats(game.rules, by_name, exact)
    else:
        say(f"{game.rules.title}: the chance to win ({_exactness(exact)})\n")
        rows: list[list[object]] = [["player", "score", "boxes open", "chance"]]
        for name in sorted(by_name, key=lambda name: -by_name[name]):
            card, chance = game.card(name), percent(by_name[name], 2 if exact else 0)
            rows.append([clipped(name, 30), card.total, len(card.open_boxes), chance])
        say(text_table(rows))


def _show_seats(rules: Rules, shares: dict[str, float], exact: bool) -> None:
    is_learned = not (exact or has_target_table(rules.model))
    digits = 2 if exact else 0 if is_learned else 1
    say(f"{rules.title}: each seat's share, if all play to win ({_exactness(exact)})\n")
    rows = [[seat, percent(share, digits)] for seat, share in shares.items()]
    say(text_table([["seat", "share"], *rows]))
    if is_learned:
        note = (
            "Under these rules, the estimate can't see what a later seat gains by knowing the "
            "others' scores. To measure that, simulate with --strategy win --against win."
        )
        say(f"\n{wrapped(note, 0)}")


def _exactness(exact: bool) -> str:
    return "exact" if exact else "an estimate"
