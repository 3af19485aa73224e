"""The app with no server: one request at a time, in the browser's worker."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.types import Message

from yacht_solver import InputError, Job, Reporter, Rules
from yacht_web.app import App
from yacht_web.errors import PendingError
from yacht_web.pages.rendering import keep_templates_compiled
from yacht_web.site import Site
from yacht_web.solves import Solves

Progress = Callable[[str, float], None]

# Seconds are those of NumPy on the benchmark machine. A phone takes a few times as long.
_QUICK_SECONDS = 0.05
_MAX_SECONDS = 30
MAX_SIZE = 40_000_000

# Users' text has its quote marks escaped, so only the app's own attributes look like this.
_ADDRESS = re.compile(rb'( (?:href|src|action|data-(?:address|api|blank|from))=")/')


class Answer(NamedTuple):
    status: int
    location: str
    disposition: str
    body: bytes


class _SolvesInLine(Solves):
    """There are no threads, so a solve holds up other requests. Taps wait in the page meanwhile."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(Reporter())
        self._progress = progress

    def plan(self, job: Job) -> None:
        if job.key[0] == "guide":
            raise InputError(
                f"{job.task} is too big a job for a phone. This app has the 40-line guide to its "
                "own rules, and the robot that plays by it. For more, use yacht on a computer."
            )
        if job.seconds > _MAX_SECONDS or job.size > MAX_SIZE:
            raise InputError(
                f"{job.task} is too big a job for a phone. Ask again with fewer boxes open, or use "
                "yacht on a computer. The score pad works under any rules."
            )
        if self._thread.is_in_a_hurry and job.seconds >= _QUICK_SECONDS:
            raise PendingError(job.task, 0.0)

    def progress(self, task: str, fraction: float) -> None:
        self._progress(task, fraction)


class Phone:
    """`root` is the path of the app's folder, which every address is put below."""

    def __init__(self, rules: Rules, root: str, progress: Progress = lambda *_: None) -> None:
        site = Site(rules, _SolvesInLine(progress))
        site.is_stopping = lambda: True  # So nothing waits for a move: the page does that.
        self._app, self._root = App(site, guard=None), root

    async def answer(self, method: str, address: str, body: bytes) -> Answer:
        path, _, query = address.partition("?")
        scope = {"type": "http", "method": method, "path": unquote(path), "headers": []}
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        async def send(message: Message) -> None:
            sent.append(message)

        await self._app(scope | {"query_string": query.encode()}, receive, send)
        start, *parts = sent
        headers, content = Headers(raw=start["headers"]), b"".join(part["body"] for part in parts)
        if headers.get("content-type", "").startswith("text/html"):
            content = _ADDRESS.sub(lambda found: found[1] + self._root.encode(), content)
        location = self._root + headers["location"][1:] if "location" in headers else ""
        return Answer(start["status"], location, headers.get("content-disposition", ""), content)


def wake(root: str, progress: Progress) -> Phone:
    """For the worker, once it has unpacked the app."""
    os.environ.update(YACHT_DATA_DIR="/data", YACHT_CACHE_DIR="/app/tables", YACHT_ENGINE="numpy")
    keep_templates_compiled(Path("/app/templates"))
    text = Path("/app/rules.txt").read_text(encoding="utf-8")
    return Phone(Rules.from_toml(text) if "=" in text else Rules.load(text), root, progress)
