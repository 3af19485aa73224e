"""A score distribution as a picture: in the terminal, or in a file."""

from pathlib import Path

import click

from yacht_solver import InputError, Stats
from yacht_solver.figures import percent
from yacht_solver.files import atomic_write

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


def check_plot(path: Path) -> None:
    try:
        from matplotlib.backend_bases import FigureCanvasBase
    except ImportError:
        raise click.ClickException(
            '--plot needs matplotlib. In a clone of the project, run: pip install ".[plot]"'
        ) from None
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}:
        raise InputError(f"Can't tell what to draw in {str(path)!r}. End it in .png, .svg or .pdf.")


def save_plot(named: dict[str, Stats], path: Path) -> None:
    """Draw one distribution, or several over each other."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes, is_alone = figure.subplots(), len(named) == 1
    for name, stats in named.items():
        low, high = stats.percentile(0.001), stats.percentile(99.9)
        edges = [score - 0.5 for score in range(low, high + 2)]
        chances = 100 * stats.distribution[low : high + 1]
        mean = f"mean {stats.mean:.2f}" if stats.exact else f"estimate, mean {stats.mean:.0f}"
        shape = axes.stairs(chances, edges, fill=True, alpha=1 if is_alone else 0.45)
        colour = "black" if is_alone else shape.get_facecolor()[:3]
        label = mean if is_alone else f"{mean}: {name}"
        axes.axvline(stats.mean, color=colour, linewidth=1, label=label)
    axes.set_title(f"{name}: optimal play" if is_alone else "Optimal play", parse_math=False)
    axes.set(
        xlabel="final score" if stats.basis == "final" else "points to come", ylabel="chance (%)"
    )
    for text in axes.legend().get_texts():
        text.set_parse_math(False)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
