"""How the library, which never prints, tells a front end what is going on."""

import warnings
from collections.abc import Hashable
from typing import NamedTuple


class Job(NamedTuple):
    """Work that is about to start. It takes about so many `seconds` on one core, and `size` bytes.

    `task` is for people, and `kind` is a word such as "values", "targets" or "guide". Jobs of one
    kind are the same work if their `subject` is equal. `warm_up` is the further seconds that it may
    take to load or compile the code for it.

    >>> class Planner(Reporter):
    ...     def plan(self, job):
    ...         print(job.task)
    >>> solver = solve("crag", reporter=Planner())
    Solving Crag
    """

    task: str
    kind: str
    subject: Hashable
    seconds: float
    size: int = 0
    warm_up: float = 0.0

    @property
    def key(self) -> Hashable:
        return self.kind, self.subject


class Reporter:
    """It receives warnings and progress. Subclass it to show them your own way.

    >>> class Quiet(Reporter):
    ...     def warn(self, message):
    ...         pass
    >>> Solver.load("yahtzee", reporter=Quiet())
    <Solver for yahtzee>
    """

    largest_table: float = float("inf")
    """Bytes. In place of a larger one, a learned value is used if there is one."""

    is_on_a_phone = False
    """If so, chances come from the learned distribution until the last turns, and need no table."""

    def warn(self, message: str) -> None:
        """Something was wrong, but the answer is still right. By default, a `UserWarning`."""
        warnings.warn(message, stacklevel=2)

    def announce(self, message: str) -> None:
        """Something is worth knowing, such as that a wait is about to start."""

    def progress(self, task: str, fraction: float) -> None:
        """A task has come this far. It starts at 0 and ends at 1."""

    def plan(self, job: Job) -> None:
        """A job is about to start. Raise `RefusedError` here to refuse it.

        Advice that can do without the job is then given without it.
        """
