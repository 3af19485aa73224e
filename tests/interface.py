"""What programs can rely on, as plain data. `fixtures/interface-*.json` holds a release's."""

import inspect
import json
import shutil
from importlib import import_module
from pathlib import Path

import click

from games import DOCS
from yacht_cli.main import yacht as commands
from yacht_solver import Rules
from yacht_web.app import ROUTES

MODULES = ("yacht_solver", "yacht_solver.phrases", "yacht_solver.gym", "yacht_web")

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
    "history",
    "train --count 2 --seed 1",
    "compare yacht-classic --set rolls=2",
]
GAME = "/api/games/{game_id}"
API_CALLS = [
    ("/api/advise", {"dice": "11666", "explain": 2}),
    ("/api/score", {"dice": "11666"}),
    ("/api/rules", None),
    ("/api/games", {"players": ["Ann", "Bo"]}),
    (f"{GAME}/moves", {"action": "roll", "dice": "11666"}),
    (f"{GAME}/advice", None),
    (f"{GAME}/moves", {"action": "score", "box": "ones"}),
    (GAME, None),
    (f"{GAME}/version", None),
    (f"{GAME}/record", None),
    (f"{GAME}/review", None),
    ("/api/games/import", {"record": (DOCS / "sample-record.txt").read_text(encoding="utf-8")}),
    ("/api/review", {"record": (DOCS / "sample-record.txt").read_text(encoding="utf-8")}),
    ("/api/games", None),
    ("/api/history", None),
]


def snapshot(yacht, client):
    """The whole interface, as the text of a fixture."""
    public = [(name, import_module(name)) for name in MODULES]
    parts = {
        "library": {
            f"{name}.{each}".removeprefix("yacht_solver."): members(getattr(module, each))
            for name, module in public
            for each in module.__all__
        },
        "flags": flags(),
        "json": {words: json_keys(yacht, words) for words in JSON_RUNS},
        "fingerprints": {name: Rules.load(name).fingerprint for name in Rules.presets()},
        "routes": routes(),
        "api": api_keys(client),
        "schemas": schemas(client),
    }

    def lines(part):
        return ",\n".join(f"  {json.dumps(key)}: {json.dumps(part[key])}" for key in part)

    return "{\n" + ",\n".join(f' "{key}": {{\n{lines(parts[key])}\n }}' for key in parts) + "\n}\n"


def public(name):
    """What a name in a fixture stands for, provided that its module still lists it."""
    full_name = name if name.startswith("yacht_") else f"yacht_solver.{name}"
    module, _, last = full_name.rpartition(".")
    assert last in import_module(module).__all__
    return getattr(import_module(module), last)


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
    shutil.rmtree("data", ignore_errors=True)  # Some keys are the names of saved games' players.
    shutil.copy(DOCS / "sample-sheet.csv", Path("sheet.csv"))
    shutil.copy(DOCS / "sample-record.txt", Path("record.txt"))
    if words == "tables":
        yacht(f"precompute {SMALL}")
    if words == "history":
        yacht("play --name Ann --seed 1", stdin="\n" * 100)
    return sorted(set(_paths(yacht(f"{words} --json").json)))


def routes():
    """For each path, its methods."""
    return {each.path: sorted(r.method for r in ROUTES if r.path == each.path) for each in ROUTES}


def api_keys(client):
    """The keys in the answers to `API_CALLS`."""
    shutil.rmtree("data", ignore_errors=True)
    found, game_id = {}, None
    for path, body in API_CALLS:
        answer = client.ask(path.format(game_id=game_id), body)
        game_id = game_id or answer.get("id")
        found.setdefault(f"{'POST' if body else 'GET'} {path}", set()).update(_paths(answer))
    return {call: sorted(keys) for call, keys in found.items()}


def schemas(client):
    """For each type in `/openapi.json`, its keys, and whether each must be given."""
    described = client.ask("/openapi.json")["components"]["schemas"]
    return {
        name: {key: key in schema.get("required", ()) for key in schema.get("properties", ())}
        for name, schema in described.items()
    }


def _paths(document, prefix=""):
    if isinstance(document, dict):
        for key, value in document.items():
            yield prefix + key
            yield from _paths(value, f"{prefix}{key}.")
    elif isinstance(document, list):
        for item in document:
            yield from _paths(item, prefix)
