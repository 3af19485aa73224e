"""`yacht stats`"""

from pathlib import Path
from typing import Any

import click

from yacht_cli.card_flags import GivenCard, card_flags, game_in_file
from yacht_cli.flags import json_flag, load_solver, threads_flag
from yacht_cli.histogram import check_plot, save_plot, text_histogram
from yacht_cli.output_file import check_output
from yacht_cli.terminal import clipped, say, say_json, tell, text_table
from yacht_solver import Game, InputError
from yacht_solver.figures import percent, shown

_PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)


@click.command()
@card_flags
@click.option("--win", is_flag=True, help="With --card: say who is winning instead.")
@click.option("--plot", type=click.Path(path_type=Path), metavar="FILE", help="Draw it, too.")
@threads_flag
@json_flag
def stats(
    win: bool, plot: Path | None, threads: int | None, as_json: bool, **card_options: Any
) -> None:
    """Show the distribution of the final score under optimal play.

    \b
    Examples:
      yacht stats
      yacht stats --filled yahtzee=50,sixes=24 --plot scores.png
      yacht stats --card sheet.csv --win
    """
    if win:
        if plot:
            raise InputError(
                "--plot draws one card's scores, so it doesn't go with --win. Drop one."
            )
        _who_is_winning(game_in_file(**card_options), threads, as_json)
        return
    given = GivenCard(**card_options)
    rules = given.rules
    if plot:
        check_output(plot, force=True)
        check_plot(plot)
    result = load_solver(rules, threads).stats(given.card)
    percentiles = {str(n): result.percentile(n) for n in _PERCENTILES}
    if plot:
        save_plot({given.title: result}, plot)
        tell(f"Saved the plot as {plot}")

    if as_json:
        keys = (
            "rules",
            "basis",
            "exact",
            "mean",
            "sd",
            "median",
            "upper_bonus_rate",
            "upper_bonus",
            "yahtzee_bonus",
            "boxes",
        )
        lists = {"percentiles": percentiles, "distribution": result.distribution.tolist()}
        say_json({key: getattr(result, key) for key in keys} | lists)
        return
    by_percentile = text_table([["percentile", *percentiles], ["score", *percentiles.values()]])
    what = "final score" if result.basis == "final" else "points still to come"
    how = "under optimal play" if result.exact else "when playing for the average (an estimate)"
    say(f"{given.title}: the {what} {how}\n")
    if not result.exact:
        say(f"Mean about {result.mean:.0f}, SD {result.sd:.0f}, median {result.median}.", bold=True)
        say(f"\n{by_percentile}\n\n{text_histogram(result)}")
        return
    say(f"Mean {result.mean:.2f}, SD {result.sd:.2f}, median {result.median}.", bold=True)
    if rules.upper_bonus and result.upper_bonus_rate is not None:
        where = "columns" if rules.columns[1:] else "games"
        say(f"The upper bonus comes in {percent(result.upper_bonus_rate)} of {where}.")
    say(f"\n{by_percentile}\n\n{text_histogram(result)}\n")
    rows = [[rules.box(box).label, f"{mean:.2f}"] for box, mean in result.boxes.items()]
    if rules.upper_bonus and result.upper_bonus is not None:
        rows.append(["Upper bonus", f"{result.upper_bonus:.2f}"])
    if result.yahtzee_bonus:
        rows.append(["Yahtzee bonus", f"{result.yahtzee_bonus:.2f}"])
    say(text_table([["box", "mean"], *rows]))


def _who_is_winning(game: Game, threads: int | None, as_json: bool) -> None:
    odds = load_solver(game.rules, threads).cache.odds
    chances, exact = odds.in_game(game, at_a_glance=False)
    if game.rolls:
        tell(f"This is from before the turn that {shown(game.player)} has begun.")
    by_name = dict(zip(game.players, chances, strict=True))
    if as_json:
        say_json({"rules": game.rules.name, "win_chances": by_name, "exact": exact})
        return
    say(f"{game.rules.title}: the chance to win ({'exact' if exact else 'an estimate'})\n")
    rows: list[list[object]] = [["player", "score", "boxes open", "chance"]]
    for name in sorted(by_name, key=lambda name: -by_name[name]):
        card, chance = game.card(name), percent(by_name[name], 2 if exact else 0)
        rows.append([clipped(name, 30), card.total, len(card.open_boxes), chance])
    say(text_table(rows))
