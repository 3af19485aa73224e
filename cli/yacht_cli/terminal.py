"""Output: results to stdout; notices and progress to stderr."""

import os
import sys
from collections.abc import Sequence
from typing import Any

import click
import msgspec

from yacht_solver import Reporter

# Control characters and direction overrides in a name or label must not steer the terminal.
_UNSAFE = dict.fromkeys(
    [*range(10), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)],
    "?",
)


def printable(text: str) -> str:
    return text.translate(_UNSAFE)


def say(
    text: str = "", colour: str | None = None, *, bold: bool = False, err: bool = False
) -> None:
    text = printable(text)
    if (colour or bold) and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=colour, bold=bold or None)
    click.echo(text, err=err)


def tell(text: str, colour: str | None = None) -> None:
    say(text, colour, err=True)


def say_json(document: Any) -> None:
    click.echo(msgspec.json.encode(document, enc_hook=file_name))


def file_name(path: object) -> str:
    """A path as valid text, whatever bytes it is made of."""
    return click.format_filename(str(path))


def table(rows: Sequence[Sequence[object]], left: int = 1, gap: int = 3) -> str:
    """Indented columns; the first `left` are set left and the rest right."""
    cells = [[str(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        pads = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [cell + pads[n] if n < left else pads[n] + cell for n, cell in enumerate(row)]
        lines.append(f"  {(' ' * gap).join(padded)}".rstrip())
    return "\n".join(lines)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(printable(text)))


class TerminalReporter(Reporter):
    def __init__(self) -> None:
        self._bar: Any = None

    def warn(self, message: str) -> None:
        tell(f"Warning: {message}", "yellow")

    def announce(self, message: str) -> None:
        tell(message)

    def progress(self, task: str, fraction: float) -> None:
        if not sys.stderr.isatty():
            return
        if self._bar is None:
            from tqdm import tqdm

            layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
            # Left to itself, tqdm shows nothing in a terminal that reports no size.
            self._bar = tqdm(
                total=1.0, desc=task[:34], bar_format=layout, leave=False, nrows=24, ncols=79
            )
        self._bar.update(fraction - self._bar.n)
        if fraction >= 1:
            self._bar.close()
            self._bar = None
