"""Building the tables for hints behind a game in the terminal, so that nobody waits to play."""

import sys
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from yacht_cli.terminal import TerminalReporter
from yacht_solver import Game, Job, Sitting
from yacht_solver.background import Background, Work
from yacht_solver.errors import PendingError
from yacht_solver.scorekeeping.sitting import Quick

Found = TypeVar("Found")

_TABLES, _QUICK_SECONDS = ("values", "targets"), 1
_SWITCH_SECONDS = 1e-4


class TablesBehind(TerminalReporter):
    """It puts off a long table that `begin` or `at_once` comes to need. Any other work waits."""

    def __init__(self) -> None:
        super().__init__()
        self._background = Background()
        self._work: Work | None = None  # What is being done, if that may be put off.
        self._job: Job | None = None  # The latest that the background has.
        self._failed = set[Hashable]()

    @property
    def is_behind(self) -> bool:
        """Say whether this is the background's thread."""
        return self._background.is_this_thread

    @property
    def has_failed(self) -> bool:
        return bool(self._failed)

    def begin(self, work: Work) -> bool:
        """Do the work now if it is quick, and say so. Otherwise it goes on in the background."""
        with suppress(PendingError):
            self._unless_long(work)
            return True
        return False

    def at_once(
        self, sitting: Sitting, game: Game, question: Callable[[Sitting], Found], must: bool = False
    ) -> Quick[Found]:
        """With no stand-in, there is no answer yet, unless there `must` be. A script waits too."""

        def ask(asked: Sitting) -> Found:
            work = partial(question, asked)
            return self._unless_long(work) if asked is sitting else work()

        found = sitting.at_once(game, ask)
        waits = must or not sys.stdin.isatty()
        while waits and found.pending and not (found.stands_in or self.has_failed):
            self.wait()
            found = sitting.at_once(game, ask)
        return found

    def wait(self) -> None:
        """Let the background finish, and show its progress."""
        job = self._job if self._background.is_busy else None
        while job and self._background.is_busy:
            self.progress(job.task, self._background.fraction_done(job.key))
            time.sleep(0.05)
        if job:
            self.progress(job.task, 1.0)

    def plan(self, job: Job) -> None:
        if self._background.is_this_thread:
            self._background.begin(job.key)
        elif self._work and job.kind in _TABLES and job.seconds >= _QUICK_SECONDS:
            if cause := self._background.take_failure(job.key):
                self._failed.add(job.key)
                self.warn(f"{job.task} failed, so hints go without it. {cause}")
            if job.key not in self._failed:
                # Numba compiles in Python. At the usual interval, each system call here would wait.
                sys.setswitchinterval(_SWITCH_SECONDS)
                self._job = job
                self._background.start(job.key, self._work)
            raise PendingError(job.task, 0.0)

    def announce(self, message: str) -> None:
        if not self._background.is_this_thread:
            super().announce(message)

    def progress(self, task: str, fraction: float) -> None:
        if self._background.is_this_thread:
            self._background.advance(fraction)
        else:
            super().progress(task, fraction)

    def _unless_long(self, work: Callable[[], Found]) -> Found:
        if self._job and self._background.is_busy:
            raise PendingError(self._job.task, self._background.fraction_done(self._job.key))
        self._work = work
        try:
            return work()
        finally:
            self._work = None
