"""`Background`: a queue of long solves, which one thread works through."""

import os
import sys
import threading
from collections.abc import Callable, Hashable
from queue import SimpleQueue

Work = Callable[[], object]

MAX_WAITING = 8


class Background:
    """Work is known by a key, so that what many ask for is done once."""

    def __init__(self, not_failures: tuple[type[Exception], ...] = ()) -> None:
        """`not_failures` are errors that the asker will meet for themselves, on asking again."""
        self._not_failures = not_failures
        self._lock = threading.Lock()
        self._queue: SimpleQueue[tuple[Hashable, Work]] = SimpleQueue()
        self._waiting: set[Hashable] = set()
        self._under_way: tuple[Hashable, float] = None, 0.0
        self._failed: dict[Hashable, str] = {}
        self._worker = threading.Thread(target=self._work_through_queue, name="solves", daemon=True)

    @property
    def is_this_thread(self) -> bool:
        return threading.current_thread() is self._worker

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def start(self, key: Hashable, work: Work) -> bool:
        """Queue the work, unless it is there already. Returns False if the queue is full."""
        with self._lock:
            if key in self._waiting or len(self._waiting) >= MAX_WAITING:
                return key in self._waiting
            self._waiting.add(key)
            if not self._worker.is_alive():
                self._worker.start()
        self._queue.put((key, work))
        return True

    def begin(self, key: Hashable) -> None:
        self._under_way = key, 0.0

    def advance(self, fraction: float) -> None:
        self._under_way = self._under_way[0], fraction

    def fraction_done(self, key: Hashable) -> float:
        under_way, fraction = self._under_way
        return min(fraction, 0.99) if under_way == key else 0.0

    def take_failure(self, key: Hashable) -> str | None:
        """Say why this work failed, but only once, so that it can be tried again."""
        return self._failed.pop(key, None)

    def _work_through_queue(self) -> None:
        if sys.platform == "linux":  # There it lowers only this thread, and those that it starts.
            os.nice(10)
        while True:
            key, work = self._queue.get()
            try:
                work()
            except self._not_failures:
                pass
            except Exception as error:
                self._failed = {key: str(error) or type(error).__name__}
            self._under_way = None, 0.0
            with self._lock:
                self._waiting.remove(key)
