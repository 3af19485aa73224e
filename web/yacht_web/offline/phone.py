"""The app with no server: one request at a time, in the browser's worker."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.types import Message

from yacht_solver import Job, RefusedError, Reporter, Rules
from yacht_solver.errors import PendingError
from yacht_web.app import App
from yacht_web.pages.rendering import keep_templates_compiled
from yacht_web.site import Site
from yacht_web.solves import Solves

Progress = Callable[[str, float], None]

# Seconds are those of NumPy on the benchmark machine. A phone takes a few times as long.
_INSTANT_SECONDS, _QUICK_SECONDS = 0.05, 0.25
_ENDING_SECONDS = 1  # An ending is not stored, and a second worker takes longer than this to wake.
_MAX_SECONDS = 30
MAX_SIZE = 40_000_000

# Users' text has its quote marks escaped, so only the app's own attributes look like this.
_ADDRESS = re.compile(rb'( (?:href|src|action|data-(?:address|api|blank|game|from|goes-on-at))=")/')


class Answer(NamedTuple):
    status: int
    location: str
    disposition: str
    body: bytes
    put_off: str  # The long solve that it lacks, if any.


class _SolvesInLine(Solves):
    """There are no threads. A long solve is put off, for the page to hand to a second worker."""

    is_on_a_phone, largest_table = True, MAX_SIZE

    def __init__(self, progress: Progress) -> None:
        super().__init__(Reporter())
        self._progress, self._is_unasked = progress, False
        self.is_patient, self.put_off = False, ""

    @contextmanager
    def unasked(self) -> Iterator[None]:
        self._is_unasked = True
        try:
            yield
        finally:
            self._is_unasked = False

    def check(self, job: Job) -> None:
        if job.kind == "guide":
            raise RefusedError(
                "{task} is too big a job for a phone. It needs a computer.", task=job.task
            )
        if job.kind == "learned":
            raise RefusedError(
                "{task} is too big a job for a phone, so advice starts in the last turns.",
                task=job.task,
            )
        if job.kind == "bonus" and job.seconds >= _QUICK_SECONDS:
            raise RefusedError(f"{job.task} would hold up the advice, so it is left out.")
        if job.seconds > _MAX_SECONDS or job.size > MAX_SIZE:
            raise RefusedError(
                "{task} is too big a job for a phone. Ask again with fewer boxes open. "
                "The score pad works under any rules.",
                task=job.task,
            )

    def plan(self, job: Job) -> None:
        self.check(job)
        if job.seconds >= _INSTANT_SECONDS and self._is_unasked:
            raise RefusedError(f"{job.task} would take a while, so this figure is left out.")
        if job.seconds >= _INSTANT_SECONDS and self._thread.is_in_a_hurry:
            raise PendingError(job.task, 0.0)
        is_an_ending = job.kind in ("ending", "endgame", "multiplayer")
        if (
            job.seconds > (_ENDING_SECONDS if is_an_ending else _QUICK_SECONDS)
            and not self.is_patient
        ):
            self.put_off = repr(job.key)
            raise PendingError(job.task, 0.0)

    def progress(self, task: str, fraction: float) -> None:
        self._progress(task, fraction)


class Phone:
    """`root` is the path of the app's folder, which every address is put below."""

    def __init__(self, rules: Rules, root: str, progress: Progress = lambda *_: None) -> None:
        self._solves = _SolvesInLine(progress)
        site = Site(rules, self._solves)
        site.is_stopping = lambda: True  # So nothing waits for a move: the page does that.
        self._app, self._root = App(site, guard=None), root

    async def answer(
        self, method: str, address: str, body: bytes, is_patient: bool = False, language: str = ""
    ) -> Answer:
        self._solves.is_patient, self._solves.put_off = is_patient, ""
        path, _, query = address.partition("?")
        asked = [(b"accept-language", language.encode())]
        scope = {"type": "http", "method": method, "path": unquote(path), "headers": asked}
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
        disposition = headers.get("content-disposition", "")
        return Answer(start["status"], location, disposition, content, self._solves.put_off)


def wake(root: str, progress: Progress) -> Phone:
    """Start the app in the worker, once that has unpacked it."""
    os.environ.update(YACHT_DATA_DIR="/data", YACHT_CACHE_DIR="/app/tables", YACHT_ENGINE="numpy")
    keep_templates_compiled(Path("/app/templates"))
    text = Path("/app/rules.txt").read_text(encoding="utf-8")
    return Phone(Rules.from_toml(text) if "=" in text else Rules.load(text), root, progress)
