"""Score distributions as a picture in a file."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from yacht_solver import InputError, Stats
from yacht_solver.files import atomic_write

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours can be told apart by the colour-blind. The dashes do that in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", ":", "-.")
_WIDTH, _HEIGHT, _LINE = (
    9,
    4.0,
    0.22,
)  # Inches. The legend adds a line's height for each of its own.
_LETTERS = 100  # So many fit across the figure.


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
    """Draw each score's chance beside the chance of reaching it. The legend goes below them."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    labels = [textwrap.fill(_label(name, stats), _LETTERS) for name, stats in named.items()]
    lines = sum(len(label.splitlines()) for label in labels)
    # Names stay as they were typed, and journals take only fonts that are embedded as TrueType.
    with rc_context({"text.parse_math": False, "pdf.fonttype": 42, "ps.fonttype": 42}):
        figure = Figure(figsize=(_WIDTH, _HEIGHT + _LINE * lines), layout="constrained")
        each_score, at_least = figure.subplots(1, 2, sharex=True)
        _draw(list(named.values()), each_score, at_least)
        figure.suptitle("Scores when playing for the best average")
        figure.legend(
            at_least.lines, labels, loc="outside lower left", frameon=False, handlelength=3
        )
        with atomic_write(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower(), dpi=300)


def _label(name: str, stats: Stats) -> str:
    if stats.exact:
        return f"{name}: mean {stats.mean:.2f}, SD {stats.sd:.2f}"
    return f"{name} (an estimate): mean {stats.mean:.0f}, SD {stats.sd:.0f}"


def _draw(compared: list[Stats], each_score: "Axes", at_least: "Axes") -> None:
    low = min(stats.percentile(0.05) for stats in compared)
    high = max(stats.percentile(99.9) for stats in compared)
    # Single scores are so jagged that several curves would hide each other.
    most_steps = 60 if compared[1:] else 600
    width = next(
        n * 10**e for e in range(7) for n in (1, 2, 5) if high - low < most_steps * n * 10**e
    )
    edges = np.arange(low // width * width, high + width + 1, width)
    scores = np.arange(edges[0], edges[-1] + 1)
    for number, stats in enumerate(compared):
        style: dict[str, Any] = {
            "color": _COLOURS[number % len(_COLOURS)],
            "linestyle": _DASHES[number % len(_DASHES)],
        }
        tails = 100 * np.append(stats.distribution[::-1].cumsum()[::-1], 0)
        within = -np.diff(tails.take(edges, mode="clip"))
        each_score.stairs(within, edges - 0.5, fill=not compared[1:], linewidth=1.3, **style)
        at_least.step(scores, tails.take(scores, mode="clip"), where="mid", linewidth=1.3, **style)

    each_score.set_ylabel(
        "Chance of this score (%)" if width == 1 else f"Chance, in steps of {width} points (%)"
    )
    at_least.set(ylabel="Chance of at least this score (%)", ylim=(0, 101))
    for axes in (each_score, at_least):
        axes.set_xlabel("Final score" if compared[0].basis == "final" else "Points to come")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25, linewidth=0.6)
        axes.set_axisbelow(True)
