"""Time every command, library call and route, and list the longest waits.

uv run python benchmarks/everything.py [--rules NAME]... [--only TEXT] [--seed N]

Each is timed *first*, with no table stored, and *later*, about another game. The games are new at
every run, unless a seed is given. Kernels are compiled beforehand, unless it is `--compiling`.
"""

import http.client
import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import click

from cases import CALLS, COMMANDS, ROUTES, SETTING_FOR_CALLS
from measure import hardware
from yacht_solver import Game, Rules, Solver
from yacht_solver.rules.dice import packed
from yacht_solver.scorekeeping import backup
from yacht_web.pages.snapshots import snapshot_of

YACHT = str(Path(sys.executable).with_name("yacht"))
SMALL_USUAL_AND_HUGE = "crag", "kniffel", "yamb"
REFUSED = -1.0  # In place of seconds, where these rules can't do something and say so.

Names = dict[str, Any]  # What a case may refer to.
Timer = Callable[[str, list[Names], dict[str, str]], list[float]]


def stages_of_a_game(solver: Solver, seed: int) -> dict[str, Game]:
    """Two players follow the advice, but for a move in five. An unfinished stage has its dice."""
    random, game = Random(seed), Game(solver.rules, ["Ann", "Bo"], seed=seed, hints="ask")
    turns, stages = 2 * len(solver.rules.cells), {}
    while not game.is_over:
        if game.dice is None:
            game = game.roll()
            stages[len(game.turns)] = game
        options = solver.hint(game).options
        game = game.play(options[0] if random.random() < 0.8 else random.choice(options[:8]))
    return {"early": stages[turns // 8 * 2], "late": stages[turns - 6], "over": game}


def prepared(rules: str, seed: int, data: Path) -> list[Names]:
    """Save two games at each stage, and some more for History."""
    solver, found = Solver.load(rules, cache_dir=data.parent / "cache"), []
    (games := data / "games").mkdir(parents=True)
    for number in range(5):
        stages = stages_of_a_game(solver, seed + number)
        for stage, game in stages.items() if number < 2 else [("over", stages["over"])]:
            (games / f"{stage}{number}.txt").write_text(game.to_record(), encoding="utf-8")
        early, late, over = stages.values()
        (elsewhere := data / f"elsewhere{number}.txt").write_text(
            over.with_names(["Cy", "Di"]).to_record(), encoding="utf-8"
        )
        names = {"rules": rules, "seed": seed + number, "dice": packed(early.position.dice)}
        names |= {stage: f"{stage}{number}" for stage in stages}
        names |= {f"{stage}_file": str(games / f"{stage}{number}.txt") for stage in stages}
        names |= {"elsewhere": str(elsewhere), "record": elsewhere.read_text(encoding="utf-8")}
        names |= {"target": round(solver.value(late.card())), "snapshot": snapshot_of(early)}
        names["winning"] = snapshot_of(early.with_settings(goal="win"))
        found.append(names | {"out": str(data / f"out{number}")})
    return found[:2]


def time_command(case: str, inputs: list[Names], settings: dict[str, str]) -> list[float]:
    """After a ` < ` come the lines that are typed, each ended by a semicolon."""
    times = []
    for names in inputs:
        words, _, typed = case.format_map(names).partition(" < ")
        command = [YACHT, *shlex.split(words, posix=os.name != "nt")]
        if words == "serve":
            with served(settings, names["rules"]) as (_, seconds):
                times.append(seconds)
            continue
        start, lines = time.perf_counter(), typed.replace(";", "\n")
        done = subprocess.run(command, input=lines, env=settings, capture_output=True, text=True)
        times.append(REFUSED if done.returncode == 2 else time.perf_counter() - start)
        if done.returncode not in (0, 2) or "Usage:" in done.stderr:
            sys.exit(f"{case}: {done.stderr}")
    return times


def time_call(case: str, inputs: list[Names], settings: dict[str, str]) -> list[float]:
    command = [sys.executable, "-c", SETTING_FOR_CALLS, case, json.dumps(inputs)]
    return list(map(float, subprocess.check_output(command, env=settings).split()))


def time_route(case: str, inputs: list[Names], settings: dict[str, str]) -> list[float]:
    """It asks until the answer is no 202. Requests before a ` then ` are not timed."""
    times = []
    with served(settings, inputs[0]["rules"]) as (port, _):
        for names in inputs:
            for request in case.split(" then "):
                method, address, *rest = request.split(" ", 2)
                body, start, status = body_of(rest, names), time.perf_counter(), 202
                while status == 202:
                    connection = http.client.HTTPConnection("127.0.0.1", port)
                    connection.request(method, address.format_map(names), body)
                    reply = connection.getresponse()
                    status, text = reply.status, reply.read()
                    time.sleep(0.02 if status == 202 else 0)
            times.append(REFUSED if status == 400 else time.perf_counter() - start)
            if status > 400:
                sys.exit(f"{case}: {status} {text[-2000:]!r}")
    return times


def body_of(template: list[str], names: Names) -> bytes:
    """In JSON, a name stands in quotes as "$name". Anything else is a format."""
    text = "".join(template)
    if text == "$zip":
        return Path(names["zip"]).read_bytes()
    if not text.startswith('{"'):
        encoded = urlsafe_b64encode(names["record"].encode()).decode()
        forms = {"quoted": quote(names["record"]), "encoded": quote(encoded)}
        return text.format_map(names | forms).encode()
    for name, value in names.items():
        text = text.replace(f'"${name}"', json.dumps(value))
    return text.encode()


@contextmanager
def served(settings: dict[str, str], rules: str) -> Iterator[tuple[int, float]]:
    """Start a server on loopback, and give its port and the seconds that this took."""
    command = [YACHT, "serve", "--rules", rules, "--port", "0", "--no-open", "--json"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=settings) as process:
        try:
            assert process.stdout
            url = json.loads(process.stdout.readline())["url"]
            yield int(url.rstrip("/").rpartition(":")[2]), time.perf_counter() - start
        finally:
            process.kill()


INTERFACES: dict[str, tuple[list[str], Timer]] = {
    "command": (COMMANDS, time_command),
    "call": (CALLS, time_call),
    "route": (ROUTES, time_route),
}


def timed(rules: str, seed: int, only: str, compiling: bool) -> dict[str, list[float]]:
    found = {}
    with TemporaryDirectory() as scratch:
        data, template = Path(scratch, "data"), Path(scratch, "template")
        inputs = prepared(rules, seed, data)
        os.environ.update(YACHT_DATA_DIR=str(data), YACHT_RULES=rules)
        (data / "games.zip").write_bytes(backup.pack())
        inputs = [names | {"zip": str(data / "games.zip")} for names in inputs]
        data.rename(template)
        for interface, (cases, timer) in INTERFACES.items():
            for case in (each for each in cases if only in f"{interface} {each}"):
                for attempt in count():
                    with TemporaryDirectory() as cache:
                        shutil.copytree(template, data)
                        settings = os.environ | {"YACHT_CACHE_DIR": cache}
                        settings |= {"NUMBA_CACHE_DIR": cache} if compiling else {}
                        kernels = _kernels()
                        times = timer(case, inputs, settings)
                        shutil.rmtree(data)
                    if attempt or kernels == _kernels():  # Otherwise it had to compile some.
                        break
                found[f"{interface}: `{case}`"] = times
                print(
                    f"| {rules} | {interface} | `{case}` | {' | '.join(map(shown, times))} |",
                    flush=True,
                )
    return found


def _kernels() -> set[Path]:
    return set(Path(os.environ["NUMBA_CACHE_DIR"]).rglob("*.nbc"))


def shown(seconds: float) -> str:
    return "refused" if seconds == REFUSED else f"{1000 * seconds:,.1f}"


@click.command(help=__doc__)
@click.option("--rules", "presets", multiple=True, type=click.Choice(Rules.presets()))
@click.option("--only", default="", help="Just the cases that hold this text.")
@click.option("--seed", type=int)
@click.option("--compiling", is_flag=True, help="Compile the kernels anew for each case.")
def main(presets: tuple[str, ...], only: str, seed: int | None, compiling: bool) -> None:
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"{hardware(os.cpu_count() or 1)}; seed {seed}\n")
    print("| rules | | what | first, in ms | later |\n| --- | --- | --- | --- | --- |")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' Pythons keep their bytecode.
    with TemporaryDirectory() as kernels:
        os.environ.setdefault("NUMBA_CACHE_DIR", kernels)
        waits = {
            f"{rules}, {what}": times
            for rules in presets or SMALL_USUAL_AND_HUGE
            for what, times in timed(rules, seed, only, compiling).items()
        }
    for place, when in enumerate(("first", "later")):
        print(f"\nThe longest {when}:")
        for what in sorted(waits, key=lambda each: -waits[each][place])[:20]:
            print(f"  {waits[what][place]:6.2f} s  {what}")


if __name__ == "__main__":
    main()
