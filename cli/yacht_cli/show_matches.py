"""The results of simulated games, as text."""

from yacht_cli.histogram import percentile_table
from yacht_cli.terminal import say, text_table, wrapped
from yacht_solver import RoundRobin, Rules, Simulation
from yacht_solver.analysis.simulation.round_robin import Pair
from yacht_solver.analysis.simulation.tallies import PlayerResult
from yacht_solver.figures import counted, percent

_SHARE = ("win share", "standard error", "95% interval")


def show_simulation(rules: Rules, result: Simulation) -> None:
    start = f" with a head start of {result.head_start}" if result.head_start else ""
    match = " against ".join(filter(None, (result.strategy + start, ", ".join(result.against))))
    say(f"{rules.title}: {match}, {counted(result.games, 'game')}, seed {result.seed}\n")
    if result.against:
        rows = [[each.strategy, f"{each.mean:.2f}", *_share(each)] for each in result.players]
        say(f"{text_table([['', 'mean score', *_SHARE], *rows])}\n")

    rows = [
        [result.strategy if result.against else "", "", "standard error"],
        ["mean score", f"{result.mean:.2f}", f"{result.mean_standard_error:.2f}"],
        ["SD", f"{result.sd:.2f}", ""],
    ]
    if (rate := result.target_rate) is not None:
        error = (rate * (1 - rate) / result.games) ** 0.5
        rows.append(["target reached", percent(rate), percent(error)])
    seats = zip(result.win_share_by_seat or (), result.standard_error_by_seat or (), strict=True)
    for seat, figures in enumerate(seats, 1):
        rows.append([f"wins from seat {seat}", *("" if n is None else percent(n) for n in figures)])
    say(f"{text_table(rows)}\n\n{percentile_table(result.percentiles)}")
    if result.even_at is not None:
        say(f"\n{wrapped(_evenness(result, result.even_at), 0)}")


def show_round_robin(rules: Rules, result: RoundRobin) -> None:
    games = counted(result.games, "game")
    say(f"{rules.title}: a round-robin, {games} for each pair, seed {result.seed}\n")
    shares = [each.win_share for each in result.players]
    places = [
        [f"{shares.index(each.win_share) + 1}.", each.strategy, f"{each.mean:.2f}", *_share(each)]
        for each in result.players
    ]
    pairs = [[*each.strategies, *_share(each), str(each.even_at)] for each in result.pairs]
    say(text_table([["", "", "mean score", *_SHARE], *places], left=2))
    say(f"\n{text_table([['', 'against', *_SHARE, 'even at'], *pairs], left=2)}\n")
    note = (
        'Each pair had the same dice from both seats. "Even at" is the head start that would have '
        "made the first one's games even."
    )
    say(wrapped(note, 0))


def _share(result: PlayerResult | Pair) -> list[str]:
    interval = " to ".join(percent(each, 1) for each in result.interval or ())
    return [percent(result.win_share or 0), percent(result.standard_error or 0), interval]


def _evenness(result: Simulation, even_at: int) -> str:
    """A head start that is below 0 is better told as the rival's."""
    [rival], sign = result.against, -1 if even_at < 0 else 1
    name = result.strategy if sign > 0 else "the rival" if rival == result.strategy else rival
    start = f"a head start of {counted(abs(even_at), 'point')} for {name}"
    text = f"These games would have been even with {start if even_at else 'no head start'}"
    if not result.even_at_interval:
        return f"{text}."
    least, most = sorted(sign * each for each in result.even_at_interval)
    return f"{text} (95% interval: {least} to {most})."
