"""The web server on loopback: advice during a long solve, and its memory over many requests.

    uv run python benchmarks/server_load.py

It reads memory from /proc, so it needs Linux.
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import quantiles

from yacht_solver import Rules

CLIENTS = 8
REQUESTS = 100_000
RULES = Rules.load("yahtzee")
LONG_SOLVES: dict[str, dict[str, object]] = {
    "Yahtzee's targets": {"dice": "11666", "target": 300},
    "Maxi Yatzy": {"dice": "116666", "rules": "maxi-yatzy"},
}


@contextmanager
def server() -> Iterator[tuple[int, int]]:
    """The port and the process id of a new server, once it has solved Yahtzee."""
    command = [sys.executable, "-m", "yacht_cli", "serve", "--port", "0", "--no-open", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        settings = os.environ | {"YACHT_CACHE_DIR": folder, "YACHT_DATA_DIR": folder}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=settings) as process:
            try:
                assert process.stdout
                url = json.loads(process.stdout.readline())["url"]
                port = int(url.rstrip("/").rpartition(":")[2])
                wait_for(port, {"dice": "11666"})
                yield port, process.pid
            finally:
                process.kill()


def ask(connection: http.client.HTTPConnection, question: dict[str, object]) -> int:
    connection.request("POST", "/api/advise", json.dumps(question))
    reply = connection.getresponse()
    answer = reply.read()
    assert reply.status in (200, 202), answer
    return reply.status


def wait_for(port: int, question: dict[str, object]) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    while ask(connection, question) == 202:
        time.sleep(0.5)


def new_position(random: Random) -> dict[str, object]:
    boxes = random.sample(RULES.boxes, random.randrange(len(RULES.boxes)))
    filled = {box.name: random.choice(RULES.amounts(box.name)) for box in boxes}
    return {
        "dice": random.choices(range(1, 7), k=5),
        "roll": random.randint(1, 3),
        "filled": filled,
    }


def client(port: int, seed: int, goes_on: Callable[[int], bool]) -> list[float]:
    """Each answer's time in seconds. It asks again at once."""
    connection, random = http.client.HTTPConnection("127.0.0.1", port), Random(seed)
    times: list[float] = []
    while goes_on(len(times)):
        question, start = new_position(random), time.perf_counter()
        assert ask(connection, question) == 200
        times.append(time.perf_counter() - start)
    return times


def during(port: int, long_question: dict[str, object]) -> str:
    connection, is_solving = http.client.HTTPConnection("127.0.0.1", port), True
    start = time.perf_counter()
    assert ask(connection, long_question) == 202
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client, port, n, lambda _: is_solving) for n in range(CLIENTS)]
        try:
            wait_for(port, long_question)
        finally:
            is_solving = False
    times = [1000 * seconds for each in clients for seconds in each.result()]
    cuts = quantiles(times, n=100)
    return (
        f"{len(times):,} answers in {time.perf_counter() - start:.0f} s: "
        f"median {cuts[49]:.0f} ms, 95% within {cuts[94]:.0f} ms, 99% within {cuts[98]:.0f} ms"
    )


def megabytes(process: int) -> float:
    found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1]) / 1024


def main() -> None:
    for name, question in LONG_SOLVES.items():
        with server() as (port, _):
            print(f"While solving {name}, {during(port, question)}", flush=True)
    with server() as (port, process), ThreadPoolExecutor(CLIENTS) as pool:
        steps = 5
        share = REQUESTS // steps // CLIENTS
        for step in range(1, steps + 1):
            seeds = range(step * CLIENTS, (step + 1) * CLIENTS)
            list(pool.map(lambda seed: client(port, seed, lambda done: done < share), seeds))
            print(f"After {step * share * CLIENTS:,} requests: {megabytes(process):.1f} MB")


if __name__ == "__main__":
    main()
