"""How the library, which never prints, tells a front end what is going on."""

import warnings
from collections.abc import Hashable
from typing import NamedTuple


class JobKey(NamedTuple):
    kind: str  # Such as "values", "targets" or "guide".
    fingerprint: str = ""  # Of the rules.
    subject: Hashable = None  # Such as the state that it starts from.


class Job(NamedTuple):
    """Work that is about to start: about so many `seconds` on one core, and `size` bytes.

    `task` is for people, and `key` is equal for equal work. `warm_up` is the seconds more that it
    may take to load or compile code for it.

    >>> class Planner(Reporter):
    ...     def plan(self, job):
    ...         print(job.task)
    >>> solver = solve("crag", reporter=Planner())
    Solving Crag
    """

    task: str
    key: tuple[Hashable, ...]
    seconds: float
    size: int
    warm_up: float = 0.0

    @property
    def kind(self) -> str:
        """Such as "values", "targets" or "guide"; "" for a key that doesn't say."""
        return self.key.kind if isinstance(self.key, JobKey) else ""


class Reporter:
    """Receives warnings and progress. Subclass it to show them your own way.

    >>> class Quiet(Reporter):
    ...     def warn(self, message):
    ...         pass
    >>> Solver.load("yahtzee", reporter=Quiet())
    <Solver for yahtzee>
    """

    largest_table: float = float("inf")
    """Bytes. In place of a larger one, a learned value is used if there is one."""

    def warn(self, message: str) -> None:
        """Something was wrong, but the answer is still right. By default, a `UserWarning`."""
        warnings.warn(message, stacklevel=2)

    def announce(self, message: str) -> None:
        """Something is worth knowing, such as that a wait is about to start."""

    def progress(self, task: str, fraction: float) -> None:
        """A task has come this far. It starts at 0 and ends at 1."""

    def expect(self, task: str, seconds: float, size: int) -> None:
        """A task is about to start, of about so many seconds on one core and so many bytes.

        Nothing has begun, so raising here refuses the work or puts it off.
        """

    def plan(self, job: Job) -> None:
        """As `expect`, which it calls, with all that is known of the work."""
        self.expect(job.task, job.seconds, job.size)
