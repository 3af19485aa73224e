"""How near the compiled turn is to what this processor's vector units can do.

uv run python benchmarks/kernel.py
"""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Literal

import numba
import numpy as np

from measure import hardware, seconds
from yacht_solver import Rules
from yacht_solver.engine import plan
from yacht_solver.engine.kernels.lanes import LANES, run
from yacht_solver.engine.kernels.machine import MachineCode, Passes
from yacht_solver.engine.kernels.turn import work_buffer
from yacht_solver.types import Floats, Ints

REPEATS = 200
TURN = ["best_boxes", *["average_keeps", "best_keeps"] * 2, "first_roll"]


def repeat(addresses: Ints, work: Floats) -> None:
    for _ in range(REPEATS):
        for address in addresses:
            run(address, work)


def in_registers(combine: Literal["max", "fadd"]) -> plan.Pass:
    """Arithmetic with next to no loads, in little enough code for the fastest cache."""
    random = Random(1)
    steps = [plan.Step(8 + n, combine, (8 + n, *random.sample(range(8), 8))) for n in range(100)]
    return plan.Pass(steps, range(8, 108))


def operations(each: plan.Pass) -> int:
    return sum(len(step.sources) - 1 + bool(step.then) for step in each.steps)


def main() -> None:
    model = Rules.load("yahtzee").model
    passes: Passes = {
        "best_boxes": partial(plan.best_boxes, model, from_exits=True),
        "average_keeps": partial(plan.average_keeps, model.lattice),
        "best_keeps": partial(plan.best_keeps, model.lattice),
        "first_roll": partial(plan.first_roll, model, from_exits=True),
        "only_adds": partial(in_registers, "fadd"),
    }
    code, work = MachineCode("benchmark", passes, 64), work_buffer(plan.Rows.of(model).end)
    compiled: Callable[[Ints, Floats], None] = numba.njit(repeat)
    runs = {name: [name] for name in passes} | {"a whole turn": TURN}
    calls = [
        partial(compiled, np.array([code.addresses[n] for n in r]), work) for r in runs.values()
    ]
    best = np.min([[seconds(call) for call in calls] for _ in range(500)], axis=0) / REPEATS * 1e9
    counts = np.array([sum(operations(passes[name]()) for name in each) for each in runs.values()])
    peak = (counts / best)[list(runs).index("only_adds")]

    print(f"{hardware(1)}; {LANES} states at once\n")
    print("| pass | vector operations | ns | of the peak rate of adds |\n| --- | --- | --- | --- |")
    for name, count, time in zip(runs, counts, best, strict=True):
        print(f"| {name} | {count:,} | {time:.0f} | {count / time / peak:.0%} |")


if __name__ == "__main__":
    main()
