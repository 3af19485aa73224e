"""`yacht tables`"""

from typing import Any

import click

from yacht_cli.flags import json_flag, load_rules, rules_flag
from yacht_cli.terminal import say, say_json, tell, text_table
from yacht_solver import InputError, StoredTable
from yacht_solver.figures import counted


@click.command()
@rules_flag
@click.option("--verify", is_flag=True, help="Read each table and check every block.")
@click.option("--remove", is_flag=True, help="Remove the tables of --rules, or with --all, all.")
@click.option("--all", "everything", is_flag=True, help="With --remove: every table.")
@json_flag
def tables(
    rules_source: str | None, verify: bool, remove: bool, everything: bool, as_json: bool
) -> int:
    """List, verify or remove the stored tables.

    \b
    Examples:
      yacht tables
      yacht tables --verify
      yacht tables --remove --rules maxi-yatzy
    """
    if remove and bool(rules_source) == everything:
        raise InputError("--remove needs to know which tables. Give either --rules NAME or --all.")
    stored = StoredTable.all()
    if rules_source:
        fingerprint = load_rules(rules_source).fingerprint
        stored = [each for each in stored if each.fingerprint == fingerprint]

    entries: list[dict[str, Any]] = []
    for each in stored:
        fault = each.fault() if verify or each.rules is None else None
        status = f"damaged: {fault}" if fault else "sound" if verify else "stored"
        status += "" if each.whole else ", unfinished"
        if remove:
            each.remove()
            status = "removed"
        about = {"rules": each.rules, "kind": each.kind, "bytes": each.size, "status": status}
        entries.append(about | {"path": each.path})

    if as_json:
        say_json({"folder": StoredTable.folder(), "tables": entries})
    else:
        say(f"{counted(len(entries), 'table')} in {StoredTable.folder()}")
        if entries:
            rows = [
                [e["rules"] or "?", e["kind"], e["status"], f"{e['bytes'] / 1e6:.1f} MB"]
                for e in entries
            ]
            say(f"\n{text_table(rows, left=3)}")
    damaged = verify and any(entry["status"].startswith("damaged") for entry in entries)
    if damaged:
        tell("A damaged table is rebuilt when it is next used, or now by yacht precompute.")
    return int(damaged)
