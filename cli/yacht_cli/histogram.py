"""A score distribution in the terminal."""

from yacht_cli.terminal import text_table
from yacht_solver import Stats
from yacht_solver.figures import percent

_BAR = 48


def text_histogram(stats: Stats) -> str:
    """The first and last bars take in the tails."""
    low, high = stats.percentile(0.1), stats.percentile(99.5)
    step = next(n * 10**e for e in range(7) for n in (1, 2, 5) if (high - low) < 20 * n * 10**e)
    starts = range(low // step * step, high + 1, step)
    rows = []
    for start in starts:
        first, last = start == starts[0], start == starts[-1]
        chance = stats.at_least(0 if first else start) - (
            0 if last else stats.at_least(start + step)
        )
        label = f"{start}-{start + step - 1}" if step > 1 else str(start)
        if first and stats.percentile(0) < start:
            label = f"<{start + step}"
        elif last and stats.percentile(100) >= start + step:
            label = f"{start}+"
        rows.append((label, max(chance, 0)))
    top = max(chance for _, chance in rows)
    lines = [
        f"  {label:>9} {percent(chance) if chance else '':>7} {'#' * round(_BAR * chance / top)}"
        for label, chance in rows
    ]
    return "\n".join(map(str.rstrip, lines))


def percentile_table(percentiles: dict[int, int]) -> str:
    return text_table([["percentile", *percentiles], ["score", *percentiles.values()]])
