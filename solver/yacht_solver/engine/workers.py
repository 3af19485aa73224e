"""Running kernels on all cores, or NumPy in line.

Kernels release the GIL and take a short chunk at a time. The calling thread only waits, even
while one compiles, so progress shows and Ctrl-C acts at once. No thread outlives its job, so a
process can fork safely.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from functools import cache
from threading import Barrier, BrokenBarrierError
from typing import NamedTuple, Self, TypeVar

from yacht_solver.errors import whole_number
from yacht_solver.reporter import Reporter

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_THREADS = 1024
_REPORT_EVERY = 0.05  # Seconds.
IN_LINE = object()  # In place of a number of threads: work in the calling one, as NumPy does.


def thread_count(threads: object) -> int:
    if threads is not None:
        return whole_number(threads, "threads", 1, MAX_THREADS)
    return _usable_cores()


@cache
def _usable_cores() -> int:
    from loky import cpu_count  # It knows about affinity and a container's quota.

    return int(cpu_count())


class Stage(NamedTuple):
    """`work` on slices of `range(items)`, each at most `most` long. An item is `weight` units."""

    work: Callable[[slice], object]
    items: int
    most: int
    weight: int = 1

    def units(self, chunk: slice) -> int:
        return int(chunk.stop - chunk.start) * self.weight


class Workers:
    """A thread pool that reports its progress through `total` units of one task."""

    def __init__(
        self, threads: object, reporter: Reporter | None = None, task: str = "", total: int = 1
    ) -> None:
        self.threads = 1 if threads is IN_LINE else thread_count(threads)
        self.stopped = False
        self._pool = (
            None if threads is IN_LINE else futures.ThreadPoolExecutor(self.threads, "yacht")
        )
        self._reporter, self._task = reporter or Reporter(), task
        self._done, self._total = 0, total + 1  # The last unit is leaving the `with` block.

    def __enter__(self) -> Self:
        self._reporter.progress(self._task, 0.0)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.stopped = True
        if self._pool:
            self._pool.shutdown(wait=failure is None, cancel_futures=True)
        if failure is None:
            self._reporter.progress(self._task, 1.0)

    def advance(self, units: int) -> None:
        self._done = min(self._done + units, self._total - 1)
        self._reporter.progress(self._task, self._done / self._total)

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Yield results in order. Only a few jobs are under way at a time, to bound the memory."""
        if self._pool is None:
            yield from map(work, jobs)
            return
        waiting = deque[futures.Future[Result]]()
        for job in jobs:
            waiting.append(self._pool.submit(work, job))
            if len(waiting) > 4 * self.threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def over(
        self, work: Callable[[slice], Result], count: int, most: int, weight: int = 1
    ) -> list[Result]:
        """Run one `Stage`, and list its results in order."""
        by_start: dict[int, Result] = {}

        def keep_result(chunk: slice) -> None:
            by_start[chunk.start] = work(chunk)

        self.through([Stage(keep_result, count, most, weight)], min(self.threads, count))
        return [by_start[start] for start in sorted(by_start)]

    def through(self, stages: Iterable[Stage], threads: int | None = None) -> None:
        """Each stage starts when the last has ended. They are drawn only then."""
        if self._pool is None:
            for stage in stages:
                for chunk in self.chunks(stage.items, stage.most):
                    stage.work(chunk)
                    self.advance(stage.units(chunk))
            return

        # The threads serve themselves: waking this one between chunks would cost them a core.
        coming, waiting, finished = iter(stages), deque[tuple[Stage, slice]](), deque[int]()
        is_over = False

        def start_next_stage() -> None:
            nonlocal is_over
            if stage := next(coming, None):
                waiting.extend((stage, chunk) for chunk in self.chunks(stage.items, stage.most))
            is_over = stage is None

        def take_chunks() -> None:
            while not (is_over or self.stopped):
                try:
                    stage, chunk = waiting.popleft()
                except IndexError:
                    try:
                        all_done.wait()
                    except BrokenBarrierError:  # Another thread has the failure to report.
                        return
                    continue
                stage.work(chunk)
                finished.append(stage.units(chunk))

        all_done = Barrier(threads or self.threads, start_next_stage)
        try:
            running = {self._pool.submit(take_chunks) for _ in range(all_done.parties)}
            while running:
                ended, running = futures.wait(running, _REPORT_EVERY, futures.FIRST_EXCEPTION)
                for thread in ended:
                    thread.result()
                self.advance(sum(finished.popleft() for _ in range(len(finished))))
        finally:
            all_done.abort()

    def chunks(self, items: int, most: int) -> Iterator[slice]:
        """Cut items into chunks that shrink towards the end, so that threads finish together."""
        start = 0
        while (left := items - start) > 0:
            share = left // (2 * self.threads - 1) if self._pool else most // 4
            size = min(max(share, most // 32, 1), most, left)
            yield slice(start, start + size)
            start += size
