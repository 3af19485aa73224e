"""Running a whole duel's tasks on a Dask cluster that shares the cache folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from yacht_solver._duel.whole import Runner, WholeDuel
from yacht_solver._engine.engine import Engine
from yacht_solver._errors import InputError, quoted
from yacht_solver._reporter import Reporter
from yacht_solver._rules.rules import Rules, model_of
from yacht_tables import Store

_CONNECT_SECONDS = 10


@contextmanager
def on_cluster(address: str, rules: Rules, whole: WholeDuel, force: bool) -> Iterator[Runner]:
    """Dask runs a task again if its worker dies, and a task that is done twice does no harm."""
    try:
        from distributed import Client, as_completed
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
        shared = {"rules": rules, "folder": whole.path.parent, "step": step, "force": force}
        for _, number in as_completed(
            client.map(_task, numbers, pure=False, **shared), with_results=True, loop=client.loop
        ):
            if not whole.has_strip(step, number):
                raise InputError(
                    f"The workers' strips don't appear in {whole.path.parent}. Set YACHT_CACHE_DIR "
                    "to a folder that every machine shares, under the same path."
                )
            yield number

    with client:
        yield run


def _task(number: int, rules: Rules, folder: Path, step: int, force: bool) -> int:
    whole = _whole_duel(rules, folder)
    whole.store_strip(step, number, force)
    whole.forget_open_strips()
    return number


@lru_cache(1)
def _whole_duel(rules: Rules, folder: Path) -> WholeDuel:
    reporter = Reporter()
    store = Store(folder, reporter.warn, reporter.announce)
    return WholeDuel(Engine(model_of(rules), 1, reporter), store, rules.name)
