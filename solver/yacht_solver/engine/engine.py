"""`Engine`: a model, the three forms that can solve it, and the choice among them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, ClassVar, Protocol

from yacht_solver.engine import cost
from yacht_solver.engine.curves import Curves, Packed, Questions, StoredCurves
from yacht_solver.errors import InputError, NoNumbaError, quoted
from yacht_solver.reporter import Job, Reporter
from yacht_solver.rules import abilities
from yacht_solver.rules.layers import Places
from yacht_solver.rules.links import Listed
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import StateArrays
from yacht_solver.types import Floats, Ints

if TYPE_CHECKING:
    from yacht_solver.engine.kernels.numba_form import NumbaForm
    from yacht_solver.engine.workers import Workers

_KERNELS = "yacht_solver.engine.kernels.numba_form"
_NO_WAIT = 0.01  # Seconds. Once Numba is loaded, NumPy gets only work as small as this.


class Form(Protocol):
    """The innermost loops of solving. Every form gives the same tables, bit for bit."""

    model: Model

    def list_entries(self, states: Ints) -> Listed: ...

    def solve_values(
        self, space: StateArrays, cards: Ints, spares: int, places: Places, values: Floats
    ) -> None:
        """Set these cards' values, for so many numbers of `spares`, from all that follow them.

        The upper bonuses are those of `space`, in floats.
        """

    def solve_curves(self, listed: Listed, asked: Questions, after: Curves, room: int) -> Curves:
        """No curve, with its padding, takes more than `room`."""

    def packed(self, curves: Curves) -> Packed: ...

    def unpacked(self, curves: Packed) -> Curves: ...

    def in_order(self, curves: Packed) -> Packed:
        """Put the curves' chances in the order of their windows."""

    def add_win_shares(
        self, targets: StoredCurves, listed: Listed, own: Ints, rivals: Ints, values: Floats
    ) -> None:
        """Add to `values[game, entry]`. `own[game]` and `rivals[rival, game]` are tallies."""

    def share_changes(
        self, targets: StoredCurves, listed: Listed, chances: Floats, cards: Ints, mover: int
    ) -> Floats:
        """Return [game, player]: what the mover's turn adds on average to each estimated share.

        `cards[player, game]` is a state and a total, and `chances` are those of `listed`'s entries.
        """

    def entry_chances(self, entry_values: Floats, spares: Ints) -> Floats:
        """Return [state, entry]: the chance that the best play for these values ends so."""


class Engine:
    """No form is imported until it is needed, which for a plain query is never."""

    _spent_in_numpy: ClassVar[float] = 0.0  # In this process. Small jobs add up to a large one.

    def __init__(self, model: Model, threads: int | None, reporter: Reporter) -> None:
        self.model, self.threads, self.reporter = model, threads, reporter
        self._compiled: dict[None, NumbaForm] = {}

    @property
    def compiled(self) -> "NumbaForm":
        """This form is for the work in bulk that only Numba can do."""
        abilities.require(self.model, "kernels")
        from yacht_solver.engine.kernels.numba_form import NumbaForm

        return self._compiled.setdefault(None, NumbaForm(self.model))  # Threads must share one.

    def form_for(self, job: Job) -> Form:
        if self._is_for_numba(job):
            return self.compiled
        if self._is_for_wasm(job):
            from yacht_solver.engine.wasm_form import WasmForm

            return WasmForm(self.model)
        from yacht_solver.engine.numpy_form import NumpyForm

        Engine._spent_in_numpy += cost.NUMPY_TIMES * job.seconds
        return NumpyForm(self.model)

    def seconds_for(self, job: Job) -> float:
        """Estimate a job's seconds on one core, in the form that it would take."""
        return job.seconds if self._is_for_numba(job) else cost.NUMPY_TIMES * job.seconds

    def expect(self, job: Job) -> None:
        """Let the reporter refuse the work, or put it off."""
        if job.seconds > cost.NUMBA_COMPILE and self._expects_numba(job):
            # Beside such a job a compile hardly counts, and its answer needn't wait for an import.
            self.reporter.plan(job._replace(warm_up=cost.NUMBA_COMPILE))
        elif self._is_for_numba(job):
            is_ready = self.compiled.is_compiled_for(job)
            self.reporter.plan(job._replace(warm_up=0 if is_ready else cost.NUMBA_COMPILE))
        else:
            self.reporter.plan(job._replace(seconds=cost.NUMPY_TIMES * job.seconds))

    def expect_learning(self, job: Job) -> None:
        """Only Numba can do it. The reporter is asked first, as it may have better advice."""
        self.reporter.plan(job._replace(warm_up=cost.LEARNING_COMPILE))
        import_module("yacht_solver.engine.kernels")

    @contextmanager
    def working(self, job: Job, units: int, warning: str = "") -> Iterator[tuple[Form, "Workers"]]:
        """Before a long wait, `warning` is announced with the time in place of its {}."""
        from yacht_solver.engine.workers import IN_LINE, Workers

        is_compiled = self._is_for_numba(job)
        workers = Workers(self.threads if is_compiled else IN_LINE, self.reporter, job.task, units)
        seconds = job.seconds / workers.threads if is_compiled else cost.NUMPY_TIMES * job.seconds
        if warning and seconds >= 2:
            how = f"on {workers.threads} threads" if workers.threads > 1 else "on 1 thread"
            wait = f"about {seconds:.0f} s {how if is_compiled else 'without Numba'}"
            self.reporter.announce(warning.replace("{}", wait))
        with workers:
            yield self.form_for(job), workers

    def workers(self, task: str = "", units: int = 1) -> "Workers":
        from yacht_solver.engine.workers import Workers

        return Workers(self.threads, self.reporter if task else None, task, units)

    def workers_for(self, job: Job, pieces: int) -> "Workers":
        """Give a thread to each of a few pieces. Counting the cores would take as long as one."""
        from yacht_solver.engine.workers import IN_LINE, Workers, thread_count

        threads = pieces if self.threads is None else min(pieces, thread_count(self.threads))
        return Workers(threads if threads > 1 and self._is_for_numba(job) else IN_LINE)

    def would_take_numba(self, job: Job) -> bool:
        """Say whether Numba would get this job if it can be imported, which this doesn't try."""
        if forced := _forced_form():
            return forced == "numba"
        start = 0 if _KERNELS in sys.modules else cost.NUMBA_START - Engine._spent_in_numpy
        return cost.NUMPY_TIMES * job.seconds > max(start, _NO_WAIT)

    def _expects_numba(self, job: Job) -> bool:
        can_compile = abilities.can(self.model, "kernels") and find_spec("numba") is not None
        return can_compile and self.would_take_numba(job)

    def _is_for_wasm(self, job: Job) -> bool:
        is_worth_it = (
            job.kind in ("values", "bonus") and cost.NUMPY_TIMES * job.seconds > cost.WASM_START
        )
        return sys.platform == "emscripten" and is_worth_it and abilities.can(self.model, "kernels")

    def _is_for_numba(self, job: Job) -> bool:
        try:
            return self.would_take_numba(job) and bool(self.compiled)
        except NoNumbaError:
            if _forced_form():
                raise
            return False


def _forced_form() -> str:
    forced = os.environ.get("YACHT_ENGINE", "").strip().lower()
    if forced not in ("", "numpy", "numba"):
        raise InputError(f"YACHT_ENGINE can't be {quoted(forced)}. Choose numpy or numba.")
    return forced
