"""`yacht export`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from yacht_cli import exports
from yacht_cli.export_moves import Piece, moves_jsonl, moves_npz, moves_parquet
from yacht_cli.flags import json_flag, load_rules, load_solver, rules_flag
from yacht_cli.output_file import check_output
from yacht_cli.terminal import TerminalReporter, say, say_json
from yacht_solver import InputError, Rules
from yacht_solver.files import atomic_write

_TABLES = {
    "values": {"csv": exports.values_csv, "npz": exports.values_npz},
    "book": {"csv": exports.book_csv, "md": exports.book_markdown},
}
_MOVES = {"jsonl": moves_jsonl, "npz": moves_npz, "parquet": moves_parquet}


@click.command()
@click.argument("what", type=click.Choice([*_TABLES, "moves", "app"]))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "npz", "md", "jsonl", "parquet"]),
    help="[default: the file's ending, else csv or jsonl]",
)
@click.option("--force", is_flag=True, help="Replace the file, or write the app among other files.")
@click.option(
    "--games", type=click.IntRange(1, 10**9), metavar="N", help="For moves.  [default: 1000]"
)
@click.option("--seed", type=click.IntRange(0), metavar="S", help="For moves.  [default: 0]")
@click.option(
    "--random",
    "random_share",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="For moves: how many of them are random.  [default: 0]",
)
@rules_flag
@json_flag
def export(
    what: str,
    file: Path | None,
    form: str | None,
    force: bool,
    games: int | None,
    seed: int | None,
    random_share: float | None,
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Write tables for other programs, or the app for a phone.

    The value table, the best first moves (the book) and priced moves go to FILE, or to stdout.
    The app goes to a folder, as static files that work offline.

    \b
    Examples:
      yacht export app site
      yacht export values yahtzee.npz
      yacht export values yatzy.csv --rules yatzy
      yacht export book --format md
      yacht export moves moves.npz --games 100000 --seed 1 --random 0.1
    """
    rules = load_rules(rules_source)
    if what == "app":
        if file is None or (form, games, seed, random_share) != (None,) * 4:
            raise InputError("The app takes just a folder and rules, like: yacht export app site")
        _export_app(file, rules, force, as_json)
        return
    forms = list(_MOVES if what == "moves" else _TABLES[what])
    form = form or (file.suffix[1:].lower().replace("markdown", "md") if file else forms[0])
    if form not in forms:
        raise InputError(
            f"The {what} can't be written as {form!r}. Use --format {' or '.join(forms)}."
        )
    if what != "moves" and (games, seed, random_share) != (None, None, None):
        raise InputError("--games, --seed and --random only go with export moves. Drop them.")
    if file is None and (as_json or form in ("npz", "parquet")):
        raise InputError(f"That needs a file. Name one, like: yacht export {what} {what}.{form}")

    def write(out: BinaryIO) -> int:
        if what != "moves":
            return _TABLES[what][form](load_solver(rules), out)
        count = games or 1000
        pieces = load_solver(rules).sample_moves(count, seed or 0, random_share or 0)
        return _MOVES[form](_with_progress(pieces, count), out, rules)

    if file is None:
        write(sys.stdout.buffer)
        return
    check_output(file, force)
    with atomic_write(file) as out:
        rows = write(out)
    if as_json:
        say_json(
            {
                "rules": rules.name,
                "path": file,
                "format": form,
                "rows": rows,
                "exact": rules.has_table,
            }
        )
    else:
        say(f"{rules.title}: wrote {rows:,} rows to {file}")


def _export_app(folder: Path, rules: Rules, force: bool, as_json: bool) -> None:
    from yacht_web import export_app

    size = export_app(folder, rules, force, TerminalReporter())
    if as_json:
        say_json({"rules": rules.name, "path": folder, "bytes": size})
    else:
        say(f"{rules.title}: wrote the app, {size / 1e6:.1f} MB, to {folder}")
        say("Put that folder on any web host that has HTTPS, and open it on a phone.")


def _with_progress(pieces: Iterator[Piece], games: int) -> Iterator[Piece]:
    reporter = TerminalReporter()
    for piece in pieces:
        reporter.progress("Writing", int(piece["game"][0]) / games)
        yield piece
    reporter.progress("Writing", 1)
