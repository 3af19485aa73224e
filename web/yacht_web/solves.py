"""`Solves` decides whether a solve is done at once, put off to the background, or refused."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TypeVar

from yacht_solver import InputError, Job, RefusedError, Reporter
from yacht_solver.background import Background, Work
from yacht_solver.errors import PendingError
from yacht_solver.language import said
from yacht_web.errors import StatusError

Result = TypeVar("Result")

# Seconds are one core's, and sizes are in bytes.
QUICK_SECONDS = 1
MAX_SECONDS = 120
MAX_SIZE = 1_200_000_000


class _Thread(threading.local):
    work: Work | None = None  # What a request is doing, if that may be put off.
    is_in_a_hurry = False
    can_lack_the_bonus = False


class Solves(Reporter):
    """The library says what it is about to solve, so no page has to know what will be slow."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter, self._thread = reporter, _Thread()
        self.background = Background(not_failures=(InputError, StatusError))

    def run(self, work: Callable[[], Result]) -> Result:
        """Do the work now, or raise `PendingError` and do it in the background.

        It may then run twice, so it must change nothing but the solvers' caches.
        """
        self._thread.work = None if self.background.is_this_thread else work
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

    def check(self, job: Job) -> None:
        """Refuse a job that is too much for this device, however long one waits."""
        if job.seconds > MAX_SECONDS or job.size > MAX_SIZE:
            raise RefusedError(
                "{task} is too big a job for a shared server: about {seconds:,.0f} s of work and "
                "{size:,.0f} MB. Use fewer boxes, or solve it first with yacht precompute.",
                task=job.task,
                seconds=job.seconds,
                size=job.size / 1e6,
            )

    def plan(self, job: Job) -> None:
        self.check(job)
        if self.background.is_this_thread:
            self.background.begin(job.key)
        if self._thread.is_in_a_hurry:  # Nobody is waiting for it, so a compile may take its time.
            if job.seconds >= QUICK_SECONDS:
                raise PendingError(job.task, 0.0)
            return
        if job.seconds + job.warm_up < QUICK_SECONDS or self._thread.work is None:
            return
        if cause := self.background.take_failure(job.key):
            raise StatusError(
                500,
                said(
                    "{task} failed: {cause}. Try again, or use fewer boxes.",
                    task=job.task,
                    cause=cause,
                ),
            )
        if not self.background.start(job.key, self._thread.work):
            raise StatusError(429, "Too many games are waiting to be solved. Try again soon.")
        if job.kind == "bonus" and self._thread.can_lack_the_bonus:
            raise RefusedError(f"{job.task} has begun. Ask again soon.")
        raise PendingError(job.task, self.background.fraction_done(job.key))

    def progress(self, task: str, fraction: float) -> None:
        if self.background.is_this_thread:
            self.background.advance(fraction)

    def warn(self, message: str) -> None:
        self._reporter.warn(message)
