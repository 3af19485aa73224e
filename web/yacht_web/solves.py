"""Long solves: refused if too big, and otherwise run in the background, one at a time."""

import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from queue import SimpleQueue
from typing import TypeVar

from yacht_solver import InputError, Job, RefusedError, Reporter
from yacht_solver.language import said
from yacht_web.errors import PendingError, StatusError

Result = TypeVar("Result")
Work = Callable[[], object]

# Seconds are one core's, and sizes are in bytes.
QUICK_SECONDS = 1
MAX_SECONDS = 120
MAX_SIZE = 1_200_000_000
MAX_WAITING = 8


class _Thread(threading.local):
    work: Work | None = None  # What a request is doing, if that may be put off.
    is_background = False
    is_in_a_hurry = False
    can_lack_the_bonus = False


class Solves(Reporter):
    """The library says what it is about to solve, so no page has to know what will be slow."""

    is_on_a_phone = False

    def __init__(self, reporter: Reporter) -> None:
        self._reporter, self._thread, self._lock = reporter, _Thread(), threading.Lock()
        self._queue: SimpleQueue[tuple[Hashable, Work]] = SimpleQueue()
        self._waiting: set[Hashable] = set()
        self._under_way: tuple[Hashable, float] = None, 0.0
        self._failed: dict[Hashable, str] = {}
        self._worker = threading.Thread(target=self._work_through_queue, name="solves", daemon=True)

    def run(self, work: Callable[[], Result]) -> Result:
        """Do the work now, or raise `PendingError` and do it in the background.

        It may then run twice, so it must change nothing but the solvers' caches.
        """
        self._thread.work = None if self._thread.is_background else work
        try:
            return work()
        finally:
            self._thread.work = None

    @contextmanager
    def only_if_quick(self) -> Iterator[None]:
        """Give up the rest of the block, if it comes to need a long solve."""
        self._thread.is_in_a_hurry = True
        try:
            with suppress(PendingError):
                yield
        finally:
            self._thread.is_in_a_hurry = False

    @contextmanager
    def not_waiting_for_the_bonus(self) -> Iterator[None]:
        """Until its table is built, which begins now, advice comes without its chance."""
        self._thread.can_lack_the_bonus = True
        try:
            yield
        finally:
            self._thread.can_lack_the_bonus = False

    def unasked(self) -> AbstractContextManager[None]:
        """Mark figures that nobody has asked for. A server has the time to work them out."""
        return nullcontext()

    def start(self, key: Hashable, work: Work) -> None:
        with self._lock:
            if key in self._waiting:
                return
            if len(self._waiting) >= MAX_WAITING:
                raise StatusError(429, "Too many games are waiting to be solved. Try again soon.")
            self._waiting.add(key)
            if not self._worker.is_alive():
                self._worker.start()
        self._queue.put((key, work))

    def plan(self, job: Job) -> None:
        if job.seconds > MAX_SECONDS or job.size > MAX_SIZE:
            raise RefusedError(
                "{task} is too big a job for a shared server: about {seconds:,.0f} s of work and "
                "{size:,.0f} MB. Use fewer boxes, or solve it first with yacht precompute.",
                task=job.task,
                seconds=job.seconds,
                size=job.size / 1e6,
            )
        if self._thread.is_background:
            self._under_way = job.key, 0.0
        if self._thread.is_in_a_hurry:  # Nobody is waiting for it, so a compile may take its time.
            if job.seconds >= QUICK_SECONDS:
                raise PendingError(job.task, 0.0)
            return
        if job.seconds + job.warm_up < QUICK_SECONDS or self._thread.work is None:
            return
        if cause := self._failed.pop(job.key, None):
            raise StatusError(
                500,
                said(
                    "{task} failed: {cause}. Try again, or use fewer boxes.",
                    task=job.task,
                    cause=cause,
                ),
            )
        self.start(job.key, self._thread.work)
        if job.kind == "bonus" and self._thread.can_lack_the_bonus:
            raise RefusedError(f"{job.task} has begun. Ask again soon.")
        under_way, fraction = self._under_way
        raise PendingError(job.task, min(fraction, 0.99) if under_way == job.key else 0.0)

    def progress(self, task: str, fraction: float) -> None:
        if self._thread.is_background:
            self._under_way = self._under_way[0], fraction

    def warn(self, message: str) -> None:
        self._reporter.warn(message)

    def _work_through_queue(self) -> None:
        self._thread.is_background = True
        if sys.platform == "linux":  # There it lowers only this thread, and those that it starts.
            os.nice(10)
        while True:
            key, work = self._queue.get()
            try:
                work()
            except (InputError, StatusError):
                pass  # The asker meets the same error on asking again.
            except Exception as error:
                self._failed = {key: str(error) or type(error).__name__}
            self._under_way = None, 0.0
            with self._lock:
                self._waiting.remove(key)
