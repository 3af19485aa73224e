"""What programs can rely on, as plain data. `fixtures/interface-*.json` holds a release's."""

import inspect
import shutil
from pathlib import Path

import click

from games import DOCS
from yacht_cli.main import yacht as commands

SMALL = "--rules yacht-classic"
JSON_RUNS = [
    "advise 11666 --explain",
    "advise 23356 --card sheet.csv --target 240",
    "advise 23356 --card sheet.csv --win",
    "score 44444 --filled fours=12,yahtzee=50",
    "play --computer optimal --computer greedy --seed 1",
    "review record.txt record.txt",
    "stats --card sheet.csv",
    f"simulate --games 10 --against greedy {SMALL}",
    "rules",
    "rules yahtzee",
    f"export book book.csv {SMALL}",
    f"precompute --targets {SMALL}",
    "tables",
    f"bench {SMALL}",
]


def parameters(function):
    def default(each):
        if each.default is each.empty:
            return None
        return "a function" if callable(each.default) else repr(each.default)

    return [
        [each.name, each.kind.name, default(each)]
        for each in inspect.signature(function).parameters.values()
    ]


def members(public):
    """Each public attribute, with its parameters if it can be called."""
    if not inspect.isclass(public):
        return {"()": parameters(public)} if callable(public) else {}
    annotated = {name for base in public.__mro__ for name in inspect.get_annotations(base)}
    found = {"()": parameters(public)} if inspect.isfunction(public.__init__) else {}
    if hasattr(public, "__struct_fields__"):
        found["()"] = parameters(public)
    for name in sorted({*dir(public), *annotated}):
        if not name.startswith("_") and not hasattr(ValueError, name):
            member = getattr(public, name, None)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            found[name] = parameters(member) if is_method else None
    return found


def flags():
    """For each command, every flag and whether it takes a value."""
    context = click.Context(commands)
    return {
        name: {
            flag: not option.is_flag
            for option in commands.get_command(context, name).params
            if isinstance(option, click.Option)
            for flag in option.opts
        }
        for name in commands.list_commands(context)
    }


def json_keys(yacht, words):
    shutil.copy(DOCS / "sample-sheet.csv", Path("sheet.csv"))
    shutil.copy(DOCS / "sample-record.txt", Path("record.txt"))
    if words == "tables":
        yacht(f"precompute {SMALL}")
    return sorted(set(_paths(yacht(f"{words} --json").json)))


def _paths(document, prefix=""):
    if isinstance(document, dict):
        for key, value in document.items():
            yield prefix + key
            yield from _paths(value, f"{prefix}{key}.")
    elif isinstance(document, list):
        for item in document:
            yield from _paths(item, prefix)
