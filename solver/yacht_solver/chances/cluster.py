"""Running the tasks of a full two-player table on a Dask cluster that shares the cache folder."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from yacht_solver.chances.stored_duel import Runner, StoredDuel
from yacht_solver.engine.engine import Engine
from yacht_solver.errors import InputError, quoted
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules
from yacht_tables import Store

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 30
_KEPT = "The strips that were finished are kept, so run this again to go on."


@contextmanager
def on_cluster(
    address: str, rules: Rules, duel: StoredDuel, force: bool, reporter: Reporter
) -> Iterator[Runner]:
    """Dask runs a task again if its worker dies, and a task that is done twice does no harm."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs Dask. In a clone of the project, run: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Can't reach a Dask scheduler at {quoted(address)}: {error}. Check the address."
        ) from None

    def run(step: int, numbers: range) -> Iterator[int]:
        shared = {"rules": rules, "folder": duel.path.parent, "step": step, "force": force}
        for number in _results(
            client, lambda: client.map(_task, numbers, pure=False, **shared), reporter
        ):
            if not duel.has_strip(step, number):
                raise InputError(
                    f"The workers' strips don't appear in {duel.path.parent}. Set YACHT_CACHE_DIR "
                    "to a folder that every machine shares, under the same path."
                )
            yield number

    try:
        yield run
    finally:
        with suppress(Exception):  # It may have lost its scheduler.
            client.close(timeout=_CONNECT_SECONDS)


def _results(client: Any, submit: Callable[[], list[Any]], reporter: Reporter) -> Iterator[int]:
    """Yield results as they come. Dask itself would wait for ever for a scheduler or workers."""
    try:
        finished: SimpleQueue[Any] = SimpleQueue()
        for future in (futures := submit()):
            future.add_done_callback(finished.put)
        for _ in futures:
            yield _next_of(finished, client, reporter).result(timeout=_CONNECT_SECONDS)
    except InputError:
        raise
    except Exception as error:  # Dask passes on whatever went wrong, wherever that was.
        is_lost = client.status != "running" or isinstance(error, TimeoutError | CancelledError)
        cause = "its scheduler has stopped" if is_lost else f"{type(error).__name__}: {error}"
        remedy = (
            "Start it again"
            if is_lost
            else "Install this version of yacht-solver on the scheduler and every worker"
        )
        first_line = cause.strip().splitlines()[0][:300]
        raise InputError(
            f"The cluster can't do the work: {first_line}. {remedy}. {_KEPT}"
        ) from None


def _next_of(finished: SimpleQueue[Any], client: Any, reporter: Reporter) -> Any:
    seconds_idle = 0
    while True:
        with suppress(Empty):
            return finished.get(timeout=1)
        has_workers = client.nthreads(callback_timeout=_CONNECT_SECONDS)
        seconds_idle = 0 if has_workers else seconds_idle + 1
        if seconds_idle == 1:
            reporter.announce("The cluster has no workers. Waiting for some to join.")
        if seconds_idle >= _SECONDS_WITHOUT_WORKERS:
            raise InputError(
                f"The cluster has had no workers for {seconds_idle} s. Start some. {_KEPT}"
            )


def _task(number: int, rules: Rules, folder: Path, step: int, force: bool) -> int:
    duel = _stored_duel(rules, folder)
    duel.store_strip(step, number, force)
    duel.forget_open_strips()
    return number


@lru_cache(1)
def _stored_duel(rules: Rules, folder: Path) -> StoredDuel:
    reporter = Reporter()
    store = Store(folder, reporter.warn, reporter.announce)
    return StoredDuel(Engine(rules.model, 1, reporter), store, rules.name)
