"""Output: results to stdout; notices and progress to stderr."""

import os
import re
import sys
from collections.abc import Sequence
from typing import Any

import click
import msgspec

from yacht_solver import Reporter
from yacht_solver.figures import shown

_DIRECTION_MARKS = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def printable(text: str) -> str:
    return "\n".join(map(shown, text.split("\n")))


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
    say_data(msgspec.json.encode(document, enc_hook=file_name).decode() + "\n")


def say_data(text: str) -> None:
    """Print JSON or TOML in UTF-8, spelling out any character that would steer a terminal."""
    escaped = re.sub(_DIRECTION_MARKS, lambda mark: f"\\u{ord(mark[0]):04x}", text)
    click.echo(escaped.encode(), nl=False)


def shell_word(text: str) -> str:
    """Quote an argument as it must be typed."""
    import shlex

    quoted = shlex.quote(text)
    return f'"{text}"' if os.name == "nt" and quoted != text else quoted


def file_name(path: object) -> str:
    """Write a path as valid text, whatever bytes it is made of."""
    return click.format_filename(str(path))


def text_table(
    rows: Sequence[Sequence[object]], left: int = 1, gap: int = 3, last_left: bool = False
) -> str:
    """Lay out indented columns. The first `left` are set left, and the rest right."""
    cells = [[shown(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        pads = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [cell + pads[n] if n < left else pads[n] + cell for n, cell in enumerate(row)]
        padded[-1] = row[-1] if last_left else padded[-1]
        lines.append(f"  {(' ' * gap).join(padded)}".rstrip())
    return "\n".join(lines)


def line_width() -> int:
    import shutil

    return max(40, min(shutil.get_terminal_size().columns, 100))


def wrapped(text: str, indent: int = 2) -> str:
    import textwrap

    margin = " " * indent
    return textwrap.fill(text, line_width() - 1, initial_indent=margin, subsequent_indent=margin)


def clipped(text: str, room: int) -> str:
    """Put a text on one line, and cut it to fit."""
    text = shown(text)
    while width_of(text) > room:
        text = text[:-2] + "."
    return text


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(shown(text)))


class TerminalReporter(Reporter):
    def __init__(self) -> None:
        self._bar: Any = None

    def warn(self, message: str) -> None:
        ctx = click.get_current_context(silent=True)
        told = ctx.meta.setdefault("yacht.warnings", set()) if ctx else set()
        if message not in told:  # The rules are loaded in more places than one.
            told.add(message)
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
                total=1.0, desc=shown(task[:34]), bar_format=layout, leave=False, nrows=24, ncols=79
            )
        self._bar.update(fraction - self._bar.n)
        if fraction >= 1:
            self._bar.close()
            self._bar = None
