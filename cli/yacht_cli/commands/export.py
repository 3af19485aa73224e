"""`yacht export`"""

import sys
from pathlib import Path

import click

from yacht_cli import exports
from yacht_cli.flags import json_flag, load_rules, load_solver, rules_flag
from yacht_cli.output_file import check_output
from yacht_cli.terminal import say, say_json
from yacht_solver import InputError, atomic_write

_WRITERS = {
    "values": {"csv": exports.values_csv, "npz": exports.values_npz},
    "book": {"csv": exports.book_csv, "md": exports.book_markdown},
}


@click.command()
@click.argument("what", type=click.Choice(list(_WRITERS)))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "npz", "md"]),
    help="[default: the file's ending, else csv]",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@rules_flag
@json_flag
def export(
    what: str,
    file: Path | None,
    form: str | None,
    force: bool,
    rules_source: str | None,
    as_json: bool,
) -> None:
    """Write the value table or the opening book for other programs, to FILE or to stdout.

    \b
    Examples:
      yacht export values yahtzee.npz
      yacht export values yatzy.csv --rules yatzy
      yacht export book --format md
    """
    rules = load_rules(rules_source)
    form = form or (file.suffix[1:].lower().replace("markdown", "md") if file else "csv")
    if form not in _WRITERS[what]:
        forms = " or ".join(_WRITERS[what])
        raise InputError(f"The {what} can't be written as {form!r}. Use --format {forms}.")
    if file is None and (as_json or form == "npz"):
        raise InputError(f"That needs a file. Name one, like: yacht export {what} {what}.{form}")
    if file is None:
        _WRITERS[what][form](load_solver(rules), sys.stdout.buffer)
        return

    check_output(file, force)
    solver = load_solver(rules)
    with atomic_write(file) as out:
        rows = _WRITERS[what][form](solver, out)
    if as_json:
        say_json({"rules": rules.name, "path": file, "format": form, "rows": rows})
    else:
        say(f"{rules.title}: wrote {rows:,} rows to {file}")
